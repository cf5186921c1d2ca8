//! DICOM's compressed transfer syntaxes.

use super::{jpeg, jpeg2000};
use crate::formats::{damaged, picture, unreadable};
use crate::{Error, Result};

/// What the header says of each frame.
pub struct Layout {
    pub sides: [u64; 2],
    pub channels: usize,
    /// Set aside for each sample.
    pub bits: usize,
    pub photometric: String,
}

impl Layout {
    pub fn samples(&self) -> usize {
        (self.sides[0] * self.sides[1]) as usize * self.channels
    }

    /// Checked before decoding, so that a codestream cannot ask for more memory than the header.
    pub fn expect(&self, width: u32, height: u32) -> Result<()> {
        if [width, height].map(u64::from) == self.sides {
            return Ok(());
        }
        Err(damaged("DICOM", "a compressed frame differs in size from its header"))
    }

    fn packed(&self, values: impl Iterator<Item = u16>) -> Vec<u8> {
        match self.bits {
            8 => values.map_while(|value| u8::try_from(value).ok()).collect(),
            _ => values.flat_map(u16::to_le_bytes).collect(),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Codec {
    Rle,
    Jpeg,
    JpegLs,
    Jpeg2000,
}

impl Codec {
    pub fn of(syntax: &str) -> Result<Self> {
        match syntax.strip_prefix("1.2.840.10008.1.2.").unwrap_or_default() {
            "5" => Ok(Self::Rle),
            "4.50" | "4.51" | "4.55" | "4.57" | "4.70" => Ok(Self::Jpeg),
            "4.80" | "4.81" => Ok(Self::JpegLs),
            "4.90" | "4.91" | "4.201" | "4.202" | "4.203" => Ok(Self::Jpeg2000),
            "4.110" | "4.111" | "4.112" => Err(unreadable("DICOM in JPEG XL is not supported")),
            video if video.starts_with("4.10") => Err(unreadable("DICOM video is not supported")),
            _ => Err(unreadable(format!("the DICOM transfer syntax {syntax} is not supported"))),
        }
    }

    /// Interleaved little-endian samples. The caller checks how many there are.
    pub fn decode(self, bytes: &[u8], layout: &Layout) -> Result<Vec<u8>> {
        match self {
            Self::Rle => rle(bytes, layout).ok_or_else(|| damaged("DICOM", "its RLE data is cut short")),
            Self::Jpeg => match jpeg::decode_grey(bytes, layout)? {
                Some(values) => Ok(layout.packed(values.into_iter())),
                None => common_jpeg(bytes, layout),
            },
            Self::JpegLs if layout.channels > 1 => Err(unreadable("colour JPEG-LS is not supported")),
            Self::JpegLs => {
                let [width, height] = layout.sides.map(|side| side as u32);
                let (values, ..) = jpegls::decode(bytes, width, height).map_err(failed("JPEG-LS"))?;
                Ok(layout.packed(values.into_iter()))
            }
            Self::Jpeg2000 => Ok(layout.packed(jpeg2000::decode(bytes, layout)?.into_iter())),
        }
    }
}

pub fn failed<E: std::fmt::Display>(codec: &str) -> impl Fn(E) -> Error {
    move |error| unreadable(format!("the DICOM file's {codec} data is damaged or of a rare form: {error}"))
}

fn common_jpeg(bytes: &[u8], layout: &Layout) -> Result<Vec<u8>> {
    // With neither marker, the decoder would take the samples for YCbCr.
    let marked = bytes.windows(5).take(1024).any(|name| name == b"JFIF\0" || name == b"Adobe");
    if layout.photometric == "RGB" && !marked {
        return Err(unreadable("DICOM JPEG in unmarked RGB is not supported"));
    }
    let image = picture::decode(bytes)?;
    layout.expect(image.width(), image.height())?;
    Ok(layout.packed(image.into_bytes().into_iter().map(u16::from)))
}

/// PackBits, with one segment for each byte of each channel, the most significant first (PS3.5, annex G).
fn rle(bytes: &[u8], layout: &Layout) -> Option<Vec<u8>> {
    let width = layout.bits / 8;
    let (segments, pixels) = (layout.channels * width, layout.samples() / layout.channels);
    let word = |i: usize| Some(u32::from_le_bytes(*bytes.get(4 * i..)?.first_chunk()?) as usize);
    if word(0)? != segments || pixels * segments / 64 > bytes.len() {
        return None;
    }
    let mut samples = vec![0; pixels * segments];
    let mut plane = Vec::new();
    for segment in 0..segments {
        let end = if segment + 1 < segments { word(segment + 2)? } else { bytes.len() };
        let mut rest = bytes.get(word(segment + 1)?..end)?;
        plane.clear();
        while plane.len() < pixels {
            match usize::from(*rest.split_off_first()?) {
                128 => {}
                literal @ ..128 => plane.extend_from_slice(rest.split_off(..=literal)?),
                run => plane.resize(plane.len() + 257 - run, *rest.split_off_first()?),
            }
        }
        let offset = segment / width * width + width - 1 - segment % width;
        samples.chunks_exact_mut(segments).zip(&plane).for_each(|(pixel, &byte)| pixel[offset] = byte);
    }
    Some(samples)
}
