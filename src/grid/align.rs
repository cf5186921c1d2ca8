//! Moves a mask from one grid to another, in patient space.

use nalgebra::{Matrix3, Vector3};

use super::{Grid, Index, Mask, Raster, Voxels};

/// Runs one expression on the cells of [`Voxels`], whatever their type.
#[macro_export]
macro_rules! each_type {
    ($voxels:expr, $cells:ident => $body:expr) => {
        match $voxels {
            $crate::grid::Voxels::U8($cells) => $body,
            $crate::grid::Voxels::I16($cells) => $body,
            $crate::grid::Voxels::U16($cells) => $body,
            $crate::grid::Voxels::F32($cells) => $body,
        }
    };
}

/// Takes an index on one grid to the same place on another.
pub struct Mapping {
    axes: Matrix3<f64>,
    origin: Vector3<f64>,
}

impl Mapping {
    pub fn between(from: &Grid, to: &Grid) -> Self {
        let inverse = to.axes.try_inverse().unwrap_or_default();
        Self { axes: inverse * from.axes, origin: inverse * (from.origin - to.origin) }
    }

    pub fn apply(&self, index: Vector3<f64>) -> Vector3<f64> {
        self.axes * index + self.origin
    }

    /// The nearest cell, if it lies within `size`. A tie always falls the same way, whatever the rounding.
    pub fn nearest(&self, index: Index, size: Index) -> Option<Index> {
        let at = self.apply(index.map(|i| i as f64).into()).add_scalar(0.500_1);
        (0..3)
            .all(|axis| at[axis] >= 0.0 && at[axis] < size[axis] as f64)
            .then(|| at.data.0[0].map(|i| i as usize))
    }

    /// The corner and size, within `limit`, of the box that covers the given one.
    pub fn cover(&self, (corner, size): (Index, Index), limit: Index) -> (Index, Index) {
        let half = Vector3::from(size.map(|side| side as f64 / 2.0));
        let centre = self.apply(Vector3::from(corner.map(|i| i as f64 - 0.5)) + half);
        let reach = self.axes.abs() * half;
        let low = [0, 1, 2].map(|axis| ((centre[axis] - reach[axis]) as usize).min(limit[axis]));
        let high = [0, 1, 2].map(|axis| ((centre[axis] + reach[axis] + 1.5) as usize).min(limit[axis]));
        (low, [0, 1, 2].map(|axis| high[axis].saturating_sub(low[axis])))
    }
}

/// Whether two grids differ only by flips, swaps and whole steps, give or take rounding.
pub fn shares_cells(a: &Grid, b: &Grid) -> bool {
    let Mapping { axes, origin } = Mapping::between(a, b);
    let whole = |value: &f64, slack: f64| (value - value.round()).abs() < slack;
    axes.iter().all(|step| whole(step, 1e-3))
        && (axes.abs().sum() - 3.0).abs() < 0.01
        && origin.iter().all(|shift| whole(shift, 0.1))
}

/// The corner and size of the smallest box round the cells that are not zero.
pub fn occupied<T: Copy + Default + PartialEq>(size: Index, cells: &[T]) -> Option<(Index, Index)> {
    let (mut low, mut high) = ([usize::MAX; 3], [0; 3]);
    let set = |cell: &T| *cell != T::default();
    for (row, values) in cells.chunks(size[0]).enumerate() {
        // Most rows are empty, and a fold finds that out many cells at a time.
        if values.iter().fold(false, |any, cell| any | set(cell)) {
            let (y, z) = (row % size[1], row / size[1]);
            let (first, last) = (values.iter().position(set)?, values.iter().rposition(set)?);
            low = [low[0].min(first), low[1].min(y), low[2].min(z)];
            high = [high[0].max(last), high[1].max(y), z];
        }
    }
    (low[0] != usize::MAX).then(|| (low, [0, 1, 2].map(|axis| high[axis] - low[axis] + 1)))
}

pub struct Placed {
    pub voxels: Voxels,
    /// The fraction of the mask that lies off the new grid.
    pub outside: f64,
}

/// Each cell of `onto` takes the value of the nearest cell of `from`, or zero.
pub fn resample(voxels: &Voxels, from: &Grid, onto: &Grid) -> Placed {
    match voxels {
        Voxels::U8(cells) => resample_cells(cells, from, onto, Voxels::U8),
        Voxels::I16(cells) => resample_cells(cells, from, onto, Voxels::I16),
        Voxels::U16(cells) => resample_cells(cells, from, onto, Voxels::U16),
        Voxels::F32(cells) => resample_cells(cells, from, onto, Voxels::F32),
    }
}

/// Like [`resample`], for a mask that lies on `from`.
pub fn resample_mask(mask: &Mask, from: &Grid, onto: &Grid) -> Mask {
    let (corner, size) = Mapping::between(from, onto).cover((mask.corner, mask.cells.size), onto.size);
    let back = Mapping::between(onto, from);
    let cells = Raster::from_fn(size, |index| {
        let source = back.nearest([0, 1, 2].map(|i| corner[i] + index[i]), from.size);
        source.and_then(|at| mask.cells.get([0, 1, 2].map(|i| at[i] as isize - mask.corner[i] as isize)))
            == Some(true)
    });
    Mask { grid: onto.clone(), corner, cells }
}

fn resample_cells<T: Copy + Default + PartialEq>(
    cells: &[T],
    from: &Grid,
    onto: &Grid,
    wrap: fn(Vec<T>) -> Voxels,
) -> Placed {
    let offset = |[x, y, z]: Index, size: Index| (z * size[1] + y) * size[0] + x;
    let (forth, back) = (Mapping::between(from, onto), Mapping::between(onto, from));
    let mut moved = vec![T::default(); onto.size.iter().product()];
    let (mut set, mut lost) = (0, 0);
    if let Some(region) = occupied(from.size, cells) {
        for index in within(region).filter(|&index| cells[offset(index, from.size)] != T::default()) {
            set += 1;
            lost += u32::from(forth.nearest(index, onto.size).is_none());
        }
        for index in within(forth.cover(region, onto.size)) {
            if let Some(source) = back.nearest(index, from.size) {
                moved[offset(index, onto.size)] = cells[offset(source, from.size)];
            }
        }
    }
    Placed { voxels: wrap(moved), outside: f64::from(lost) / f64::from(set.max(1)) }
}

/// The indices of a box, in reading order.
pub fn within((corner, size): (Index, Index)) -> impl Iterator<Item = Index> {
    let along = move |axis: usize| corner[axis]..corner[axis] + size[axis];
    along(2).flat_map(move |z| along(1).flat_map(move |y| along(0).map(move |x| [x, y, z])))
}
