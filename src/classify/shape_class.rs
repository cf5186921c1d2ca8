//! Lobula's own classes, from the lowest out-of-plane eigenvalues of the standard form.
//!
//! Two questions are asked in turn: is the outline irregular, and if not, is it elongated?

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::Glm;
use crate::simulate::{CLOSE_CALL, Class};

/// More of them, or in-plane ones, add no accuracy.
pub const SPECTRUM_MODES: usize = 6;
const RIDGE: f64 = 0.05;
const PLOTTED: usize = 150;

pub type Spectrum = [f64; SPECTRUM_MODES];

pub struct TrainingShape {
    pub spectrum: Spectrum,
    pub irregular: bool,
    pub aspect: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Probabilities {
    pub circular: f64,
    pub elliptical: f64,
    pub irregular: f64,
}

/// A shape on the classifier's map.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Place {
    pub class: Class,
    /// The two answers as compressed log-odds: the classes meet at zero.
    pub elongation: f64,
    pub irregularity: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ShapeClassifier {
    irregular: Glm,
    elliptical: Glm,
    /// Some of the training shapes, under their true classes.
    pub examples: Vec<Place>,
}

impl ShapeClassifier {
    /// `examples/fit_classes.rs` makes the file.
    pub fn built_in() -> &'static Self {
        static MODEL: LazyLock<ShapeClassifier> = LazyLock::new(|| {
            serde_json::from_str(include_str!("../../models/shape_class.json")).expect("a built-in model")
        });
        &MODEL
    }

    pub fn fit(shapes: &[TrainingShape]) -> Self {
        let (rows, outcomes): (Vec<_>, Vec<_>) =
            shapes.iter().map(|shape| (quadratic(&shape.spectrum), f64::from(shape.irregular))).unzip();
        let irregular = Glm::fit(&rows, &outcomes, RIDGE);
        // Between the two aspects the label is a share, which teaches the model to call it close.
        let elongated =
            |aspect: f64| ((aspect - CLOSE_CALL[0]) / (CLOSE_CALL[1] - CLOSE_CALL[0])).clamp(0.0, 1.0);
        let smooth = shapes.iter().filter(|shape| !shape.irregular);
        let (rows, outcomes): (Vec<_>, Vec<_>) =
            smooth.map(|shape| (logs(&shape.spectrum).to_vec(), elongated(shape.aspect))).unzip();
        let mut model =
            Self { irregular, elliptical: Glm::fit(&rows, &outcomes, 10.0 * RIDGE), examples: Vec::new() };
        let example = |shape: &TrainingShape| {
            let class = class_of(shape.irregular, elongated(shape.aspect) > 0.5);
            let Place { elongation, irregularity, .. } = model.judge(&shape.spectrum).0;
            let round = |value: f64| (100.0 * value).round() / 100.0;
            Place { class, elongation: round(elongation), irregularity: round(irregularity) }
        };
        model.examples = shapes.iter().take(PLOTTED).map(example).collect();
        model
    }

    pub fn judge(&self, spectrum: &Spectrum) -> (Place, Probabilities) {
        let logits = [self.irregular.logit(&quadratic(spectrum)), self.elliptical.logit(&logs(spectrum))];
        let [irregular, elongated] = logits.map(super::logistic);
        let [irregularity, elongation] = logits.map(|logit| (logit / 3.0).asinh());
        let smooth = 1.0 - irregular;
        (
            Place { class: class_of(irregular > 0.5, elongated > 0.5), elongation, irregularity },
            Probabilities { circular: smooth * (1.0 - elongated), elliptical: smooth * elongated, irregular },
        )
    }
}

fn class_of(irregular: bool, elongated: bool) -> Class {
    match (irregular, elongated) {
        (true, _) => Class::Irregular,
        (false, true) => Class::Elliptical,
        (false, false) => Class::Circular,
    }
}

/// The log of the first eigenvalue, then of each one's ratio to the one before.
fn logs(spectrum: &Spectrum) -> Spectrum {
    std::array::from_fn(|i| (spectrum[i] / if i == 0 { 0.1 } else { spectrum[i - 1] }).ln())
}

/// Smooth outlines lie along a curve in the space of spectra, so a straight boundary cannot enclose them.
fn quadratic(spectrum: &Spectrum) -> Vec<f64> {
    let logs = logs(spectrum);
    let products = (0..SPECTRUM_MODES).flat_map(|i| (0..=i).map(move |j| logs[i] * logs[j]));
    logs.into_iter().chain(products).collect()
}
