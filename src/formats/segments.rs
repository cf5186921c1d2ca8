//! Outlines that a file stores slice by slice, gathered into one mask for each label.

use std::collections::BTreeMap;

use super::{Opened, Segment, limits};
use crate::grid::{Grid, Index, Mask, Raster, Volume, Voxels, align};
use crate::{Error, Result};

#[derive(Default)]
pub(super) struct Sections {
    /// Each label's sections, cropped, with their corners.
    labels: BTreeMap<u32, Vec<(Index, Raster<bool>)>>,
    /// Cells and crossings handled so far.
    work: u64,
    clipped: bool,
}

impl Sections {
    fn spend(&mut self, cells: u64) -> Result<()> {
        self.work += cells;
        limits::at_most(self.work, limits::VOLUME_CELLS, "cells in outlines").map(drop)
    }

    pub fn add(&mut self, label: u32, corner: Index, section: &Raster<bool>) -> Result<()> {
        if let Some((low, size)) = align::occupied(section.size, &section.cells) {
            self.spend((size[0] * size[1]) as u64)?;
            let corner = [0, 1, 2].map(|axis| corner[axis] + low[axis]);
            self.labels.entry(label).or_default().push((corner, section.crop(low, size)));
        }
        limits::at_most(self.labels.len() as u64, limits::SEGMENTS as u64, "segments").map(drop)
    }

    /// Adds the pixels whose centres lie inside an odd number of the outlines, so that one within another is a hole.
    /// Pixel centres are at whole numbers.
    pub fn fill(&mut self, label: u32, slice: usize, outlines: &[Vec<[f64; 2]>], limit: Index) -> Result<()> {
        let after = |at: f64, axis: usize| ((at + 1.0) as usize).min(limit[axis]);
        let [least, most] = [f64::min, f64::max].map(|pick| {
            [0, 1].map(|axis| outlines.iter().flatten().map(|point| point[axis]).reduce(pick).unwrap_or(0.0))
        });
        self.clipped |= (0..2).any(|axis| least[axis] < -1.0 || most[axis] > limit[axis] as f64);
        let [left, top] = [0, 1].map(|axis| after(least[axis], axis));
        let size = [after(most[0], 0).saturating_sub(left), after(most[1], 1).saturating_sub(top), 1];
        if size.contains(&0) {
            return Ok(());
        }
        self.spend((size[0] * size[1]) as u64 / 2)?;
        let mut section = Raster::filled(size, false);
        for outline in outlines {
            for (&[x0, y0], &[x1, y1]) in outline.iter().zip(outline.iter().cycle().skip(1)) {
                let rows = after(y0.min(y1), 1).max(top)..after(y0.max(y1), 1);
                self.spend(rows.len() as u64)?;
                for y in rows {
                    let x = after(x0 + (x1 - x0) * (y as f64 - y0) / (y1 - y0), 0).saturating_sub(left);
                    if x < size[0] {
                        section[[x, y - top, 0]] ^= true;
                    }
                }
            }
        }
        for row in section.cells.chunks_mut(size[0]) {
            (1..row.len()).for_each(|x| row[x] ^= row[x - 1]);
        }
        self.add(label, [left, top, slice], &section)
    }

    pub fn opened(mut self, grid: Grid, mut notes: Vec<String>) -> Result<Opened> {
        let mut segments = Vec::new();
        for (label, sections) in std::mem::take(&mut self.labels) {
            let corner = [0, 1, 2].map(|axis| sections.iter().map(|(low, _)| low[axis]).min().unwrap_or(0));
            let size = [0, 1, 2].map(|axis| {
                sections
                    .iter()
                    .map(|(low, cells)| low[axis] + cells.size[axis] - corner[axis])
                    .max()
                    .unwrap_or(0)
            });
            self.spend(size.iter().product::<usize>() as u64)?;
            let mut cells = Raster::filled(size, false);
            for (low, section) in sections {
                section.members().for_each(|at| cells[[0, 1, 2].map(|i| low[i] + at[i] - corner[i])] = true);
            }
            segments.push(Segment { label, mask: Mask { grid: grid.clone(), corner, cells } });
        }
        if segments.is_empty() {
            let why = if self.clipped { "lie outside the image" } else { "are blank: they enclose no pixel" };
            return Err(Error::Unmeasurable(format!("the outlines {why}")));
        }
        if self.clipped {
            notes.push("Part of an outline lies outside the image, and is left out.".into());
        }
        Ok(Opened { notes, ..Opened::from_segments(grid, segments) })
    }
}

impl Opened {
    /// The map of labels is for display: the later segment wins an overlap, and labels stop at 255.
    pub(super) fn from_segments(grid: Grid, segments: Vec<Segment>) -> Self {
        let mut map = Raster::filled(grid.size, 0);
        for Segment { label, mask } in &segments {
            for at in mask.cells.members() {
                map[[0, 1, 2].map(|axis| mask.corner[axis] + at[axis])] = (*label).clamp(1, 255) as u8;
            }
        }
        Self { segments, ..Volume::new(grid, Voxels::U8(map.cells)).into() }
    }
}
