//! Marching squares, traced into loops.

use crate::grid::Shape;

/// The closed outlines of a 2D shape, in cell coordinates: cell `[x, y]` has its centre at `[x, y]`.
///
/// A loop does not repeat its first point. With y downwards, outer loops run clockwise and holes the other
/// way. Cells that touch by a corner share a loop, as they share a piece.
///
/// ```
/// use lobula::{geometry::contours, grid::{Raster, Shape}};
/// let dot = Shape::pixels(Raster::sketch(&["#"]));
/// assert_eq!(contours(&dot), [[[0.0, -0.5], [0.5, 0.0], [0.0, 0.5], [-0.5, 0.0]]]);
/// ```
pub fn contours(shape: &Shape) -> Vec<Vec<[f64; 2]>> {
    const UP: [isize; 2] = [0, -1];
    let [width, height, _] = shape.cells.size;
    let set = |[x, y]: [isize; 2]| shape.cells.get([x, y, 0]) == Some(true);
    let add = |a: [isize; 2], b: [isize; 2]| [a[0] + b[0], a[1] + b[1]];
    let mut top_is_traced = vec![false; width * height];
    let mut loops = Vec::new();
    for first in 0..width * height {
        let cells = &shape.cells.cells;
        if !cells[first] || (first >= width && cells[first - width]) || top_is_traced[first] {
            continue;
        }
        // The walk goes from one exposed side of a cell to the next.
        let start = ([(first % width) as isize, (first / width) as isize], UP);
        let (mut cell, mut out) = start;
        let mut points = Vec::new();
        while points.is_empty() || (cell, out) != start {
            points.push([0, 1].map(|axis| cell[axis] as f64 + 0.5 * out[axis] as f64));
            if out == UP {
                top_is_traced[cell[1] as usize * width + cell[0] as usize] = true;
            }
            let forward = [-out[1], out[0]];
            let ahead = add(cell, forward);
            (cell, out) = if set(add(ahead, out)) {
                (add(ahead, out), forward.map(|step| -step))
            } else if set(ahead) {
                (ahead, out)
            } else {
                (cell, forward)
            };
        }
        loops.push(points);
    }
    loops
}
