//! Corrects a mask by hand, and keeps several apart.

use nalgebra::Vector2;
use serde::Deserialize;

use crate::grid::align::within;
use crate::grid::{Grid, Index, Mask, Raster};

/// One drag of a round brush over one slice.
#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct BrushStroke {
    /// Column and row, with cells' centres at whole numbers.
    pub points: Vec<[f64; 2]>,
    pub slice: usize,
    /// In the grid's unit.
    pub radius: f64,
    pub erase: bool,
}

/// What is left of `mask`, or of an empty one, after a stroke.
pub fn paint(grid: &Grid, mask: Option<&Mask>, stroke: &BrushStroke) -> Option<Mask> {
    let swept = swept(grid, stroke);
    let cells = || mask.into_iter().flat_map(members).chain(swept.iter().copied());
    let corner = cells().reduce(|a, b| [0, 1, 2].map(|i| a[i].min(b[i])))?;
    let last = cells().reduce(|a, b| [0, 1, 2].map(|i| a[i].max(b[i])))?;
    let mut painted = Raster::filled([0, 1, 2].map(|i| last[i] + 1 - corner[i]), false);
    let mut set = |at: Index, value| painted[[0, 1, 2].map(|i| at[i] - corner[i])] = value;
    mask.into_iter().flat_map(members).for_each(|at| set(at, true));
    swept.iter().for_each(|&at| set(at, !stroke.erase));
    trimmed(&Mask { grid: grid.clone(), corner, cells: painted })
}

/// The cells whose centres the brush covers, and those under its tip, however fine it is.
fn swept(grid: &Grid, stroke: &BrushStroke) -> Vec<Index> {
    let spacing = Vector2::from_column_slice(&grid.spacing()[..2]);
    let place = |point: [f64; 2]| Vector2::from(point).component_mul(&spacing);
    let mut cells = std::collections::BTreeSet::new();
    let points = stroke.points.iter().filter(|_| stroke.slice < grid.size[2]);
    for (&tip, &next) in points.zip(stroke.points.iter().skip(1).chain(stroke.points.last())) {
        let (from, along) = (place(tip), place(next) - place(tip));
        let span = |i: usize| {
            let reach = stroke.radius / spacing[i] + 1.0;
            (tip[i].min(next[i]) - reach) as usize
                ..((tip[i].max(next[i]) + reach + 1.0) as usize).min(grid.size[i])
        };
        let (columns, rows) = (span(0), span(1));
        let near = ([columns.start, rows.start, stroke.slice], [columns.len(), rows.len(), 1]);
        cells.extend(within(near).filter(|&[x, y, _]| {
            let centre = [x as f64, y as f64];
            let offset = place(centre) - from;
            let part = (offset.dot(&along) / along.norm_squared().max(1e-18)).clamp(0.0, 1.0);
            (offset - part * along).norm() <= stroke.radius || centre == tip.map(f64::round)
        }));
    }
    cells.into_iter().collect()
}

/// A mask's cells, as indices on its grid.
pub fn members(mask: &Mask) -> impl Iterator<Item = Index> + '_ {
    mask.cells.members().map(|at| [0, 1, 2].map(|i| mask.corner[i] + at[i]))
}

/// The mask in its smallest box, unless it is empty.
pub fn trimmed(mask: &Mask) -> Option<Mask> {
    let (low, size) = mask.cells.bounds()?;
    let corner = [0, 1, 2].map(|i| mask.corner[i] + low[i]);
    Some(Mask { grid: mask.grid.clone(), corner, cells: mask.cells.crop(low, size) })
}

/// Groups of masks that each fit one label volume whole: at most 255, of which none overlap.
pub fn layers(masks: Vec<Mask>) -> Vec<Vec<Mask>> {
    let overlap = |a: &Mask, b: &Mask| {
        let reaches = |a: &Mask, b: &Mask| (0..3).all(|i| a.corner[i] + a.cells.size[i] > b.corner[i]);
        let in_b = |at: Index| b.cells.get([0, 1, 2].map(|i| at[i] as isize - b.corner[i] as isize));
        reaches(a, b) && reaches(b, a) && members(a).any(|at| in_b(at) == Some(true))
    };
    let mut layers: Vec<Vec<Mask>> = Vec::new();
    for mask in masks {
        let has_room = |layer: &[Mask]| layer.len() < 255 && !layer.iter().any(|other| overlap(&mask, other));
        match layers.iter_mut().find(|layer| has_room(layer)) {
            Some(layer) => layer.push(mask),
            None => layers.push(vec![mask]),
        }
    }
    layers
}
