//! How LIDC's radiologists would rate a nodule's margin, from its mask. See docs/margin.md.

mod explain;
mod features;
mod fitted;
mod model;
mod outline;
mod protrusions;
mod scales;

use serde::{Deserialize, Serialize};

pub use self::explain::{Contribution, Explanation, Similar, explain};
pub use self::features::{FEATURES, Sections, features};
pub use self::fitted::Fitted;
pub use self::model::{Case, Model, cross_validated_loss};
pub use self::protrusions::{Protrusion, ProtrusionKind};
pub use self::scales::moved;
use crate::grid::Shape;

/// LIDC outlined nodules of 3 mm and over; its largest sections are about 40 mm across.
const SIZES: [f64; 2] = [3.0, 40.0];
/// In pixels across the largest section.
const FEWEST_PIXELS: f64 = 5.0;
/// LIDC's coarsest scans, in mm.
const WIDEST_PIXEL: f64 = 1.0;
const THICKEST_SLICE: f64 = 3.0;
/// In standard deviations of the features, from the nearest LIDC nodule.
const FARTHEST: f64 = 1.5;
/// A perfect ball is smoother than any real nodule, which is no reason for doubt.
const PLAINLY_SMOOTH: f64 = 0.05;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Margin {
    /// That the radiologists' mean spiculation or lobulation would be 3 or more. It says nothing of cancer.
    pub irregular_probability: f64,
    /// Their expected mean rating, from 1 (none) to 5 (marked).
    pub spiculation: f64,
    pub lobulation: f64,
    /// Reasons to doubt the prediction.
    pub notes: Vec<String>,
}

/// For a whole nodule in mm. A lone section has a model of its own.
pub fn predict(shape: &Shape) -> Margin {
    let sections = Sections::new(shape);
    predict_from(shape, &sections.measures(), sections.shrunk)
}

fn predict_from(shape: &Shape, measures: &[f64], shrunk: bool) -> Margin {
    let features = features(measures);
    let fitted = Fitted::built_in(&features);
    let [irregular_probability, spiculation, lobulation] = fitted.model.predict(&features);

    let ([across, down, thickness], size) = (shape.spacing(), measures[0]);
    let (pixel, whole) = (across.max(down), measures.len() == FEATURES.len());
    let alone = || fitted.distances(&features).all(|(_, distance)| distance > FARTHEST);
    let doubt = if !shrunk && size < SIZES[0].max(FEWEST_PIXELS * pixel) {
        Some("is too small, under 3 mm or 5 pixels across,")
    } else if shrunk || size > SIZES[1] || (irregular_probability > PLAINLY_SMOOTH && alone()) {
        Some("is too unlike the LIDC nodules, in size or shape,")
    } else {
        None
    };
    let mut notes =
        Vec::from_iter(doubt.map(|why| format!("The nodule {why} for its margin prediction to be trusted.")));
    if pixel > 1.05 * WIDEST_PIXEL || (whole && thickness > 1.05 * THICKEST_SLICE) {
        notes.push("The scan is coarser than LIDC's (1 mm pixels, 3 mm slices), so the margin prediction is less sure.".into());
    }
    if !whole {
        notes.push(
            "The margin is predicted from one section, which is less accurate than from a whole nodule."
                .into(),
        );
    }
    Margin { irregular_probability, spiculation, lobulation, notes }
}
