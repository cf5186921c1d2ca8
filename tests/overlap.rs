//! Self-overlap, against a blur written the obvious way.

use lobula::grid::Raster;
use lobula::overlap::{Stages, Threshold, image_self_overlap, self_overlap};
use lobula::simulate::stream;
use rand::RngExt;

fn slow_overlap(image: &Raster<f64>, dimensions: usize, stages: Stages, level: fn(&[f64]) -> f64) -> f64 {
    let margin = [0, 1, 2].map(|axis| if axis < dimensions { stages.end + 1 } else { 0 });
    let cut = |blurs: usize| {
        let mut padded = image.pad(margin, 0.0);
        for _ in 0..blurs {
            padded = Raster::from_fn(padded.size, |at| {
                let beside = |axis: usize, step: isize| {
                    [0, 1, 2].map(|i| at[i] as isize + if i == axis { step } else { 0 })
                };
                let around: f64 = (0..dimensions)
                    .flat_map(|axis| [beside(axis, -1), beside(axis, 1)])
                    .filter_map(|at| padded.get(at))
                    .sum();
                (padded[at] + around) / (2 * dimensions + 1) as f64
            });
        }
        let level = level(&padded.crop(margin, image.size).cells);
        padded.crop(margin, image.size).map(|value| value > level)
    };
    let (before, after) = (cut(stages.start), cut(stages.end));
    before.members().filter(|&at| after[at]).count() as f64 / ((before.count() * after.count()) as f64).sqrt()
}

fn between_percentiles(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    // The crops below have 21 × 21 pixels, so both percentiles fall on a pixel.
    (sorted[44] + sorted[396]) / 2.0
}

#[test]
fn masks_and_grey_crops_match_the_slow_blur() {
    for seed in 0..12 {
        let mut random = stream(4, seed);
        let stages = Stages { start: seed % 2, end: random.random_range(2..14) };
        let (dimensions, size) = if seed % 3 == 0 { (3, [13, 12, 11]) } else { (2, [23, 17, 1]) };
        let mask = Raster::from_fn(size, |_| random.random_bool(0.8));
        let slow = slow_overlap(&mask.map(f64::from), dimensions, stages, |_| 0.5);
        assert!((self_overlap(&mask, dimensions, stages) - slow).abs() < 1e-12);

        let grey = Raster::from_fn([21, 21, 1], |[x, y, _]| {
            random.random_range(100.0..600.0) + 500.0 * f64::from(x.abs_diff(9) + y.abs_diff(11) < 8)
        });
        let slow = slow_overlap(&grey, 2, stages, between_percentiles);
        assert!((image_self_overlap(&grey, 2, Threshold::Percentiles, stages) - slow).abs() < 1e-12);
    }
}

#[test]
fn a_shape_that_is_blurred_away_scores_zero() {
    assert_eq!(self_overlap(&Raster::filled([3, 3, 1], true), 2, Stages::default()), 0.0);
}
