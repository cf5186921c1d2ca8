//! Eigenpairs of the small banded matrix that Lanczos builds.
//!
//! A convergence check needs only the last rows of the eigenvectors, and the result only a few
//! columns. Recording the plane rotations gives either for a fraction of a dense solver's work.

use nalgebra::DMatrix;

/// Turns coordinates `first` and `first + 1`.
struct Rotation {
    first: usize,
    cos: f64,
    sin: f64,
}

pub struct BandEigen {
    /// In no particular order.
    pub values: Vec<f64>,
    rotations: Vec<Rotation>,
}

impl BandEigen {
    /// `matrix` is symmetric, and zero further than `width` from its diagonal.
    pub fn new(mut matrix: DMatrix<f64>, width: usize) -> Self {
        let size = matrix.nrows();
        let mut rotations = Vec::with_capacity(2 * size * size);
        tridiagonalise(&mut matrix, width, &mut rotations);
        let mut values: Vec<f64> = matrix.diagonal().iter().copied().collect();
        let mut beside: Vec<f64> = (1..size).map(|i| matrix[(i, i - 1)]).chain([0.0]).collect();
        diagonalise(&mut values, &mut beside, &mut rotations);
        Self { values, rotations }
    }

    /// `rows` times the matrix of eigenvectors.
    pub fn left_multiply(&self, rows: &mut DMatrix<f64>) {
        for &Rotation { first, cos, sin } in &self.rotations {
            turn_columns(rows, first, cos, sin);
        }
    }

    /// The eigenvectors of the chosen values, one in each column.
    pub fn vectors(&self, chosen: &[usize]) -> DMatrix<f64> {
        let mut rows =
            DMatrix::from_fn(chosen.len(), self.values.len(), |row, i| f64::from(chosen[row] == i));
        for &Rotation { first, cos, sin } in self.rotations.iter().rev() {
            turn_columns(&mut rows, first, cos, -sin);
        }
        rows.transpose()
    }
}

fn turn_columns(matrix: &mut DMatrix<f64>, first: usize, cos: f64, sin: f64) {
    let height = matrix.nrows();
    let (left, right) = matrix.as_mut_slice()[first * height..(first + 2) * height].split_at_mut(height);
    for (a, b) in left.iter_mut().zip(right) {
        (*a, *b) = (cos * *a + sin * *b, cos * *b - sin * *a);
    }
}

/// Schwarz's reduction: zero an outer entry, then chase the bulge that makes off the end of the band.
fn tridiagonalise(matrix: &mut DMatrix<f64>, width: usize, rotations: &mut Vec<Rotation>) {
    let size = matrix.nrows();
    let cells = matrix.as_mut_slice();
    for start in 0..size {
        for distance in (2..=width).rev() {
            let (mut row, mut column) = (start + distance, start);
            while row < size && cells[column * size + row].abs() > 1e-100 {
                let (kept, zeroed) = (cells[column * size + row - 1], cells[column * size + row]);
                let length = (kept * kept + zeroed * zeroed).sqrt();
                let (first, cos, sin) = (row - 1, kept / length, zeroed / length);
                for (along, across) in [(size, 1), (1, size)] {
                    for other in column..size.min(row + width + 1) {
                        let at = other * along + first * across;
                        let (a, b) = (cells[at], cells[at + across]);
                        (cells[at], cells[at + across]) = (cos * a + sin * b, cos * b - sin * a);
                    }
                }
                rotations.push(Rotation { first, cos, sin });
                (row, column) = (row + width, first);
            }
        }
    }
}

/// Implicit QL steps with Wilkinson's shift. `beside[i]` joins `values[i]` and `values[i + 1]`.
fn diagonalise(values: &mut [f64], beside: &mut [f64], rotations: &mut Vec<Rotation>) {
    const MOST_SWEEPS: usize = 60;
    let size = values.len();
    let negligible = f64::EPSILON * values.iter().chain(&*beside).fold(0.0, |most, x| x.abs().max(most));
    for low in 0..size {
        for _ in 0..MOST_SWEEPS {
            let high = (low..size).find(|&i| beside[i].abs() <= negligible).unwrap_or(size - 1);
            if high == low {
                break;
            }
            let half_gap = (values[low + 1] - values[low]) / (2.0 * beside[low]);
            let shift = values[low]
                - beside[low] / (half_gap + (half_gap * half_gap + 1.0).sqrt().copysign(half_gap));
            let (mut cos, mut sin, mut moved, mut pivot) = (1.0, 1.0, 0.0, values[high] - shift);
            for i in (low..high).rev() {
                let (bulge, coupling) = (sin * beside[i], cos * beside[i]);
                let length = (bulge * bulge + pivot * pivot).sqrt();
                beside[i + 1] = length;
                (cos, sin) = if length > 0.0 { (pivot / length, bulge / length) } else { (1.0, 0.0) };
                let lower = values[i + 1] - moved;
                let mixed = (values[i] - lower) * sin + 2.0 * cos * coupling;
                moved = sin * mixed;
                values[i + 1] = lower + moved;
                pivot = cos * mixed - coupling;
                rotations.push(Rotation { first: i, cos, sin: -sin });
            }
            values[low] -= moved;
            (beside[low], beside[high]) = (pivot, 0.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn random_bands_are_diagonalised() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(1);
        for (size, width) in [(1, 2), (2, 2), (9, 1), (40, 2), (33, 4), (12, 16)] {
            let lower = DMatrix::from_fn(size, size, |row, column| {
                // Whole numbers make ties and exact zeros.
                if row >= column && row - column <= width { random.random_range(-2..=2) as f64 } else { 0.0 }
            });
            let matrix = &lower + lower.transpose();
            let eigen = BandEigen::new(matrix.clone(), width);
            let vectors = eigen.vectors(&(0..size).collect::<Vec<_>>());
            let diagonal = DMatrix::from_diagonal(&eigen.values.clone().into());
            assert!((&vectors * diagonal * vectors.transpose() - matrix).amax() < 1e-12);
            let mut identity = DMatrix::identity(size, size);
            eigen.left_multiply(&mut identity);
            assert!((identity - vectors).amax() < 1e-12);
        }
    }
}
