//! Backpropagation through the network, and Adam.

use lobula::outline::click::network::{Network, STEPS, Trace, VOTES, resizing_scale};
use lobula::outline::click::planes::{LANES, Planes};
use rand::RngExt;
use rand_distr::StandardNormal;
use rand_pcg::Pcg64;
use wide::bytemuck::cast_slice;
use wide::f32x16;

const WEIGHT_DECAY: f32 = 0.05;

pub struct Learner {
    pub network: Network,
    /// The weights that carry a gradient back through each convolution.
    adjoints: Vec<Vec<f32x16>>,
    gradient: Network,
    mean: Network,
    square: Network,
    updates: i32,
    usual_norm: f32,
}

impl Learner {
    pub fn new(random: &mut Pcg64) -> Self {
        let mut network = Network::zeros();
        for (layer, step) in network.0.iter_mut().zip(&STEPS) {
            let weights = layer.len() - step.groups;
            let spread =
                (if step.skip.is_some() { 0.5 } else { 2.0 } * step.groups as f32 / weights as f32).sqrt();
            let mut draw = |_| spread * random.sample::<f32, _>(StandardNormal);
            layer[..weights].fill_with(|| f32x16::from_array(std::array::from_fn(&mut draw)));
        }
        let [gradient, mean, square] = [(); 3].map(|()| Network::zeros());
        Self {
            adjoints: adjoints(&network),
            network,
            gradient,
            mean,
            square,
            updates: 0,
            usual_norm: f32::MAX,
        }
    }

    /// Adds one window's gradient, given the loss's slope at each pixel's log odds.
    pub fn learn(&mut self, traces: &[Trace], slopes: &[f32]) {
        let mut blames: Vec<_> =
            traces.iter().map(|t| Planes::zeros(t.output.side, t.output.groups)).collect();
        let last = &mut blames[STEPS.len() - 1];
        last.offsets().zip(slopes).for_each(|(at, &slope)| last.values[at] = VOTES * slope);
        while let Some(mut blame) = blames.pop() {
            let (layer, Trace { input, output }) = (blames.len(), &traces[blames.len()]);
            for (blame, &output) in blame.values.iter_mut().zip(&output.values) {
                *blame &= output.simd_gt(f32x16::ZERO);
            }
            add_weight_gradient(&mut self.gradient.0[layer], input, &blame);
            let Some(before) = blames.last_mut() else { break };
            let back = blame.convolve(&self.adjoints[layer], &[f32x16::ZERO; 2][..input.groups]);
            before.add(&back, resizing_scale(before, input));
            if let Some(skip) = STEPS[layer].skip {
                blames[skip - 1].add(&back, 1.0);
            }
        }
    }

    /// One step of AdamW. A gradient far larger than the recent ones is cut down.
    pub fn update(&mut self, rate: f32) {
        let norm = self.gradient.0.iter().flatten().map(|&g| (g * g).reduce_add()).sum::<f32>().sqrt();
        let scale = (1.5 * self.usual_norm / norm).min(1.0);
        self.usual_norm = if self.updates == 0 { norm } else { 0.95 * self.usual_norm + 0.05 * scale * norm };
        self.updates += 1;
        let corrected =
            rate * (1.0 - 0.99_f32.powi(self.updates)).sqrt() / (1.0 - 0.9_f32.powi(self.updates));
        for (layer, weights) in self.network.0.iter_mut().enumerate() {
            for (i, weight) in weights.iter_mut().enumerate() {
                let gradient = std::mem::take(&mut self.gradient.0[layer][i]) * scale;
                let (mean, square) = (&mut self.mean.0[layer][i], &mut self.square.0[layer][i]);
                *mean = *mean * 0.9 + gradient * 0.1 + 1e-20;
                *square = *square * 0.99 + gradient * gradient * 0.01 + 1e-16;
                *weight = *weight * (1.0 - rate * WEIGHT_DECAY) - *mean * corrected / square.sqrt();
            }
        }
        self.adjoints = adjoints(&self.network);
    }
}

/// Each kernel turned half round, with its input and output channels swapped.
fn adjoints(network: &Network) -> Vec<Vec<f32x16>> {
    let adjoint = |(layer, groups): (&Vec<f32x16>, usize)| {
        let (outputs, inputs) = (groups * LANES, (layer.len() / groups - 1) / 9);
        let weights = cast_slice::<_, f32>(layer);
        let weight = |i: usize, lane: usize| {
            let (input, tap, output) = (i / (9 * outputs) * LANES + lane, i / outputs % 9, i % outputs);
            weights[((output / LANES * 9 + 8 - tap) * inputs + input) * LANES + output % LANES]
        };
        (0..layer.len() - groups)
            .map(|i| f32x16::from_array(std::array::from_fn(|lane| weight(i, lane))))
            .collect()
    };
    network.0.iter().zip(STEPS.map(|step| step.groups)).map(adjoint).collect()
}

fn add_weight_gradient(gradient: &mut [f32x16], input: &Planes, blame: &Planes) {
    let (weights, biases) = gradient.split_at_mut(gradient.len() - blame.groups);
    let (stride, per_row) = (input.stride(), 3 * input.groups);
    let values = cast_slice::<_, [f32; LANES]>(&input.values);
    let blames = |group: usize| {
        blame.values[(stride + 1) * blame.groups + group..].chunks(blame.groups).take(input.side * stride - 1)
    };
    for (block, weights) in weights.chunks_exact_mut(LANES).enumerate() {
        let (group, row, column) = (block / (3 * per_row), block / per_row % 3, block % per_row);
        let mut sums = [f32x16::ZERO; LANES];
        for (blame, seen) in
            blames(group).zip(values[row * stride * input.groups + column..].chunks(input.groups))
        {
            for (sum, &seen) in sums.iter_mut().zip(&seen[0]) {
                *sum = blame[0].mul_add(f32x16::splat(seen), *sum);
            }
        }
        weights.iter_mut().zip(sums).for_each(|(weight, sum)| *weight += sum);
    }
    for (group, bias) in biases.iter_mut().enumerate() {
        *bias += blames(group).fold(f32x16::ZERO, |sum, blame| sum + blame[0]);
    }
}
