//! TIFF pictures and stacks, with ImageJ's calibration.

use std::io::Cursor;

use tiff::decoder::ifd::Value;
use tiff::decoder::{Decoder, DecodingSampleType, Limits};
use tiff::tags::{ByteOrder, Tag};
use tiff::{ColorType, TiffError};

use super::job::Job;
use super::opened::placed;
use super::samples::{Sample, Store, interleaved};
use super::{Opened, damaged, limits, picture, unreadable};
use crate::grid::{Grid, Index};
use crate::{Error, Result};

type File = Decoder<Cursor<Vec<u8>>>;

impl From<TiffError> for Error {
    fn from(error: TiffError) -> Self {
        match error {
            TiffError::UnsupportedError(form) => {
                unreadable(format!("this form of TIFF is not supported: {form}"))
            }
            other => damaged("TIFF", other),
        }
    }
}

pub(super) fn read(bytes: Vec<u8>, job: &mut Job) -> Result<Opened> {
    let mut allowed = Limits::default();
    allowed.intermediate_buffer_size = bytes.len();
    allowed.decoding_buffer_size = 64 * bytes.len().min(1 << 22);
    let mut file = Decoder::new(Cursor::new(bytes))?.with_limits(allowed);
    let (width, height) = file.dimensions()?;
    let (mut pages, mut notes) = (vec![0], Vec::new());
    let mut count = 1;
    while file.more_images() {
        limits::size([width.into(), height.into(), pages.len() as u64])?;
        limits::at_most(count as u64, limits::FILES as u64, "pages")?;
        file.next_image()?;
        if file.dimensions()? == (width, height) {
            pages.push(count);
        }
        count += 1;
    }
    if pages.len() < count {
        notes.push(format!("Pages of another size than the first were left out: {}.", count - pages.len()));
    }
    let size = limits::size([width.into(), height.into(), pages.len() as u64])?;
    file.seek_to_image(0)?;
    let grid = calibrated(&mut file, size)?;
    let lossy = matches!(file.find_tag_unsigned(Tag::Compression)?, Some(6_u16 | 7));
    let mut stack: Option<(Store, usize)> = None;
    for (done, &index) in pages.iter().enumerate() {
        job.advance(done, pages.len())?;
        let page = Page::read(&mut file, index, pages.len() > 1)?;
        let cells = size.iter().product::<usize>() * page.channels;
        let (store, channels) = match &mut stack {
            Some(started) => started,
            empty => empty.insert((Store::new(page.sample, cells)?, page.channels)),
        };
        if *channels != page.channels {
            return Err(unreadable("the TIFF mixes grey and colour pages"));
        }
        store.push_bytes(&page.bytes, page.sample, cfg!(target_endian = "big"))?;
    }
    let (store, channels) = stack.ok_or_else(|| damaged("TIFF", "it has no pages"))?;
    Ok(Opened { notes, ..picture::from_channels(grid, store.voxels, channels, lossy)? })
}

/// Only ImageJ's units are trusted: other resolutions are those of a printer.
fn calibrated(file: &mut File, size: Index) -> Result<Grid> {
    let description = file.get_tag_ascii_string(Tag::ImageDescription).unwrap_or_default();
    let field = |key: &str| description.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('='));
    let number = |key| field(key).and_then(|value| value.trim().parse::<f64>().ok());
    if number("slices").is_some_and(|slices| slices > 1.0 && number("images").is_some_and(|all| all > slices))
    {
        return Err(unreadable("the TIFF is an ImageJ hyperstack: save one channel and one time point"));
    }
    if number("images").is_some_and(|images| images > size[2] as f64) {
        return Err(damaged("TIFF", "it lists fewer pages than its ImageJ header counts"));
    }
    let millimetres = match field("ImageJ").and(field("unit")) {
        Some("mm") => 1.0,
        Some("cm") => 10.0,
        Some("micron" | "um" | "µm" | "\\u00B5m") => 1e-3,
        _ => return Ok(Grid::pixels(size)),
    };
    let [x, y] = [Tag::XResolution, Tag::YResolution].map(|tag| match file.find_tag(tag) {
        Ok(Some(Value::Rational(pixels, units))) => f64::from(units) / f64::from(pixels),
        _ => 1.0,
    });
    let grid =
        Grid::millimetres(size, [x, y, number("spacing").unwrap_or(1.0)].map(|step| step * millimetres));
    placed(size, grid.axes, grid.origin)
}

/// Interleaved samples, each of whole bytes.
struct Page {
    bytes: Vec<u8>,
    sample: Sample,
    channels: usize,
}

impl Page {
    fn read(file: &mut File, index: usize, in_stack: bool) -> Result<Self> {
        file.seek_to_image(index)?;
        let photometric: Option<u16> = file.find_tag_unsigned(Tag::PhotometricInterpretation)?;
        let bits = file.find_tag_unsigned_vec::<u8>(Tag::BitsPerSample)?.and_then(|all| all.first().copied());
        let bits = usize::from(bits.unwrap_or(1));
        let palette = if photometric == Some(3) { file.get_tag_u16_vec(Tag::ColorMap)? } else { Vec::new() };
        // ImageJ marks a mask's inverted display this way, and its labels are the stored values.
        let stored_values = photometric == Some(0) && (bits > 8 || (bits == 8 && in_stack));
        if photometric == Some(3) || stored_values {
            mark_as_grey(file).ok_or_else(|| damaged("TIFF", "a page's tags are cut short"))?;
            file.seek_to_image(index)?;
        }
        let colours = file.colortype()?;
        let channels = usize::from(colours.num_samples());
        let layout = file.image_buffer_layout()?;
        let sample = match layout.sample_type {
            _ if channels > 4 || matches!(colours, ColorType::Lab(_)) => None,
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
            Some(DecodingSampleType::U16) if channels == 1 => Some(Sample::U16),
            _ => None,
        };
        let sample =
            sample.ok_or_else(|| unreadable(format!("TIFF pixels of {colours:?} are not supported")))?;
        let length = limits::at_most(layout.complete_len as u64, limits::FILE_BYTES, "bytes in one page")?;
        let mut page = Self { bytes: limits::room(length)?, sample, channels };
        page.bytes.resize(length, 0);
        file.read_image_bytes(&mut page.bytes)?;
        let (width, height) = file.dimensions()?;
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

/// The `tiff` crate refuses palettes, so the page is relabelled, in our copy, to get its stored values.
fn mark_as_grey(file: &mut File) -> Option<()> {
    let start = usize::try_from(file.ifd_pointer()?.0).ok()?;
    let big_endian = file.byte_order() == ByteOrder::BigEndian;
    let short = |value: u16| if big_endian { value.to_be_bytes() } else { value.to_le_bytes() };
    let bytes = file.inner().get_mut();
    let (count, entry, value) = if bytes[2..4] == short(43) { (8, 20, 12) } else { (2, 12, 8) };
    let mut tags = bytes.get_mut(start + count..)?.chunks_exact_mut(entry);
    let tag = tags.find(|tag| tag[..2] == short(Tag::PhotometricInterpretation.to_u16()))?;
    tag[2..4].copy_from_slice(&short(3));
    tag[value..value + 2].copy_from_slice(&short(1));
    Some(())
}
