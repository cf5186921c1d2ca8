//! Where a shape's cells lie in a vector: in groups of four along a row, one cell to a SIMD lane.
//!
//! Only groups near the shape are stored, so the work follows its area and not its bounding box.

use super::kernel::Offset;
use crate::grid::{Index, Raster};
use crate::lanczos::lanes::LANES;

/// How many rows a source group pulls on in one pass: as many sums as fit in the registers.
pub const PASS_ROWS: usize = 6;

/// A group of four columns within reach of the shape, whose motion pulls on the rows round it.
pub struct Source {
    /// Its place in the strip, in groups.
    pub place: usize,
    /// For each pass and each of its rows (dy, dz), the groups at −dy and +dy; a spare one if there is none.
    pub targets: Vec<[[u32; 2]; PASS_ROWS]>,
}

pub struct Layout {
    /// The first cell of each group that holds any of the shape, and which of its lanes do.
    pub groups: Vec<(Index, [bool; LANES])>,
    /// Each group's place in the strip: all rows end to end, with zeros between them as wide as the reach.
    pub places: Vec<usize>,
    pub strip_length: usize,
    pub sources: Vec<Source>,
    /// The offsets (dy ≥ 0, dz) of each pass's rows.
    pub passes: Vec<Vec<[isize; 2]>>,
}

impl Layout {
    pub fn new(cells: &Raster<bool>, reach: Offset) -> Self {
        let [width, height, depth] = cells.size;
        let mut groups = Vec::new();
        let numbers = Raster::from_fn([width.div_ceil(LANES), height, depth], |[column, y, z]| {
            let x = column * LANES;
            let used: [bool; LANES] = std::array::from_fn(|lane| x + lane < width && cells[[x + lane, y, z]]);
            used.contains(&true).then(|| {
                groups.push(([x, y, z], used));
                groups.len() as u32 - 1
            })
        });
        let rows: Vec<_> =
            (-reach[2]..=reach[2]).flat_map(|dz| (0..=reach[1]).map(move |dy| [dy, dz])).collect();
        let passes: Vec<Vec<_>> = rows.chunks(PASS_ROWS).map(<[_]>::to_vec).collect();
        let spare = groups.len() as u32;
        let margin = (reach[0] as usize).div_ceil(LANES);
        let (mut places, mut sources, mut strip_length) = (Vec::new(), Vec::new(), margin);
        for index in numbers.indices() {
            let [column, y, z] = index.map(|i| i as isize);
            let first = (column * LANES as isize - reach[0]).max(0) as usize;
            let end = ((column + 1) * LANES as isize + reach[0]).min(width as isize) as usize;
            if cells.cells[cells.offset([first, index[1], index[2]])..][..end - first].contains(&true) {
                let group =
                    |dy: isize, dz: isize| numbers.get([column, y + dy, z - dz]).flatten().unwrap_or(spare);
                let pair = |row: Option<&[isize; 2]>| match row {
                    Some(&[0, dz]) => [group(0, dz), spare],
                    Some(&[dy, dz]) => [group(-dy, dz), group(dy, dz)],
                    None => [spare; 2],
                };
                let targets: Vec<_> =
                    passes.iter().map(|pass| std::array::from_fn(|i| pair(pass.get(i)))).collect();
                if targets.as_flattened().as_flattened().iter().any(|&target| target != spare) {
                    sources.push(Source { place: strip_length, targets });
                }
                places.extend(numbers[index].map(|_| strip_length));
                strip_length += 1;
            }
            if index[0] + 1 == numbers.size[0] {
                strip_length += margin;
            }
        }
        Self { groups, places, strip_length, sources, passes }
    }

    /// Each cell of the shape in reading order, with its group and lane.
    pub fn cells(&self) -> impl Iterator<Item = (Index, usize, usize)> + '_ {
        self.groups.iter().enumerate().flat_map(|(group, &([x, y, z], used))| {
            (0..LANES).filter(move |&lane| used[lane]).map(move |lane| ([x + lane, y, z], group, lane))
        })
    }
}
