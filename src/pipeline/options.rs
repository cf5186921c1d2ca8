//! How to measure.

use serde::{Deserialize, Serialize};

use crate::modes::{Body, CUTOFF, FIRST_MODE, LAST_MODE, Network, WINDOW};
use crate::outline::Picking;
use crate::overlap::{BLURS, Stages};
use crate::standard::SOLID_CUTOFF;
use crate::{Error, Result};

/// Under √2 the network has no diagonal springs and folds flat.
pub const CUTOFFS: [f64; 2] = [1.5, 40.0];
pub const MOST_SOLID_CUTOFF: f64 = 12.0;
pub const HIGHEST_MODE: usize = 60;
pub const MOST_BLURS: usize = 200;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    /// Measure the cells as given, with no resampling and no filling.
    pub native: bool,
    /// Pseudoatoms closer than this are joined: 6 unless given, or 3 in 3D.
    pub cutoff: Option<f64>,
    /// Take the eigenvalues and self-overlap of the whole nodule, and add its morphology.
    pub three_d: bool,
    /// The first and last mode of the projection.
    pub window: [usize; 2],
    pub blurs: usize,
    /// Compare with the image after one blur, not before any.
    pub start_blurred: bool,
    /// For a grey picture, blur the grey crop and threshold last.
    pub blur_grey: bool,
    pub keep_holes: bool,
    /// Measure each label whole, not piece by piece.
    pub whole_labels: bool,
    /// The column and row of the nodule in a picture.
    pub click: Option<[usize; 2]>,
    /// For a grey picture, in its own values.
    pub threshold: Option<f64>,
    /// Leave all but this out of a row. Explore ignores it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only: Option<Only>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Only {
    Modes,
    Overlap,
    Geometry,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            native: false,
            cutoff: None,
            three_d: false,
            window: WINDOW,
            blurs: BLURS,
            start_blurred: false,
            blur_grey: false,
            keep_holes: false,
            whole_labels: false,
            click: None,
            threshold: None,
            only: None,
        }
    }
}

impl Options {
    pub fn check(&self) -> Result<()> {
        let [first, last] = self.window;
        let [least, most] = [CUTOFFS[0], if self.three_d { MOST_SOLID_CUTOFF } else { CUTOFFS[1] }];
        let problem = if !(least..=most).contains(&self.network().cutoff) {
            format!("the cutoff must be from {least} to {most}")
        } else if first < FIRST_MODE || first > last || last > HIGHEST_MODE {
            format!("the window must run upward, within modes {FIRST_MODE} to {HIGHEST_MODE}")
        } else if !(1..=MOST_BLURS).contains(&self.blurs) {
            format!("the number of blurs must be from 1 to {MOST_BLURS}")
        } else if self.threshold.is_some_and(|threshold| !threshold.is_finite()) {
            "the threshold must be a number".into()
        } else {
            return Ok(());
        };
        Err(Error::BadOption(problem))
    }

    pub fn network(&self) -> Network {
        let (body, usual) = if self.three_d { (Body::Solid, SOLID_CUTOFF) } else { (Body::Slab, CUTOFF) };
        Network { body, cutoff: self.cutoff.unwrap_or(usual) }
    }

    /// The highest mode that is solved for.
    pub fn last_mode(&self) -> usize {
        self.window[1].max(LAST_MODE)
    }

    pub fn stages(&self) -> Stages {
        Stages { start: usize::from(self.start_blurred), end: self.blurs }
    }

    pub fn picking(&self) -> Picking {
        Picking { whole_labels: self.whole_labels, click: self.click, threshold: self.threshold }
    }
}
