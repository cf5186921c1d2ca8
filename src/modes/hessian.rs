//! H v without a matrix: (diagonal blocks) v − kernel ∗ v, with the convolution done by FFT.
//!
//! The kernel is real, so two vectors go through at once, as real and imaginary parts.

use wide::f64x4;

use super::kernel::{Block, Kernel};
use super::layout::Layout;
use super::packing::Packing;
use super::planes::Planes;
use crate::grid::Index;
use crate::lanczos::Operator;
use crate::lanczos::lanes::{LANES, Lanes, convert};

/// The kernel's transform, on a box with room enough that no spring wraps round.
pub struct Spectrum {
    packing: Packing,
    /// At each frequency, the lower triangle of a real symmetric matrix.
    blocks: Vec<f64x4>,
}

fn triangle(row: usize, column: usize) -> usize {
    row.max(column) * (row.max(column) + 1) / 2 + row.min(column)
}

impl Spectrum {
    pub fn new(kernel: &Kernel, packing: Packing) -> Self {
        let (cells, entries) = (packing.cells(), triangle(kernel.fields.len(), 0));
        let mut blocks = vec![f64x4::ZERO; cells / LANES * entries];
        // Each entry's transform is real, so two entries share a plane.
        let mut planes = Planes::<f64x4>::new(packing.size, entries.div_ceil(2));
        for offset in kernel.offsets() {
            let at = packing.place(offset.map(|step| -step));
            for (f, g) in (0..kernel.fields.len()).flat_map(|f| (0..=f).map(move |g| (f, g))) {
                let entry = triangle(f, g);
                let quarter_turns =
                    (4 + usize::from(kernel.lags(f)) - usize::from(kernel.lags(g)) + entry % 2) % 4;
                let sign = if quarter_turns < 2 { 1.0 } else { -1.0 };
                let cell = planes.offset(at) + entry / 2;
                planes.cells[cell][quarter_turns % 2].as_mut_array()[at[0] % LANES] +=
                    sign * kernel.coupling(offset)[(f, g)] / cells as f64;
            }
        }
        let mut slots = blocks.chunks_exact_mut(entries);
        planes.with_spectrum::<false>(|slice| {
            for (found, slot) in slice.chunks_exact(entries.div_ceil(2)).zip(&mut slots) {
                slot.copy_from_slice(&found.as_flattened()[..entries]);
            }
        });
        Self { packing, blocks }
    }

    /// The spectrum that makes a [`Hessian`] with no diagonal the inverse of H + `shift` for an endless body.
    pub fn inverted(mut self, kernel: &Kernel, shift: f64) -> Self {
        let (fields, cells) = (kernel.fields.len(), self.packing.cells() as f64);
        let own = kernel.own_total() + Block::identity() * shift;
        for block in self.blocks.chunks_exact_mut(triangle(fields, 0)) {
            for lane in 0..LANES {
                let entry = |f, g| block.get(triangle(f, g)).map_or(0.0, |lanes| lanes.as_array()[lane]);
                let inverse = (own - cells * Block::from_fn(entry))
                    .cholesky()
                    .map_or(Block::zeros(), |factor| factor.inverse());
                for (f, g) in (0..fields).flat_map(|f| (0..=f).map(move |g| (f, g))) {
                    block[triangle(f, g)].as_mut_array()[lane] = -inverse[(f, g)] / cells;
                }
            }
        }
        self
    }
}

pub struct Hessian<L, const FIELDS: usize> {
    planes: Planes<L>,
    /// Where each of the layout's groups lies in the planes.
    places: Vec<usize>,
    lags: [bool; FIELDS],
    spectrum: Vec<L>,
    /// By group, then row, then column. Empty for a plain convolution.
    diagonal: Vec<L>,
    support: Vec<L>,
    products: Vec<L>,
}

impl<L: Lanes, const FIELDS: usize> Hessian<L, FIELDS> {
    pub fn new(
        layout: &Layout,
        kernel: &Kernel,
        spectrum: &Spectrum,
        diagonal: &[f64x4],
        support: &[f64x4],
    ) -> Self {
        let planes = Planes::new(spectrum.packing.size, FIELDS);
        let place = |first: Index| planes.offset(spectrum.packing.place(first.map(|i| i as isize)));
        Self {
            places: layout.groups.iter().map(|&(first, _)| place(first)).collect(),
            lags: std::array::from_fn(|field| kernel.lags(field)),
            spectrum: convert(&spectrum.blocks),
            diagonal: convert(diagonal),
            support: convert(support),
            products: vec![L::default(); 2 * support.len()],
            planes,
        }
    }
}

/// A block times one cell's motion in each of two vectors.
#[inline(always)]
fn multiply<L: Lanes, const FIELDS: usize>(
    entry: impl Fn(usize, usize) -> L,
    motion: &[[L; 2]; FIELDS],
) -> [[L; 2]; FIELDS] {
    let mut forces = [[L::default(); 2]; FIELDS];
    for (f, force) in forces.iter_mut().enumerate() {
        *force = [entry(f, 0) * motion[0][0], entry(f, 0) * motion[0][1]];
        for (g, &[first, second]) in motion.iter().enumerate().skip(1) {
            *force = [force[0] + entry(f, g) * first, force[1] + entry(f, g) * second];
        }
    }
    forces
}

impl<L: Lanes, const FIELDS: usize> Operator<L> for Hessian<L, FIELDS> {
    fn apply(&mut self, pair: &[L]) -> &[L] {
        let Self { planes, places, lags, spectrum, diagonal, support, products } = self;
        let (firsts, seconds) = pair.split_at(support.len());
        let motions = || {
            let groups = firsts.as_chunks::<FIELDS>().0.iter().zip(seconds.as_chunks::<FIELDS>().0);
            groups
                .map(|(first, second)| std::array::from_fn::<_, FIELDS, _>(|f| [first[f], second[f]]))
                .zip(&*places)
        };
        planes.cells.fill(Default::default());
        for (motion, &place) in motions() {
            for (f, cell) in planes.cells[place..place + FIELDS].iter_mut().enumerate() {
                *cell = if lags[f] { [L::default() - motion[f][1], motion[f][0]] } else { motion[f] };
            }
        }
        let mut blocks = spectrum.chunks_exact(triangle(FIELDS, 0));
        planes.with_spectrum::<true>(|slice| {
            for (wave, block) in slice.as_chunks_mut::<FIELDS>().0.iter_mut().zip(&mut blocks) {
                let block = &block[..triangle(FIELDS, 0)];
                *wave = multiply(|f, g| block[triangle(f, g)], wave);
            }
        });
        let (first_forces, second_forces) = products.split_at_mut(support.len());
        let forces = first_forces
            .as_chunks_mut::<FIELDS>()
            .0
            .iter_mut()
            .zip(second_forces.as_chunks_mut::<FIELDS>().0);
        let mut blocks = diagonal.as_chunks::<FIELDS>().0.as_chunks::<FIELDS>().0.iter();
        for (((motion, &place), (first, second)), used) in
            motions().zip(forces).zip(support.as_chunks::<FIELDS>().0)
        {
            let own = match blocks.next() {
                Some(block) => multiply(|f, g| block[f][g], &motion),
                None => [Default::default(); FIELDS],
            };
            for (f, &[re, im]) in planes.cells[place..place + FIELDS].iter().enumerate() {
                let force =
                    if lags[f] { [own[f][0] - im, own[f][1] + re] } else { [own[f][0] - re, own[f][1] - im] };
                (first[f], second[f]) = (force[0] * used[0], force[1] * used[0]);
            }
        }
        products
    }
}
