//! The shape as a molecule: pseudoatoms joined by springs (Tirion's model), and how it vibrates.

mod character;
mod fourier;
mod hessian;
mod kernel;
mod layout;
mod packing;
mod planes;
mod sector;

use serde::{Deserialize, Serialize};

pub use self::character::Character;
use self::kernel::{Field, IN_PLANE, Kernel, OUT_OF_PLANE, SOLID};
use self::sector::Sector;
use crate::grid::Raster;
use crate::lanczos::{self, Eigenpair, Failure, Parameters};
use crate::{Error, Result};

/// Modes 1 to 6 are rigid motions.
pub const FIRST_MODE: usize = 7;
pub const LAST_MODE: usize = 25;
/// The paper's cutoff and window.
pub const CUTOFF: f64 = 6.0;
pub const WINDOW: [usize; 2] = [11, LAST_MODE];
/// The estimated relative error of an eigenvalue; half the one that is promised.
const TOLERANCE: f64 = 5e-7;
/// The convolution runs on the whole box round the shape.
const MOST_BOX_CELLS: usize = 600_000;
/// Products times the box's cells. Past this a solve is given up, which takes under a minute.
const MOST_WORK: usize = 4_000_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Body {
    /// Each pixel is three pseudoatoms, at z = −1, 0 and 1.
    Slab,
    /// Each voxel is one.
    Solid,
}

impl Body {
    pub fn dimensions(self) -> usize {
        if self == Self::Slab { 2 } else { 3 }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Network {
    pub body: Body,
    /// Pseudoatoms strictly closer than this are joined.
    pub cutoff: f64,
}

#[derive(Debug, Clone)]
pub struct Mode {
    pub eigenvalue: f64,
    /// Whether a slab's mode is symmetric about its middle layer. False in a solid.
    pub in_plane: bool,
    /// A unit vector: one displacement for each pseudoatom.
    pub motion: Vec<[f32; 3]>,
    /// |H v − λ v|
    pub residual: f64,
}

#[derive(Debug, Clone)]
pub struct Modes {
    /// In reading order; in a slab, the three pseudoatoms of a pixel follow each other from below.
    pub atoms: Vec<[f32; 3]>,
    /// From mode 7 up.
    pub modes: Vec<Mode>,
}

impl Network {
    pub const PAPER: Self = Self { body: Body::Slab, cutoff: CUTOFF };

    /// Modes 7 to `last`.
    pub fn modes(&self, cells: &Raster<bool>, last: usize) -> Result<Modes> {
        let families: &[_] = if self.body == Body::Slab { &[IN_PLANE, OUT_OF_PLANE] } else { &[SOLID] };
        self.solve(cells, families, last + 1 - FIRST_MODE, TOLERANCE)
    }

    /// A slab's lowest `count` modes in its plane, or out of it, to the three digits that a classifier needs.
    pub fn family(&self, cells: &Raster<bool>, in_plane: bool, count: usize) -> Result<Modes> {
        self.solve(cells, &[if in_plane { IN_PLANE } else { OUT_OF_PLANE }], count, 2e-3)
    }

    fn solve(
        &self,
        cells: &Raster<bool>,
        families: &[&'static [Field]],
        count: usize,
        tolerance: f64,
    ) -> Result<Modes> {
        let box_cells = box_cells(cells)?;
        let sector =
            |fields: &&'static [Field]| Sector::new(cells, Kernel::new(fields, self.cutoff, cells.size));
        let sectors: Vec<_> = families.iter().map(sector).collect();
        let parameters = Parameters { count, tolerance, most_products: MOST_WORK / box_cells.max(10_000) };
        let pairs = lanczos::lowest(&sectors, &parameters).map_err(|failure| self.explain(failure))?;
        let atoms = sectors[0].layout.cells.iter().flat_map(|&([x, y, z], ..)| {
            self.layers().map(move |layer| [x as f32, y as f32, (z + layer) as f32 - 1.0])
        });
        let modes = pairs.iter().map(|pair| self.mode(&sectors[pair.problem], pair));
        Ok(Modes { atoms: atoms.collect(), modes: modes.collect() })
    }

    fn layers(&self) -> std::ops::Range<usize> {
        if self.body == Body::Slab { 0..3 } else { 1..2 }
    }

    fn mode(&self, sector: &Sector, pair: &Eigenpair) -> Mode {
        let fields = sector.kernel.fields;
        let mut motion = Vec::with_capacity(self.layers().len() * sector.layout.cells.len());
        for &(_, group, lane) in &sector.layout.cells {
            let mut layers = [[0.0; 3]; 3];
            for (field, lanes) in fields.iter().zip(&pair.vector[group * fields.len()..]) {
                for (atom, weight) in layers.iter_mut().zip(field.layers) {
                    atom[field.axis] += (weight * lanes.as_array()[lane]) as f32;
                }
            }
            motion.extend_from_slice(&layers[self.layers()]);
        }
        Mode { eigenvalue: pair.value, in_plane: fields == IN_PLANE, motion, residual: pair.residual }
    }

    fn explain(&self, failure: Failure) -> Error {
        let thin = if self.body == Body::Slab { "one pixel wide" } else { "one voxel thick" };
        Error::Unmeasurable(match failure {
            Failure::Singular => format!(
                "part of the shape flaps freely, which adds zero modes: it is {thin}, or too thin for a cutoff of {}",
                self.cutoff
            ),
            Failure::TooFew(count) => {
                format!("the shape is too small: it has only {} modes", count + FIRST_MODE - 1)
            }
            Failure::NotConverged => "the modes did not converge: the shape is too long and thin".into(),
        })
    }
}

/// The size of the box round a shape, if it is within the limit.
pub fn box_cells(cells: &Raster<bool>) -> Result<usize> {
    let why = || format!("the shape is too spread out: its box is over the limit of {MOST_BOX_CELLS} cells");
    Some(cells.cells.len()).filter(|&count| count <= MOST_BOX_CELLS).ok_or_else(|| Error::TooLarge(why()))
}

impl Mode {
    /// The mean length of a pseudoatom's motion in the xy plane, times √N: between 0 and 1.
    pub fn projection(&self) -> f64 {
        let total: f64 = self.motion.iter().map(|[x, y, _]| f64::from((x * x + y * y).sqrt())).sum();
        total / (self.motion.len() as f64).sqrt()
    }
}

impl Modes {
    /// The modes numbered `first` to `last`.
    pub fn window(&self, [first, last]: [usize; 2]) -> &[Mode] {
        &self.modes[first - FIRST_MODE..=last - FIRST_MODE]
    }

    pub fn projection(&self, window: [usize; 2]) -> f64 {
        let modes = self.window(window);
        modes.iter().map(Mode::projection).sum::<f64>() / modes.len() as f64
    }

    /// How far each pseudoatom wanders when all the window's modes share the same heat: Σ |v|² / λ.
    pub fn fluctuations(&self, window: [usize; 2]) -> Vec<f32> {
        let square = |mode: &Mode, atom: usize| mode.motion[atom].iter().map(|d| d * d).sum::<f32>();
        let total =
            |atom| self.window(window).iter().map(|mode| square(mode, atom) / mode.eigenvalue as f32).sum();
        (0..self.atoms.len()).map(total).collect()
    }

    /// Of modes 7 to 25.
    pub fn eigenvalues(&self) -> Vec<f64> {
        self.modes.iter().take(LAST_MODE + 1 - FIRST_MODE).map(|mode| mode.eigenvalue).collect()
    }
}
