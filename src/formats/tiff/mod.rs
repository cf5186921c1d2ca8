//! TIFF pictures and stacks, with ImageJ's calibration.

mod page;
mod relabel;

use std::io::Cursor;

use tiff::TiffError;
use tiff::decoder::ifd::Value;
use tiff::decoder::{Decoder, Limits};
use tiff::tags::Tag;

use super::job::Job;
use super::opened::{millimetres_in, placed};
use super::samples::Store;
use super::{Opened, damaged, limits, picture, unreadable};
use crate::grid::{Grid, Index};
use crate::{Error, Result};
use page::Page;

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

pub(super) fn read(mut bytes: Vec<u8>, job: &mut Job) -> Result<Opened> {
    relabel::Tags::new(&mut bytes).assume_grey();
    let mut allowed = Limits::default();
    allowed.intermediate_buffer_size = bytes.len();
    allowed.decoding_buffer_size = 64 * bytes.len().min(1 << 22);
    let mut file = Decoder::new(Cursor::new(bytes))?.with_limits(allowed);
    let (width, height) = file.dimensions()?;
    let (mut pages, mut notes) = (vec![0], Vec::new());
    let (mut count, palette, mut one_palette) = (1, file.find_tag(Tag::ColorMap)?, true);
    while file.more_images() {
        limits::size([width.into(), height.into(), pages.len() as u64])?;
        limits::at_most(count as u64, limits::FILES as u64, "pages")?;
        file.next_image()?;
        if file.dimensions()? == (width, height) {
            pages.push(count);
            one_palette &= file.find_tag(Tag::ColorMap)? == palette;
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
        let page = Page::read(&mut file, index, pages.len() > 1 && one_palette)?;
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
    let Some(millimetres) = field("ImageJ").and(field("unit")).and_then(millimetres_in) else {
        return Ok(Grid::pixels(size));
    };
    let [x, y] = [Tag::XResolution, Tag::YResolution].map(|tag| match file.find_tag(tag) {
        Ok(Some(Value::Rational(pixels, units))) => f64::from(units) / f64::from(pixels),
        _ => 1.0,
    });
    let grid =
        Grid::millimetres(size, [x, y, number("spacing").unwrap_or(1.0)].map(|step| step * millimetres));
    placed(size, grid.axes, grid.origin)
}
