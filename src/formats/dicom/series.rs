//! DICOM images to one volume: each file is read once, and only one is in memory at a time.

use super::file::File;
use super::pixels::Frames;
use super::plane::Plane;
use super::stack::{Packing, stack};
use super::tags;
use crate::formats::job::Job;
use crate::formats::samples::{Sample, Store};
use crate::formats::{Entry, Opened, damaged, limits, picture, unreadable};
use crate::grid::{Grid, Volume, Voxels};
use crate::{Error, Result, each_type};

pub fn read(entry: &Entry, job: &mut Job) -> Result<Opened> {
    let Pile { store, sides, channels, scale: [slope, intercept], planes, mut notes } =
        pile(entry, job, &mut |_| ())?;
    let (grid, slices) = stack(&planes, sides, Packing::Full, &mut notes)?;
    let mut voxels = store.voxels;
    each_type!(&mut voxels, cells => reorder(cells, slices));
    if channels > 1 {
        return Ok(Opened { notes, ..picture::from_channels(grid, voxels, channels, true)? });
    }
    Ok(Opened { notes, ..Volume { grid, voxels, slope, intercept }.into() })
}

/// Shows each frame's samples to `visit`, and keeps none. Gives their slope and intercept, the notes, and the
/// grid of the frames as they are stored, placed or not: for a report, never for measuring.
pub fn skim(
    entry: &Entry,
    job: &mut Job,
    mut visit: impl FnMut(&Voxels),
) -> Result<([f64; 2], Vec<String>, Grid)> {
    let mut pass_on = |voxels: &mut Voxels| {
        visit(voxels);
        each_type!(voxels, cells => cells.clear());
    };
    let Pile { sides, channels, scale, planes, mut notes, .. } = pile(entry, job, &mut pass_on)?;
    let (grid, _) = stack(&planes, sides, Packing::AsStored, &mut notes)?;
    Ok((if channels > 1 { [1.0, 0.0] } else { scale }, notes, grid))
}

/// Hears of the voxels so far, after each frame.
type Listener<'a> = &'a mut dyn FnMut(&mut Voxels);

fn pile(entry: &Entry, job: &mut Job, listener: Listener) -> Result<Pile> {
    let mut pile = None;
    let mut bytes = Vec::new();
    job.files.expect(&entry.parts, limits::FILE_BYTES);
    for name in &entry.parts {
        let added = job
            .fill(name, &mut bytes)
            .and_then(|()| add(&bytes, entry.parts.len(), &mut pile, job, listener));
        added.map_err(|error| match error {
            Error::Unreadable(why) if entry.parts.len() > 1 => unreadable(format!("{name}: {why}")),
            other => other,
        })?;
    }
    pile.ok_or_else(|| unreadable("the series has no files"))
}

/// The frames so far, on the first one's scale.
struct Pile {
    store: Store,
    sides: [u64; 2],
    channels: usize,
    scale: [f64; 2],
    planes: Vec<Plane>,
    notes: Vec<String>,
}

fn add(bytes: &[u8], files: usize, pile: &mut Option<Pile>, job: &mut Job, listener: Listener) -> Result<()> {
    let file = File::new(bytes, true)?;
    let set = file.parser().until(tags::PIXELS)?;
    let frames = Frames::new(&set, &file.syntax)?;
    let (sides, channels) = (frames.layout.sides, frames.layout.channels);
    let total = files as u64 * frames.count as u64;
    limits::size([sides[0], sides[1], total * channels as u64])?;
    for frame in 0..frames.count {
        job.advance(pile.as_ref().map_or(0, |pile| pile.planes.len()), total as usize)?;
        let values = set.group(frame, tags::VALUE_TRANSFORMATION);
        let slope = values.number(tags::SLOPE).filter(|slope| slope.is_normal()).unwrap_or(1.0);
        let scale = [slope, values.number(tags::INTERCEPT).unwrap_or(0.0)];
        let (samples, sample) = frames.decode(frame)?;
        let pile = match pile {
            Some(pile) => pile,
            None => {
                let start = if sample.bytes() == 1 { sample } else { Sample::I16 };
                let store = Store::new(start, frames.layout.samples() * total as usize)?;
                let mut notes = Vec::new();
                if set.get(tags::MODALITY_LUT).is_some() {
                    notes.push("The image's modality table is not applied: values are as stored.".into());
                }
                pile.insert(Pile { store, sides, channels, scale, planes: Vec::new(), notes })
            }
        };
        if (sides, channels) != (pile.sides, pile.channels) || pile.planes.len() as u64 >= total {
            return Err(damaged("DICOM", "its size differs from the rest of the series"));
        }
        if scale == pile.scale || channels > 1 {
            pile.store.push_bytes(&samples, sample, false)?;
        } else {
            let [gain, shift] = [slope, scale[1] - pile.scale[1]].map(|part| part / pile.scale[0]);
            let mut values = sample.floats(&samples, false);
            values.iter_mut().for_each(|value| *value = (gain * f64::from(*value) + shift) as f32);
            pile.store.push(&values)?;
        }
        listener(&mut pile.store.voxels);
        pile.planes.push(Plane::of(&set, frame));
    }
    Ok(())
}

/// Moves frame `i` to slice `slices[i]`, in place.
fn reorder<T>(cells: &mut [T], mut slices: Vec<usize>) {
    let area = cells.len() / slices.len();
    for here in 0..slices.len() {
        while slices[here] != here {
            let there = slices[here];
            let (before, after) = cells.split_at_mut(there * area);
            before[here * area..][..area].swap_with_slice(&mut after[..area]);
            slices.swap(here, there);
        }
    }
}
