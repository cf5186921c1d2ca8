//! Some complex images on a periodic box, and their spectra.

use super::fourier::{Complex, Fourier};
use crate::grid::Index;
use crate::lanczos::lanes::{LANES, Lanes};

pub struct Planes<L> {
    size: Index,
    count: usize,
    /// By z, y, group of four x, and plane.
    pub cells: Vec<Complex<L>>,
    /// One slice, turned so that the lanes run along y: by x, group of four y, and plane.
    turned: Vec<Complex<L>>,
    fourier: [Fourier<L>; 3],
}

impl<L: Lanes> Planes<L> {
    /// The width and height are multiples of four.
    pub fn new(size: Index, count: usize) -> Self {
        let slice = vec![Complex::default(); size[0] * size[1] / LANES * count];
        Self { size, count, cells: slice.repeat(size[2]), turned: slice, fourier: size.map(Fourier::new) }
    }

    /// Where the first plane of a cell's group lies in `cells`.
    pub fn offset(&self, [x, y, z]: Index) -> usize {
        ((z * self.size[1] + y) * (self.size[0] / LANES) + x / LANES) * self.count
    }

    /// Hands each slice of the spectrum to `visit`. With `BACK`, what that leaves is then transformed back.
    pub fn with_spectrum<const BACK: bool>(&mut self, mut visit: impl FnMut(&mut [Complex<L>])) {
        let Self { size: [width, height, _], count, cells, turned, fourier } = self;
        fourier[2].transform::<true>(cells);
        for slice in cells.chunks_exact_mut(turned.len()) {
            fourier[1].transform::<true>(slice);
            transpose(slice, turned, [*width, *height], *count);
            fourier[0].transform::<true>(turned);
            visit(turned);
            if BACK {
                fourier[0].transform::<false>(turned);
                transpose(turned, slice, [*height, *width], *count);
                fourier[1].transform::<false>(slice);
            }
        }
        if BACK {
            fourier[2].transform::<false>(cells);
        }
    }
}

fn transpose<L: Lanes>(
    from: &[Complex<L>],
    to: &mut [Complex<L>],
    [width, height]: [usize; 2],
    count: usize,
) {
    let (from, to, count) = (from.as_flattened(), to.as_flattened_mut(), 2 * count);
    let (from_row, to_row) = (width / LANES * count, height / LANES * count);
    for (y, from_band) in from.chunks_exact(LANES * from_row).enumerate() {
        for (x, to_band) in to.chunks_exact_mut(LANES * to_row).enumerate() {
            let from: [_; LANES] =
                std::array::from_fn(|row| &from_band[row * from_row + x * count..][..count]);
            let mut rows = to_band.chunks_exact_mut(to_row);
            let to: [_; LANES] =
                std::array::from_fn(|_| &mut rows.next().expect("four rows")[y * count..][..count]);
            for i in 0..count {
                [to[0][i], to[1][i], to[2][i], to[3][i]] =
                    L::transpose([from[0][i], from[1][i], from[2][i], from[3][i]]);
            }
        }
    }
}
