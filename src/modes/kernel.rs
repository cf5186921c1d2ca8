//! The springs round one cell, which are the same at every cell.

use nalgebra::{DMatrix, Matrix5, Vector3};

/// Room for the most unknowns that a cell has; those unused stay zero.
pub type Block = Matrix5<f64>;
pub type Offset = [isize; 3];

/// One unknown of a cell: its pseudoatoms move along `axis`, each layer by its weight.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Field {
    pub axis: usize,
    /// For the layers at z = −1, 0 and 1. Of unit length.
    pub layers: [f64; 3],
}

const HALF: f64 = std::f64::consts::FRAC_1_SQRT_2;
const MIDDLE: [f64; 3] = [0.0, 1.0, 0.0];
const TOGETHER: [f64; 3] = [HALF, 0.0, HALF];
const OPPOSED: [f64; 3] = [-HALF, 0.0, HALF];

const fn field(axis: usize, layers: [f64; 3]) -> Field {
    Field { axis, layers }
}

/// The slab's motions that the mirror z → −z leaves alone. No spring couples them to the others.
pub const IN_PLANE: &[Field] =
    &[field(0, TOGETHER), field(1, TOGETHER), field(0, MIDDLE), field(1, MIDDLE), field(2, OPPOSED)];
/// The slab's motions that the mirror reverses.
pub const OUT_OF_PLANE: &[Field] =
    &[field(0, OPPOSED), field(1, OPPOSED), field(2, TOGETHER), field(2, MIDDLE)];
/// A voxel is one pseudoatom.
pub const SOLID: &[Field] = &[field(0, MIDDLE), field(1, MIDDLE), field(2, MIDDLE)];

/// (H v)ᵢ = Σⱼ own(j − i) vᵢ − Σⱼ coupling(j − i) vⱼ, over the cells j of the shape.
pub struct Kernel {
    pub fields: &'static [Field],
    pub cutoff: f64,
    /// The longest offset along each axis.
    pub reach: Offset,
    coupling: Vec<Block>,
    own: Vec<Block>,
}

impl Kernel {
    /// `size` is the shape's: no spring reaches further than that.
    pub fn new(fields: &'static [Field], cutoff: f64, size: [usize; 3]) -> Self {
        let reach = size.map(|extent| (cutoff.ceil() as isize - 1).min(extent as isize - 1));
        let mut kernel = Self { fields, cutoff, reach, coupling: Vec::new(), own: Vec::new() };
        let layers: Vec<usize> =
            (0..3).filter(|&layer| fields.iter().any(|f| f.layers[layer] != 0.0)).collect();
        for [dx, dy, dz] in kernel.offsets() {
            let (mut coupling, mut own) = (Block::zeros(), Block::zeros());
            for (&from, &to) in layers.iter().flat_map(|from| layers.iter().map(move |to| (from, to))) {
                let d = Vector3::new(dx, dy, dz + to as isize - from as isize).map(|step| step as f64);
                let square = d.norm_squared();
                if square == 0.0 || square.sqrt() >= cutoff - 1e-9 {
                    continue;
                }
                // A unit spring along d gives d dᵀ / |d|².
                for (f, moved) in fields.iter().enumerate().filter(|(_, f)| f.layers[from] != 0.0) {
                    let pull = moved.layers[from] * d[moved.axis] / square;
                    for (g, other) in fields.iter().enumerate() {
                        coupling[(f, g)] += pull * d[other.axis] * other.layers[to];
                        own[(f, g)] += pull * d[other.axis] * other.layers[from];
                    }
                }
            }
            kernel.coupling.push(coupling);
            kernel.own.push(own);
        }
        kernel
    }

    /// In reading order.
    pub fn offsets(&self) -> impl Iterator<Item = Offset> + use<> {
        let [x, y, z] = self.reach;
        (-z..=z).flat_map(move |dz| (-y..=y).flat_map(move |dy| (-x..=x).map(move |dx| [dx, dy, dz])))
    }

    pub fn coupling(&self, offset: Offset) -> &Block {
        let index =
            (0..3).rev().fold(0, |i, axis| i * (2 * self.reach[axis] + 1) + offset[axis] + self.reach[axis]);
        &self.coupling[index as usize]
    }

    /// The `own` blocks of each row of offsets, in reading order.
    pub fn own_rows(&self) -> impl Iterator<Item = &[Block]> {
        self.own.chunks(2 * self.reach[0] as usize + 1)
    }

    /// The diagonal block of a cell that has all its neighbours.
    pub fn own_total(&self) -> Block {
        self.own.iter().sum()
    }

    /// In a wave through a slab, z motion lags xy motion by a quarter period. Taking that out makes the
    /// kernel's transform real.
    pub fn lags(&self, field: usize) -> bool {
        self.fields != SOLID && self.fields[field].axis == 2
    }

    /// The dispersion relation of an endless sheet or solid: for a wavenumber k, the lowest and highest
    /// eigenvalue of the waves exp(i k `direction` · x).
    pub fn dispersion(&self, direction: Offset) -> impl Fn(f64) -> (f64, f64) + use<> {
        let count = self.fields.len();
        let span: isize = (0..3).map(|axis| direction[axis] * self.reach[axis]).sum();
        let mut by_distance = vec![Block::zeros(); 2 * span as usize + 1];
        for (offset, block) in self.offsets().zip(&self.coupling) {
            by_distance
                [(span + (0..3).map(|axis| direction[axis] * offset[axis]).sum::<isize>()) as usize] += block;
        }
        let own = self.own_total();
        let lag: Vec<f64> = (0..count).map(|field| f64::from(self.lags(field))).collect();
        move |k| {
            let mut symbol: DMatrix<f64> = own.view((0, 0), (count, count)).into();
            for (distance, block) in (-span..).zip(&by_distance) {
                let (sin, cos) = libm::sincos(k * distance as f64);
                for (f, g) in (0..count).flat_map(|f| (0..=f).map(move |g| (f, g))) {
                    symbol[(f, g)] -=
                        block[(f, g)] * if lag[f] == lag[g] { cos } else { sin * (lag[f] - lag[g]) };
                }
            }
            let values = symbol.symmetric_eigenvalues();
            (values.min(), values.max())
        }
    }
}
