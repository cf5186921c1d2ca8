//! H v without a matrix: (diagonal blocks) v − kernel ∗ v.
//!
//! Mirroring x or y changes at most the sign of a coupling. So the cells at ±dx are added and
//! subtracted first, and each product then serves the rows at both ±dy: one multiplication for four springs.

use std::rc::Rc;

use wide::f64x4;

use super::kernel::Kernel;
use super::layout::{Layout, PASS_ROWS};
use crate::lanczos::Operator;
use crate::lanczos::lanes::{LANES, Lanes, convert};

/// One folded input's weight in each row of a pass.
struct Term<L, const ROWS: usize> {
    weights: [L; ROWS],
    input: usize,
}

/// All that pulls on one field in one pass, split by its sign under y → −y.
struct Pull<L> {
    even: Vec<Term<L, PASS_ROWS>>,
    /// A pass that starts at dy = 0 has nothing odd in its first row; any other lists that row apart.
    odd: Vec<Term<L, { PASS_ROWS - 1 }>>,
    odd_first: Vec<Term<L, 1>>,
}

pub struct Stencil<L> {
    layout: Rc<Layout>,
    fields: usize,
    reach: usize,
    /// By pass, then by field.
    pulls: Vec<Pull<L>>,
    /// By group, then row, then column.
    diagonal: Vec<L>,
    support: Vec<L>,
    strip: Vec<L>,
    /// By field, then dx: v(x + dx) + v(x − dx), then v(x + dx) − v(x − dx).
    folded: Vec<L>,
    product: Vec<L>,
}

impl<L: Lanes> Stencil<L> {
    pub fn new(layout: Rc<Layout>, kernel: &Kernel, diagonal: &[f64x4], support: &[f64x4]) -> Self {
        let (fields, reach) = (kernel.fields.len(), kernel.reach[0] as usize);
        let pull = |rows: &[[isize; 2]], f: usize| {
            let mut pull = Pull { even: Vec::new(), odd: Vec::new(), odd_first: Vec::new() };
            for (g, dx) in (0..fields).flat_map(|g| (0..=reach).map(move |dx| (g, dx))) {
                let input = 2 * (g * (reach + 1) + dx) + usize::from(kernel.is_odd(0, f, g));
                // At dx = 0 the fold holds the same cell twice.
                let share = if dx == 0 { 0.5 } else { 1.0 };
                let weight = |&[dy, dz]: &[isize; 2]| share * kernel.coupling([dx as isize, dy, dz])[(f, g)];
                let weights: [f64; PASS_ROWS] = std::array::from_fn(|row| rows.get(row).map_or(0.0, weight));
                if kernel.is_odd(1, f, g) {
                    push_term(&mut pull.odd_first, input, &weights[..1]);
                    push_term(&mut pull.odd, input, &weights[1..]);
                } else {
                    push_term(&mut pull.even, input, &weights);
                }
            }
            pull
        };
        Self {
            pulls: layout.passes.iter().flat_map(|rows| (0..fields).map(|f| pull(rows, f))).collect(),
            diagonal: convert(diagonal),
            support: convert(support),
            strip: vec![L::default(); fields * layout.strip_length],
            folded: vec![L::default(); 2 * fields * (reach + 1)],
            product: vec![L::default(); support.len() + fields],
            layout,
            fields,
            reach,
        }
    }

    fn apply_diagonal(&mut self, vector: &[L]) {
        let fields = self.fields;
        let groups = vector.chunks_exact(fields).zip(self.diagonal.chunks_exact(fields * fields));
        for ((motion, block), product) in groups.zip(self.product.chunks_exact_mut(fields)) {
            for (force, row) in product.iter_mut().zip(block.chunks_exact(fields)) {
                *force = row.iter().zip(motion).fold(L::default(), |sum, (&a, &b)| sum + a * b);
            }
        }
    }

    fn subtract_convolution(&mut self, vector: &[L]) {
        let Self { layout, pulls, strip, folded, product, .. } = self;
        let (fields, reach, length) = (self.fields, self.reach, layout.strip_length);
        for (motion, place) in vector.chunks_exact(fields).zip(&layout.places) {
            for (field, &lanes) in motion.iter().enumerate() {
                strip[field * length + place] = lanes;
            }
        }
        let strip: &[L::Scalar] = bytemuck::cast_slice(strip);
        let (folded, product) = (&mut folded[..], &mut product[..]);
        for source in &layout.sources {
            for (field, folds) in folded.as_chunks_mut::<2>().0.chunks_exact_mut(reach + 1).enumerate() {
                let centre = (field * length + source.place) * LANES;
                for (dx, fold) in folds.iter_mut().enumerate() {
                    let (right, left) = (L::load(strip, centre + dx), L::load(strip, centre - dx));
                    *fold = [right + left, right - left];
                }
            }
            for (pulls, targets) in pulls.chunks_exact(fields).zip(&source.targets) {
                for (field, pull) in pulls.iter().enumerate() {
                    let (even, odd) = (sums(&pull.even, folded), sums(&pull.odd, folded));
                    let [odd_first] = sums(&pull.odd_first, folded);
                    for (row, &[above, below]) in targets.iter().enumerate() {
                        let odd = if row == 0 { odd_first } else { odd[row - 1] };
                        product[above as usize * fields + field] -= even[row] + odd;
                        product[below as usize * fields + field] -= even[row] - odd;
                    }
                }
            }
        }
    }
}

impl<L: Lanes> Operator<L> for Stencil<L> {
    fn apply(&mut self, vector: &[L]) -> &[L] {
        self.apply_diagonal(vector);
        self.subtract_convolution(vector);
        self.product.iter_mut().zip(&self.support).for_each(|(force, &used)| *force = *force * used);
        &self.product[..vector.len()]
    }
}

fn push_term<L: Lanes, const ROWS: usize>(terms: &mut Vec<Term<L, ROWS>>, input: usize, weights: &[f64]) {
    if weights.iter().any(|weight| weight.abs() > 1e-14) {
        terms.push(Term { input, weights: std::array::from_fn(|row| L::all(weights[row])) });
    }
}

#[inline(always)]
fn sums<L: Lanes, const ROWS: usize>(terms: &[Term<L, ROWS>], folded: &[L]) -> [L; ROWS] {
    let mut sums = [L::default(); ROWS];
    for term in terms {
        let input = folded[term.input];
        for (sum, &weight) in sums.iter_mut().zip(&term.weights) {
            *sum += weight * input;
        }
    }
    sums
}
