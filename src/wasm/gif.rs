//! A mode as an animation.

use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, Frame, RgbaImage};
use wasm_bindgen::prelude::*;

/// From 1, the best colours, to 30, the quickest.
const SPEED: i32 = 20;

/// `frames` holds RGBA pictures end to end.
#[wasm_bindgen]
pub fn gif(width: u32, height: u32, frames: &[u8]) -> Result<Vec<u8>, JsError> {
    let pictures = frames
        .chunks((4 * width * height) as usize)
        .filter_map(|frame| RgbaImage::from_raw(width, height, frame.to_vec()));
    let mut bytes = Vec::new();
    let mut encoder = GifEncoder::new_with_speed(&mut bytes, SPEED);
    encoder.set_repeat(Repeat::Infinite)?;
    encoder.encode_frames(
        pictures.map(|picture| Frame::from_parts(picture, 0, 0, Delay::from_numer_denom_ms(50, 1))),
    )?;
    drop(encoder);
    Ok(bytes)
}
