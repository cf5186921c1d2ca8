//! What a worker can call. Each export converts its arguments, calls the library and converts back.

mod batch;
mod blobs;
mod experiments;
mod explore;
mod files;
mod gif;
mod judging;
mod scan;
mod scan_nodules;
mod scan_sorting;
mod scene;
mod work;

use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::pipeline::{Options, Row};

type Reply = Result<JsValue, JsError>;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

/// As plain objects with `null` for what is absent, like the command's JSON.
fn to_js(value: &impl Serialize) -> Reply {
    let serializer =
        serde_wasm_bindgen::Serializer::new().serialize_maps_as_objects(true).serialize_missing_as_null(true);
    value.serialize(&serializer).map_err(|error| JsError::new(&error.to_string()))
}

fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, JsError> {
    serde_wasm_bindgen::from_value(value)
        .map_err(|error| JsError::new(&format!("a setting is not valid: {error}")))
}

/// The rows that `lobula measure` gives for one file.
#[wasm_bindgen(unchecked_return_type = "Row[]")]
pub fn measure(
    name: &str,
    bytes: &[u8],
    #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: JsValue,
) -> Reply {
    let rows: Vec<Row> =
        crate::batch::measure_bytes(name, bytes, &from_js::<Option<Options>>(options)?.unwrap_or_default());
    to_js(&rows)
}

/// The settings that apply when none are given.
#[wasm_bindgen(js_name = defaultOptions, unchecked_return_type = "Required<Options>")]
pub fn default_options() -> Reply {
    to_js(&Options::default())
}
