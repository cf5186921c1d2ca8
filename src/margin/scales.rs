//! Self-overlap with a blur that is set in millimetres, so that it means the same on every scanner.

use nalgebra::Vector3;

use crate::grid::{Raster, Shape, SmoothMask};
use crate::overlap::Blur;

/// How much a blur of `sigma` mm moves a section (2 `dimensions`, in mm²) or a whole nodule (3, in mm³).
///
/// The blurred shape is cut at the level that keeps its size, so a disc or a ball does not move at all.
/// The result is the size times one minus the self-overlap.
pub fn moved(shape: &Shape, dimensions: usize, sigma: f64) -> f64 {
    // A blur adds 2 / (2 d + 1) cells² of variance along each axis.
    let (cells_per_sigma, blurs) = if dimensions == 2 { (3.0, 22) } else { (2.0, 14) };
    let step = sigma / cells_per_sigma;
    let before = on_square_grid(shape, dimensions, step);
    let count = before.count();
    if count == 0 {
        return 0.0;
    }
    // The grid's own margin and this one put the border over 2σ away, where it no longer moves the outline.
    let mut blur = Blur::new(&before.map(f64::from), dimensions, 2 * cells_per_sigma as usize);
    (0..blurs).for_each(|_| blur.step());
    let after = blur.image().cells;
    let level = *after.clone().select_nth_unstable_by(count - 1, |a, b| b.total_cmp(a)).1;
    let lost = before.cells.iter().zip(after).filter(|&(&set, value)| set && value < level - 1e-9).count();
    lost as f64 * step.powi(dimensions as i32)
}

/// The shape on cells `step` mm wide, with room for its notches to fill.
fn on_square_grid(shape: &Shape, dimensions: usize, step: f64) -> Raster<bool> {
    let (spacing, size) = (shape.spacing(), shape.cells.size);
    let block = [0, 1, 2].map(|axis| ((step / spacing[axis]) as usize).clamp(1, size[axis]));
    let smooth = SmoothMask::new(&shape.cells, block, dimensions == 2);
    let sides = Vector3::from(size.map(|side| side as f64));
    let extent = shape.axes.abs() * sides / step;
    let halves =
        [0, 1, 2].map(|axis| if axis < dimensions { (extent[axis] / 2.0).round() as usize + 3 } else { 0 });
    let to_cells = shape.axes.try_inverse().unwrap_or_default() * step;
    let middle = sides.add_scalar(-1.0) / 2.0;
    Raster::from_fn(halves.map(|half| 2 * half + 1), |index| {
        smooth.at(middle + to_cells * Vector3::from_fn(|axis, _| index[axis] as f64 - halves[axis] as f64))
            > 0.0
    })
}
