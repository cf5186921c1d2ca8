//! The function p that Lanczos iterates with in place of the operator H.
//!
//! p keeps [ceiling, top] within ±1 and rises steeply below it. One step then does the work of
//! many, so the basis stays small enough to keep orthogonal in full, at any problem size.

use super::chebyshev::Chebyshev;
use super::inverse::Inverse;
use super::lanes::Lanes;
use super::{Operator, Problem};

/// From this degree on, an inverse is usually cheaper than the polynomial.
const LONG_POLYNOMIAL: usize = 35;

pub struct Filter<L> {
    operator: Box<dyn Operator<L>>,
    pub polynomial: Chebyshev,
    /// Used in place of the polynomial, if it is there.
    inverse: Option<Inverse<L>>,
}

impl<L: Lanes> Filter<L> {
    pub fn new(problem: &impl Problem, ceiling: f64, may_invert: bool) -> Self {
        // A steeper filter gives a smaller basis but needs more products, which are cheap in a small problem.
        let steepness = if problem.dimension() < 1_200 { 3.8 } else { 2.6 };
        let polynomial = Chebyshev::new(ceiling, problem.top(), steepness);
        let inverse =
            (may_invert && polynomial.degree >= LONG_POLYNOMIAL).then(|| Inverse::new(problem, ceiling));
        Self { operator: problem.operator(), polynomial, inverse }
    }

    /// p(H) on two vectors end to end; `None` if the inverse proves to cost more than the polynomial would.
    pub fn apply(&mut self, pair: Vec<L>) -> Option<Vec<L>> {
        match &mut self.inverse {
            Some(inverse) => inverse.apply(&mut *self.operator, pair, self.polynomial.degree / 2),
            None => Some(self.polynomial.apply(&mut *self.operator, pair)),
        }
    }

    /// The eigenvalue λ with p(λ) = `filtered`, and |p′(λ)|; `None` unless λ is under the ceiling.
    pub fn undo(&self, filtered: f64) -> Option<(f64, f64)> {
        (filtered > 1.0 + 1e-9).then(|| match &self.inverse {
            Some(inverse) => inverse.undo(filtered),
            None => self.polynomial.undo(filtered),
        })
    }
}
