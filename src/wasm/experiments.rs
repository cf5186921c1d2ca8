//! The Experiments view's calls.

use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::{Reply, from_js, to_js};
use crate::experiments::{Run, STUDIES, Table};
use crate::pipeline::Options;
use crate::work::Sketch;

#[derive(Serialize, Tsify)]
pub struct StudyShape {
    sketch: Sketch,
    options: Options,
}

#[wasm_bindgen(unchecked_return_type = "About[]")]
pub fn studies() -> Reply {
    to_js(&STUDIES.map(|study| study.about()))
}

#[wasm_bindgen(js_name = studyTasks)]
pub fn study_tasks(#[wasm_bindgen(unchecked_param_type = "Run")] run: JsValue) -> Result<usize, JsError> {
    let (study, settings) = from_js::<Run>(run)?.prepare()?;
    Ok(study.tasks(&settings))
}

#[wasm_bindgen(js_name = studyTask)]
pub fn study_task(
    #[wasm_bindgen(unchecked_param_type = "Run")] run: JsValue,
    task: usize,
) -> Result<Vec<f64>, JsError> {
    let (study, settings) = from_js::<Run>(run)?.prepare()?;
    Ok(study.task(&settings, task)?)
}

#[wasm_bindgen(js_name = studyReport, unchecked_return_type = "Report")]
pub fn study_report(
    #[wasm_bindgen(unchecked_param_type = "Run")] run: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Float64Array[]")] results: JsValue,
) -> Reply {
    let (study, settings) = from_js::<Run>(run)?.prepare()?;
    to_js(&study.report(&settings, &from_js::<Vec<Vec<f64>>>(results)?))
}

#[wasm_bindgen(js_name = studyShape, unchecked_return_type = "StudyShape")]
pub fn study_shape(#[wasm_bindgen(unchecked_param_type = "Run")] run: JsValue, number: usize) -> Reply {
    let (study, settings) = from_js::<Run>(run)?.prepare()?;
    let (shape, options) = study.shape(&settings, number);
    to_js(&StudyShape { sketch: Sketch::from(&shape), options })
}

#[wasm_bindgen(js_name = tableCsv)]
pub fn table_csv(#[wasm_bindgen(unchecked_param_type = "Table")] table: JsValue) -> Result<String, JsError> {
    Ok(from_js::<Table>(table)?.csv())
}
