//! The margin model on shapes whose answer is plain, and on the nodules that it was fitted to.

mod common;
mod masks;

use std::f64::consts::TAU;

use lobula::grid::{Raster, Shape, Unit};
use lobula::margin::{Margin, Sections, explain, moved, predict};
use lobula::outline::click::outline;
use lobula::simulate::scan::simulated_scan;
use lobula::{classify::logistic, lidc};
use nalgebra::Matrix3;
use rand::{RngExt, SeedableRng};

/// A ball, or with a `thickness` of `None` a disc, whose radius in mm depends on the angle round z.
fn solid(pixel: f64, thickness: Option<f64>, radius: impl Fn(f64) -> f64) -> Shape {
    let spacing = [pixel, pixel, thickness.unwrap_or(1.0)];
    let reach = (0..360).map(|degrees| radius(f64::from(degrees).to_radians())).fold(0.0, f64::max);
    let mut halves = spacing.map(|step| (reach / step) as usize + 1);
    halves[2] *= usize::from(thickness.is_some());
    let cells = Raster::from_fn(halves.map(|half| 2 * half + 1), |at| {
        let [x, y, z] = [0, 1, 2].map(|i| (at[i] as f64 - halves[i] as f64) * spacing[i] + 0.1 * pixel);
        x.hypot(y).hypot(z) < radius(y.atan2(x))
    });
    Shape::new(cells, Matrix3::from_diagonal(&spacing.into()), Unit::Mm)
}

fn lobed(count: f64) -> impl Fn(f64) -> f64 {
    move |angle| 8.0 + 3.5 * (count * angle / 2.0).cos().abs()
}

fn spiked(count: f64) -> impl Fn(f64) -> f64 {
    move |angle| {
        8.0 + 5.0 * (1.0 - ((angle * count / TAU).rem_euclid(1.0) - 0.5).abs() * TAU / count / 0.22).max(0.0)
    }
}

fn doubts(margin: &Margin, words: &str) -> bool {
    margin.notes.iter().any(|note| note.contains(words))
}

#[test]
fn round_is_smooth_and_spiked_is_irregular_on_any_scan() {
    for (pixel, thickness) in
        [(0.2, Some(0.5)), (0.7, Some(1.25)), (0.9, Some(2.5)), (0.7, None), (0.1, None)]
    {
        for radius in [3.0, 6.0, 10.0, 15.0] {
            let round = predict(&solid(pixel, thickness, |_| radius));
            let most = if doubts(&round, "too unlike") { 0.3 } else { 0.2 };
            assert!(
                round.irregular_probability < most && round.spiculation < 2.0,
                "{pixel} {radius} {round:?}"
            );
            assert!(!doubts(&round, "too small") && doubts(&round, "one section") == thickness.is_none());
        }
        for irregular in [solid(pixel, thickness, spiked(7.0)), solid(pixel, thickness, lobed(6.0))] {
            let margin = predict(&irregular);
            assert!(margin.irregular_probability > 0.5 && margin.lobulation > 2.3, "{pixel} {margin:?}");
        }
    }
}

#[test]
fn lobes_and_spikes_are_counted() {
    for pixel in [0.25, 0.6] {
        let counts = |radius: &dyn Fn(f64) -> f64| {
            let found = explain(&solid(pixel, None, radius));
            [found.lobes, found.spikes]
        };
        assert_eq!(counts(&|_| 9.0), [0, 0]);
        assert_eq!(counts(&|angle| 50.0 / (5.0 * angle.cos()).hypot(10.0 * angle.sin())), [0, 0]);
        for count in [4, 5, 7] {
            assert_eq!(counts(&lobed(count as f64)), [count, 0], "{pixel}");
        }
        for count in [1, 2, 3, 7] {
            assert_eq!(counts(&spiked(count as f64)), [0, count], "{pixel}");
        }
    }
}

