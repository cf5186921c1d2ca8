//! Ten folds by patient. Whatever is chosen or fitted for a fold sees only the other nine.

use lobula::margin::{Case, FEATURES, Model, cross_validated_loss};
use rayon::prelude::*;

use crate::measured::Subject;

const FOLDS: usize = 10;

/// The probability of being irregular, spiculation and lobulation.
pub type Prediction = [f64; 3];

fn fold_of(subject: &Subject) -> usize {
    usize::from(subject.nodule.patient) % FOLDS
}

fn for_each_fold<T: Send>(
    subjects: &[Subject],
    features: impl Fn(&Subject) -> Vec<f64> + Sync,
    fit: impl Fn(Vec<Case>) -> T + Sync,
) -> Vec<T> {
    let training = |fold| subjects.iter().filter(move |subject| fold_of(subject) != fold);
    (0..FOLDS)
        .into_par_iter()
        .map(|fold| fit(training(fold).map(|s| (s.nodule, features(s))).collect()))
        .collect()
}

/// Each subject's prediction, from a model of the margin model's form on other features.
pub fn cross_validate(
    subjects: &[Subject],
    features: impl Fn(&Subject) -> Vec<f64> + Sync,
) -> Vec<Prediction> {
    let models = for_each_fold(subjects, &features, |cases| Model::fit(&cases));
    subjects.iter().map(|subject| models[fold_of(subject)].predict(&features(subject))).collect()
}

/// As [`cross_validate`], but each fold adds features one by one while its inner error falls by over 0.5%.
pub fn cross_validate_choosing(
    subjects: &[Subject],
    pool: impl Fn(&Subject) -> Vec<f64> + Sync,
) -> Vec<Prediction> {
    let pick = |all: &[f64], chosen: &[usize]| chosen.iter().map(|&i| all[i]).collect::<Vec<_>>();
    let models = for_each_fold(subjects, &pool, |cases| {
        let narrowed =
            |chosen: &[usize]| cases.iter().map(|case| (case.0, pick(&case.1, chosen))).collect::<Vec<_>>();
        let (mut chosen, mut loss) = (Vec::new(), f64::MAX);
        while let Some((lower, longer)) = (0..cases[0].1.len())
            .map(|next| [&chosen[..], &[next]].concat())
            .map(|longer| (cross_validated_loss(&narrowed(&longer), 1.0), longer))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .filter(|best| best.0 < 0.995 * loss)
        {
            (loss, chosen) = (lower, longer);
        }
        (Model::fit(&narrowed(&chosen)), chosen)
    });
    let predict = |subject| {
        let (model, chosen) = &models[fold_of(subject)];
        model.predict(&pick(&pool(subject), chosen))
    };
    subjects.iter().map(predict).collect()
}

/// The product's two models, refitted for each fold.
pub struct MarginModels {
    whole: Vec<Model>,
    section: Vec<Model>,
}

impl MarginModels {
    pub fn fit(subjects: &[Subject]) -> Self {
        let fit_whole = |mut cases: Vec<Case>| {
            cases.retain(|case| case.1.len() == FEATURES.len());
            Model::fit(&cases)
        };
        Self {
            whole: for_each_fold(subjects, |subject| subject.consensus.features.clone(), fit_whole),
            section: for_each_fold(
                subjects,
                |subject| subject.section_features.clone(),
                |cases| Model::fit(&cases),
            ),
        }
    }

    /// For any outline of the subject, by a model that never saw its patient.
    pub fn predict(&self, subject: &Subject, features: &[f64]) -> Prediction {
        let models = if features.len() == FEATURES.len() { &self.whole } else { &self.section };
        models[fold_of(subject)].predict(features)
    }
}
