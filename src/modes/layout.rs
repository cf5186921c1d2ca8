//! Where a shape's cells lie in a vector: in groups of four along a row, one cell to a SIMD lane.

use crate::grid::{Index, Raster};
use crate::lanczos::lanes::LANES;

pub struct Layout {
    /// The first cell of each group that holds any of the shape, and which of its lanes do.
    pub groups: Vec<(Index, [bool; LANES])>,
    /// Each cell of the shape in reading order, with its group and lane.
    pub cells: Vec<(Index, usize, usize)>,
}

impl Layout {
    pub fn new(cells: &Raster<bool>) -> Self {
        let group = |[x, y, z]: Index| {
            ([x, y, z], std::array::from_fn(|lane| x + lane < cells.size[0] && cells[[x + lane, y, z]]))
        };
        let groups = cells.indices().filter(|index| index[0] % LANES == 0).map(group);
        let groups: Vec<_> = groups.filter(|(_, used)| used.contains(&true)).collect();
        let cells = groups.iter().enumerate().flat_map(|(group, &([x, y, z], used))| {
            (0..LANES).filter(move |&lane| used[lane]).map(move |lane| ([x + lane, y, z], group, lane))
        });
        Self { cells: cells.collect(), groups }
    }
}
