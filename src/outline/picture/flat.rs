//! Pictures in flat colours: which one is the background, and whether the others are labels.

use crate::Result;
use crate::grid::{Index, Raster};
use crate::outline::gathered::bounded_pieces;

/// The picture's values if it has at most two. A blank picture's value comes twice.
pub fn two_values<T: Copy + PartialEq>(cells: &[T]) -> Option<[T; 2]> {
    let first = *cells.first()?;
    // Folding a block at a time vectorises, and still stops early.
    let only = |block: &[T], second: T| {
        block.iter().fold(true, |all, &cell| all & ((cell == first) | (cell == second)))
    };
    let mixed = cells.chunks(256).find(|block| !only(block, first));
    let second = mixed.and_then(|block| block.iter().copied().find(|&cell| cell != first)).unwrap_or(first);
    cells.chunks(256).all(|block| only(block, second)).then_some([first, second])
}

/// The outermost cells of one slice.
pub fn border<T: Copy>([width, height, _]: Index, cells: &[T]) -> impl Iterator<Item = T> {
    let sides =
        (1..height.saturating_sub(1)).flat_map(move |y| [cells[y * width], cells[y * width + width - 1]]);
    cells[..width].iter().chain(&cells[(height - 1) * width..height * width]).copied().chain(sides)
}

/// The value of more than half of the border, if there is one (Boyer and Moore's vote).
pub(super) fn commonest_on_border<T: Copy + PartialEq>(size: Index, cells: &[T]) -> T {
    let vote = |(leader, lead): (T, usize), cell: T| match lead {
        0 => (cell, 1),
        _ => (leader, if cell == leader { lead + 1 } else { lead - 1 }),
    };
    border(size, cells).fold((cells[0], 0), vote).0
}

/// Of the set cells and the others, those that are the shape.
///
/// The background is what most of the border shows. But a shape cropped tight can cover most of the
/// border; it is then one piece that touches every side, with the background cut up in the corners.
pub(super) fn figure(mut cells: Raster<bool>) -> Result<Raster<bool>> {
    let [width, height, _] = cells.size;
    let rim = || border(cells.size, &cells.cells);
    let mut background = 2 * rim().filter(|&set| set).count() > rim().count();
    let corners = [[0, 0, 0], [width - 1, 0, 0], [0, height - 1, 0], [width - 1, height - 1, 0]];
    if corners.iter().filter(|&&corner| cells[corner] != background).count() >= 3 {
        let parts = |value: bool| bounded_pieces(cells.size, &cells.map(|set| set == value).cells);
        let (covering, cornered) = (parts(background)?, parts(!background)?);
        let total: usize = covering.iter().map(|piece| piece.count).sum();
        let spans = covering
            .first()
            .is_some_and(|piece| 10 * piece.count > 9 * total && piece.cropped().1.size == cells.size);
        background ^= spans && cornered.len() > 1;
    }
    cells.cells.iter_mut().for_each(|set| *set ^= background);
    Ok(cells)
}

/// Whether there are several flat colours with hard edges. A soft edge is a thin line of in-between values,
/// and a grey picture steps from value to value far more often than it steps to the background.
pub(super) fn holds_labels<T: Copy + PartialEq, const N: usize>(
    [width, height, _]: Index,
    cells: &[T],
    background: T,
    channels: impl Fn(T) -> [f32; N],
) -> bool {
    let (mut outer, mut inner, mut thin) = (0, 0, 0);
    let mut solid: Vec<T> = Vec::new();
    for (y, row) in cells.chunks(width).enumerate() {
        let mut x = 0;
        for run in row.chunk_by(|a, b| a == b) {
            let (value, end) = (run[0], x + run.len());
            if value != background {
                let beside = [x.checked_sub(1), Some(end)]
                    .map(|at| *at.and_then(|at| row.get(at)).unwrap_or(&background));
                let touching = beside.iter().filter(|&&other| other != background).count();
                (outer, inner) = (outer + 2 - touching, inner + touching);
                let repeats = |other: usize| {
                    other < height
                        && cells[other * width..][x..end].windows(3).any(|three| three == [value; 3])
                };
                if repeats(y + 1) && repeats(y.wrapping_sub(1)) {
                    if solid.len() < 8 && !solid.contains(&value) {
                        solid.push(value);
                    }
                } else if touching > 0 && run.len() < 3 {
                    thin += 1;
                }
            }
            x = end;
        }
        if inner > 8 * outer + 16 * width {
            return false;
        }
    }
    // Two shades that the eye cannot tell apart, such as 254 and 255, are one colour. Small numbers are labels.
    let apart = |a: T, b: T| {
        let (a, b) = (channels(a), channels(b));
        (0..N).any(|i| (a[i] - b[i]).abs() > 8.0)
            || (N == 1 && channels(background)[0] == 0.0 && a[0].min(b[0]) < 200.0)
    };
    solid.retain(|&value| apart(value, background));
    solid.iter().skip(1).any(|&value| apart(value, solid[0])) && 5 * thin < outer && inner < 6 * outer
}
