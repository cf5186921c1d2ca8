//! The built-in models, and where the LIDC nodules lie among their features.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::features::FEATURES;
use super::model::{Case, Model};
use crate::lidc::{self, Nodule};
use crate::stats::{mean, standard_deviation};

/// Places are stored in whole steps, this many to a standard deviation.
const STEPS: f64 = 20.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fitted {
    pub model: Model,
    pub means: Vec<f64>,
    spreads: Vec<f64>,
    /// Each nodule's position in [`lidc::nodules`], and its place.
    places: Vec<(usize, Vec<i16>)>,
}

impl Fitted {
    /// The model for whole nodules or the one for lone sections, whichever takes these features.
    /// `examples/fit_margin.rs` makes the file.
    pub fn built_in(features: &[f64]) -> &'static Self {
        static BOTH: LazyLock<[Fitted; 2]> = LazyLock::new(|| {
            serde_json::from_str(include_str!("../../models/margin.json"))
                .expect("models/margin.json is valid")
        });
        &BOTH[usize::from(features.len() < FEATURES.len())]
    }

    pub fn new(cases: &[Case]) -> Self {
        let columns = (0..cases[0].1.len()).map(|i| cases.iter().map(|case| case.1[i]).collect::<Vec<_>>());
        let (means, spreads) = columns.map(|column| (mean(&column), standard_deviation(&column))).unzip();
        let unplaced = Self { model: Model::fit(cases), means, spreads, places: Vec::new() };
        let places = cases.iter().filter_map(|(nodule, features)| {
            let steps = unplaced.place(features).iter().map(|z| (z * STEPS).round() as i16).collect();
            Some((lidc::nodules().iter().position(|other| other.id == nodule.id)?, steps))
        });
        Self { places: places.collect(), ..unplaced }
    }

    /// Each feature in standard deviations from LIDC's mean.
    fn place(&self, features: &[f64]) -> Vec<f64> {
        features
            .iter()
            .zip(&self.means)
            .zip(&self.spreads)
            .map(|((x, mean), spread)| (x - mean) / spread)
            .collect()
    }

    /// Each LIDC nodule and how far it lies from these features, in standard deviations.
    pub fn distances(&self, features: &[f64]) -> impl Iterator<Item = (&'static Nodule, f64)> {
        let place = self.place(features);
        self.places.iter().map(move |(nodule, steps)| {
            let squared: f64 =
                steps.iter().zip(&place).map(|(&step, z)| (f64::from(step) / STEPS - z).powi(2)).sum();
            (&lidc::nodules()[*nodule], squared.sqrt())
        })
    }

    /// The features of each LIDC nodule, to the nearest step.
    pub fn cases(&self) -> impl Iterator<Item = Vec<f64>> {
        let feature = |(i, &step): (usize, &i16)| self.means[i] + self.spreads[i] * f64::from(step) / STEPS;
        self.places.iter().map(move |(_, steps)| steps.iter().enumerate().map(feature).collect())
    }
}
