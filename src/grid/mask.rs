//! One nodule on its file's grid.

use nalgebra::Matrix3;

use super::{Grid, Index, Raster, Shape};

/// Only the box round the nodule is stored, so a mask of a whole scan stays small.
#[derive(Debug, Clone, PartialEq)]
pub struct Mask {
    pub grid: Grid,
    /// Where the first of `cells` lies in `grid`.
    pub corner: Index,
    pub cells: Raster<bool>,
}

impl Mask {
    /// The nodule with its axes in the patient's order, so that flipping or swapping a file's axes
    /// changes no measure.
    pub fn shape(&self) -> Shape {
        let order = self.grid.patient_order();
        let stored = self.cells.trimmed();
        let cells = if order == [(0, false), (1, false), (2, false)] {
            stored
        } else {
            Raster::from_fn(order.map(|(axis, _)| stored.size[axis]), |index| {
                let mut from = [0; 3];
                for (&(axis, backwards), i) in order.iter().zip(index) {
                    from[axis] = if backwards { stored.size[axis] - 1 - i } else { i };
                }
                stored[from]
            })
        };
        let steps =
            order.map(|(axis, backwards)| self.grid.axes.column(axis) * if backwards { -1.0 } else { 1.0 });
        Shape::new(cells, Matrix3::from_columns(&steps), self.grid.unit)
    }
}
