//! The lowest eigenpairs of a symmetric operator with no negative eigenvalues. Knows nothing of shapes.
//!
//! Filtered block Lanczos finds the vectors in single precision, and a double-precision finish gives
//! the eigenvalues and checks the residuals. If a mode is too soft for that, it all runs again in
//! double precision. The start is seeded, so a result depends on nothing but its problem.

mod band;
mod chebyshev;
mod filter;
mod inverse;
mod krylov;
pub mod lanes;
mod refine;
mod search;

use wide::{f32x4, f64x4};

use self::lanes::Lanes;
use crate::order::SortByValue;

pub trait Operator<L> {
    /// H u and H v, for two vectors end to end. Valid until the next call.
    fn apply(&mut self, pair: &[L]) -> &[L];
}

/// One independent block of the operator.
pub trait Problem {
    fn operator<L: Lanes>(&self) -> Box<dyn Operator<L>>;
    /// Something like (H + `shift`)⁻¹: symmetric, positive and about as cheap as H. A poor one costs only time.
    fn preconditioner<L: Lanes>(&self, shift: f64) -> Box<dyn Operator<L>>;
    /// One in each lane that holds an unknown, and zero in the padding.
    fn support(&self) -> &[f64x4];
    /// The number of unknowns.
    fn dimension(&self) -> usize;
    /// Known, orthonormal eigenvectors of eigenvalue zero, which are left out of the result.
    fn null_space(&self) -> &[Vec<f64x4>];
    /// An upper bound on the eigenvalues.
    fn top(&self) -> f64;
    /// A guess at a value a little above the lowest `count`. A bad one costs only time.
    fn ceiling(&self, count: usize) -> f64;
}

#[derive(Debug, Clone, Copy)]
pub struct Parameters {
    pub count: usize,
    /// The relative error allowed in an eigenvalue.
    pub tolerance: f64,
    pub most_products: usize,
}

#[derive(Debug, Clone)]
pub struct Eigenpair {
    pub value: f64,
    pub vector: Vec<f64x4>,
    /// |H v − λ v|
    pub residual: f64,
    /// Which of the problems it belongs to.
    pub problem: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Failure {
    /// There is a zero eigenvalue outside the known null space.
    Singular,
    /// The problems have only this many eigenvalues.
    TooFew(usize),
    NotConverged,
}

/// The lowest `count` eigenpairs over all the problems together, by rising eigenvalue.
pub fn lowest(problems: &[impl Problem], parameters: &Parameters) -> Result<Vec<Eigenpair>, Failure> {
    let available = problems.iter().map(|problem| problem.dimension() - problem.null_space().len()).sum();
    if available < parameters.count {
        return Err(Failure::TooFew(available));
    }
    let mut products = 0;
    solve::<f32x4>(problems, parameters, &mut products)
        .or_else(|_| solve::<f64x4>(problems, parameters, &mut products))
}

fn solve<L: Lanes>(
    problems: &[impl Problem],
    parameters: &Parameters,
    products: &mut usize,
) -> Result<Vec<Eigenpair>, Failure> {
    let found = search::search::<L, _>(problems, parameters, products)?;
    let mut pairs = Vec::new();
    for (index, (problem, found)) in problems.iter().zip(&found).enumerate() {
        pairs.extend(refine::refine(problem, index, found, parameters.tolerance)?);
    }
    pairs.sort_by_value(|pair| pair.value);
    pairs.truncate(parameters.count);
    Ok(pairs)
}
