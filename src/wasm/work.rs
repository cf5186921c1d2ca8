//! Saving and opening work.

use wasm_bindgen::prelude::*;

use super::{Reply, from_js, to_js};
use crate::work::{MOST_BYTES, Work};

#[wasm_bindgen(js_name = saveWork)]
pub fn save_work(#[wasm_bindgen(unchecked_param_type = "Work")] work: JsValue) -> Result<String, JsError> {
    Ok(String::from_utf8(from_js::<Work>(work)?.to_file())?)
}

#[wasm_bindgen(js_name = openWork, unchecked_return_type = "Work")]
pub fn open_work(text: &str) -> Reply {
    to_js(&Work::from_file(text.as_bytes())?)
}

#[wasm_bindgen(js_name = openWorkFile, unchecked_return_type = "Work")]
pub fn open_work_file(#[wasm_bindgen(unchecked_param_type = "Blob | Uint8Array")] file: &JsValue) -> Reply {
    // One byte past the limit is enough for the refusal.
    let bytes = super::blobs::read(file, 0, MOST_BYTES as u64 + 1)?;
    to_js(&Work::from_file(&bytes.to_vec())?)
}

#[wasm_bindgen(js_name = saveLink)]
pub fn save_link(#[wasm_bindgen(unchecked_param_type = "Work")] work: JsValue) -> Result<String, JsError> {
    Ok(from_js::<Work>(work)?.to_link()?)
}

#[wasm_bindgen(js_name = openLink, unchecked_return_type = "Work")]
pub fn open_link(link: &str) -> Reply {
    to_js(&Work::from_link(link)?)
}
