//! Turns approximate eigenvectors into checked eigenpairs, in double precision (Rayleigh-Ritz).

use nalgebra::DMatrix;
use wide::f64x4;

use super::lanes::{Lanes, combination, convert, dot, extend_orthonormal};
use super::{Eigenpair, Problem};

pub fn refine<L: Lanes>(problem: &impl Problem, index: usize, vectors: &[Vec<L>]) -> Vec<Eigenpair> {
    if vectors.is_empty() {
        return Vec::new();
    }
    let mut basis = problem.null_space().to_vec();
    for vector in vectors {
        extend_orthonormal(&mut basis, convert(vector));
    }
    let basis = &basis[problem.null_space().len()..];
    let mut operator = problem.operator::<f64x4>();
    let mut products = Vec::new();
    for pair in basis.chunks(2) {
        let both = operator.apply(&[&pair[0][..], &pair[pair.len() - 1]].concat());
        products.extend(both.chunks(both.len() / 2).take(pair.len()).map(<[_]>::to_vec));
    }
    // Qᵀ H Q. The solver reads the lower triangle only.
    let lower =
        |row: usize, column: usize| if row >= column { dot(&basis[row], &products[column]) } else { 0.0 };
    let eigen = DMatrix::from_fn(basis.len(), basis.len(), lower).symmetric_eigen();
    let pairs = eigen.eigenvectors.column_iter().zip(&eigen.eigenvalues).map(|(weights, &value)| {
        let vector = combination(weights.as_slice(), basis);
        let mut miss = combination(weights.as_slice(), &products);
        miss.iter_mut().zip(&vector).for_each(|(miss, &lanes)| *miss -= f64x4::splat(value) * lanes);
        Eigenpair { value, residual: dot(&miss, &miss).sqrt(), vector, problem: index }
    });
    pairs.collect()
}
