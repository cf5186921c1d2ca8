//! The anatomy of the simulated scan, painted in ellipses. Positions are in mm from the middle of the scan,
//! with x to the patient's left, y to the back and z to the head.

use nalgebra::Vector3;

use crate::grid::{Index, Raster};

const SIZE: Index = [416, 304, 41];
pub const SPACING: [f32; 3] = [0.8, 0.8, 1.5];

const AIR: f32 = -1000.0;
pub const LUNG: f32 = -860.0;
const FAT: f32 = -100.0;
const TISSUE: f32 = 45.0;
const MARROW: f32 = 220.0;
const BONE: f32 = 750.0;

/// Hounsfield units, without noise.
pub struct Chest {
    pub units: Raster<f32>,
}

impl Chest {
    pub fn new() -> Self {
        let mut chest = Self { units: Raster::filled(SIZE, AIR) };
        (0..SIZE[2]).for_each(|slice| chest.paint_slice(slice));
        chest
    }

    /// The voxel nearest to a position.
    pub fn index(at: Vector3<f32>) -> Index {
        [0, 1, 2].map(|axis| cell(axis, at[axis]))
    }

    fn paint_slice(&mut self, slice: usize) {
        let z = position(2, slice);
        let mut ellipse = |centre, radii, units| self.paint_ellipse(slice, centre, radii, units);
        ellipse([0.0, 0.0], [160.0, 115.0], TISSUE);
        ellipse([0.0, 0.0], [158.0, 113.0], FAT);
        ellipse([0.0, 2.0], [147.0, 104.0], TISSUE);
        let narrowing = 1.0 - z / 900.0;
        for side in [-1.0, 1.0] {
            ellipse([side * 70.0, 0.0], [56.0 * narrowing, 67.0 * narrowing], LUNG);
            ellipse([side * 46.0, -36.0], [42.0, 44.0 * narrowing], LUNG);
            ellipse([side * 54.0, 42.0], [38.0, 39.0 * narrowing], LUNG);
            // Ribs slope down towards the front, so each section moves from slice to slice.
            for rib in -1..6 {
                let angle = -1.15 + 0.55 * rib as f32 + z / 55.0;
                if (-1.1..1.35).contains(&angle) {
                    let centre = [side * 137.0 * angle.cos().powf(0.8), 1.0 + 93.0 * angle.sin()];
                    let radii = [4.0 + 5.0 * angle.sin().powi(2), 4.0 + 5.0 * angle.cos().powi(2)];
                    ellipse(centre, radii, BONE);
                    ellipse(centre, radii.map(|radius| radius - 1.8), MARROW);
                }
            }
        }
        let heart = 1.0 - z / 130.0;
        ellipse([0.0, 0.0], [27.0, 80.0], FAT);
        ellipse([10.0 * heart, -27.0], [45.0 * heart, 39.0 * heart], FAT);
        ellipse([10.0 * heart, -27.0], [42.0 * heart, 36.0 * heart], TISSUE);
        ellipse([21.0, 35.0], [13.0, 13.0], TISSUE);
        ellipse([-2.0, 29.0], [7.0, 5.0], TISSUE);
        for side in [-1.0, 1.0] {
            ellipse([side * (17.0 - 0.35 * z), 16.0], [7.5, 5.5], TISSUE);
            ellipse([side * (17.0 - 0.35 * z), 16.0], [6.0, 4.0], AIR);
        }
        let sternum = ([0.0, -92.0], [15.0, 5.5]);
        let vertebra = [([0.0, 93.0], [4.0, 12.0]), ([0.0, 79.0], [24.0, 6.0]), ([0.0, 54.0], [17.0, 16.0])];
        for (centre, radii) in vertebra.into_iter().chain([sternum]) {
            ellipse(centre, radii, BONE);
            ellipse(centre, radii.map(|radius| radius - 1.8), MARROW);
        }
        ellipse([0.0, 74.0], [8.0, 6.5], TISSUE);
    }

    fn paint_ellipse(&mut self, slice: usize, centre: [f32; 2], radii: [f32; 2], units: f32) {
        let span = |axis: usize| {
            cell(axis, centre[axis] - radii[axis] - 2.0)..cell(axis, centre[axis] + radii[axis] + 2.0)
        };
        for y in span(1) {
            let down = ((position(1, y) - centre[1]) / radii[1]).powi(2);
            let start = self.units.offset([0, y, slice]);
            for (x, old) in span(0).zip(&mut self.units.cells[start..][span(0)]) {
                let squared = ((position(0, x) - centre[0]) / radii[0]).powi(2) + down;
                *old += (units - *old) * coverage((1.0 - squared.sqrt()) * radii[0].min(radii[1]));
            }
        }
    }

    /// Soft tissue along a line, with a radius at each end. It shows only where there was lung.
    pub fn add_tissue(&mut self, [from, to]: [Vector3<f32>; 2], radii: [f32; 2]) {
        let reach = radii[0].max(radii[1]) + 1.0;
        let (low, high) =
            (Self::index(from.inf(&to).add_scalar(-reach)), Self::index(from.sup(&to).add_scalar(reach)));
        let line = to - from;
        for within in Raster::filled([0, 1, 2].map(|axis| high[axis] + 1 - low[axis]), ()).indices() {
            let index = [0, 1, 2].map(|axis| low[axis] + within[axis]);
            let offset = Vector3::from_fn(|axis, _| position(axis, index[axis])) - from;
            let along = (offset.dot(&line) / line.norm_squared().max(1e-6)).clamp(0.0, 1.0);
            let depth = radii[0] + along * (radii[1] - radii[0]) - (offset - along * line).norm();
            if self.units[index] >= LUNG - 1.0 {
                self.units[index] = self.units[index].max(LUNG + (TISSUE - LUNG) * coverage(depth));
            }
        }
    }
}

/// How much of a voxel a structure fills, when the voxel's centre lies `depth` mm inside it.
fn coverage(depth: f32) -> f32 {
    (0.5 + depth / 1.8).clamp(0.0, 1.0)
}

fn position(axis: usize, cell: usize) -> f32 {
    (cell as i32 - SIZE[axis] as i32 / 2) as f32 * SPACING[axis]
}

fn cell(axis: usize, position: f32) -> usize {
    (((position / SPACING[axis]).round() + (SIZE[axis] / 2) as f32) as usize).min(SIZE[axis] - 1)
}
