//! A shape given by its radius in each direction, which can be drawn at any size and angle.

use std::f64::consts::TAU;

use crate::grid::Raster;

const DIRECTIONS: usize = 720;

#[derive(Debug, Clone)]
pub struct Figure {
    radii: Vec<f64>,
    /// Stretch along x, before the turn.
    pub aspect: f64,
    /// How far the ends of the stretched shape curl sideways, in radii.
    pub bend: f64,
    pub angle: f64,
}

impl Figure {
    pub fn polar(radius: impl Fn(f64) -> f64) -> Self {
        let radii = (0..DIRECTIONS).map(|i| radius(TAU * i as f64 / DIRECTIONS as f64)).collect();
        Self { radii, aspect: 1.0, bend: 0.0, angle: 0.0 }
    }

    pub fn stretched(self, aspect: f64) -> Self {
        Self { aspect, ..self }
    }

    pub fn turned(&self, by: f64) -> Self {
        Self { angle: self.angle + by, ..self.clone() }
    }

    /// The largest piece of about `area` pixels, with the centre `shift` pixels off a pixel's.
    pub fn draw(&self, area: f64, shift: [f64; 2]) -> Raster<bool> {
        let own_area =
            self.aspect * self.radii.iter().map(|r| r * r).sum::<f64>() * TAU / 2.0 / DIRECTIONS as f64;
        let scale = (area / own_area).sqrt();
        let (shortest, longest) =
            self.radii.iter().fold((f64::MAX, 0.0f64), |(low, high), &r| (low.min(r), high.max(r)));
        let half = (scale * longest * self.aspect.hypot(self.bend * longest)).ceil() as usize + 2;
        let (sin, cos) = self.angle.sin_cos();
        let cells = Raster::from_fn([2 * half + 1, 2 * half + 1, 1], |[x, y, _]| {
            let [x, y] = [x as f64 - shift[0], y as f64 - shift[1]].map(|at| (at - half as f64) / scale);
            let u = (cos * x + sin * y) / self.aspect;
            let v = cos * y - sin * x - self.bend * u * u;
            let distance = (u * u + v * v).sqrt();
            distance <= shortest || (distance <= longest && distance <= self.radius(v.atan2(u)))
        });
        crate::grid::largest_piece(&cells)
    }

    fn radius(&self, direction: f64) -> f64 {
        let place = (direction / TAU + 1.0) * DIRECTIONS as f64;
        let [before, after] = [0, 1].map(|step| self.radii[(place as usize + step) % DIRECTIONS]);
        before + place.fract() * (after - before)
    }
}
