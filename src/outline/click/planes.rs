//! Square images of many channels, and the three operations that the network is made of.

use wide::bytemuck::cast_slice;
use wide::f32x16;

/// Channels come in groups of this many, one SIMD value each.
pub const LANES: usize = 16;
/// How many pixels a convolution keeps in registers.
const BLOCK: usize = if cfg!(target_feature = "avx512f") { 8 } else { 2 };

/// Stored pixel by pixel inside a frame of zeros, so that a convolution needs no edge cases.
/// One column of zeros serves as the end of a row and the start of the next.
#[derive(Clone)]
pub struct Planes {
    pub side: usize,
    pub groups: usize,
    pub values: Vec<f32x16>,
}

impl Planes {
    pub fn zeros(side: usize, groups: usize) -> Self {
        Self { side, groups, values: vec![f32x16::ZERO; ((side + 1) * (side + 2) + BLOCK + 1) * groups] }
    }

    pub fn stride(&self) -> usize {
        self.side + 1
    }

    /// Where each pixel's first group lies in `values`, in reading order.
    pub fn offsets(&self) -> impl Iterator<Item = usize> + use<> {
        let (side, groups) = (self.side, self.groups);
        (1..=side).flat_map(move |y| (1..=side).map(move |x| (y * (side + 1) + x) * groups))
    }

    /// Adds `scale` times `other`, which has this side, twice it (blocks of four pixels are summed) or
    /// half of it (pixels are repeated).
    pub fn add(&mut self, other: &Self, scale: f32) {
        let fine = self.side.max(other.side);
        let at = |planes: &Self, x: usize, y: usize| {
            let shift = usize::from(planes.side < fine);
            (((y >> shift) + 1) * planes.stride() + (x >> shift) + 1) * planes.groups
        };
        for y in 0..fine {
            for x in 0..fine {
                let (to, from) = (at(self, x, y), at(other, x, y));
                for group in 0..self.groups {
                    self.values[to + group] += other.values[from + group] * scale;
                }
            }
        }
    }

    /// A 3 × 3 convolution. `weights` runs by output group, row, column and input channel.
    pub fn convolve(&self, weights: &[f32x16], biases: &[f32x16]) -> Self {
        match self.groups {
            1 => self.convolve_channels::<LANES>(weights, biases),
            _ => self.convolve_channels::<{ 2 * LANES }>(weights, biases),
        }
    }

    fn convolve_channels<const CHANNELS: usize>(&self, weights: &[f32x16], biases: &[f32x16]) -> Self {
        let (input, stride, groups) = (cast_slice::<_, f32>(&self.values), self.stride(), biases.len());
        let mut output = Self::zeros(self.side, groups);
        for (group, weights) in weights.chunks_exact(9 * CHANNELS).enumerate() {
            for first in (0..self.side * stride).step_by(BLOCK) {
                let mut sums = [biases[group]; BLOCK];
                for (row, weights) in weights.chunks_exact(3 * CHANNELS).enumerate() {
                    let pixels = &input[(first + row * stride) * CHANNELS..][..(BLOCK + 2) * CHANNELS];
                    for tap in 0..3 * CHANNELS {
                        for (pixel, sum) in sums.iter_mut().enumerate() {
                            *sum = weights[tap].mul_add(f32x16::splat(pixels[pixel * CHANNELS + tap]), *sum);
                        }
                    }
                }
                for (pixel, sum) in sums.into_iter().enumerate() {
                    output.values[(first + pixel + stride + 1) * groups + group] = sum;
                }
            }
        }
        for row in 2..=stride {
            output.values[row * stride * groups..][..groups].fill(f32x16::ZERO);
        }
        output.values[stride * stride * groups..].fill(f32x16::ZERO);
        output
    }

    pub fn rectify(mut self) -> Self {
        self.values.iter_mut().for_each(|value| *value = value.fast_max(f32x16::ZERO));
        self
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn a_convolution_equals_the_plain_sum() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let mut draw = || f32x16::from_array(std::array::from_fn(|_| random.random_range(-1.0..1.0)));
        for (side, groups) in [(5, 1), (4, 2)] {
            let mut input = Planes::zeros(side, groups);
            input.offsets().for_each(|at| input.values[at..at + groups].fill_with(&mut draw));
            let channels = groups * LANES;
            let (weights, bias) = ((0..9 * channels).map(|_| draw()).collect::<Vec<_>>(), draw());
            let mut expected = Planes::zeros(side, 1);
            for at in expected.offsets() {
                expected.values[at] = weights.iter().enumerate().fold(bias, |sum, (i, &weight)| {
                    let (tap, channel) = (i / channels, i % channels);
                    let pixel = at + tap / 3 * (side + 1) + tap % 3 - side - 2;
                    sum + weight * input.values[pixel * groups + channel / LANES].to_array()[channel % LANES]
                });
            }
            let found = input.convolve(&weights, &[bias]);
            assert!(
                found.values.iter().zip(expected.values).all(|(&a, b)| (a - b).abs().reduce_add() < 1e-3)
            );
        }
    }
}
