//! Where a file's cells lie in the patient.

use nalgebra::{Matrix3, Vector3};
use serde::{Deserialize, Serialize};

use super::Index;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Mm,
    /// The file gives no spacing.
    Px,
}

/// A file's own axes, placed in DICOM's patient space: x to the left, y to the back, z to the head.
#[derive(Debug, Clone, PartialEq)]
pub struct Grid {
    pub size: Index,
    /// Column `i` is one step along index `i`. A gantry tilt shows as a shear.
    pub axes: Matrix3<f64>,
    /// The centre of the first cell.
    pub origin: Vector3<f64>,
    pub unit: Unit,
}

impl Grid {
    pub fn pixels(size: Index) -> Self {
        Self { size, axes: Matrix3::identity(), origin: Vector3::zeros(), unit: Unit::Px }
    }

    pub fn millimetres(size: Index, spacing: [f64; 3]) -> Self {
        Self { axes: Matrix3::from_diagonal(&spacing.into()), unit: Unit::Mm, ..Self::pixels(size) }
    }

    /// Column, row and slice spacing; the last is measured across the slices, so a tilt does not stretch it.
    pub fn spacing(&self) -> [f64; 3] {
        let normal = self.axes.column(0).cross(&self.axes.column(1)).normalize();
        [self.axes.column(0).norm(), self.axes.column(1).norm(), self.axes.column(2).dot(&normal).abs()]
    }

    pub fn position(&self, index: [f64; 3]) -> Vector3<f64> {
        self.origin + self.axes * Vector3::from(index)
    }

    /// For each of the patient's axes, the file's axis that runs most nearly along it, and whether
    /// it runs backwards. A lone slice is taken as axial, whichever way it faces.
    pub fn patient_order(&self) -> [(usize, bool); 3] {
        const ORDERS: [Index; 6] = [[0, 1, 2], [1, 0, 2], [0, 2, 1], [2, 0, 1], [1, 2, 0], [2, 1, 0]];
        let misfit = |order: &Index| {
            let along = |axis: usize| self.axes.column(order[axis]).normalize()[axis].abs();
            let lone_slice = if self.size[order[2]] == 1 { 3.0 } else { 0.0 };
            -(along(0) + along(1) + along(2) + lone_slice)
        };
        let order = ORDERS.into_iter().min_by(|a, b| misfit(a).total_cmp(&misfit(b))).unwrap_or(ORDERS[0]);
        order.map(|axis| {
            let step = self.axes.column(axis);
            (axis, step[step.iamax()] < 0.0)
        })
    }
}
