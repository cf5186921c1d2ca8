//! Block Lanczos on one filtered operator, a vector at a time (Ruhe's form).

use nalgebra::DMatrix;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::Problem;
use super::band::BandEigen;
use super::filter::Filter;
use super::lanes::{Lanes, combination, convert, extend_orthonormal, normalise, remove_parts};
use crate::order::SortByValue;

/// An approximate eigenvalue, from above.
#[derive(Debug, Clone, Copy)]
pub struct Ritz {
    pub value: f64,
    /// How far off the true eigenvalue can be.
    pub radius: f64,
    /// The share of its vector's length that may lie above the filter's ceiling.
    pub leak: f64,
    index: usize,
}

pub struct Krylov<L> {
    pub filter: Filter<L>,
    pub block: usize,
    /// The null space, then the Lanczos vectors q. The last `block` are not yet multiplied.
    basis: Vec<Vec<L>>,
    null_count: usize,
    dimension: usize,
    support: Vec<L>,
    /// Entry d of column j is qⱼ₊ᵈ · p(H) qⱼ.
    columns: Vec<Vec<f64>>,
    random: Pcg32,
    eigen: Option<BandEigen>,
    /// The Ritz values under the ceiling, rising.
    pub ritz: Vec<Ritz>,
}

impl<L: Lanes> Krylov<L> {
    pub fn new(problem: &impl Problem, filter: Filter<L>, block: usize) -> Self {
        let mut krylov = Self {
            filter,
            block,
            basis: problem.null_space().iter().map(|vector| convert(vector)).collect(),
            null_count: problem.null_space().len(),
            dimension: problem.dimension(),
            support: convert(problem.support()),
            columns: Vec::new(),
            random: Pcg32::seed_from_u64(1),
            eigen: None,
            ritz: Vec::new(),
        };
        for _ in 0..block {
            krylov.add_random_vector();
        }
        krylov
    }

    pub fn steps(&self) -> usize {
        self.columns.len()
    }

    /// Whether the basis spans the whole space, so that nothing can be missing.
    pub fn exhausted(&self) -> bool {
        self.null_count + self.steps() == self.dimension
    }

    /// Gives up if the filter does.
    pub fn advance(&mut self, steps: usize) -> Option<()> {
        for _ in 0..steps.div_ceil(2) {
            // The block is at least two wide, so two vectors are waiting until the space runs out.
            let waiting = &self.basis[self.null_count + self.steps()..];
            let count = waiting.len().min(2);
            if count > 0 {
                let pair = self.filter.apply([&waiting[0][..], &waiting[count - 1]].concat())?;
                pair.chunks(pair.len() / 2).take(count).for_each(|product| self.step(product.to_vec()));
            }
        }
        self.update_ritz();
        Some(())
    }

    pub fn vectors(&self, count: usize) -> Vec<Vec<L>> {
        let chosen: Vec<usize> = self.ritz[..count].iter().map(|ritz| ritz.index).collect();
        let weights = self.eigen.iter().map(|eigen| eigen.vectors(&chosen)).next().unwrap_or_default();
        weights
            .column_iter()
            .map(|column| combination(column.as_slice(), &self.basis[self.null_count..]))
            .collect()
    }

    fn add_random_vector(&mut self) {
        let wanted = self.dimension.min(self.basis.len() + 1);
        while self.basis.len() < wanted {
            let mut noise =
                || L::from_f64(std::array::from_fn(|_| f64::from(self.random.random::<i32>()) / 2e9));
            let vector = self.support.iter().map(|&used| used * noise()).collect();
            extend_orthonormal(&mut self.basis, vector);
        }
    }

    /// `next` is p(H) times the first waiting vector.
    fn step(&mut self, mut next: Vec<L>) {
        let current = self.null_count + self.steps();
        // In exact arithmetic only the band's vectors overlap p(H) qⱼ. Rounding brings in the rest.
        let band_start = current.saturating_sub(self.block).max(self.null_count);
        let mut column = remove_parts(&mut next, &self.basis[band_start..]).split_off(current - band_start);
        remove_parts(&mut next, &self.basis);
        let length = normalise(&mut next);
        if length > 1e3 * L::RESOLUTION && self.basis.len() < self.dimension {
            column.push(length);
            self.basis.push(next);
        } else {
            // The space so far is closed under H; what lies outside it needs a fresh start.
            self.add_random_vector();
        }
        self.columns.push(column);
    }

    fn update_ritz(&mut self) {
        let size = self.steps();
        let entry = |row: usize, column: usize| {
            self.columns[row.min(column)].get(row.abs_diff(column)).copied().unwrap_or(0.0)
        };
        let eigen = BandEigen::new(DMatrix::from_fn(size, size, entry), self.block);
        // p(H) Q s − θ Q s lies along the vectors not yet multiplied, so their rows give its length.
        let mut residuals = DMatrix::from_fn(self.block, size, |row, column| entry(size + row, column));
        eigen.left_multiply(&mut residuals);
        let ritz = eigen.values.iter().enumerate().filter_map(|(index, &filtered)| {
            let (value, slope) = self.filter.undo(filtered)?;
            let residual = residuals.column(index).norm();
            Some(Ritz { value, radius: residual / slope, leak: residual / (filtered - 1.0), index })
        });
        self.ritz = ritz.collect();
        self.ritz.sort_by_value(|ritz| ritz.value);
        self.eigen = Some(eigen);
    }
}
