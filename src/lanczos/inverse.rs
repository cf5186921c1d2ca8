//! The filter p(λ) = (ceiling + shift) / (λ + shift), by preconditioned conjugate gradients.
//!
//! A polynomial's degree grows with a plate's area. The number of steps here does not.

use super::lanes::{Lanes, dot};
use super::{Operator, Problem};

/// As a share of the ceiling. A smaller shift makes the filter steeper, but each solve longer.
const SHIFT: f64 = 0.5;

pub struct Inverse<L> {
    shift: f64,
    scale: f64,
    preconditioner: Box<dyn Operator<L>>,
}

impl<L: Lanes> Inverse<L> {
    pub fn new(problem: &impl Problem, ceiling: f64) -> Self {
        let shift = SHIFT * ceiling;
        Self { shift, scale: ceiling + shift, preconditioner: problem.preconditioner(shift) }
    }

    pub fn undo(&self, filtered: f64) -> (f64, f64) {
        (self.scale / filtered - self.shift, filtered * filtered / self.scale)
    }

    /// On two vectors end to end; `None` if that would take over `most_steps`.
    pub fn apply(
        &mut self,
        operator: &mut dyn Operator<L>,
        pair: Vec<L>,
        most_steps: usize,
    ) -> Option<Vec<L>> {
        let (length, shift) = (pair.len() / 2, L::all(self.shift));
        let mut residuals = pair;
        let mut solutions = vec![L::default(); 2 * length];
        let mut directions = self.preconditioner.apply(&residuals).to_vec();
        let half = |i: usize| i * length..(i + 1) * length;
        // r · M r
        let mut energies = [0, 1].map(|i| dot(&residuals[half(i)], &directions[half(i)]));
        // An eigenvalue is off by about the share of this that is left, so going far below the rounding is waste.
        let goals = energies.map(|energy| L::RESOLUTION / 10.0 * energy);
        for _ in 0..most_steps {
            let products = operator.apply(&directions);
            for i in 0..2 {
                let (direction, product) = (&directions[half(i)], &products[half(i)]);
                let stride = energies[i] / (dot(direction, product) + self.shift * dot(direction, direction));
                let (stride, scaled_stride) = (L::all(stride), L::all(stride * self.scale));
                let (solution, residual) = (&mut solutions[half(i)], &mut residuals[half(i)]);
                for at in 0..length {
                    solution[at] += scaled_stride * direction[at];
                    residual[at] -= stride * (product[at] + shift * direction[at]);
                }
            }
            let guesses = self.preconditioner.apply(&residuals);
            for i in 0..2 {
                let energy = dot(&residuals[half(i)], &guesses[half(i)]);
                let kept = L::all(energy / std::mem::replace(&mut energies[i], energy));
                for (direction, &guess) in directions[half(i)].iter_mut().zip(&guesses[half(i)]) {
                    *direction = guess + kept * *direction;
                }
            }
            if (0..2).all(|i| energies[i].abs() <= goals[i]) {
                return Some(solutions);
            }
        }
        None
    }
}