#[test]
fn a_notch_has_its_depth_and_a_blur_moves_corners_but_not_a_disc() {
    let notched = Raster::from_fn([20, 20, 1], |[x, y, _]| y >= 5 || !(8..12).contains(&x));
    let measures = Sections::new(&Shape::pixels(notched)).measures();
    assert!((measures[1] - (5.0 - 0.45)).abs() < 1e-9, "{measures:?}");
    let square = solid(0.1, None, |angle| 8.0 / angle.cos().abs().max(angle.sin().abs()));
    assert!(moved(&square, 2, 1.5) > 2.0 && moved(&solid(0.1, None, |_| 9.0), 2, 1.5) < 0.6);
}

#[test]
fn the_explanation_adds_up() {
    let found = explain(&solid(0.7, Some(1.25), spiked(7.0)));
    let log_odds = found.baseline + found.contributions.iter().map(|part| part.log_odds).sum::<f64>();
    assert!((logistic(log_odds) - found.margin.irregular_probability).abs() < 1e-9);
    assert_eq!(found.margin, predict(&solid(0.7, Some(1.25), spiked(7.0))));
    assert!(found.percentile > 75.0 && explain(&solid(0.7, Some(1.25), |_| 9.0)).percentile < 10.0);
    assert!(found.similar.is_sorted_by_key(|similar| similar.distance));
    assert!(found.protrusions.iter().all(|part| found.outline.contains(&part.tip)));
}

#[test]
fn doubts_are_noted() {
    assert!(doubts(&predict(&solid(0.7, Some(1.0), |_| 1.2)), "too small"));
    assert!(doubts(&predict(&solid(1.0, Some(3.0), |_| 60.0)), "too unlike"));
    assert!(doubts(&predict(&solid(0.7, Some(5.0), |_| 9.0)), "coarser"));
    assert_eq!(predict(&solid(0.7, Some(1.25), |_| 4.0)).notes, [""; 0]);
}

#[test]
fn any_mask_gets_numbers_in_range() {
    let mut random = rand_pcg::Pcg64::seed_from_u64(1);
    for _ in 0..100 {
        let size = [(); 3].map(|()| [1, 2, 5, 14][random.random_range(0..4)]);
        let spacing = [(); 3].map(|()| [1e-6, 0.5, 1.0, 5.0, 1e6][random.random_range(0..5)]);
        let density = [0.0, 0.1, 0.6, 1.0][random.random_range(0..4)];
        let cells = Raster::from_fn(size, |_| random.random_bool(density));
        let margin = explain(&Shape::new(cells, Matrix3::from_diagonal(&spacing.into()), Unit::Mm)).margin;
        assert!((0.0..=1.0).contains(&margin.irregular_probability), "{margin:?}");
        assert!([margin.spiculation, margin.lobulation].iter().all(|rating| (1.0..=5.0).contains(rating)));
    }
}

/// Fails when the features' code has changed since the fit.
#[test]
fn the_fit_is_up_to_date() {
    let finds_itself = |id: &str, shape: &Shape| {
        let nearest = explain(shape).similar;
        let own = nearest.iter().find(|similar| similar.id == id);
        assert!(own.is_some_and(|own| own.distance < 0.06), "{id}: run the fit_margin and evidence examples");
    };
    let sample = || lidc::nodules().iter().filter(|nodule| nodule.irregular).step_by(10);
    sample().for_each(|nodule| finds_itself(&nodule.id, &nodule.section));
    let Some(folder) = common::shared("data/lidc/consensus") else { return };
    for nodule in sample() {
        finds_itself(&nodule.id, &masks::first_nodule(&folder.join(format!("{}.nii.gz", nodule.id)), false));
    }
}

#[test]
fn the_simulated_nodules_are_what_they_are_called() {
    let scan = simulated_scan();
    let [smooth, lobulated, spiculated] =
        scan.nodules.map(|nodule| explain(&outline(&scan.volume, nodule.seed).unwrap().shape()));
    assert!(smooth.margin.irregular_probability < 0.1 && smooth.protrusions.is_empty());
    assert!(lobulated.margin.irregular_probability > 0.7 && lobulated.lobes >= 4 && lobulated.spikes == 0);
    assert!(spiculated.margin.irregular_probability > 0.7 && spiculated.spikes >= 4);
    assert!([smooth, lobulated, spiculated].iter().all(|found| found.margin.notes.is_empty()));
}
