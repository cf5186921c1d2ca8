//! A small U-Net that marks the nodule in one window. `examples/fit_outline` fits it.

use std::sync::LazyLock;

use wide::f32x16;

use super::planes::{LANES, Planes};

/// A convolution and a rectifier, applied to the layer before it.
pub struct Step {
    /// The window's side is halved this many times.
    pub level: usize,
    pub groups: usize,
    /// An earlier layer to add to the input. Layer 0 is the network's input.
    pub skip: Option<usize>,
}

const fn step(level: usize, groups: usize, skip: Option<usize>) -> Step {
    Step { level, groups, skip }
}

pub const STEPS: [Step; 10] = [
    step(0, 1, None),
    step(0, 1, None),
    step(1, 2, None),
    step(1, 2, None),
    step(2, 2, None),
    step(3, 2, None),
    step(3, 2, None),
    step(2, 2, Some(5)),
    step(1, 1, Some(4)),
    step(0, 1, Some(2)),
];

/// The log odds of a pixel are the sum of its last layer's channels, weighted thus.
pub const VOTES: f32x16 =
    f32x16::from_array([1., -1., 1., -1., 1., -1., 1., -1., 1., -1., 1., -1., 1., -1., 1., -1.]);

/// For each step, its weights and then its biases.
#[derive(Clone)]
pub struct Network(pub Vec<Vec<f32x16>>);

/// What went into and came out of one step.
pub struct Trace {
    pub input: Planes,
    pub output: Planes,
}

impl Network {
    pub fn built_in() -> &'static Self {
        static FITTED: LazyLock<Network> =
            LazyLock::new(|| Network::from_bytes(include_bytes!("../../../models/outline.bin")));
        &FITTED
    }

    pub fn zeros() -> Self {
        let groups_in = [1].into_iter().chain(STEPS.iter().map(|step| step.groups));
        let layer =
            |(step, groups_in): (&Step, usize)| vec![f32x16::ZERO; step.groups * (9 * groups_in * LANES + 1)];
        Self(STEPS.iter().zip(groups_in).map(layer).collect())
    }

    /// Each layer is a scale (f32) and one signed byte for each number.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for layer in &self.0 {
            let numbers = || layer.iter().flat_map(|group| group.to_array());
            let scale = numbers().map(f32::abs).fold(0.0, f32::max) / 127.0;
            bytes.extend(scale.to_le_bytes());
            bytes.extend(numbers().map(|number| (number / scale).round() as i8 as u8));
        }
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        let (mut network, mut bytes) = (Self::zeros(), bytes.iter().copied());
        let mut next = || bytes.next().unwrap_or_default();
        for layer in &mut network.0 {
            let scale = f32::from_le_bytes(std::array::from_fn(|_| next()));
            layer.fill_with(|| f32x16::from_array(std::array::from_fn(|_| f32::from(next() as i8) * scale)));
        }
        network
    }

    /// The log odds of each pixel, and every layer on the way to them.
    pub fn run(&self, input: &Planes) -> (Vec<f32>, Vec<Trace>) {
        let mut traces: Vec<Trace> = Vec::new();
        for (step, layer) in STEPS.iter().zip(&self.0) {
            let before = traces.last().map_or(input, |trace| &trace.output);
            let mut input = Planes::zeros(input.side >> step.level, before.groups);
            input.add(before, resizing_scale(before, &input));
            if let Some(skip) = step.skip {
                input.add(&traces[skip - 1].output, 1.0);
            }
            let (weights, biases) = layer.split_at(layer.len() - step.groups);
            traces.push(Trace { output: input.convolve(weights, biases).rectify(), input });
        }
        let last = &traces[STEPS.len() - 1].output;
        (last.offsets().map(|at| (last.values[at] * VOTES).reduce_add()).collect(), traces)
    }
}

/// Turns the sum over a block of four pixels into their mean.
pub fn resizing_scale(from: &Planes, to: &Planes) -> f32 {
    if to.side < from.side { 0.25 } else { 1.0 }
}
