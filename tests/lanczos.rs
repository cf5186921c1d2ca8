//! The eigensolver alone, on a chain whose eigenvalues are known, through each of its filters and precisions.

use std::f64::consts::PI;

use lobula::lanczos::lanes::Lanes;
use lobula::lanczos::{Operator, Parameters, Problem, lowest};
use nalgebra::{DMatrix, DVector};
use wide::f64x4;

const COUNT: usize = 6;

struct Dense<L> {
    matrix: DMatrix<f64>,
    products: Vec<L>,
}

impl<L: Lanes> Operator<L> for Dense<L> {
    fn apply(&mut self, pair: &[L]) -> &[L] {
        let columns =
            DMatrix::from_iterator(self.matrix.nrows(), 2, pair.iter().flat_map(|lanes| lanes.to_f64()));
        self.products =
            (&self.matrix * columns).as_slice().as_chunks().0.iter().map(|&four| L::from_f64(four)).collect();
        &self.products
    }
}

/// The square of a free chain's Laplacian, which is as soft as a beam.
struct Chain {
    matrix: DMatrix<f64>,
    support: Vec<f64x4>,
    null_space: Vec<Vec<f64x4>>,
    has_preconditioner: bool,
}

impl Chain {
    fn new(links: usize, has_preconditioner: bool) -> Self {
        let stretch = DMatrix::from_fn(links - 1, links, |i, j| f64::from(j == i + 1) - f64::from(j == i));
        let null_space = vec![vec![f64x4::splat(1.0 / (links as f64).sqrt()); links / 4]];
        let matrix = stretch.tr_mul(&stretch).pow(2);
        Self { matrix, support: vec![f64x4::ONE; links / 4], null_space, has_preconditioner }
    }

    fn eigenvalue(&self, number: usize) -> f64 {
        (2.0 * (PI * number as f64 / 2.0 / self.dimension() as f64).sin()).powi(4)
    }
}

impl Problem for Chain {
    fn operator<L: Lanes>(&self) -> Box<dyn Operator<L>> {
        Box::new(Dense { matrix: self.matrix.clone(), products: Vec::new() })
    }

    fn preconditioner<L: Lanes>(&self, shift: f64) -> Box<dyn Operator<L>> {
        let uneven = DVector::from_fn(self.dimension(), |i, _| shift * (1 + i % 3) as f64);
        let stiffness = &self.matrix * f64::from(self.has_preconditioner) + DMatrix::from_diagonal(&uneven);
        Box::new(Dense { matrix: stiffness.try_inverse().unwrap(), products: Vec::new() })
    }

    fn support(&self) -> &[f64x4] {
        &self.support
    }

    fn dimension(&self) -> usize {
        self.matrix.nrows()
    }

    fn null_space(&self) -> &[Vec<f64x4>] {
        &self.null_space
    }

    fn top(&self) -> f64 {
        16.0
    }

    fn ceiling(&self, count: usize) -> f64 {
        self.eigenvalue(count + 2)
    }
}

#[test]
fn soft_chains_are_solved_with_a_good_preconditioner_or_a_useless_one() {
    for (links, has_preconditioner) in
        [20, 60, 96, 200].into_iter().flat_map(|links| [(links, true), (links, false)])
    {
        let chain = [Chain::new(links, has_preconditioner)];
        let pairs =
            lowest(&chain, &Parameters { count: COUNT, tolerance: 5e-7, most_products: 1 << 20 }).unwrap();
        assert_eq!(pairs.len(), COUNT);
        for (number, pair) in (1..).zip(pairs) {
            let error = pair.value / chain[0].eigenvalue(number) - 1.0;
            assert!(
                error.abs() < 1e-6,
                "{links} links, {has_preconditioner}: mode {number} is off by {error}"
            );
        }
    }
}
