//! The binomial GLM with a logit link, by iteratively reweighted least squares.

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use crate::stats::{mean, standard_deviation};

const MOST_ITERATIONS: usize = 100;
/// The penalty, on standardised features, that keeps a separated fit finite.
const SEPARATION_RIDGE: f64 = 1e-3;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Glm {
    pub intercept: f64,
    pub coefficients: Vec<f64>,
    /// The classes can be told apart perfectly, so no finite fit is best, and a slight penalty chose this one.
    pub separated: bool,
}

pub fn logistic(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}

impl Glm {
    /// One row of features and one outcome, from 0 to 1, for each case. `ridge` weighs half the sum of the
    /// squared coefficients of the standardised features against the log-likelihood.
    pub fn fit(rows: &[Vec<f64>], outcomes: &[f64], ridge: f64) -> Self {
        let width = rows.first().map_or(0, Vec::len);
        let scales: Vec<(f64, f64)> = (0..width)
            .map(|j| rows.iter().map(|row| row[j]).collect::<Vec<_>>())
            .map(|column| {
                (mean(&column), Some(standard_deviation(&column)).filter(|&s| s > 0.0).unwrap_or(1.0))
            })
            .collect();
        let standard =
            |i: usize, j: usize| if j == width { 1.0 } else { (rows[i][j] - scales[j].0) / scales[j].1 };
        let design = DMatrix::from_fn(rows.len(), width + 1, standard);
        let outcomes = DVector::from_column_slice(outcomes);
        let (mut weights, converged) = newton(&design, &outcomes, ridge);
        if !converged {
            weights = newton(&design, &outcomes, ridge.max(SEPARATION_RIDGE)).0;
        }
        let coefficients: Vec<f64> =
            weights.iter().zip(&scales).map(|(weight, (_, spread))| weight / spread).collect();
        let shift: f64 =
            coefficients.iter().zip(&scales).map(|(coefficient, (mean, _))| coefficient * mean).sum();
        Self { intercept: weights[width] - shift, coefficients, separated: !converged }
    }

    pub fn logit(&self, features: &[f64]) -> f64 {
        self.intercept + self.coefficients.iter().zip(features).map(|(a, b)| a * b).sum::<f64>()
    }

    pub fn probability(&self, features: &[f64]) -> f64 {
        logistic(self.logit(features))
    }
}

/// The weights, with the intercept's last, and whether they settled.
fn newton(design: &DMatrix<f64>, outcomes: &DVector<f64>, ridge: f64) -> (DVector<f64>, bool) {
    let count = design.ncols();
    let penalty = DVector::from_fn(count, |j, _| if j + 1 == count { 0.0 } else { ridge });
    let loss = |weights: &DVector<f64>| {
        let softplus = |logit: f64| logit.max(0.0) + (-logit.abs()).exp().ln_1p();
        let misfit =
            (design * weights).zip_map(outcomes, |logit, outcome| softplus(logit) - outcome * logit).sum();
        misfit + 0.5 * weights.component_mul(&penalty).dot(weights)
    };
    let mut weights = DVector::zeros(count);
    for _ in 0..MOST_ITERATIONS {
        let fitted = (design * &weights).map(logistic);
        // β ← β + (Xᵀ W X + Λ)⁻¹ (Xᵀ (y − p) − Λ β), with W = p (1 − p)
        let gradient = design.tr_mul(&(outcomes - &fitted)) - weights.component_mul(&penalty);
        let variances = fitted.map(|p| p * (1.0 - p));
        let mut weighted = design.clone();
        weighted.column_iter_mut().for_each(|mut column| column.component_mul_assign(&variances));
        // The trace added to the diagonal lets a constant or repeated feature through.
        let curvature = design.tr_mul(&weighted) + DMatrix::from_diagonal(&penalty.add_scalar(1e-12));
        let Some(factor) = curvature.cholesky() else { break };
        let mut step = factor.solve(&gradient);
        if step.amax() < 1e-9 {
            return (weights + step, true);
        }
        let before = loss(&weights);
        while loss(&(&weights + &step)) > before + 1e-9 && step.amax() > 1e-9 {
            step /= 2.0;
        }
        weights += step;
    }
    (weights, false)
}
