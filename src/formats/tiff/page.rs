//! One page of a TIFF, as plain samples.

use tiff::ColorType;
use tiff::decoder::DecodingSampleType;
use tiff::tags::Tag;

use super::File;
use super::relabel::Tags;
use crate::Result;
use crate::formats::samples::{Sample, interleaved};
use crate::formats::{limits, picture, unreadable};

/// Interleaved samples, each of whole bytes.
pub struct Page {
    pub bytes: Vec<u8>,
    pub sample: Sample,
    pub channels: usize,
}

impl Page {
    pub fn read(file: &mut File, index: usize, in_stack: bool) -> Result<Self> {
        file.seek_to_image(index)?;
        let photometric: Option<u16> = file.find_tag_unsigned(Tag::PhotometricInterpretation)?;
        let bits = file.find_tag_unsigned_vec::<u8>(Tag::BitsPerSample)?.and_then(|all| all.first().copied());
        let bits = usize::from(bits.unwrap_or(1));
        let palette = if photometric == Some(3) { file.get_tag_u16_vec(Tag::ColorMap)? } else { Vec::new() };
        // ImageJ marks a mask's inverted display this way, and its labels are the stored values.
        let stored_values = photometric == Some(0) && (bits > 8 || (bits == 8 && in_stack));
        if photometric == Some(3) || stored_values {
            relabel(file, index, &[(Tag::PhotometricInterpretation, 1)])?;
        }
        let (width, height) = file.dimensions()?;
        // Packed samples, such as a camera's 12 bits, are fetched as bytes.
        let packed = (9..16).contains(&bits)
            && file.colortype()?.num_samples() == 1
            && file.find_tag(Tag::TileWidth)?.is_none();
        if let Some(row) = u16::try_from((width as usize * bits).div_ceil(8)).ok().filter(|_| packed) {
            relabel(file, index, &[(Tag::BitsPerSample, 8), (Tag::ImageWidth, row)])?;
        }
        let colours = file.colortype()?;
        let channels = usize::from(colours.num_samples());
        let layout = file.image_buffer_layout()?;
        let sample = match layout.sample_type {
            _ if channels > 4 || matches!(colours, ColorType::Lab(_)) => None,
            Some(DecodingSampleType::U8) if packed => Some(Sample::U16),
            Some(DecodingSampleType::U8) => Some(Sample::U8),
            Some(DecodingSampleType::U16) if bits == 16 => Some(Sample::U16),
            Some(DecodingSampleType::U32) if bits == 32 => Some(Sample::U32),
            Some(DecodingSampleType::U64) if bits == 64 => Some(Sample::U64),
            Some(DecodingSampleType::I8) if bits == 8 => Some(Sample::I8),
            Some(DecodingSampleType::I16) if bits == 16 => Some(Sample::I16),
            Some(DecodingSampleType::I32) if bits == 32 => Some(Sample::I32),
            Some(DecodingSampleType::I64) if bits == 64 => Some(Sample::I64),
            Some(DecodingSampleType::F32) => Some(Sample::F32),
            Some(DecodingSampleType::F64) => Some(Sample::F64),
            _ => None,
        };
        let sample =
            sample.ok_or_else(|| unreadable(format!("TIFF pixels of {colours:?} are not supported")))?;
        let length = limits::at_most(layout.complete_len as u64, limits::FILE_BYTES, "bytes in one page")?;
        let mut page = Self { bytes: limits::room(length)?, sample, channels };
        page.bytes.resize(length, 0);
        file.read_image_bytes(&mut page.bytes)?;
        if !bits.is_multiple_of(8) {
            let row = layout.row_stride.map_or(1, usize::from);
            page.unpack(bits, row, width as usize * channels / layout.planes.max(1), palette.is_empty());
        }
        if page.bytes.len() != width as usize * height as usize * channels * sample.bytes() {
            return Err(unreadable(format!("this layout of TIFF {colours:?} pixels is not supported")));
        }
        if layout.planes > 1 {
            page.bytes = interleaved(&page.bytes, channels, sample.bytes());
        }
        page.convert_to_rgb(colours, &palette, in_stack);
        Ok(page)
    }

    /// Spreads samples of 1 to 15 bits. Those under 8 bits are stretched to 255, unless they index a palette.
    fn unpack(&mut self, bits: usize, row_bytes: usize, row_samples: usize, stretch: bool) {
        let top = (1 << bits) - 1;
        let mut spread = Vec::new();
        for row in self.bytes.chunks(row_bytes) {
            let values = (0..row_samples).map(|i| {
                let byte = |ahead| u32::from(row.get(i * bits / 8 + ahead).copied().unwrap_or(0));
                (byte(0) << 16 | byte(1) << 8 | byte(2)) >> (24 - bits - i * bits % 8) & top
            });
            match bits {
                9.. => spread.extend(values.flat_map(|value| (value as u16).to_ne_bytes())),
                _ => spread.extend(values.map(|value| if stretch { value * 255 / top } else { value } as u8)),
            }
        }
        self.bytes = spread;
    }

    fn convert_to_rgb(&mut self, colours: ColorType, palette: &[u16], in_stack: bool) {
        match colours {
            ColorType::YCbCr(8) => picture::ycbcr_to_rgb(&mut self.bytes),
            ColorType::CMYK(8) => {
                let light = |ink: u8, black: u8| (u16::from(!ink) * u16::from(!black) / 255) as u8;
                let rgb = |&[c, m, y, k]: &[u8; 4]| [light(c, k), light(m, k), light(y, k)];
                (self.bytes, self.channels) = (self.bytes.as_chunks().0.iter().flat_map(rgb).collect(), 3);
            }
            // A stack's palette only colours its labels.
            ColorType::Gray(..=8) if !palette.is_empty() && !in_stack => {
                let level = |at: usize| palette.get(at).map_or(0, |level| (level >> 8) as u8);
                let rgb = |&index: &u8| {
                    [0, 1, 2].map(|part| level(part * (palette.len() / 3) + usize::from(index)))
                };
                (self.bytes, self.channels) = (self.bytes.iter().flat_map(rgb).collect(), 3);
            }
            _ => {}
        }
    }
}

fn relabel(file: &mut File, index: usize, changes: &[(Tag, u16)]) -> Result<()> {
    let directory = file.ifd_pointer().map_or(0, |pointer| pointer.0 as usize);
    let mut tags = Tags::new(file.inner().get_mut());
    let done = changes.iter().try_for_each(|&(tag, value)| tags.set(directory, tag, value));
    done.ok_or_else(|| unreadable("this layout of TIFF tags is not supported"))?;
    Ok(file.seek_to_image(index)?)
}
