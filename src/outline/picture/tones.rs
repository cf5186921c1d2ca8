//! Drawings whose edges are smoothed or whose flat colours JPEG has rippled.

use super::flat::border;
use crate::grid::{Index, Raster};
use crate::outline::gathered::bounded_pieces;

/// The most that a tone may stray on average, as a share of the contrast. CT noise is well above it.
const RIPPLE: f32 = 0.03;
const MOST_INKS: usize = 32;
/// Statistics of a large picture come from about this many of its pixels.
const SAMPLES: usize = 1 << 18;

/// The pixels that are nearer to the ink than to the paper, or `None` if the picture has more tones than those.
pub(super) fn split<T: Copy, const N: usize>(
    size: Index,
    cells: &[T],
    channels: impl Fn(T) -> [f32; N],
) -> Option<Raster<bool>> {
    let [width, height, _] = size;
    let paper: [f32; N] = std::array::from_fn(|i| median(border(size, cells).map(|cell| channels(cell)[i])));
    let squared = |cell: T| channels(cell).iter().zip(paper).map(|(a, b)| (a - b) * (a - b)).sum::<f32>();
    // An odd stride that is no factor of the width does not follow a column.
    let stride =
        (cells.len() / SAMPLES + 1..).find(|&step| step == 1 || (step % 2 == 1 && width % step != 0))?;
    let sampled = || (0..cells.len()).step_by(stride);
    let farthest = sampled().map(|at| squared(cells[at])).fold(0.0, f32::max);
    let inked = |at: usize| 4.0 * squared(cells[at]) > farthest;
    // Away from the edge, where every neighbour is on the same side.
    let settled = |at: usize| {
        let (x, y) = (at % width, at / width);
        let around = [
            (x > 1, at.wrapping_sub(2)),
            (x + 2 < width, at + 2),
            (y > 1, at.wrapping_sub(2 * width)),
            (y + 2 < height, at + 2 * width),
        ];
        around.iter().all(|&(exists, other)| !exists || inked(other) == inked(at))
    };
    let (mut inside, mut paper_error, mut paper_count) = (Vec::new(), 0.0, 0.0_f32);
    let mut paler = 0;
    for at in sampled() {
        let distance = squared(cells[at]).sqrt();
        if inked(at) {
            inside.extend(settled(at).then_some(distance));
        } else if distance == 0.0 || settled(at) {
            (paper_error, paper_count) = (paper_error + distance, paper_count + 1.0);
            paler += usize::from(25.0 * distance * distance > farthest);
        }
    }
    // A pen line has no inside, and is as dark as its darkest pixel.
    let contrast = if inside.is_empty() { farthest.sqrt() } else { median(inside.iter().copied()) };
    let ink_error = inside.iter().map(|distance| (distance - contrast).abs()).sum::<f32>();
    let flat = |error: f32, count: f32| error <= RIPPLE * contrast * count;
    let half = contrast * contrast / 4.0;
    let one_ink = contrast > 0.0 && flat(paper_error, paper_count) && flat(ink_error, inside.len() as f32);
    if (!one_ink || paler >= 9)
        && let Some(shapes) = split_each(size, |at| squared(cells[at]).sqrt(), farthest.sqrt())
    {
        return Some(shapes);
    }
    one_ink.then(|| Raster { size, cells: cells.iter().map(|&cell| squared(cell) > half).collect() })
}

/// Separate shapes in several inks, each cut halfway between its own ink and the paper.
fn split_each(size: Index, distance: impl Fn(usize) -> f32, farthest: f32) -> Option<Raster<bool>> {
    let area = size[0] * size[1];
    let blank = (0..area).step_by(7).filter(|&at| distance(at) < RIPPLE * farthest / 2.0).count();
    if 2 * 7 * blank < area {
        return None;
    }
    let mut shapes = Raster { size, cells: (0..area).map(|at| 6.0 * distance(at) > farthest).collect() };
    let found = bounded_pieces(size, &shapes.cells).ok()?;
    shapes.cells.fill(false);
    let sizeable = found.partition_point(|piece| piece.count >= 9);
    for piece in found.get(..sizeable).filter(|pieces| (2..=MOST_INKS).contains(&pieces.len()))? {
        let (corner, cells) = piece.cropped();
        let places = || cells.members().map(|[x, y, _]| (corner[1] + y) * size[0] + corner[0] + x);
        let ink = median(places().map(&distance));
        if 2 * places().filter(|&at| (distance(at) - ink).abs() < RIPPLE * ink).count() < piece.count {
            return None;
        }
        places().for_each(|at| shapes.cells[at] = 2.0 * distance(at) > ink);
    }
    Some(shapes)
}

fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.collect();
    let middle = values.len() / 2;
    *values.select_nth_unstable_by(middle, f32::total_cmp).1
}
