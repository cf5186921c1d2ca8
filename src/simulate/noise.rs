//! The self-overlap paper's simulated nodules and their noise, as we reconstruct them.

use std::f64::consts::PI;

use rand::RngExt;
use rand_pcg::Pcg64;

use crate::grid::Raster;

const GRID: usize = 65;
/// How many points the paper tries on that grid.
pub const TRIAL_POINTS: usize = 200;
pub const GRID_PIXELS: usize = GRID * GRID;

/// A section through r(θ) = 18 (1 + 0.3 Yₗ₀(θ)), on a 65 × 65 grid.
pub fn harmonic_shape(degree: u32) -> Raster<bool> {
    Raster::from_fn([GRID, GRID, 1], |[x, y, _]| {
        let [x, y] = [x, y].map(|i| i as f64 - (GRID / 2) as f64);
        let distance = (x * x + y * y).sqrt();
        let harmonic =
            (f64::from(2 * degree + 1) / (4.0 * PI)).sqrt() * legendre(degree, y / distance.max(1e-9));
        distance <= 18.0 * (1.0 + 0.3 * harmonic)
    })
}

/// By Bonnet's recursion: (n + 1) Pₙ₊₁ = (2n + 1) x Pₙ − n Pₙ₋₁.
fn legendre(degree: u32, x: f64) -> f64 {
    (0..degree)
        .map(f64::from)
        .fold((0.0, 1.0), |(before, now), n| (now, ((2.0 * n + 1.0) * x * now - n * before) / (n + 1.0)))
        .1
}

/// Flips pixels near a mask's boundary.
pub struct Noise<'a> {
    mask: &'a Raster<bool>,
    /// exp(−d), where d is the distance to the nearest pixel on either side of the boundary.
    chances: Raster<f64>,
}

impl<'a> Noise<'a> {
    pub fn new(mask: &'a Raster<bool>) -> Self {
        // Past this distance a flip is less likely than one in a hundred thousand.
        const REACH: isize = 12;
        let steps = (-REACH..=REACH).flat_map(|dy| (-REACH..=REACH).map(move |dx| (dx, dy)));
        let stamp: Vec<_> =
            steps.map(|(dx, dy)| (dx, dy, (-((dx * dx + dy * dy) as f64).sqrt()).exp())).collect();
        let mut chances = Raster::filled(mask.size, 0.0f64);
        for index in mask.indices() {
            let [x, y, _] = index.map(|i| i as isize);
            let differs =
                |&(dx, dy): &(isize, isize)| mask.get([x + dx, y + dy, 0]).unwrap_or(false) != mask[index];
            if [(1, 0), (-1, 0), (0, 1), (0, -1)].iter().any(differs) {
                for &(dx, dy, chance) in &stamp {
                    if chances.get([x + dx, y + dy, 0]).is_some_and(|so_far| so_far < chance) {
                        chances[[(x + dx) as usize, (y + dy) as usize, 0]] = chance;
                    }
                }
            }
        }
        Self { mask, chances }
    }

    pub fn copy(&self, trial_points: usize, random: &mut Pcg64) -> Raster<bool> {
        let mut noisy = self.mask.clone();
        for _ in 0..trial_points {
            // Drawn as u32, so that 32-bit WebAssembly gets the same points.
            let at = random.random_range(0..noisy.cells.len() as u32) as usize;
            noisy.cells[at] ^= random.random::<f64>() < self.chances.cells[at];
        }
        noisy
    }
}
