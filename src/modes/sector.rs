//! One family of an elastic network's motions, as a problem for the eigensolver.

use std::f64::consts::PI;

use nalgebra::Vector3;
use wide::f64x4;

use super::hessian::{Hessian, Spectrum};
use super::kernel::{Block, Field, Kernel, SOLID};
use super::layout::Layout;
use super::packing::Packing;
use crate::grid::{Index, Raster};
use crate::lanczos::lanes::{LANES, Lanes, extend_orthonormal};
use crate::lanczos::{Operator, Problem};

pub struct Sector<'a> {
    cells: &'a Raster<bool>,
    pub layout: Layout,
    pub kernel: Kernel,
    spectrum: Spectrum,
    /// Each cell's smallest diagonal entry.
    softest: Vec<f64>,
    diagonal: Vec<f64x4>,
    support: Vec<f64x4>,
    rigid_motions: Vec<Vec<f64x4>>,
    top: f64,
    /// How many cell faces lie on the outline.
    rim: usize,
}

impl<'a> Sector<'a> {
    pub fn new(cells: &'a Raster<bool>, kernel: Kernel) -> Self {
        let (layout, fields) = (Layout::new(cells), kernel.fields.len());
        let blocks = diagonal_blocks(cells, &layout, &kernel);
        let mut diagonal = vec![f64x4::ZERO; layout.groups.len() * fields * fields];
        for ((_, group, lane), block) in layout.cells.iter().copied().zip(&blocks) {
            for (entry, lanes) in
                diagonal[group * fields * fields..][..fields * fields].iter_mut().enumerate()
            {
                lanes.as_mut_array()[lane] = block[(entry / fields, entry % fields)];
            }
        }
        let is_empty = |[x, y, z]: Index, [dx, dy]: [isize; 2]| {
            cells.get([x as isize + dx, y as isize + dy, z as isize]) != Some(true)
        };
        let rim = layout
            .cells
            .iter()
            .map(|&(at, ..)| 2 * (usize::from(is_empty(at, [1, 0])) + usize::from(is_empty(at, [0, 1]))));
        Self {
            support: vector(&layout, kernel.fields, |_, _| 1.0),
            rigid_motions: rigid_motions(&layout, kernel.fields),
            top: top(&kernel, &blocks),
            rim: rim.sum(),
            softest: blocks.iter().map(|block| block.diagonal().rows(0, fields).min()).collect(),
            spectrum: Spectrum::new(&kernel, Packing::new(cells, kernel.reach, kernel.cutoff)),
            diagonal,
            cells,
            layout,
            kernel,
        }
    }

    fn hessian<L: Lanes>(&self, spectrum: &Spectrum, diagonal: &[f64x4]) -> Box<dyn Operator<L>> {
        let Self { layout, kernel, support, .. } = self;
        match kernel.fields.len() {
            3 => Box::new(Hessian::<L, 3>::new(layout, kernel, spectrum, diagonal, support)),
            4 => Box::new(Hessian::<L, 4>::new(layout, kernel, spectrum, diagonal, support)),
            _ => Box::new(Hessian::<L, 5>::new(layout, kernel, spectrum, diagonal, support)),
        }
    }
}

impl Problem for Sector<'_> {
    fn operator<L: Lanes>(&self) -> Box<dyn Operator<L>> {
        self.hessian(&self.spectrum, &self.diagonal)
    }

    /// The inverse for an endless body, in which the shape is embedded (the fictitious domain method).
    fn preconditioner<L: Lanes>(&self, shift: f64) -> Box<dyn Operator<L>> {
        let Self { cells, kernel, .. } = self;
        // The body must have room to bend between one copy of the shape and the next: about a wave of the last mode.
        let dimensions = if kernel.fields == SOLID { 3.0 } else { 2.0 };
        let gap = kernel.cutoff + 0.2 * libm::pow(self.softest.len() as f64, 1.0 / dimensions);
        let packing = Packing::new(cells, kernel.reach.map(|reach| reach.signum() * gap as isize), gap);
        let spectrum = Spectrum::new(kernel, packing).inverted(kernel, shift);
        self.hessian(&spectrum, &[])
    }

    fn support(&self) -> &[f64x4] {
        &self.support
    }

    fn dimension(&self) -> usize {
        self.softest.len() * self.kernel.fields.len()
    }

    fn null_space(&self) -> &[Vec<f64x4>] {
        &self.rigid_motions
    }

    fn top(&self) -> f64 {
        self.top
    }

    /// Weyl's law gives the wavenumber k of the last wanted mode, and the slowest wave of that k its eigenvalue.
    fn ceiling(&self, count: usize) -> f64 {
        // Aiming at fewer modes than this makes the filter so steep that its first steps overshoot.
        let (modes, cells, rim) = (count.max(14) as f64 + 3.0, self.softest.len() as f64, self.rim as f64);
        let k = if self.kernel.fields == SOLID {
            // modes = V k³ / 3π². A free surface adds slower modes, the more so as it exceeds a ball's.
            let ball_rim = 4.84 * libm::cbrt(cells * cells);
            libm::cbrt(3.0 * PI * PI * modes / cells) * (0.65 * ball_rim / rim).min(1.0)
        } else {
            // modes = A k² / 4π + P k / 2π
            ((rim * rim + 4.0 * PI * cells * modes).sqrt() - rim) / cells
        };
        let wave = self.kernel.dispersion([1, 0, 0])(k.min(1.0)).0;
        // Small shapes run out of waves: their last modes move single cells, at the softest diagonal entries.
        let mut softest = self.softest.clone();
        let single_cells =
            *softest.select_nth_unstable_by(count.min(self.softest.len() - 1), f64::total_cmp).1;
        (2.0 * wave).min((1.1 * single_cells).max(0.01 * self.top)).max(1e-7 * self.top)
    }
}

