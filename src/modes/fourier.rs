//! The fast Fourier transform along one axis, of many columns at once.
//!
//! A SIMD lane is a column, so no butterfly needs a shuffle, and frequencies stay in the scrambled
//! order that the butterflies leave: a convolution does not care. A general FFT library can do neither.

use std::f64::consts::TAU;

use crate::lanczos::lanes::Lanes;

/// Real and imaginary parts.
pub type Complex<L> = [L; 2];

const RADICES: [usize; 4] = [4, 2, 3, 5];

/// The multiples of `unit`, from `least` up, that have no prime factor over 5.
pub fn good_lengths(least: usize, unit: usize) -> impl Iterator<Item = usize> {
    (least.div_ceil(unit).max(1)..)
        .map(move |count| count * unit)
        .filter(|&length| radices(length).product::<usize>() == length)
}

fn radices(mut length: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        RADICES.into_iter().find(|radix| length.is_multiple_of(*radix)).inspect(|radix| length /= radix)
    })
}

pub struct Fourier<L> {
    /// exp(−2πi k / length)
    roots: Vec<Complex<L>>,
    /// Each pass's radix, and the length of the transforms that it splits.
    passes: Vec<(usize, usize)>,
}

impl<L: Lanes> Fourier<L> {
    pub fn new(length: usize) -> Self {
        let root = |k: usize| {
            let (sin, cos) = libm::sincos(TAU * k as f64 / length as f64);
            [L::all(cos), L::all(-sin)]
        };
        let passes =
            radices(length).scan(length, |span, radix| Some((radix, std::mem::replace(span, *span / radix))));
        Self { roots: (0..length).map(root).collect(), passes: passes.collect() }
    }

    /// `rows` holds one equal row for each point. Going back multiplies by the length.
    pub fn transform<const FORWARD: bool>(&self, rows: &mut [Complex<L>]) {
        for step in 0..self.passes.len() {
            match self.passes[if FORWARD { step } else { self.passes.len() - 1 - step }] {
                (2, span) => self.pass::<2, FORWARD>(rows, span),
                (3, span) => self.pass::<3, FORWARD>(rows, span),
                (4, span) => self.pass::<4, FORWARD>(rows, span),
                (_, span) => self.pass::<5, FORWARD>(rows, span),
            }
        }
    }

    /// Cooley and Tukey's step. Swapping real and imaginary parts turns a transform into its inverse.
    fn pass<const RADIX: usize, const FORWARD: bool>(&self, rows: &mut [Complex<L>], span: usize) {
        let length = self.roots.len();
        let (width, part) = (rows.len() / length, span / RADIX);
        let turns: [_; RADIX] = std::array::from_fn(|k| self.roots[k * length / RADIX]);
        let facing = |[re, im]: Complex<L>| if FORWARD { [re, im] } else { [im, re] };
        for block in rows.chunks_exact_mut(span * width) {
            for offset in 0..part {
                let mut parts = block.chunks_exact_mut(part * width);
                let rows: [_; RADIX] = std::array::from_fn(|_| {
                    &mut parts.next().expect("a part for each")[offset * width..][..width]
                });
                let twiddles: [_; RADIX] = std::array::from_fn(|k| self.roots[k * offset * (length / span)]);
                let mut each = |twiddled: bool, column: usize| {
                    let mut points: [_; RADIX] = std::array::from_fn(|k| facing(rows[k][column]));
                    if FORWARD {
                        butterfly(&mut points, &turns);
                    }
                    if twiddled {
                        for k in 1..RADIX {
                            let ([a, b], [c, d]) = (points[k], twiddles[k]);
                            points[k] = [a * c - b * d, a * d + b * c];
                        }
                    }
                    if !FORWARD {
                        butterfly(&mut points, &turns);
                    }
                    (0..RADIX).for_each(|k| rows[k][column] = facing(points[k]));
                };
                for column in 0..width {
                    each(offset > 0, column);
                }
            }
        }
    }
}

/// The transform of `RADIX` points, whose roots of unity are `turns`.
#[inline(always)]
fn butterfly<L: Lanes, const RADIX: usize>(points: &mut [Complex<L>; RADIX], turns: &[Complex<L>; RADIX]) {
    let both = |a: Complex<L>, b: Complex<L>| ([a[0] + b[0], a[1] + b[1]], [a[0] - b[0], a[1] - b[1]]);
    // a + i b and a − i b
    let quarter = |a: Complex<L>, b: Complex<L>| ([a[0] - b[1], a[1] + b[0]], [a[0] + b[1], a[1] - b[0]]);
    match &mut points[..] {
        [a, b] => (*a, *b) = both(*a, *b),
        [a, b, c, d] => {
            let ((even_sum, even_gap), (odd_sum, odd_gap)) = (both(*a, *c), both(*b, *d));
            ((*a, *c), (*d, *b)) = (both(even_sum, odd_sum), quarter(even_gap, odd_gap));
        }
        // An odd count: points k and −k meet the same cosine, and opposite sines.
        _ => {
            let first = points[0];
            let pairs: [_; RADIX] = std::array::from_fn(|k| both(points[k], points[(RADIX - k) % RADIX]));
            for k in 1..=RADIX / 2 {
                let (mut cosines, mut sines) = (first, [L::default(); 2]);
                for (j, (sum, gap)) in pairs.iter().enumerate().take(RADIX / 2 + 1).skip(1) {
                    let [cos, sin] = turns[j * k % RADIX];
                    for part in 0..2 {
                        cosines[part] += cos * sum[part];
                        sines[part] = if j == 1 { sin * gap[part] } else { sines[part] + sin * gap[part] };
                    }
                }
                (points[k], points[RADIX - k]) = quarter(cosines, sines);
                points[0] = both(points[0], pairs[k].0).0;
            }
        }
    }
}
