//! Scores of one set of predictions.

use lobula::classify::Glm;
use lobula::stats::auc;

use crate::folds::Prediction;
use crate::lidc_data::report::{interval, mean};
use crate::measured::Subject;
use crate::statistics::spearman;

/// Predictions beside what they should have been: irregular (0 or 1), spiculation and lobulation.
pub struct Trial {
    pub patients: Vec<u16>,
    pub predicted: Vec<Prediction>,
    pub rated: Vec<Prediction>,
}

impl Trial {
    pub fn new<'a>(subjects: impl IntoIterator<Item = &'a Subject>, predicted: Vec<Prediction>) -> Self {
        let facts = |Subject { nodule, .. }: &Subject| {
            (
                nodule.patient,
                [f64::from(nodule.irregular), nodule.ratings.spiculation, nodule.ratings.lobulation],
            )
        };
        let (patients, rated) = subjects.into_iter().map(facts).unzip();
        Self { patients, predicted, rated }
    }

    /// The AUC for `target` 0, and Spearman's ρ for the two ratings.
    pub fn score(&self, target: usize, rows: &[usize]) -> f64 {
        let (predicted, rated): (Vec<_>, Vec<_>) =
            rows.iter().map(|&i| (self.predicted[i][target], self.rated[i][target])).unzip();
        let positive: Vec<_> = rated.iter().map(|&label| label > 0.5).collect();
        if target == 0 { auc(&predicted, &positive) } else { spearman(&predicted, &rated) }
    }

    pub fn all(&self) -> Vec<usize> {
        (0..self.patients.len()).collect()
    }

    pub fn interval(&self, rows: &[usize], statistic: impl Fn(&[usize]) -> f64) -> String {
        interval(rows, |i| self.patients[i], statistic)
    }

    pub fn scores(&self, rows: &[usize]) -> String {
        [0, 1, 2].map(|target| self.interval(rows, |rows| self.score(target, rows))).join(" | ")
    }

    pub fn brier(&self, rows: &[usize]) -> f64 {
        mean(rows.iter().map(|&i| (self.predicted[i][0] - self.rated[i][0]).powi(2)))
    }

    pub fn calibration_slope(&self, rows: &[usize]) -> f64 {
        let pair =
            |&i: &usize| (vec![(self.predicted[i][0] / (1.0 - self.predicted[i][0])).ln()], self.rated[i][0]);
        let (logits, labels): (Vec<_>, Vec<_>) = rows.iter().map(pair).unzip();
        Glm::fit(&logits, &labels, 0.0).coefficients[0]
    }
}

pub const SCORES: &str = "AUC | ρ, spiculation | ρ, lobulation";
