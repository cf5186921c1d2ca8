//! The range of a grey picture, and how it is shown.

use super::view::Region;
use crate::each_type;
use crate::formats::Opened;
use crate::grid::{Raster, Volume, Voxels};

/// The least and greatest finite values in a box of the first slice.
pub(super) fn range(volume: &Volume, (corner, size): Region) -> [f32; 2] {
    fn ends<T: Copy + Into<f32>>(row: &[T], start: [f32; 2]) -> [f32; 2] {
        let values = row.iter().map(|&cell| cell.into()).filter(|value| value.is_finite());
        values.fold(start, |[low, high], v| [if v < low { v } else { low }, if v > high { v } else { high }])
    }
    let starts = (corner[1]..corner[1] + size[1]).map(|y| y * volume.grid.size[0] + corner[0]);
    let stored = starts.fold(
        [f32::MAX, f32::MIN],
        |so_far, start| each_type!(&volume.voxels, cells => ends(&cells[start..start + size[0]], so_far)),
    );
    let [a, b] = stored.map(|end| (volume.slope * f64::from(end) + volume.intercept) as f32);
    if volume.slope < 0.0 { [b, a] } else { [a, b] }
}

pub(super) fn is_hounsfield([low, high]: [f32; 2]) -> bool {
    (-4000.0..-400.0).contains(&low) && high < 35_000.0
}

/// The first slice for display, from black to white. An 8-bit picture of any contrast keeps its values.
pub fn brightness(opened: &Opened) -> Raster<u8> {
    let volume = &opened.volume;
    let size = [volume.grid.size[0], volume.grid.size[1], 1];
    let [low, high] = range(volume, ([0; 3], size));
    match &volume.voxels {
        Voxels::U8(cells) if opened.picture.is_some() && high - low > 32.0 => {
            Raster { size, cells: cells[..size[0] * size[1]].to_vec() }
        }
        _ => {
            // The lung window.
            let [low, high] = if is_hounsfield([low, high]) { [-1350.0, 150.0] } else { [low, high] };
            Raster::from_fn(size, |index| (255.0 * (volume.value(index) - low) / (high - low) + 0.5) as u8)
        }
    }
}
