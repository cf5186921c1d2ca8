//! A small made-up chest CT, so that anyone can try the Scan view. No patient's data went into it.

use nalgebra::Vector3;
use rand::{Rng, RngExt, SeedableRng};
use rand_distr::UnitSphere;
use rand_pcg::Pcg64;
use serde::Serialize;

use super::chest::{Chest, LUNG, SPACING};
use crate::grid::{Grid, Volume, Voxels};

type Point = Vector3<f32>;

pub struct SimulatedScan {
    pub volume: Volume,
    pub nodules: [SimulatedNodule; 3],
}

#[derive(Debug, Clone, Copy, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SimulatedNodule {
    /// `smooth`, `lobulated` or `spiculated`.
    pub kind: &'static str,
    /// The voxel at its centre.
    pub seed: [usize; 3],
}

/// The same scan on every call: body, lungs, vessels, ribs, three nodules and noise, in Hounsfield units.
pub fn simulated_scan() -> SimulatedScan {
    let mut random = Pcg64::seed_from_u64(7);
    let mut chest = Chest::new();
    let centres = [Point::new(-78.0, -34.0, 7.5), Point::new(84.0, 30.0, -7.5), Point::new(-70.0, 42.0, 0.0)];
    for side in [-1.0, 1.0] {
        for trunk in 0..21 {
            let (angle, rise) = ((trunk % 7 - 3) as f32 * 0.5, random.random_range(-1.5..1.5));
            let heading = Point::new(side * angle.cos(), angle.sin(), 0.5 * rise);
            let hilum = Point::new(side * 27.0, 10.0 + 5.0 * angle, 15.0 * rise);
            grow_vessel(&mut chest, hilum, heading, 2.8, &centres, &mut random);
        }
    }

    let [smooth, lobulated, spiculated] = centres;
    let around = |turns: f32, rise: f32| {
        let (sin, cos) = (turns * std::f32::consts::TAU).sin_cos();
        Point::new(cos, sin, rise).normalize()
    };
    chest.add_tissue([smooth; 2], [6.0; 2]);
    chest.add_tissue([lobulated; 2], [7.5; 2]);
    for lobe in 0..15 {
        let direction =
            around(lobe as f32 / 5.0 + random.random_range(-0.04..0.04), [0.0, 0.7, -0.7][lobe / 5]);
        let tip = lobulated + random.random_range(6.5..9.0) * direction;
        chest.add_tissue([lobulated, tip], [3.0, random.random_range(3.2..4.6)]);
    }
    chest.add_tissue([spiculated; 2], [8.5; 2]);
    for spike in 0..21 {
        let direction =
            around(spike as f32 / 7.0 + 0.03 * ((spike % 7) as f32 * 2.0).sin(), [0.0, 0.3, -0.3][spike / 7]);
        chest.add_tissue([spiculated, spiculated + random.random_range(11.0..15.0) * direction], [3.8, 0.9]);
    }

    let nodules = [("smooth", smooth), ("lobulated", lobulated), ("spiculated", spiculated)]
        .map(|(kind, centre)| SimulatedNodule { kind, seed: Chest::index(centre) });
    let grid = Grid::millimetres(chest.units.size, SPACING.map(f64::from));
    SimulatedScan { volume: Volume::new(grid, Voxels::I16(with_noise(&chest, &mut random))), nodules }
}

/// A vessel forks and narrows until it is too thin to see, leaves the lung or nears a nodule.
fn grow_vessel(
    chest: &mut Chest,
    from: Point,
    heading: Point,
    radius: f32,
    avoid: &[Point],
    random: &mut Pcg64,
) {
    let heading = (heading + 0.55 * Point::from(random.sample::<[f32; 3], _>(UnitSphere))).normalize();
    let to = from + heading * (7.0 + 7.0 * radius) * random.random_range(0.7..1.2);
    let near = |centre: &Point| [to, from.lerp(&to, 0.5)].iter().any(|at| (at - centre).norm() < 17.0);
    if radius < 0.35
        || avoid.iter().any(near)
        || (radius < 2.0 && chest.units[Chest::index(from)] < LUNG - 100.0)
    {
        return;
    }
    let lung_at_end = chest.units[Chest::index(to)] < -400.0;
    chest.add_tissue([from, to], [radius, 0.8 * radius]);
    if lung_at_end || radius > 2.0 {
        for narrowing in [0.8, 0.62, 0.45] {
            grow_vessel(chest, to, heading, radius * narrowing, avoid, random);
        }
    }
}

/// About 20 HU of noise, shared between neighbours as a reconstruction kernel shares it.
fn with_noise(chest: &Chest, random: &mut Pcg64) -> Vec<i16> {
    let mut above = vec![0.0; chest.units.size[0]];
    let mut left = 0.0;
    let mut noisy = Vec::with_capacity(chest.units.cells.len());
    for row in chest.units.cells.chunks(above.len()) {
        noisy.extend(row.iter().zip(&mut above).map(|(&units, above)| {
            let fresh = (random.next_u32() >> 24) as f32 - 127.5;
            let across = fresh + std::mem::replace(&mut left, fresh);
            (units + 0.135 * (across + std::mem::replace(above, across))) as i16
        }));
    }
    noisy
}
