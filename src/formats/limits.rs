//! The readers' limits, as docs/limits.md lists them.

use crate::grid::Index;
use crate::{Error, Result};

pub const PICTURE_PIXELS: u64 = 64_000_000;
/// Admits 512 × 512 × 1,500.
pub const VOLUME_CELLS: u64 = 400_000_000;
/// For a file that is held in memory whole: a picture, a TIFF stack, a DICOM file, a member of a zip.
pub const FILE_BYTES: u64 = 900_000_000;
pub const HEADER_BYTES: u64 = 64_000_000;
pub const TEXT_HEADER_BYTES: u64 = 4_000_000;
pub const TEXT_VOXEL_BYTES: u64 = 100_000_000;
pub const ROI_BYTES: u64 = 16_000_000;
pub const ZIP_BYTES: u64 = 8_000_000_000;
pub const ZIP_DEPTH: u64 = 3;
pub const FILES: usize = 100_000;
pub const SEGMENTS: usize = 1_000;
/// For a deflated DICOM file, and for all the zips inside a zip, which are inflated before they are checked.
pub const INFLATED_BYTES: u64 = 200_000_000;
pub const DICOM_ELEMENTS: u64 = 4_000_000;
pub const DICOM_DEPTH: u64 = 32;
/// No deflate stream expands by more than this.
pub(super) const DEFLATE_RATIO: u64 = 1_032;

/// Checks a size from a header, before it can overflow a 32-bit `usize`.
pub(super) fn size(sides: [u64; 3]) -> Result<Index> {
    let [width, height, depth] = sides;
    if sides.contains(&0) {
        return Err(super::unreadable(format!("the image is empty: {width} × {height} × {depth}")));
    }
    let pixels = width.saturating_mul(height);
    if pixels > PICTURE_PIXELS {
        let limit = PICTURE_PIXELS / 1_000_000;
        return Err(Error::TooLarge(format!(
            "the picture is too large: {width} × {height} pixels is over the limit of {limit} megapixels"
        )));
    }
    if pixels.saturating_mul(depth) > VOLUME_CELLS {
        let limit = VOLUME_CELLS / 1_000_000;
        return Err(Error::TooLarge(format!(
            "the volume is too large: {width} × {height} × {depth} is over the limit of {limit} million voxels"
        )));
    }
    Ok(sides.map(|side| side as usize))
}

pub(super) fn at_most(count: u64, limit: u64, what: &str) -> Result<usize> {
    if count > limit {
        return Err(Error::TooLarge(format!("the input is too large: over the limit of {limit} {what}")));
    }
    Ok(count as usize)
}

/// An empty vector with room for `count`, or an error where a plain allocation would abort.
pub(super) fn room<T>(count: usize) -> Result<Vec<T>> {
    let mut cells = Vec::new();
    let megabytes = count as u64 * size_of::<T>() as u64 / 1_000_000;
    cells.try_reserve_exact(count).map_err(|_| {
        Error::TooLarge(format!("the input is too large for the free memory: it needs {megabytes} MB"))
    })?;
    Ok(cells)
}
