//! Made-up spikes and lobes on a real nodule. LIDC has too few large ones for the network to learn that
//! what tapers to an end belongs to the nodule, while a vessel runs on.

use nalgebra::Vector3;
use rand::RngExt;
use rand_pcg::Pcg64;

use crate::variation::Case;

impl Case {
    pub fn grafted(&self, random: &mut Pcg64) -> Self {
        let (low, extent) = self.truth.bounds().unwrap_or(([0; 3], self.truth.size));
        let centre =
            Vector3::from_fn(|i, _| (low[i] as f64 + (extent[i] - 1) as f64 / 2.0) * self.spacing[i]);
        let core =
            (extent[0].min(extent[1]) as f64 * self.spacing[0] / 2.0).max(random.random_range(4.0..8.0));
        let spiky = random.random_bool(0.7);
        // Each limb is a line from the centre, with a radius at each end.
        let mut limbs = vec![(Vector3::zeros(), [0.9 * core; 2])];
        for _ in 0..random.random_range(4..20) {
            let (sin, cos) = random.random_range(0.0..std::f64::consts::TAU).sin_cos();
            let direction = Vector3::new(cos, sin, random.random_range(-0.5..0.5)).normalize();
            let (length, radii) = if spiky {
                (
                    core + random.random_range(2.0..9.0),
                    [core * random.random_range(0.35..0.7), random.random_range(0.4..1.1)],
                )
            } else {
                (core * random.random_range(0.7..1.2), [core * random.random_range(0.3..0.6); 2])
            };
            limbs.push((direction * length, radii));
        }
        let (density, noise) = (random.random_range(-20.0..70.0), random.random_range(5.0..60.0));
        let edge = random.random_range(1.3..2.5);
        let mut grafted = self.clone();
        for index in self.truth.indices() {
            let at = Vector3::from_fn(|i, _| index[i] as f64 * self.spacing[i]) - centre;
            let depth = |(line, [base, tip]): &(Vector3<f64>, [f64; 2])| {
                let along = (at.dot(line) / line.norm_squared().max(1e-6)).clamp(0.0, 1.0);
                base + along * (tip - base) - (at - along * line).norm()
            };
            if at.norm() < 2.0 * core + 6.0 {
                let depth = limbs.iter().map(depth).fold(f64::MIN, f64::max);
                let (share, old) = ((0.5 + depth / edge).clamp(0.0, 1.0) as f32, self.units[index]);
                // Where there was tissue already, nothing shows that the graft is part of the nodule.
                if old < -300.0 || self.truth[index] || at.norm() < 0.9 * core {
                    grafted.units[index] += share * (density + noise * random.random_range(-1.0..1.0) - old);
                    grafted.truth[index] |= depth > -0.15;
                }
            }
        }
        grafted
    }
}
