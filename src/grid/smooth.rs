//! A mask as a smooth field, positive inside, that can be read between its cells.
//!
//! Plain interpolation keeps a small mask's staircase, which then reads as lobes; a plain blur shaves
//! off its spikes. This field is blurred, then pushed back until each cell's centre is on its own side.

use nalgebra::Vector3;

use super::{Index, Raster};

/// The binomial filter, close to a Gaussian of σ = 1 cell.
const BLUR: [f32; 5] = [0.0625, 0.25, 0.375, 0.25, 0.0625];
const REACH: usize = BLUR.len() / 2;
const PADDING: usize = 2 * REACH;
/// How far from zero the field is pushed at each cell's centre.
const MARGIN: f32 = 0.2;
const PUSHES: usize = 40;

pub struct SmoothMask {
    /// Each block's share of set cells.
    coverage: Raster<f32>,
    field: Raster<f32>,
    /// How many of the mask's cells make one block, along each axis.
    block: Index,
    padding: Index,
}

impl SmoothMask {
    /// Along an axis with blocks of more than one cell, averaging does the smoothing.
    /// A `flat` mask is a picture, and has no surface above or below.
    pub fn new(cells: &Raster<bool>, block: Index, flat: bool) -> Self {
        let padding = [PADDING, PADDING, if flat { 0 } else { PADDING }];
        let coverage = block_means(cells, block).pad(padding, 0.0);
        let wanted = coverage.map(|share| 2.0 * share - 1.0);
        let smoothed: Vec<usize> = (0..3).filter(|&axis| block[axis] == 1 && padding[axis] > 0).collect();
        let strides = [1, wanted.size[0], wanted.size[0] * wanted.size[1]];
        let mut field = wanted.clone();
        let mut stamp = vec![(0, 1.0)];
        for stride in smoothed.iter().map(|&axis| strides[axis]) {
            let source = field.cells.clone();
            let inner = &mut field.cells[REACH * stride..source.len() - REACH * stride];
            inner.fill(0.0);
            for (tap, weight) in BLUR.iter().enumerate() {
                inner.iter_mut().zip(&source[tap * stride..]).for_each(|(sum, value)| *sum += weight * value);
            }
            let taps = |(at, weight): (isize, f32)| {
                (-(REACH as isize)..)
                    .zip(BLUR)
                    .map(move |(tap, share)| (at + tap * stride as isize, weight * share))
            };
            stamp = stamp.into_iter().flat_map(taps).collect();
        }
        push_back(&mut field.cells, &wanted.cells, &stamp);
        Self { coverage, field, block, padding }
    }

    /// The field at a position in the mask's cell indices, by Catmull-Rom interpolation.
    pub fn at(&self, position: Vector3<f64>) -> f32 {
        let (mut first, mut weights) = ([0; 3], [[1.0, 0.0, 0.0, 0.0]; 3]);
        let depth = if self.padding[2] == 0 { 1 } else { 4 };
        for axis in 0..if depth == 1 { 2 } else { 3 } {
            let place = (position[axis] + 0.5) / self.block[axis] as f64 - 0.5 + self.padding[axis] as f64;
            if !(1.0..(self.field.size[axis] - 2) as f64).contains(&place) {
                return -1.0;
            }
            let (t, u) = (place.fract() as f32, 1.0 - place.fract() as f32);
            first[axis] = place as usize - 1;
            weights[axis] = [
                -0.5 * t * u * u,
                u + t * u * (1.0 - 1.5 * t),
                t + t * u * (1.0 - 1.5 * u),
                -0.5 * t * t * u,
            ];
        }
        let mut sum = 0.0;
        for (z, y) in (0..depth).flat_map(|z| (0..4).map(move |y| (z, y))) {
            let row = &self.field.cells[self.field.offset([first[0], first[1] + y, first[2] + z])..][..4];
            sum +=
                weights[2][z] * weights[1][y] * row.iter().zip(weights[0]).map(|(a, b)| a * b).sum::<f32>();
        }
        sum
    }

    /// The centre, in the mask's cell indices, and the coverage of each block that holds any of the mask.
    pub fn occupied(&self) -> impl Iterator<Item = (Vector3<f64>, f64)> + '_ {
        let blocks = self.coverage.indices().zip(&self.coverage.cells).filter(|(_, share)| **share > 0.0);
        blocks.map(|(index, &share)| {
            let centre = |axis: usize, _| {
                ((index[axis] - self.padding[axis]) as f64 + 0.5) * self.block[axis] as f64 - 0.5
            };
            (Vector3::from_fn(centre), f64::from(share))
        })
    }
}

fn block_means(cells: &Raster<bool>, block: Index) -> Raster<f32> {
    let mut sums = Raster::filled([0, 1, 2].map(|axis| cells.size[axis].div_ceil(block[axis])), 0u32);
    for (row, values) in cells.cells.chunks(cells.size[0]).enumerate() {
        let start = sums.offset([0, row % cells.size[1] / block[1], row / cells.size[1] / block[2]]);
        for (sum, run) in sums.cells[start..].iter_mut().zip(values.chunks(block[0])) {
            *sum += run.iter().map(|&set| u32::from(set)).sum::<u32>();
        }
    }
    sums.map(|sum| sum as f32 / block.iter().product::<usize>() as f32)
}

/// Adds a blurred nudge at every cell that is on the wrong side, all at once so that symmetry is kept.
fn push_back(field: &mut [f32], wanted: &[f32], stamp: &[(isize, f32)]) {
    // Only cells near the outline can cross it.
    let near: Vec<usize> = (0..field.len()).filter(|&i| field[i] * wanted[i] < 0.7).collect();
    for _ in 0..PUSHES {
        let wrong = near.iter().filter(|&&i| field[i] * wanted[i] < 0.9 * MARGIN * wanted[i] * wanted[i]);
        // A gain of two or more would overshoot without end where many neighbours are wrong.
        let nudges: Vec<(usize, f32)> = wrong.map(|&i| (i, 1.9 * (MARGIN * wanted[i] - field[i]))).collect();
        for (centre, nudge) in nudges {
            for &(offset, weight) in stamp {
                if let Some(value) = field.get_mut(centre.wrapping_add_signed(offset)) {
                    *value += nudge * weight;
                }
            }
        }
    }
}
