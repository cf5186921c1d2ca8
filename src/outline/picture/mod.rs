//! Finds the shapes in a picture: by transparency, by flat colours, by two tones, or by a threshold.

pub(super) mod flat;
mod grey;
mod levels;
mod neck;
mod tones;
mod view;

pub use grey::Grey;
pub use levels::brightness;

use super::gathered::{Gathered, cut};
use super::{Found, Picking};
use crate::formats::Opened;
use crate::grid::{Index, Raster, Volume, align};
use crate::{Error, Result, each_type};

pub(super) fn nodules(opened: &Opened, picking: &Picking) -> Result<Found> {
    let volume = &opened.volume;
    let size = volume.grid.size;
    if picking.click.is_some_and(|[x, y]| x >= size[0] || y >= size[1]) {
        return Err(Error::BadOption("the click lies outside the picture".into()));
    }
    if picking.threshold.is_some_and(|threshold| !threshold.is_finite()) {
        return Err(Error::BadOption("the threshold must be a number".into()));
    }
    let colour = opened.picture.as_ref().and_then(|picture| picture.colour.as_deref());
    let mut gathered = Gathered::new(&volume.grid, picking);
    let mut region = ([0; 3], size);
    if let Some(opaque) = opened.picture.as_ref().and_then(|picture| opaque(size, picture.alpha.as_ref()?)) {
        match screenshot(&opaque, volume) {
            Some(window) => region = window,
            None => {
                gathered.add_shape([0; 3], &opaque)?;
                return gathered.finish();
            }
        }
    }
    let lossy = opened.picture.as_ref().is_some_and(|picture| picture.lossy);
    let drawn = match colour {
        Some(colour) => {
            let label = |[r, g, b]: [u8; 3]| i64::from(u32::from_be_bytes([0, r, g, b]));
            add_drawn(colour, size, region, lossy, |rgb| rgb.map(f32::from), label, &mut gathered)?
        }
        None => each_type!(&volume.voxels, cells => add_grey(cells, size, region, lossy, &mut gathered)?),
    };
    if drawn { gathered.finish() } else { grey::nodule(opened, region, picking) }
}

fn add_grey<T>(
    cells: &[T],
    size: Index,
    region: (Index, Index),
    lossy: bool,
    into: &mut Gathered,
) -> Result<bool>
where
    T: Copy + Default + PartialEq + Into<f32>,
{
    add_drawn(cells, size, region, lossy, |cell| [cell.into()], |cell| cell.into() as i64, into)
}

/// Adds the shapes of a drawing or a mask. Returns false for a grey picture.
fn add_drawn<T: Copy + Default + PartialEq, const N: usize>(
    cells: &[T],
    whole: Index,
    (corner, size): (Index, Index),
    lossy: bool,
    channels: impl Fn(T) -> [f32; N],
    label: impl Fn(T) -> i64,
    gathered: &mut Gathered,
) -> Result<bool> {
    let cells: &[T] = if size == whole { cells } else { &cut(cells, whole, (corner, size)) };
    let shape = match flat::two_values(cells) {
        Some([only, other]) if only == other => {
            return Err(Error::Unmeasurable("the picture is blank: every pixel is the same".into()));
        }
        Some([first, second]) => {
            let light = if channels(first) > channels(second) { first } else { second };
            Raster { size, cells: cells.iter().map(|&cell| cell == light).collect() }
        }
        None => {
            let background = flat::commonest_on_border(size, cells);
            if !lossy && flat::holds_labels(size, cells, background, &channels) {
                // Swapping the background with zero, and back, keeps every label distinct.
                let swap = |cell: T| match cell {
                    _ if cell == background => T::default(),
                    _ if cell == T::default() => background,
                    _ => cell,
                };
                let labels: Vec<T> = cells.iter().map(|&cell| swap(cell)).collect();
                return gathered.add(corner, size, &labels, |cell| label(swap(cell))).map(|()| true);
            }
            let Some(shape) = tones::split(size, cells, channels) else { return Ok(false) };
            shape
        }
    };
    gathered.add_shape(corner, &flat::figure(shape)?).map(|()| true)
}

/// What is more than half as opaque as the most opaque pixel, unless nothing is less.
fn opaque(size: Index, alpha: &[u8]) -> Option<Raster<bool>> {
    let (least, most) = alpha.iter().fold((u8::MAX, 0), |(least, most), &a| (least.min(a), most.max(a)));
    (least <= most / 2).then(|| Raster { size, cells: alpha.iter().map(|&a| a > most / 2).collect() })
}

/// A window with rounded corners or a shadow is a picture, not a rectangular nodule. Gives its inside.
fn screenshot(opaque: &Raster<bool>, volume: &Volume) -> Option<(Index, Index)> {
    let (corner, size) = align::occupied(opaque.size, &opaque.cells)?;
    let inset = size[0].min(size[1]) / 50;
    let inside = ([corner[0] + inset, corner[1] + inset, 0], [size[0] - 2 * inset, size[1] - 2 * inset, 1]);
    let is_window = 100 * opaque.count() as u64 >= 99 * (size[0] * size[1]) as u64;
    let contrast = || {
        let [low, high] = levels::range(volume, inside);
        high - low > 32.0
    };
    (is_window && contrast()).then_some(inside)
}
