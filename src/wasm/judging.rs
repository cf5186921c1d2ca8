//! The margin's explanation, and the user's own classes.

use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::{Reply, from_js, to_js};
use crate::gallery::Example;
use crate::grid::Unit;
use crate::lidc;
use crate::margin::{Explanation, explain};
use crate::own_classes::{self, OwnClassifier, Quality};
use crate::pipeline::{Options, section};
use crate::work::Sketch;

#[derive(Serialize, Tsify)]
pub struct MarginView {
    explanation: Explanation,
    spacing: [f64; 3],
    /// The shapes of the explanation's similar nodules.
    similar: Vec<Example>,
}

#[derive(Serialize, Tsify)]
pub struct OwnVerdict {
    #[serde(flatten)]
    quality: Quality,
    class: Option<usize>,
}

#[wasm_bindgen(unchecked_return_type = "MarginView")]
pub fn margin(#[wasm_bindgen(unchecked_param_type = "Sketch")] sketch: JsValue) -> Reply {
    let shape = from_js::<Sketch>(sketch)?.shape()?;
    section(&shape, &Options::default(), &mut Vec::new())?;
    if shape.unit != Unit::Mm {
        return Err(JsError::new(
            "the margin is rated in millimetres, and this shape has no scale. Choose a real nodule, or open a mask or a scan",
        ));
    }
    let explanation = explain(&shape);
    let nodules = explanation.similar.iter().filter_map(|similar| lidc::find(&similar.id));
    let similar =
        nodules.map(|nodule| Example::new(format!("LIDC {}", nodule.id), true, &nodule.section)).collect();
    to_js(&MarginView { explanation, spacing: shape.spacing(), similar })
}

#[wasm_bindgen(js_name = spectrumFeatures)]
pub fn spectrum_features(
    #[wasm_bindgen(unchecked_param_type = "Sketch")] sketch: JsValue,
) -> Result<Vec<f64>, JsError> {
    Ok(own_classes::features(&from_js::<Sketch>(sketch)?.shape()?)?)
}

/// Takes the features of each class's examples, and those of a shape to class.
#[wasm_bindgen(js_name = ownClasses, unchecked_return_type = "OwnVerdict")]
pub fn own_classes(
    #[wasm_bindgen(unchecked_param_type = "Float64Array[][]")] classes: JsValue,
    features: Option<Vec<f64>>,
) -> Reply {
    let classifier = OwnClassifier::new(from_js(classes)?)?;
    to_js(&OwnVerdict {
        quality: classifier.quality(),
        class: features.map(|features| classifier.class(&features)),
    })
}
