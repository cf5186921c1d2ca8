//! JPEG 2000 and its high-throughput form, HTJ2K.
//!
//! Each has its own decoder: the first lacks HTJ2K, and the second is inexact on plain JPEG 2000.

use dicom_toolkit_jpeg2000 as high_throughput;
use hayro_jpeg2000 as plain;

use super::codecs::{Layout, failed};
use crate::Result;

const NAME: &str = "JPEG 2000";
/// The most that the standard can number.
const MOST_TILES: u64 = 65_535;

/// Interleaved samples; signed ones in two's complement.
pub fn decode(bytes: &[u8], layout: &Layout) -> Result<Vec<u16>> {
    // Some writers wrap the codestream in a JP2 file, whose boxes DICOM's own header overrides.
    let start = bytes.windows(4).position(|start| start == [0xff, 0x4f, 0xff, 0x51]).unwrap_or(bytes.len());
    let stream = &bytes[start..];
    let depth =
        checked_depth(stream, layout).ok_or_else(|| failed(NAME)("its size differs from the header's"))?;
    let mut values: Vec<u16> = if stream[6] & 0x40 == 0 {
        let settings = plain::DecodeSettings { strict: true, ..Default::default() };
        let image = plain::Image::new(stream, &settings).map_err(failed(NAME))?;
        let mut context = plain::DecoderContext::default();
        let decoded = image.decode(&mut context).map_err(failed(NAME))?;
        let (planes, top) = (decoded.components(), ((2 << (depth & 15)) - 1) as f32);
        let pixel = |at| planes.iter().filter_map(move |plane| plane.samples().get(at));
        let samples = (0..layout.samples() / layout.channels).flat_map(pixel);
        samples.map(|value: &f32| (value.min(top) + 0.5) as u16).collect()
    } else {
        let settings = high_throughput::DecodeSettings { strict: true, ..Default::default() };
        let stream = with_finer_steps(stream);
        let image = high_throughput::Image::new(&stream, &settings).map_err(failed(NAME))?;
        let bitmap = image.decode_native().map_err(failed(NAME))?;
        let samples = bitmap.data.chunks_exact(bitmap.bytes_per_sample.into());
        samples.map(|bytes| u16::from_le_bytes([bytes[0], *bytes.get(1).unwrap_or(&0)])).collect()
    };
    if depth & 0x80 != 0 {
        // Both decoders lift signed samples by half their range, as if they were unsigned.
        let kept = if layout.bits == 8 { 0xff } else { 0xffff };
        values.iter_mut().for_each(|value| *value = value.wrapping_sub(1 << (depth & 15)) & kept);
    }
    Ok(values)
}

/// The sign bit, with the bit depth less one, if the SIZ segment agrees with DICOM's header (T.800, A.5.1).
fn checked_depth(stream: &[u8], layout: &Layout) -> Option<u8> {
    let words = stream.get(8..40)?.as_chunks().0;
    let word = |i: usize| u64::from(u32::from_be_bytes(words[i]));
    let sound = (0..2).all(|i| word(i) == layout.sides[i] && word(2 + i) == 0 && word(4 + i) > 0);
    let (count, components) = stream.get(40..42 + 3 * layout.channels)?.split_at(2);
    let depth = components[0];
    let alike = count == [0, layout.channels as u8] && components.chunks(3).all(|one| one == [depth, 1, 1]);
    let tiles = || word(0).div_ceil(word(4)) * word(1).div_ceil(word(5));
    (sound && alike && depth & 0x7f < 16 && tiles() <= MOST_TILES).then_some(depth)
}

/// The HTJ2K decoder drops the bit that centres a lossy coefficient in its step. Declaring each step half as
/// large, in the QCD and QCC segments, makes that bit a whole one (T.800, A.6.4 and E.1.1).
fn with_finer_steps(stream: &[u8]) -> Vec<u8> {
    const FIRST_TILE: u8 = 0x90;
    let (mut copy, mut at) = (stream.to_vec(), 2);
    while let Some(&[0xff, marker, high, low]) = stream.get(at..at + 4)
        && marker != FIRST_TILE
    {
        let end = at + 2 + usize::from(u16::from_be_bytes([high, low]));
        if let (0x5c | 0x5d, Some([style, steps @ ..])) =
            (marker, copy.get_mut(at + 4 + usize::from(marker & 1)..end))
            && *style & 0x1f != 0
        {
            steps.iter_mut().step_by(2).for_each(|exponent| *exponent = exponent.saturating_add(1 << 3));
        }
        at = end;
    }
    copy
}
