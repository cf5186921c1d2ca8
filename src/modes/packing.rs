//! The small periodic box that a shape is wrapped onto for the FFT.
//!
//! A periodic convolution sees endless copies of the shape, and is exact so long as no spring reaches from
//! one to another. Staggering the rows of copies lets them nest, so the box can be smaller than the shape's own.

use std::collections::HashMap;

use super::fourier::good_lengths;
use super::kernel::Offset;
use crate::grid::{Index, Raster};
use crate::lanczos::lanes::LANES;

/// A wider box may allow a much lower one. Trying more widths than this gains about 2%.
const WIDTHS: usize = 3;
/// Each try passes over every row, so trying them all would take quadratic time on a tall shape.
const MOST_Y_SHIFTS: usize = 64;

#[derive(Debug, Clone, Copy)]
pub struct Packing {
    /// The width and height are multiples of four.
    pub size: Index,
    /// How far each row is moved along x, and each slice along x and y. Moves along x keep groups of four whole.
    row_shift: isize,
    slice_shift: [isize; 2],
}

impl Packing {
    /// Copies stay clear of all offsets that are within `reach` along each axis, and shorter than `radius`.
    pub fn new(cells: &Raster<bool>, reach: Offset, radius: f64) -> Self {
        let mut clashes = Clashes::new(cells, reach, radius);
        let least_width = clashes.at(0, 0)[1] as usize + 1;
        let packings = good_lengths(least_width, LANES).take(WIDTHS).map(|width| clashes.pack(width));
        packings.min_by_key(Self::cells).expect("some widths")
    }

    pub fn cells(&self) -> usize {
        self.size.iter().product()
    }

    pub fn place(&self, [x, y, z]: Offset) -> Index {
        let moved = [x + self.row_shift * y + self.slice_shift[0] * z, y + self.slice_shift[1] * z, z];
        [0, 1, 2].map(|axis| moved[axis].rem_euclid(self.size[axis] as isize) as usize)
    }
}

/// The first and last x of something in a row.
type Span = [isize; 2];
/// Any real span replaces this, and it stays empty however it is moved.
const EMPTY: Span = [isize::MAX / 4, isize::MIN / 4];

