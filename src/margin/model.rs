//! Three logistic GLMs on one list of features, and how they are fitted.

use serde::{Deserialize, Serialize};

use crate::classify::Glm;
use crate::lidc::Nodule;

const RIDGES: [f64; 4] = [1.0, 3.0, 10.0, 30.0];
const INNER_FOLDS: u16 = 5;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub irregular: Glm,
    pub spiculation: Glm,
    pub lobulation: Glm,
    pub ridge: f64,
}

/// A rated nodule and its features.
pub type Case<'a> = (&'a Nodule, Vec<f64>);

impl Model {
    /// The probability of being irregular, then spiculation and lobulation from 1 to 5.
    pub fn predict(&self, features: &[f64]) -> [f64; 3] {
        let rating = |glm: &Glm| 1.0 + 4.0 * glm.probability(features);
        [self.irregular.probability(features), rating(&self.spiculation), rating(&self.lobulation)]
    }

    /// Chooses the ridge penalty by cross-validation among these cases alone.
    pub fn fit(cases: &[Case]) -> Self {
        let losses = RIDGES.map(|ridge| (cross_validated_loss(cases, ridge), ridge));
        let ridge = losses.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map_or(RIDGES[0], |best| best.1);
        let fit = |rating| fit_rating(cases.iter(), rating, ridge);
        // The label throws away how near a nodule came to a rating of 3. So the weights come from the
        // ratings, and the label only sets their scale and offset.
        let index = fit(higher_rating);
        let logits: Vec<_> = cases.iter().map(|(_, features)| vec![index.logit(features)]).collect();
        let labels: Vec<_> = cases.iter().map(|(nodule, _)| f64::from(nodule.irregular)).collect();
        let scale = Glm::fit(&logits, &labels, 0.0);
        let irregular = Glm {
            intercept: scale.logit(&[index.intercept]),
            coefficients: index.coefficients.iter().map(|weight| weight * scale.coefficients[0]).collect(),
            ..scale
        };
        let spiculation = fit(|nodule| nodule.ratings.spiculation);
        Self { irregular, spiculation, lobulation: fit(|nodule| nodule.ratings.lobulation), ridge }
    }
}

/// The squared error in the higher of the two ratings, with each patient in one fold.
pub fn cross_validated_loss(cases: &[Case], ridge: f64) -> f64 {
    // Tens, so that these folds cut across outer ones that go by the last digit.
    let fold_of = |case: &Case| case.0.patient / 10 % INNER_FOLDS;
    let loss = |fold| {
        let glm = fit_rating(cases.iter().filter(|case| fold_of(case) != fold), higher_rating, ridge);
        let error = |(nodule, features): &Case| {
            (1.0 + 4.0 * glm.probability(features) - higher_rating(nodule)).powi(2)
        };
        cases.iter().filter(|case| fold_of(case) == fold).map(error).sum::<f64>()
    };
    (0..INNER_FOLDS).map(loss).sum()
}

fn higher_rating(nodule: &Nodule) -> f64 {
    nodule.ratings.spiculation.max(nodule.ratings.lobulation)
}

fn fit_rating<'a>(cases: impl Iterator<Item = &'a Case<'a>>, rating: fn(&Nodule) -> f64, ridge: f64) -> Glm {
    let (rows, shares): (Vec<_>, Vec<_>) =
        cases.map(|(nodule, features)| (features.clone(), (rating(nodule) - 1.0) / 4.0)).unzip();
    Glm::fit(&rows, &shares, ridge)
}
