//! DICOM segmentations: binary, fractional, or a map of labels.

use std::collections::BTreeSet;

use super::file::File;
use super::pixels::Frames;
use super::plane::Plane;
use super::stack::{Packing, stack};
use super::tags;
use crate::Result;
use crate::formats::job::Job;
use crate::formats::segments::Sections;
use crate::formats::{Opened, limits};
use crate::grid::Raster;

pub fn read(bytes: &[u8], job: &mut Job) -> Result<Opened> {
    let file = File::new(bytes, true)?;
    let set = file.parser().until(tags::PIXELS)?;
    let frames = Frames::new(&set, &file.syntax)?;
    let planes: Vec<_> = (0..frames.count).map(|frame| Plane::of(&set, frame)).collect();
    let mut notes = Vec::new();
    let (grid, slices) = stack(&planes, frames.layout.sides, Packing::Sparse, &mut notes)?;
    let size = [grid.size[0], grid.size[1], 1];
    let kind = set.text(tags::SEGMENTATION_TYPE);
    let mut sections = Sections::default();
    let mut cut = 0.0;
    if kind == "FRACTIONAL" {
        cut = f32::from(set.short(tags::FULL_FRACTION).unwrap_or(255)) / 2.0;
        notes.push("The segmentation is fractional, and is cut at one half.".into());
    }
    for (frame, &slice) in slices.iter().enumerate() {
        job.advance(frame, frames.count)?;
        let (samples, sample) = frames.decode(frame)?;
        if samples.iter().fold(0, |any, byte| any | byte) == 0 {
            continue;
        }
        let mut cells = sample.floats(&samples, false);
        cells.truncate(size[0] * size[1]);
        let values = Raster { size, cells };
        if kind == "LABELMAP" {
            let labels: BTreeSet<_> = values.cells.chunk_by(|a, b| a == b).map(|run| run[0] as u32).collect();
            limits::at_most(labels.len() as u64, limits::SEGMENTS as u64, "segments")?;
            for &label in labels.range(1..) {
                sections.add(label, [0, 0, slice], &values.map(|value| value as u32 == label))?;
            }
        } else {
            let label = set.group(frame, tags::SEGMENT_IDENTIFICATION).short(tags::SEGMENT_NUMBER);
            sections.add(label.unwrap_or(1).into(), [0, 0, slice], &values.map(|value| value > cut))?;
        }
    }
    sections.opened(grid, notes)
}
