//! Connected pieces and holes, found on runs of cells so that the work follows the outline's length.

use std::ops::Range;

use super::{Index, Raster};
use crate::order::SortByValue;

/// Cells that share a value and touch by a face, an edge or a corner.
#[derive(Debug, Clone, PartialEq)]
pub struct Piece<T> {
    pub value: T,
    pub count: usize,
    runs: Vec<Run>,
}

#[derive(Debug, Clone, PartialEq)]
struct Run {
    x: Range<usize>,
    y: usize,
    z: usize,
}

impl<T> Piece<T> {
    /// The piece in the smallest box that holds it, and that box's corner.
    pub fn cropped(&self) -> (Index, Raster<bool>) {
        Self::united(&[self])
    }

    /// Like [`cropped`](Self::cropped), for one or more pieces together.
    pub fn united(pieces: &[&Self]) -> (Index, Raster<bool>) {
        let (mut low, mut high) = ([usize::MAX; 3], [0; 3]);
        for Run { x, y, z } in pieces.iter().flat_map(|piece| &piece.runs) {
            low = [low[0].min(x.start), low[1].min(*y), low[2].min(*z)];
            high = [high[0].max(x.end), high[1].max(y + 1), high[2].max(z + 1)];
        }
        let mut cells = Raster::filled([0, 1, 2].map(|axis| high[axis] - low[axis]), false);
        pieces.iter().for_each(|piece| piece.paint(&mut cells, low));
        (low, cells)
    }

    pub fn contains(&self, [x, y, z]: Index) -> bool {
        self.runs.iter().any(|run| run.y == y && run.z == z && run.x.contains(&x))
    }

    /// From a cell to the nearest cell of the piece.
    pub fn distance_squared(&self, [x, y, z]: Index) -> u64 {
        let gaps = |run: &Run| {
            [x.abs_diff(x.clamp(run.x.start, run.x.end - 1)), y.abs_diff(run.y), z.abs_diff(run.z)]
        };
        self.runs.iter().map(|run| gaps(run).iter().map(|&gap| (gap as u64).pow(2)).sum()).min().unwrap_or(0)
    }

    fn paint(&self, onto: &mut Raster<bool>, corner: Index) {
        for Run { x, y, z } in &self.runs {
            let start = onto.offset([x.start - corner[0], y - corner[1], z - corner[2]]);
            onto.cells[start..start + x.len()].fill(true);
        }
    }
}

/// The pieces of each value but the default (zero or false), largest first, then in reading order.
///
/// ```
/// use lobula::grid::{Raster, pieces};
/// let picture = Raster::sketch(&["#..#", "..#.", "...#"]);
/// let counts: Vec<_> = pieces(picture.size, &picture.cells).iter().map(|piece| piece.count).collect();
/// assert_eq!(counts, [3, 1]);
/// ```
pub fn pieces<T: Copy + Default + PartialEq>(size: Index, cells: &[T]) -> Vec<Piece<T>> {
    let mut found = connect(size, cells, T::default(), true);
    found.sort_by_value(|piece| -(piece.count as f64));
    found
}

/// The largest piece, cropped. An empty raster is returned as it is.
pub fn largest_piece(cells: &Raster<bool>) -> Raster<bool> {
    pieces(cells.size, &cells.cells).first().map_or_else(|| cells.clone(), |piece| piece.cropped().1)
}

/// Sets the background that cannot reach the border through faces. One slice is taken as a picture.
pub fn fill_holes(cells: &Raster<bool>) -> Raster<bool> {
    let [width, height, depth] = cells.size;
    let on_border = |Run { x, y, z }: &Run| {
        let at_an_end = depth > 1 && (*z == 0 || z + 1 == depth);
        x.start == 0 || x.end == width || *y == 0 || y + 1 == height || at_an_end
    };
    let mut filled = cells.clone();
    for gap in connect(cells.size, &cells.cells, true, false) {
        if !gap.runs.iter().any(on_border) {
            gap.paint(&mut filled, [0; 3]);
        }
    }
    filled
}

fn connect<T: Copy + PartialEq>(size: Index, cells: &[T], background: T, corners: bool) -> Vec<Piece<T>> {
    let [width, height, _] = size;
    let neighbours: &[(isize, usize)] =
        if corners { &[(-1, 0), (-1, 1), (0, 1), (1, 1)] } else { &[(-1, 0), (0, 1)] };
    let slack = usize::from(corners);
    let mut runs: Vec<(T, Run)> = Vec::new();
    let mut parents: Vec<usize> = Vec::new();
    let mut row_starts = Vec::new();
    for (row, values) in cells.chunks(width.max(1)).enumerate() {
        let (y, z, mut x) = (row % height, row / height, 0);
        row_starts.push(runs.len());
        while let Some(&value) = values.get(x) {
            let end = x + 1 + leading(&values[x + 1..], value);
            if value != background {
                parents.push(runs.len());
                runs.push((value, Run { x: x..end, y, z }));
            }
            x = end;
        }
        for &(dy, back) in neighbours {
            let other_y = y.wrapping_add_signed(dy);
            if other_y >= height || back > z {
                continue;
            }
            let other_row = (z - back) * height + other_y;
            let mut others = row_starts[other_row]..row_starts[other_row + 1];
            for current in row_starts[row]..runs.len() {
                let (value, run) = &runs[current];
                while !others.is_empty() && runs[others.start].1.x.end + slack <= run.x.start {
                    others.start += 1;
                }
                for other in others.clone().take_while(|&other| runs[other].1.x.start < run.x.end + slack) {
                    if runs[other].0 == *value {
                        let (a, b) = (root(&mut parents, current), root(&mut parents, other));
                        parents[a.max(b)] = a.min(b);
                    }
                }
            }
        }
    }
    let mut found: Vec<Piece<T>> = Vec::new();
    let mut piece_of = vec![0; runs.len()];
    for (current, (value, run)) in runs.into_iter().enumerate() {
        let first = root(&mut parents, current);
        if first == current {
            piece_of[first] = found.len();
            found.push(Piece { value, count: 0, runs: Vec::new() });
        }
        let piece = &mut found[piece_of[first]];
        piece.count += run.x.len();
        piece.runs.push(run);
    }
    found
}

/// How many cells at the start equal `value`.
fn leading<T: Copy + PartialEq>(cells: &[T], value: T) -> usize {
    // A fold over a block of fixed length vectorises.
    let is_even = |block: &&[T; 16]| block.iter().fold(true, |all, &cell| all & (cell == value));
    let blocks = 16 * cells.as_chunks().0.iter().take_while(is_even).count();
    blocks + cells[blocks..].iter().take_while(|&&cell| cell == value).count()
}

fn root(parents: &mut [usize], mut run: usize) -> usize {
    while parents[run] != run {
        parents[run] = parents[parents[run]];
        run = parents[run];
    }
    run
}
