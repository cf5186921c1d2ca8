//! The core as WebAssembly with SIMD, in a browser's dedicated worker.
#![cfg(target_arch = "wasm32")]

use std::io::Cursor;

use image::{GrayImage, ImageFormat, Luma};
use serde_json::Value;
use wasm_bindgen::JsValue;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_dedicated_worker);

fn measure(bytes: &[u8], options: &str) -> Option<Value> {
    let rows =
        lobula::wasm::measure("shape", bytes, js_sys::JSON::parse(options).unwrap_or(JsValue::UNDEFINED))
            .ok()?;
    serde_json::from_str::<Vec<Value>>(&String::from(js_sys::JSON::stringify(&rows).unwrap())).unwrap().pop()
}

/// Three pixels by three.
fn block(format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let picture = GrayImage::from_fn(9, 9, |x, y| Luma([255 * u8::from(x / 3 == 1 && y / 3 == 1)]));
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[wasm_bindgen_test]
fn a_small_block_has_its_known_repeated_eigenvalues() {
    for format in [ImageFormat::Png, ImageFormat::Bmp] {
        let values = &measure(&block(format), r#"{"native":true}"#).unwrap()["eigenvalues"];
        // From dense LAPACK: a pair, a triple, and one that is exactly 24 / 5.
        for (index, exact) in
            [(0, 3.312734036), (1, 3.312734036), (2, 4.476788431), (4, 4.476788431), (14, 4.8)]
        {
            assert!((values[index].as_f64().unwrap() / exact - 1.0).abs() < 1e-6);
        }
    }
}

#[wasm_bindgen_test]
fn bad_input_is_an_error_and_the_next_call_works() {
    let good = block(ImageFormat::Png);
    assert!(measure(&good[..40], "").unwrap()["error"].as_str().unwrap().contains("truncated"));
    assert!(measure(&good, r#"{"cutoff":"wide"}"#).is_none());
    assert_eq!(measure(&good, "").unwrap()["area"], 9);
}
