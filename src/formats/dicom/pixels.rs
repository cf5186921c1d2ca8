//! A DICOM file's frames, as plain samples.

use std::borrow::Cow;

use super::codecs::{Codec, Layout};
use super::dataset::{Dataset, Value};
use super::tags;
use crate::Result;
use crate::formats::samples::{Sample, interleaved};
use crate::formats::{damaged, limits, picture, unreadable};

pub struct Frames<'a> {
    pub layout: Layout,
    pub count: usize,
    set: &'a Dataset<'a>,
    data: Data<'a>,
}

enum Data<'a> {
    Plain(&'a [u8]),
    /// Each frame's fragments.
    Compressed(Codec, Vec<&'a [&'a [u8]]>),
}

impl<'a> Frames<'a> {
    pub fn new(set: &'a Dataset<'a>, syntax: &str) -> Result<Self> {
        let short = |tag, default| set.short(tag).unwrap_or(default);
        let sides = [tags::COLUMNS, tags::ROWS].map(|tag| short(tag, 0).into());
        let count = limits::at_most(set.frames() as u64, limits::FILES as u64, "frames")?;
        limits::size([sides[0], sides[1], count as u64])?;
        let (bits, channels) = (short(tags::BITS_ALLOCATED, 16).into(), short(tags::CHANNELS, 1).into());
        let layout = Layout { sides, channels, bits, photometric: set.text(tags::PHOTOMETRIC) };
        let data = match set.get(tags::PIXELS) {
            Some(Value::Bytes(bytes)) => Data::Plain(bytes),
            Some(Value::Fragments(all)) => Data::Compressed(Codec::of(syntax)?, by_frame(all, count)?),
            _ => return Err(damaged("DICOM", "it has no pixel data, or has it in floating point")),
        };
        let colours = layout.photometric.as_str();
        let supported = match (channels, bits, &data) {
            // Their byte order would depend on the value representation.
            _ if set.big_endian && bits != 16 => false,
            (1, 1, Data::Plain(_)) | (1, 8 | 16 | 32, _) => colours != "PALETTE COLOR",
            (3, 8, Data::Plain(_)) => matches!(colours, "RGB" | "YBR_FULL"),
            (3, 8, _) => true,
            _ => false,
        };
        if !supported {
            let order = if set.big_endian { ", big-endian," } else { "" };
            return Err(unreadable(format!(
                "DICOM pixels of {channels} × {bits} bits in {colours}{order} are not supported"
            )));
        }
        let needed = (layout.samples() as u64 * count as u64 * bits as u64).div_ceil(8);
        if matches!(data, Data::Plain(bytes) if (bytes.len() as u64) < needed) {
            return Err(damaged("DICOM", "it has fewer pixels than its header counts"));
        }
        Ok(Self { layout, count, set, data })
    }

    /// Interleaved little-endian samples, with colour as RGB.
    pub fn decode(&self, frame: usize) -> Result<(Cow<'a, [u8]>, Sample)> {
        let Layout { channels, bits, .. } = self.layout;
        let (count, width) = (self.layout.samples(), bits.div_ceil(8));
        let mut bytes: Cow<[u8]> = match &self.data {
            // Frames of single bits follow one another with no padding.
            Data::Plain(all) if bits == 1 => {
                (frame * count..(frame + 1) * count).map(|bit| all[bit / 8] >> (bit % 8) & 1).collect()
            }
            Data::Plain(all) => all[frame * count * width..][..count * width].into(),
            Data::Compressed(codec, frames) => codec.decode(&frames[frame].concat(), &self.layout)?.into(),
        };
        if bytes.len() != count * width {
            return Err(damaged("DICOM", "a compressed frame differs in size from its header"));
        }
        let plain = matches!(self.data, Data::Plain(_));
        if self.set.big_endian && width > 1 {
            bytes.to_mut().chunks_exact_mut(width).for_each(<[u8]>::reverse);
        }
        if plain && channels > 1 && self.set.short(tags::PLANAR) == Some(1) {
            bytes = interleaved(&bytes, channels, width).into();
        }
        let converted = matches!(self.data, Data::Compressed(Codec::Jpeg, _));
        if channels > 1 && self.layout.photometric == "YBR_FULL" && !converted {
            picture::ycbcr_to_rgb(bytes.to_mut());
        }
        let signed = self.set.short(tags::SIGNED) == Some(1) && channels == 1;
        let stored = self.set.short(tags::BITS_STORED).map_or(bits, usize::from).clamp(1, bits);
        if width == 2 && stored < 16 {
            let high = self.set.short(tags::HIGH_BIT).filter(|_| plain).map_or(0, usize::from);
            keep_stored_bits(bytes.to_mut(), stored, high.clamp(stored - 1, 15), signed);
        }
        let sample = match (width, signed) {
            (1, false) => Sample::U8,
            (1, true) => Sample::I8,
            (2, false)
                if bytes.as_chunks::<2>().0.iter().fold(0, |all, pair| all | u16::from_le_bytes(*pair))
                    > 0x7fff =>
            {
                Sample::U16
            }
            (2, _) => Sample::I16,
            (_, false) => Sample::U32,
            (_, true) => Sample::I32,
        };
        Ok((bytes, sample))
    }
}

/// The other bits may hold an overlay, and the sign need not have been extended into them.
fn keep_stored_bits(bytes: &mut [u8], stored: usize, high: usize, signed: bool) {
    for pair in bytes.as_chunks_mut().0 {
        let top = u16::from_le_bytes(*pair) << (15 - high);
        *pair =
            if signed { (top as i16 >> (16 - stored)) as u16 } else { top >> (16 - stored) }.to_le_bytes();
    }
}

fn by_frame<'a>(all: &'a [&'a [u8]], count: usize) -> Result<Vec<&'a [&'a [u8]]>> {
    let fragments = all.get(1..).unwrap_or_default();
    // The table of offsets may be empty, but every JPEG codestream begins with its own marker.
    let continues = |next: &[u8]| match count {
        1 => true,
        _ => {
            fragments.len() > count && !matches!(next, [0xff, 0xd8, 0xff, ..] | [0xff, 0x4f, 0xff, 0x51, ..])
        }
    };
    let frames: Vec<_> = fragments.chunk_by(|_, next| continues(next)).collect();
    if frames.len() != count {
        return Err(damaged("DICOM", format!("it holds {} of its {count} frames", frames.len())));
    }
    Ok(frames)
}
