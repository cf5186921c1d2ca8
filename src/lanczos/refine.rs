//! Turns approximate eigenvectors into checked eigenpairs, in double precision (Rayleigh-Ritz).

use nalgebra::DMatrix;
use wide::f64x4;

use super::lanes::{Lanes, add_multiple, combination, convert, dot, extend_orthonormal};
use super::search::Found;
use super::{Eigenpair, Failure, Operator, Problem};
use crate::order::SortByValue;

/// A residual r moves an eigenvalue by at least r² / top. One left by rounding moves it up to this many times more.
const SAFETY: f64 = 20.0;
const MOST_CORRECTIONS: usize = 12;

/// Soft modes magnify the rounding. Their preconditioned residuals then join the basis, until their
/// eigenvalues stand still.
pub fn refine<L: Lanes>(
    problem: &impl Problem,
    index: usize,
    Found { vectors, wanted }: &Found<L>,
    tolerance: f64,
) -> Result<Vec<Eigenpair>, Failure> {
    if *wanted == 0 {
        return Ok(Vec::new());
    }
    let (top, zero) = (problem.top(), L::RESOLUTION * problem.top());
    let mut space = Subspace::new(problem, vectors.len());
    space.improve(vectors)?;
    let least_error = |space: &Subspace, i: usize| space.residuals[i].1.powi(2) / top / space.values[i];
    let mut doubtful: Vec<_> =
        (0..*wanted).filter(|&i| SAFETY * least_error(&space, i) > tolerance).collect();
    let mut preconditioner = None;
    for _ in 0..MOST_CORRECTIONS {
        if space.values[0] < zero {
            return Err(Failure::Singular);
        } else if doubtful.is_empty() {
            let vectors = space.basis.drain(space.null_count..).take(*wanted);
            let pair =
                |((vector, value), (_, residual))| Eigenpair { value, vector, residual, problem: index };
            return Ok(vectors.zip(space.values).zip(space.residuals).map(pair).collect());
        }
        let before = space.values.clone();
        let preconditioner =
            preconditioner.get_or_insert_with(|| problem.preconditioner::<L>(before[wanted - 1] / 2.0));
        let residuals: Vec<_> = doubtful.iter().map(|&i| convert(&space.residuals[i].0)).collect();
        space.improve(&apply_each(&mut **preconditioner, &residuals))?;
        doubtful
            .retain(|&i| (1.0 - space.values[i] / before[i]).max(least_error(&space, i)) > 0.1 * tolerance);
    }
    Err(Failure::NotConverged)
}

/// The best `count` eigenpairs that can be made of the vectors seen so far.
struct Subspace {
    operator: Box<dyn Operator<f64x4>>,
    count: usize,
    null_count: usize,
    /// The null space, then the Ritz vectors.
    basis: Vec<Vec<f64x4>>,
    values: Vec<f64>,
    /// H v − λ v, and its length.
    residuals: Vec<(Vec<f64x4>, f64)>,
}

impl Subspace {
    fn new(problem: &impl Problem, count: usize) -> Self {
        let (operator, basis) = (problem.operator(), problem.null_space().to_vec());
        Self { operator, count, null_count: basis.len(), basis, values: Vec::new(), residuals: Vec::new() }
    }

    fn improve<L: Lanes>(&mut self, vectors: &[Vec<L>]) -> Result<(), Failure> {
        vectors.iter().for_each(|vector| extend_orthonormal(&mut self.basis, convert(vector)));
        let (basis, known) = (self.basis.split_off(self.null_count), self.values.len());
        let mut products: Vec<_> = self.residuals.drain(..).map(|(residual, _)| residual).collect();
        for (product, (&value, vector)) in products.iter_mut().zip(self.values.iter().zip(&basis)) {
            add_multiple(product, value, vector);
        }
        products.extend(apply_each(&mut *self.operator, &basis[known..]));
        // Qᵀ H Q. The solver reads the lower triangle only.
        let lower = DMatrix::from_fn(basis.len(), basis.len(), |row, column| match row {
            _ if row >= known.max(column) => dot(&basis[row], &products[column]),
            _ if row == column => self.values[row],
            _ => 0.0,
        });
        if basis.len() < self.count || !lower.sum().is_finite() {
            return Err(Failure::NotConverged);
        }
        let eigen = lower.symmetric_eigen();
        let mut rising: Vec<usize> = (0..basis.len()).collect();
        rising.sort_by_value(|&i| eigen.eigenvalues[i]);
        self.values.clear();
        for &i in &rising[..self.count] {
            let (value, weights) = (eigen.eigenvalues[i], eigen.eigenvectors.column(i));
            let [vector, mut residual] = [&basis, &products].map(|set| combination(weights.as_slice(), set));
            add_multiple(&mut residual, -value, &vector);
            let length = dot(&residual, &residual).sqrt();
            self.basis.push(vector);
            self.values.push(value);
            self.residuals.push((residual, length));
        }
        Ok(())
    }
}

fn apply_each<L: Lanes>(operator: &mut dyn Operator<L>, vectors: &[Vec<L>]) -> Vec<Vec<L>> {
    let mut products = Vec::new();
    for pair in vectors.chunks(2) {
        let both = operator.apply(&[&pair[0][..], &pair[pair.len() - 1]].concat());
        products.extend(both.chunks(both.len() / 2).take(pair.len()).map(<[_]>::to_vec));
    }
    products
}
