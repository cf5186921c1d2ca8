//! A nodule without its place: all that the measures need.

use nalgebra::Matrix3;

use super::{Raster, Unit, largest_piece};

/// Slices are axial. A 2D shape is one slice deep.
#[derive(Debug, Clone, PartialEq)]
pub struct Shape {
    pub cells: Raster<bool>,
    /// Column `i` is one step along index `i`. Upper triangular, so that a slice lies in the xy plane;
    /// diagonal unless the grid is sheared.
    pub axes: Matrix3<f64>,
    pub unit: Unit,
}

impl Shape {
    pub fn new(cells: Raster<bool>, axes: Matrix3<f64>, unit: Unit) -> Self {
        // The Cholesky factor of AᵀA is A with its rotation and mirroring taken out.
        let upright = (axes.transpose() * axes).cholesky().map_or(axes, |factor| factor.l().transpose());
        Self { cells, axes: upright, unit }
    }

    pub fn pixels(cells: Raster<bool>) -> Self {
        Self { cells, axes: Matrix3::identity(), unit: Unit::Px }
    }

    pub fn with_cells(&self, cells: Raster<bool>) -> Self {
        Self { cells, axes: self.axes, unit: self.unit }
    }

    pub fn spacing(&self) -> [f64; 3] {
        self.axes.diagonal().into()
    }

    /// The slice with the largest area, the lowest of them in a tie.
    pub fn largest_slice(&self) -> usize {
        (0..self.cells.size[2]).rev().max_by_key(|&z| self.cells.slice(z).count()).unwrap_or(0)
    }

    /// What the 2D measures use: the largest part of the largest slice.
    pub fn largest_section(&self) -> Self {
        self.with_cells(largest_piece(&self.cells.slice(self.largest_slice())))
    }
}
