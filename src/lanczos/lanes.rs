//! Vectors as runs of four SIMD lanes, in single or double precision.

use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

use wide::{f32x4, f64x4};

pub const LANES: usize = 4;

/// No operation here is fused or reordered, so every platform gets the same bits.
pub trait Lanes:
    'static
    + Copy
    + Default
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + AddAssign
    + SubAssign
{
    /// Eigenvalues under this share of the largest are lost in the rounding.
    const RESOLUTION: f64;

    fn from_f64(values: [f64; LANES]) -> Self;
    fn to_f64(self) -> [f64; LANES];
    fn transpose(rows: [Self; LANES]) -> [Self; LANES];

    fn all(value: f64) -> Self {
        Self::from_f64([value; LANES])
    }
}

impl Lanes for f32x4 {
    const RESOLUTION: f64 = 5e-8;

    fn from_f64(values: [f64; LANES]) -> Self {
        Self::from_array(values.map(|value| value as f32))
    }

    fn to_f64(self) -> [f64; LANES] {
        self.to_array().map(f64::from)
    }

    fn transpose(rows: [Self; LANES]) -> [Self; LANES] {
        Self::transpose(rows)
    }
}

impl Lanes for f64x4 {
    const RESOLUTION: f64 = 1e-12;

    fn from_f64(values: [f64; LANES]) -> Self {
        Self::from_array(values)
    }

    fn to_f64(self) -> [f64; LANES] {
        self.to_array()
    }

    fn transpose(rows: [Self; LANES]) -> [Self; LANES] {
        Self::transpose(rows)
    }
}

pub fn convert<A: Lanes, B: Lanes>(vector: &[A]) -> Vec<B> {
    vector.iter().map(|lanes| B::from_f64(lanes.to_f64())).collect()
}

pub fn dot<L: Lanes>(a: &[L], b: &[L]) -> f64 {
    // Four running sums hide the latency of an addition.
    let mut sums = [L::default(); 4];
    let ((a_fours, a_rest), (b_fours, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    for (a, b) in a_fours.iter().zip(b_fours) {
        for i in 0..4 {
            sums[i] += a[i] * b[i];
        }
    }
    for (&a, &b) in a_rest.iter().zip(b_rest) {
        sums[0] += a * b;
    }
    ((sums[0] + sums[1]) + (sums[2] + sums[3])).to_f64().iter().sum()
}

pub fn add_multiple<L: Lanes>(target: &mut [L], weight: f64, vector: &[L]) {
    let weight = L::all(weight);
    target.iter_mut().zip(vector).for_each(|(sum, &term)| *sum += weight * term);
}

/// target += Σ weightᵢ vectorᵢ
pub fn add_combination<L: Lanes>(target: &mut [L], weights: &[f64], vectors: &[Vec<L>]) {
    let length = target.len();
    let (weight_fours, weight_rest) = weights.as_chunks::<4>();
    let (vector_fours, vector_rest) = vectors[..weights.len()].as_chunks::<4>();
    // Four at a time, to pass over the target a quarter as often.
    for (weights, vectors) in weight_fours.iter().zip(vector_fours) {
        let [p, q, r, s] = weights.map(L::all);
        let [a, b, c, d] = [0, 1, 2, 3].map(|i| &vectors[i][..length]);
        for i in 0..length {
            target[i] += (p * a[i] + q * b[i]) + (r * c[i] + s * d[i]);
        }
    }
    for (&weight, vector) in weight_rest.iter().zip(vector_rest) {
        add_multiple(target, weight, vector);
    }
}

pub fn combination<L: Lanes>(weights: &[f64], vectors: &[Vec<L>]) -> Vec<L> {
    let mut sum = vec![L::default(); vectors[0].len()];
    add_combination(&mut sum, weights, vectors);
    sum
}

/// Takes the parts along orthonormal `vectors` out of `target`, and returns their sizes.
pub fn remove_parts<L: Lanes>(target: &mut [L], vectors: &[Vec<L>]) -> Vec<f64> {
    let parts: Vec<f64> = vectors.iter().map(|vector| dot(vector, target)).collect();
    add_combination(target, &parts.iter().map(|part| -part).collect::<Vec<_>>(), vectors);
    parts
}

/// Scales to unit length, and returns the length it had.
pub fn normalise<L: Lanes>(vector: &mut [L]) -> f64 {
    let length = dot(vector, vector).sqrt();
    let scale = L::all(if length > 0.0 { 1.0 / length } else { 0.0 });
    vector.iter_mut().for_each(|lanes| *lanes = *lanes * scale);
    length
}

/// Extends an orthonormal set by Gram-Schmidt, passing over what it already spans.
pub fn extend_orthonormal<L: Lanes>(set: &mut Vec<Vec<L>>, mut vector: Vec<L>) {
    normalise(&mut vector);
    remove_parts(&mut vector, set);
    let left = normalise(&mut vector);
    if left < 0.5 {
        remove_parts(&mut vector, set);
        normalise(&mut vector);
    }
    if left > L::RESOLUTION * 100.0 {
        set.push(vector);
    }
}
