//! The filter as a Chebyshev polynomial: of all polynomials within ±1 above the ceiling, the steepest below it.

use libm::{acosh, cosh, sinh};

use super::Operator;
use super::lanes::Lanes;

#[derive(Debug, Clone, Copy)]
pub struct Chebyshev {
    pub ceiling: f64,
    pub top: f64,
    pub degree: usize,
}

impl Chebyshev {
    /// `steepness` is about acosh p(0).
    pub fn new(ceiling: f64, top: f64, steepness: f64) -> Self {
        let ideal = steepness / (2.0 * (ceiling / top).sqrt());
        // With an odd degree, an eigenvalue past `top` turns negative and cannot pass for a low one.
        let degree = 2 * (ideal / 2.0) as usize + 1;
        // A straight line keeps the whole spectrum in order.
        if degree == 1 {
            Self { ceiling: top, top: 2.0 * top, degree }
        } else {
            Self { ceiling, top, degree }
        }
    }

    fn centre_and_radius(&self) -> (f64, f64) {
        ((self.top + self.ceiling) / 2.0, (self.top - self.ceiling) / 2.0)
    }

    pub fn undo(&self, filtered: f64) -> (f64, f64) {
        let (centre, radius) = self.centre_and_radius();
        let degree = self.degree as f64;
        let angle = acosh(filtered) / degree;
        (centre - radius * cosh(angle), degree * sinh(degree * angle) / (radius * sinh(angle)))
    }

    /// p(H) on two vectors end to end, by Tₖ₊₁ = 2 x Tₖ − Tₖ₋₁ with x = (centre − H) / radius.
    pub fn apply<L: Lanes>(&self, operator: &mut dyn Operator<L>, pair: Vec<L>) -> Vec<L> {
        let (centre, radius) = self.centre_and_radius();
        let mut previous = vec![L::default(); pair.len()];
        let mut current = pair;
        for step in 0..self.degree {
            let factor = if step == 0 { 1.0 } else { 2.0 } / radius;
            let (centre, factor) = (L::all(centre), L::all(factor));
            for ((next, &now), &product) in previous.iter_mut().zip(&current).zip(operator.apply(&current)) {
                *next = factor * (centre * now - product) - *next;
            }
            std::mem::swap(&mut previous, &mut current);
        }
        current
    }
}
