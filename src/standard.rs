//! The sizes that shapes are brought to by default, so that results do not depend on size or scanner.

use crate::Result;
use crate::classify::{SPECTRUM_MODES, Spectrum};
use crate::grid::{Resampled, Resampler, Shape};
use crate::modes::{Body, Modes, Network};

pub const MODES_AREA: usize = 600;
pub const OVERLAP_AREA: usize = 1_000;
/// A ball of this volume is six cutoffs of 3 across; a disc of 600 pixels is under five of 6.
pub const MODES_VOLUME: usize = 3_000;
pub const SOLID_CUTOFF: f64 = 3.0;
/// Ten blurs are then the same share of a ball's radius as they are of a disc's.
pub const OVERLAP_VOLUME: usize = 14_000;

pub struct Standard {
    resampler: Resampler,
    sizes: [usize; 2],
}

impl Standard {
    pub fn new(shape: &Shape, body: Body) -> Self {
        let sizes =
            if body == Body::Slab { [MODES_AREA, OVERLAP_AREA] } else { [MODES_VOLUME, OVERLAP_VOLUME] };
        Self { resampler: Resampler::new(shape, body.dimensions(), sizes[1]), sizes }
    }

    pub fn for_modes(&self) -> Resampled {
        self.resampler.standard(self.sizes[0])
    }

    pub fn for_overlap(&self) -> Resampled {
        self.resampler.standard(self.sizes[1])
    }

    /// What the shape classifier reads. `known` spares a solve, and must be this form's modes on the paper's network.
    pub fn spectrum(&self, known: Option<&Modes>) -> Result<Spectrum> {
        let lowest = |modes: &Modes| -> Option<Spectrum> {
            let out_of_plane = modes.modes.iter().filter(|mode| !mode.in_plane).take(SPECTRUM_MODES);
            out_of_plane.map(|mode| mode.eigenvalue).collect::<Vec<_>>().try_into().ok()
        };
        if let Some(spectrum) = known.and_then(lowest) {
            return Ok(spectrum);
        }
        let modes = Network::PAPER.family(&self.for_modes().cells, false, SPECTRUM_MODES)?;
        Ok(std::array::from_fn(|i| modes.modes[i].eigenvalue))
    }
}
