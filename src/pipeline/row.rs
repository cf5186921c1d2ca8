//! What is reported for one nodule. docs/command.md explains each field.

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::classify::Probabilities;
use crate::geometry::{Morphology, SectionFeatures};
use crate::grid::Unit;
use crate::simulate::Class;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Row {
    pub input: String,
    /// Its place among the input's nodules, from 0, largest first.
    pub nodule: usize,
    pub label: Option<i64>,
    pub error: Option<String>,
    pub notes: Vec<String>,
    /// Absent exactly when there is an error.
    #[serde(flatten)]
    pub measures: Option<Measures>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Measures {
    pub unit: Unit,
    pub area: f64,
    pub diameter: f64,
    pub self_overlap: f64,
    pub apr: f64,
    pub projection: f64,
    /// The paper's own value, without the factor √N.
    pub projection_unscaled: f64,
    pub shape_class: Class,
    pub published_class: Class,
    #[serde(flatten)]
    pub ratings: Option<Predicted>,
    #[serde(flatten)]
    pub solid: Option<Morphology>,
    pub class_probabilities: Probabilities,
    pub section: SectionFeatures,
    pub eigenvalues: Vec<f64>,
}

/// From the margin model, when the spacing is in mm.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Predicted {
    pub irregular_probability: f64,
    pub spiculation: f64,
    pub lobulation: f64,
}

impl Row {
    pub fn failed(input: &str, error: &Error) -> Self {
        let error = Some(error.to_string());
        Self { input: input.to_owned(), nodule: 0, label: None, error, notes: Vec::new(), measures: None }
    }
}
