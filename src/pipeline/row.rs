//! What is reported for one nodule. docs/command.md explains each field.

use serde::{Deserialize, Serialize};

use super::{Options, Part};
use crate::Error;
use crate::classify::Probabilities;
use crate::geometry::{Morphology, SectionFeatures};
use crate::grid::Unit;
use crate::simulate::Class;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Every name that a row can use, in JSON or CSV, apart from those that begin with one of `OWN_PREFIXES`.
const OWN_COLUMNS: &str = "input nodule label error notes image unit area diameter self_overlap apr projection \
    projection_unscaled shape_class published_class irregular_probability spiculation lobulation volume \
    voxel_volume surface_area sphericity longest_diameter major_axis minor_axis least_axis elongation flatness \
    section eigenvalues version settings";
const OWN_PREFIXES: [&str; 4] = ["class_probabilities", "section_", "eigenvalue_", "settings_"];

pub fn is_own_column(name: &str) -> bool {
    OWN_COLUMNS.split_whitespace().any(|own| own == name)
        || OWN_PREFIXES.iter().any(|own| name.starts_with(own))
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Row {
    pub input: String,
    /// Its place among the input's nodules, from 0, largest first.
    pub nodule: usize,
    pub label: Option<i64>,
    pub error: Option<String>,
    pub notes: Vec<String>,
    /// The scan that a table placed the mask on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<String>,
    /// A table's other columns, under names that are not the row's own.
    #[serde(flatten)]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "object"))]
    pub columns: serde_json::Map<String, serde_json::Value>,
    /// Absent when there is an error, or only a part was asked for.
    #[serde(flatten)]
    pub measures: Option<Measures>,
    #[serde(flatten)]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "object"))]
    pub part: Option<Part>,
    pub version: &'static str,
    pub settings: Options,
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
    /// With neither measures nor an error yet.
    pub(super) fn new(input: &str, options: &Options) -> Self {
        Self {
            input: input.to_owned(),
            nodule: 0,
            label: None,
            error: None,
            notes: Vec::new(),
            image: None,
            columns: serde_json::Map::new(),
            measures: None,
            part: None,
            version: VERSION,
            settings: Options { cutoff: Some(options.network().cutoff), ..options.clone() },
        }
    }

    pub fn failed(input: &str, error: &Error, options: &Options) -> Self {
        Self { error: Some(error.to_string()), ..Self::new(input, options) }
    }
}
