//! Self-overlap: how much of a shape survives blurring.

mod blur;

use serde::{Deserialize, Serialize};

pub use self::blur::Blur;
use crate::grid::Raster;

/// Ten blurs equal a Gaussian of σ = 2 pixels.
pub const BLURS: usize = 10;

/// Θ: what counts as nodule.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Threshold {
    /// For a mask.
    Half,
    /// For a grey crop: midway between its 10th and 90th percentiles.
    Percentiles,
}

/// Which two stages of the blurring are compared.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stages {
    /// The paper starts from 0 blurs or from 1.
    pub start: usize,
    pub end: usize,
}

impl Default for Stages {
    fn default() -> Self {
        Self { start: 0, end: BLURS }
    }
}

impl Threshold {
    fn level(self, blur: &Blur) -> f64 {
        match self {
            Self::Half => 0.5,
            Self::Percentiles => percentile_threshold(&mut blur.image().cells),
        }
    }
}

fn percentile_threshold(values: &mut [f64]) -> f64 {
    (crate::stats::quantile(values, 0.1) + crate::stats::quantile(values, 0.9)) / 2.0
}

/// Θ(image) after each of the rising numbers of `blurs`.
pub fn blurred(
    image: &Raster<f64>,
    dimensions: usize,
    threshold: Threshold,
    blurs: &[usize],
) -> Vec<Raster<bool>> {
    let mut blur = Blur::new(image, dimensions, blurs.last().copied().unwrap_or(0));
    let mut done = 0;
    let stage = |&wanted: &usize| {
        (done..wanted).for_each(|_| blur.step());
        done = wanted;
        blur.above(threshold.level(&blur))
    };
    blurs.iter().map(stage).collect()
}

/// The normalised inner product |A ∩ B| / √(|A| |B|), and 0 if either is empty.
pub fn overlap(a: &Raster<bool>, b: &Raster<bool>) -> f64 {
    let shared = a.cells.iter().zip(&b.cells).filter(|(a, b)| **a & **b).count();
    if shared == 0 { 0.0 } else { shared as f64 / (a.count() as f64 * b.count() as f64).sqrt() }
}

/// The self-overlap of a grey image in which air is 0, or of a mask as ones and zeros.
pub fn image_self_overlap(
    image: &Raster<f64>,
    dimensions: usize,
    threshold: Threshold,
    stages: Stages,
) -> f64 {
    let pair = blurred(image, dimensions, threshold, &[stages.start, stages.end]);
    overlap(&pair[0], &pair[1])
}

/// A mask needs no margin: a cell outside its box has more than half of the blur outside too.
///
/// ```
/// use lobula::{grid::Raster, overlap::{Stages, self_overlap}};
/// // One blur takes the lone spike and leaves the other nine pixels.
/// let spiked = Raster::sketch(&["###.", "####", "###."]);
/// assert_eq!(self_overlap(&spiked, 2, Stages { start: 0, end: 1 }), 9.0 / 90f64.sqrt());
/// ```
pub fn self_overlap(mask: &Raster<bool>, dimensions: usize, stages: Stages) -> f64 {
    image_self_overlap(&mask.map(f64::from), dimensions, Threshold::Half, stages)
}
