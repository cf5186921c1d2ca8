//! Random shapes of known class: the paper's three, and wider families to train on.

use std::f64::consts::{PI, TAU};

use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64;
use serde::{Deserialize, Serialize};

use super::Figure;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Class {
    Circular,
    Elliptical,
    Irregular,
}

impl Class {
    pub const ALL: [Self; 3] = [Self::Circular, Self::Elliptical, Self::Irregular];

    pub fn name(self) -> &'static str {
        ["circular", "elliptical", "irregular"][self as usize]
    }
}

/// A smooth outline is circular up to the first aspect and elliptical from the second.
pub const CLOSE_CALL: [f64; 2] = [1.25, 1.6];

/// Item `index` of a seed has its own stream, so any worker can make any item.
pub fn stream(seed: u32, index: usize) -> Pcg64 {
    Pcg64::seed_from_u64(u64::from(seed) << 32 | index as u64)
}

/// Our reconstruction of the paper's freehand drawings.
pub fn paper_shape(class: Class, random: &mut Pcg64) -> Figure {
    let wobble = harmonics(2..=6, 0.015, random);
    let count = if class == Class::Irregular { random.random_range(3..=7) } else { 0 };
    let bumps = bumps(count, 0.3, 0.4..1.0, 0.10..0.25, random);
    let aspect = random.random_range(if class == Class::Elliptical { 3.0..5.0 } else { 1.0..1.15 });
    Figure::polar(|theta| 1.0 + wobble(theta) + bumps(theta))
        .stretched(aspect)
        .turned(random.random_range(0.0..TAU))
}

/// An ellipse, an egg or a squared-off outline, drawn by a more or less steady hand.
pub fn smooth_shape(random: &mut Pcg64) -> Figure {
    let wobble = harmonics(3..=7, random.random_range(0.0..0.018), random);
    let egg = if random.random_bool(0.3) { random.random_range(0.0..0.2) } else { 0.0 };
    let power = if random.random_bool(0.3) { random.random_range(1.8..3.6) } else { 2.0 };
    let aspect = match random.random_range(0..10) {
        0..4 => random.random_range(1.0..CLOSE_CALL[0]),
        4 => random.random_range(CLOSE_CALL[0]..CLOSE_CALL[1]),
        _ => CLOSE_CALL[1] * 20f64.powf(random.random::<f64>().powf(2.5)),
    };
    let mut figure = Figure::polar(|theta| {
        let (sin, cos) = theta.sin_cos();
        let width = 1.0 + egg * cos;
        (cos.abs().powf(power) + (sin / width).abs().powf(power)).powf(-1.0 / power) + wobble(theta)
    });
    figure.bend = if aspect > 2.5 && random.random_bool(0.2) { random.random_range(0.0..0.4) } else { 0.0 };
    figure.stretched(aspect).turned(random.random_range(0.0..TAU))
}

/// An outline with lobes, spikes, notches or a ragged edge.
pub fn irregular_shape(random: &mut Pcg64) -> Figure {
    let wobble = harmonics(2..=6, random.random_range(0.0..0.02), random);
    let figure = match random.random_range(0..6) {
        0 => {
            let (lobes, depth) = (f64::from(random.random_range(3..=12)), random.random_range(0.14..0.5));
            Figure::polar(|theta| 1.0 + wobble(theta) + depth * (lobes * theta).cos())
        }
        1 => {
            let spikes = bumps(random.random_range(2..=14), 0.45, 0.4..1.3, 0.05..0.14, random);
            Figure::polar(|theta| 1.0 + wobble(theta) + spikes(theta))
        }
        2 => {
            let lobes = bumps(random.random_range(3..=7), 0.3, 0.4..1.1, 0.12..0.28, random);
            Figure::polar(|theta| 1.0 + wobble(theta) + lobes(theta))
        }
        3 => {
            let notches = bumps(random.random_range(3..=8), 0.3, 0.3..0.6, 0.1..0.22, random);
            Figure::polar(|theta| (1.0 + wobble(theta) - notches(theta)).max(0.3))
        }
        4 => {
            let (points, depth) = (f64::from(random.random_range(3..=12)), random.random_range(0.45..1.5));
            let sharpness = random.random_range(1.0..2.5);
            Figure::polar(|theta| {
                1.0 + depth * (2.0 * (points * theta / TAU).fract() - 1.0).abs().powf(sharpness)
            })
        }
        _ => {
            let ragged = harmonics(3..=random.random_range(6..=12), 1.0, random);
            let spread =
                ((0..90).map(|i| ragged(TAU * f64::from(i) / 90.0).powi(2)).sum::<f64>() / 90.0).sqrt();
            let gain = random.random_range(0.13..0.3) / spread;
            Figure::polar(|theta| (gain * ragged(theta)).exp())
        }
    };
    let aspect =
        if random.random_bool(0.3) { random.random_range(1.2..2.2) } else { random.random_range(1.0..1.2) };
    figure.turned(random.random_range(0.0..TAU)).stretched(aspect)
}

fn harmonics(
    orders: std::ops::RangeInclusive<u32>,
    sigma: f64,
    random: &mut Pcg64,
) -> impl Fn(f64) -> f64 + use<> {
    let wave = |order| {
        (f64::from(order), sigma * random.sample::<f64, _>(StandardNormal), random.random_range(0.0..TAU))
    };
    let waves: Vec<_> = orders.map(wave).collect();
    move |theta| waves.iter().map(|(order, height, phase)| height * (order * theta + phase).cos()).sum()
}

/// Gaussian bumps, evenly spaced give or take `jitter` of the gap.
fn bumps(
    count: u32,
    jitter: f64,
    heights: std::ops::Range<f64>,
    widths: std::ops::Range<f64>,
    random: &mut Pcg64,
) -> impl Fn(f64) -> f64 + use<> {
    let first = random.random_range(0.0..TAU);
    let bump = |i| {
        let place = first + TAU * (f64::from(i) + random.random_range(-jitter..jitter)) / f64::from(count);
        (place, random.random_range(heights.clone()), random.random_range(widths.clone()))
    };
    let bumps: Vec<_> = (0..count).map(bump).collect();
    move |theta| {
        let away = |place: f64| (theta - place + PI).rem_euclid(TAU) - PI;
        bumps
            .iter()
            .map(|&(place, height, width)| height * (-0.5 * (away(place) / width).powi(2)).exp())
            .sum()
    }
}