fn join(a: Span, b: Span) -> Span {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// The moves that would bring a copy too near the shape. Each row counts as solid from end to end.
struct Clashes {
    rows: Vec<([isize; 2], Span)>,
    /// By y and z, less the reach: the rows of all that is too near the shape.
    halo: Raster<Span>,
    reach: Offset,
    known: HashMap<[isize; 2], Span>,
}

impl Clashes {
    fn new(cells: &Raster<bool>, reach: Offset, radius: f64) -> Self {
        let [width, height, depth] = cells.size;
        let row = |(number, row): (usize, &[bool])| {
            let span = [row.iter().position(|&set| set)?, row.iter().rposition(|&set| set)?];
            Some(([number % height, number / height].map(|i| i as isize), span.map(|x| x as isize)))
        };
        let rows: Vec<_> = cells.cells.chunks(width).enumerate().filter_map(row).collect();
        let [across, down, deep] = reach;
        let mut halo = Raster::filled([height + 2 * down as usize, depth + 2 * deep as usize, 1], EMPTY);
        for (dy, dz) in (-down..=down).flat_map(|dy| (-deep..=deep).map(move |dz| (dy, dz))) {
            let is_near = |dx: &isize| ((dx * dx + dy * dy + dz * dz) as f64) < radius * radius;
            let Some(dx) = (0..=across).rfind(is_near) else { continue };
            // Two copies must not share a group of lanes either.
            let dx = if [dy, dz] == [0, 0] { dx.max(LANES as isize - 1) } else { dx };
            for &([y, z], [first, last]) in &rows {
                let span = &mut halo[[(y + dy + down) as usize, (z + dz + deep) as usize, 0]];
                *span = join(*span, [first - dx, last + dx]);
            }
        }
        Self { rows, halo, reach, known: HashMap::new() }
    }

    /// The moves along x that clash, for a copy that is moved by this much along y and z.
    fn at(&mut self, dy: isize, dz: isize) -> Span {
        let Self { rows, halo, reach, known } = self;
        *known.entry([dy, dz]).or_insert_with(|| {
            let clash = |&([y, z], [first, last]): &([isize; 2], Span)| {
                let [low, high] = halo.get([y + dy + reach[1], z + dz + reach[2], 0])?;
                Some([low - last, high - first])
            };
            rows.iter().filter_map(clash).fold(EMPTY, join)
        })
    }

    /// The lowest box of this width that keeps the copies in a slice apart, and then the shallowest.
    fn pack(&mut self, width: usize) -> Packing {
        let shifts = || (0..width as isize).step_by(LANES);
        let flat = good_lengths(1, LANES)
            .flat_map(|height| shifts().map(move |row_shift| ([width, height, 1], row_shift)))
            .map(|(size, row_shift)| Packing { size, row_shift, slice_shift: [0, 0] })
            .find(|packing| self.is_clear(packing, 0))
            .expect("a box as high as the halo is clear");
        let (height, halo_depth) = (flat.size[1], self.halo.size[1]);
        let y_shifts = || (0..height as isize).step_by(height.div_ceil(MOST_Y_SHIFTS));
        let slice_shifts = || shifts().flat_map(|x| y_shifts().map(move |y| [x, y]));
        good_lengths(self.rows.len() / (height * width.div_ceil(LANES)), 1)
            .flat_map(|depth| slice_shifts().map(move |slice_shift| ([width, height, depth], slice_shift)))
            .map(|(size, slice_shift)| Packing { size, slice_shift, ..flat })
            .find(|packing| {
                let depth = packing.size[2];
                (depth..halo_depth).step_by(depth).all(|dz| self.is_clear(packing, dz as isize))
            })
            .expect("a box as deep as the halo is clear")
    }

    /// Of the copies that lie `dz` slices away.
    fn is_clear(&mut self, packing: &Packing, dz: isize) -> bool {
        let ([width, height, _], farthest) = (packing.size, self.halo.size[0] as isize);
        let first = height as isize - packing.place([0, -farthest, dz])[1] as isize - farthest;
        (first..farthest).step_by(height).filter(|&dy| [dy, dz] != [0, 0]).all(|dy| {
            let [low, high] = self.at(dy, dz);
            low > high || low + ((width - packing.place([low, dy, dz])[0]) % width) as isize > high
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn only_true_neighbours_meet_in_the_box() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(1);
        for trial in 0..200 {
            let size =
                [30, 30, if trial % 2 == 0 { 1 } else { 12 }].map(|most| random.random_range(1..=most));
            let mut cells = Raster::filled(size, false);
            let set: Vec<Index> = (0..12).map(|_| size.map(|side| random.random_range(0..side))).collect();
            set.iter().for_each(|&at| cells[at] = true);
            let radius: f64 = random.random_range(1.5..6.0);
            let reach @ [x, y, z] = size.map(|side| (radius as isize).min(side as isize - 1));
            let packing = Packing::new(&cells, reach, radius);
            let near: HashMap<Index, Vec<Offset>> = (-x..=x)
                .flat_map(|dx| (-y..=y).flat_map(move |dy| (-z..=z).map(move |dz| [dx, dy, dz])))
                .filter(|step| (step.iter().map(|d| d * d).sum::<isize>() as f64) < radius * radius)
                .fold(HashMap::new(), |mut near, step| {
                    near.entry(packing.place(step)).or_default().push(step);
                    near
                });
            for (a, b) in set.iter().flat_map(|a| set.iter().map(move |b| (a, b))) {
                let apart = [0, 1, 2].map(|axis| a[axis] as isize - b[axis] as isize);
                assert!(near.get(&packing.place(apart)).is_none_or(|steps| steps == &[apart]), "{packing:?}");
            }
        }
    }

    #[test]
    fn a_diagonal_band_needs_little_of_its_own_box() {
        let band = Raster::from_fn([200, 200, 1], |[x, y, _]| x.abs_diff(y) < 5);
        assert!(Packing::new(&band, [5, 5, 0], 6.0).cells() < 2 * 2 * band.count());
    }
}
