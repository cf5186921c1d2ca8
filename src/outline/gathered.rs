//! Splits rasters into pieces, and keeps those that count as nodules.

use super::{Found, Nodule, Picking};
use crate::grid::{Grid, Index, Mask, Piece, Raster, align, pieces};
use crate::order::SortByValue;
use crate::{Error, Result};

/// A piece smaller than this is a speck, unless it is the largest.
const SPECK: usize = 9;
pub const SMALLEST_SECTION: usize = 4;
const MOST_NODULES: usize = 256;
/// Finding pieces takes memory for each run of equal cells.
const MOST_RUNS: usize = 2_000_000;
/// Nested outlines each need a box as large as the picture.
const MOST_BOXED_CELLS: usize = 400_000_000;

/// Pieces from one or more rasters on the same grid.
pub(super) struct Gathered<'a> {
    grid: &'a Grid,
    picking: &'a Picking,
    kept: Vec<(usize, Nodule)>,
    specks: usize,
    surplus: usize,
    boxed: usize,
    pub notes: Vec<String>,
}

impl<'a> Gathered<'a> {
    pub fn new(grid: &'a Grid, picking: &'a Picking) -> Self {
        Self { grid, picking, kept: Vec::new(), specks: 0, surplus: 0, boxed: 0, notes: Vec::new() }
    }

    /// Adds the cells of a box at `corner`, where zero is background.
    pub fn add<T: Copy + Default + PartialEq>(
        &mut self,
        corner: Index,
        size: Index,
        cells: &[T],
        label: impl Fn(T) -> i64,
    ) -> Result<()> {
        let mut found = bounded_pieces(size, cells)?;
        if let Some([x, y]) = self.picking.click.filter(|_| self.grid.size[2] == 1) {
            let at = [x.wrapping_sub(corner[0]), y.wrapping_sub(corner[1]), 0];
            if let Some(value) = found.iter().find(|piece| piece.contains(at)).map(|piece| piece.value) {
                found.retain(|piece| {
                    piece.value == value && (self.picking.whole_labels || piece.contains(at))
                });
            }
        }
        let mut groups: Vec<(usize, Vec<&Piece<T>>)> = Vec::new();
        let mut group_of = std::collections::BTreeMap::new();
        for (i, piece) in found.iter().enumerate() {
            let key = if self.picking.whole_labels { label(piece.value) } else { i as i64 };
            let group = *group_of.entry(key).or_insert(groups.len());
            groups.resize(groups.len().max(group + 1), (0, Vec::new()));
            groups[group].0 += piece.count;
            groups[group].1.push(piece);
        }
        groups.sort_by_value(|group| -(group.0 as f64));
        for (rank, (count, group)) in groups.into_iter().enumerate() {
            if rank > 0 && count < SPECK {
                self.specks += 1;
            } else if rank >= MOST_NODULES || self.boxed > MOST_BOXED_CELLS {
                self.surplus += 1;
            } else {
                let (low, cells) = Piece::united(&group);
                self.boxed += cells.cells.len();
                let mask =
                    Mask { grid: self.grid.clone(), corner: [0, 1, 2].map(|i| corner[i] + low[i]), cells };
                self.kept.push((count, Nodule { mask, label: label(group[0].value) }));
            }
        }
        Ok(())
    }

    pub fn add_shape(&mut self, corner: Index, shape: &Raster<bool>) -> Result<()> {
        self.add(corner, shape.size, &shape.cells, |_| 1)
    }

    /// Like [`add`](Self::add) for a whole grid, most of which is usually empty.
    pub fn add_sparse<T: Copy + Default + PartialEq>(
        &mut self,
        cells: &[T],
        label: impl Fn(T) -> i64,
    ) -> Result<()> {
        let Some((corner, size)) = align::occupied(self.grid.size, cells) else { return Ok(()) };
        self.add(corner, size, &cut(cells, self.grid.size, (corner, size)), label)
    }

    pub fn finish(mut self) -> Result<Found> {
        self.kept.sort_by_value(|(count, _)| -(*count as f64));
        let (count, largest) = self
            .kept
            .first()
            .ok_or_else(|| Error::Unmeasurable("the mask is blank: every cell is zero".into()))?;
        let flat = self.grid.size[2] == 1;
        let section = if flat { *count } else { largest_slice_area(&largest.mask) };
        if section < SMALLEST_SECTION {
            return Err(Error::Unmeasurable(format!(
                "the shape is too small: it needs {SMALLEST_SECTION} pixels in its largest section, and has {section}"
            )));
        }
        let sizeable = self.kept.partition_point(|(count, _)| *count >= SPECK).max(1);
        let specks = self.specks + self.kept.len() - sizeable;
        let surplus = self.surplus + sizeable.saturating_sub(MOST_NODULES);
        self.kept.truncate(sizeable.min(MOST_NODULES));
        match specks {
            0 => {}
            1 => self.notes.push(format!("1 speck of under {SPECK} cells was left out.")),
            _ => self.notes.push(format!("{specks} specks of under {SPECK} cells were left out.")),
        }
        if surplus > 0 {
            let kept = self.kept.len();
            self.notes.push(format!("Only the {kept} largest of {} pieces are measured.", kept + surplus));
        }
        let nodules = self.kept.into_iter().map(|(_, nodule)| nodule).collect();
        Ok(Found { nodules, notes: self.notes, grey: None })
    }
}

fn largest_slice_area(mask: &Mask) -> usize {
    let shape = mask.shape();
    shape.cells.slice(shape.largest_slice()).count()
}

pub(super) fn bounded_pieces<T: Copy + Default + PartialEq>(
    size: Index,
    cells: &[T],
) -> Result<Vec<Piece<T>>> {
    let starts = || cells.iter().zip(&cells[1..]).filter(|(a, b)| (a != b) & (**b != T::default())).count();
    if cells.len() > MOST_RUNS && starts() > MOST_RUNS {
        return Err(Error::TooLarge(format!(
            "the image looks like noise: its outline is over the limit of {MOST_RUNS} runs of pixels"
        )));
    }
    Ok(pieces(size, cells))
}

/// A box out of borrowed cells.
pub(super) fn cut<T: Copy>(cells: &[T], whole: Index, (corner, size): (Index, Index)) -> Vec<T> {
    let mut part = Vec::with_capacity(size.iter().product());
    for [x, y, z] in align::within((corner, [1, size[1], size[2]])) {
        part.extend_from_slice(&cells[(z * whole[1] + y) * whole[0] + x..][..size[0]]);
    }
    part
}