fn vector(layout: &Layout, fields: &[Field], value: impl Fn(Index, &Field) -> f64) -> Vec<f64x4> {
    let group = |&([x, y, z], used): &(Index, [bool; LANES]), field: &Field| {
        f64x4::from_array(std::array::from_fn(
            |lane| if used[lane] { value([x + lane, y, z], field) } else { 0.0 },
        ))
    };
    let mut values = Vec::with_capacity(layout.groups.len() * fields.len());
    layout.groups.iter().for_each(|cells| values.extend(fields.iter().map(|field| group(cells, field))));
    values
}

/// Those of the three shifts and three turns that these fields can make.
fn rigid_motions(layout: &Layout, fields: &[Field]) -> Vec<Vec<f64x4>> {
    let motion = |turns: bool, axis: usize| {
        let direction = Vector3::ith(axis, 1.0);
        vector(layout, fields, |[x, y, z], field| {
            let moved = |(weight, height): (&f64, f64)| {
                let atom = Vector3::new(x as f64, y as f64, z as f64 + height);
                weight * if turns { direction.cross(&atom) } else { direction }[field.axis]
            };
            field.layers.iter().zip([-1.0, 0.0, 1.0]).map(moved).sum()
        })
    };
    let mut motions = Vec::new();
    (0..6).for_each(|i| extend_orthonormal(&mut motions, motion(i >= 3, i % 3)));
    motions
}

/// Each cell's sum of `own` blocks over its neighbours, taken a run at a time from running totals.
fn diagonal_blocks(cells: &Raster<bool>, layout: &Layout, kernel: &Kernel) -> Vec<Block> {
    let running = |row: &[Block]| -> Vec<Block> {
        let totals = row.iter().scan(Block::zeros(), |total, block| {
            *total += block;
            Some(*total)
        });
        std::iter::once(Block::zeros()).chain(totals).collect()
    };
    let row_starts = kernel.offsets().filter(|offset| offset[0] == 0);
    let rows: Vec<_> = row_starts.zip(kernel.own_rows().map(running)).collect();
    let padded = cells.pad(kernel.reach.map(|reach| reach as usize), false);
    let block = |[x, y, z]: Index| {
        let mut sum = Block::zeros();
        for ([_, dy, dz], totals) in &rows {
            let start =
                padded.offset([x, y + (dy + kernel.reach[1]) as usize, z + (dz + kernel.reach[2]) as usize]);
            let mut first = 0;
            for run in padded.cells[start..][..totals.len() - 1].chunk_by(|a, b| a == b) {
                if run[0] {
                    sum += totals[first + run.len()] - totals[first];
                }
                first += run.len();
            }
        }
        sum
    };
    layout.cells.iter().map(|&(at, ..)| block(at)).collect()
}

/// No eigenvalue exceeds that of the fastest wave in an endless body, nor twice the largest diagonal block's.
fn top(kernel: &Kernel, blocks: &[Block]) -> f64 {
    const SAMPLES: usize = 10;
    // The fastest wave is about as long as a spring, or else the shortest that the grid can carry.
    let longest_spring = kernel.reach.into_iter().max().unwrap_or(0).max(1) as f64;
    let last = (8.0 / longest_spring).min(PI);
    let directions = [[1, 0, 0], [0, 1, 0], [1, 1, 0], [0, 0, 1], [1, 1, 1]];
    let fastest = directions[..if kernel.fields == SOLID { 5 } else { 3 }].iter().flat_map(|&direction| {
        let wave = kernel.dispersion(direction);
        (3..=SAMPLES).map(move |i| wave(last * i as f64 / SAMPLES as f64).1)
    });
    let stiffest = blocks.iter().map(|block| block.abs().column_sum().max()).fold(0.0, f64::max);
    (1.03 * fastest.fold(0.0, f64::max)).min(2.0 * stiffest).max(1.0)
}
