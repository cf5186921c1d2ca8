//! What a file holds: a scan, a mask or a picture, on its own grid.

use super::{Grid, Index, Raster};

/// Values in reading order, kept in the narrowest type that holds them, since a scan can fill the memory.
#[derive(Debug, Clone, PartialEq)]
pub enum Voxels {
    U8(Vec<u8>),
    I16(Vec<i16>),
    U16(Vec<u16>),
    F32(Vec<f32>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Volume {
    pub grid: Grid,
    pub voxels: Voxels,
    /// The true value, in Hounsfield units for CT, is `slope * stored + intercept`.
    pub slope: f64,
    pub intercept: f64,
}

impl Volume {
    pub fn new(grid: Grid, voxels: Voxels) -> Self {
        Self { grid, voxels, slope: 1.0, intercept: 0.0 }
    }

    pub fn value(&self, [x, y, z]: Index) -> f32 {
        let offset = (z * self.grid.size[1] + y) * self.grid.size[0] + x;
        let stored: f64 = match &self.voxels {
            Voxels::U8(cells) => cells[offset].into(),
            Voxels::I16(cells) => cells[offset].into(),
            Voxels::U16(cells) => cells[offset].into(),
            Voxels::F32(cells) => cells[offset].into(),
        };
        (self.slope * stored + self.intercept) as f32
    }

    /// The true values in a box that lies inside the volume.
    pub fn crop(&self, corner: Index, size: Index) -> Raster<f32> {
        Raster::from_fn(size, |[x, y, z]| self.value([corner[0] + x, corner[1] + y, corner[2] + z]))
    }
}
