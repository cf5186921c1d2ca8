//! The grid that holds a set of parallel frames.

use nalgebra::Matrix3;

use super::plane::{Plane, SAME};
use crate::Result;
use crate::formats::opened::placed;
use crate::formats::{limits, unreadable};
use crate::grid::Grid;
use crate::order::SortByValue;

/// How far from its place on the grid a slice may lie, in steps. Scanners round their positions.
const SLACK: f64 = 0.2;

#[derive(Clone, Copy, PartialEq)]
pub enum Packing {
    /// A scan: one frame for each slice, evenly spaced.
    Full,
    /// Outlines: a slice may have several frames, or none.
    Sparse,
    /// For a report: every frame is a slice, at the median gap.
    AsStored,
}

/// The grid of frames of one size, and the slice of each frame. There must be at least one.
pub fn stack(
    planes: &[Plane],
    sides: [u64; 2],
    packing: Packing,
    notes: &mut Vec<String>,
) -> Result<(Grid, Vec<usize>)> {
    let first = &planes[0];
    if !planes.iter().all(|plane| plane.matches(first)) {
        return Err(unreadable("the frames differ in orientation or pixel size, so they form no volume"));
    }
    let mut order: Vec<_> = (0..planes.len()).collect();
    let mut slices = order.clone();
    let (mut step, mut count) = (first.normal() * first.depth.unwrap_or(1.0), planes.len());
    if planes.iter().all(|plane| plane.position.is_some()) {
        order.sort_by_value(|&slice| planes[slice].height());
        let gaps: Vec<_> =
            order.windows(2).map(|pair| planes[pair[1]].height() - planes[pair[0]].height()).collect();
        let usual = usual_gap(&gaps, first.depth.filter(|_| packing == Packing::Sparse), packing);
        count = 1;
        slices[order[0]] = 0;
        for (gap, &frame) in gaps.iter().zip(&order[1..]) {
            let steps = if packing == Packing::Sparse { (gap / usual.unwrap_or(1.0)).round() } else { 1.0 };
            count = limits::size([sides[0], sides[1], (count as u64).saturating_add(steps as u64)])?[2];
            slices[frame] = count - 1;
        }
        let [low, high] = [0, order.len() - 1].map(|end| planes[order[end]].corner());
        step = if count > 1 { (high - low) / (count - 1) as f64 } else { step };
        let astray = |(plane, &slice): (&Plane, &usize)| {
            let off = plane.corner() - low - step * slice as f64;
            let sideways =
                off.cross(&first.normal()).norm() > first.spacing.map_or(1.0, |steps| steps[0]) / 2.0;
            sideways || off.dot(&first.normal()).abs() > SLACK * step.dot(&first.normal())
        };
        let repeated = packing != Packing::Sparse && gaps.iter().any(|&gap| gap < SAME);
        if repeated || planes.iter().zip(&slices).any(astray) {
            let why = unplaceable(&gaps, repeated);
            if packing != Packing::AsStored {
                return Err(unreadable(why));
            }
            notes.push(format!("Described as stored: {why}."));
            step = first.normal() * usual.or(first.depth).unwrap_or(1.0);
        }
    } else if packing == Packing::Sparse && count > 1 {
        return Err(unreadable("the segmentation's frames have no positions, so they cannot be placed"));
    } else if count > 1 {
        notes.push(
            "The frames have no positions, and are stacked as stored, the stated depth apart or else 1 mm."
                .into(),
        );
    }
    let size = limits::size([sides[0], sides[1], count as u64])?;
    let Some([across, down]) = first.spacing else { return Ok((Grid::pixels(size), slices)) };
    let axes = Matrix3::from_columns(&[first.directions[0] * across, first.directions[1] * down, step]);
    Ok((placed(size, axes, planes[order[0]].corner())?, slices))
}

fn usual_gap(gaps: &[f64], stated: Option<f64>, packing: Packing) -> Option<f64> {
    let mut gaps: Vec<_> = gaps.iter().copied().filter(|&gap| gap >= SAME).collect();
    gaps.sort_by_value(|&gap| gap);
    let least = *gaps.first()?;
    if packing != Packing::Sparse {
        return Some(gaps[gaps.len() / 2]);
    }
    // Outlines on lone slices may be far apart. A gap that repeats is the scan's own, whatever the header says.
    let near = &gaps[..gaps.partition_point(|&gap| gap < 1.3 * least)];
    let divides =
        |stated: &f64| least > 1.9 * stated && (least / stated - (least / stated).round()).abs() < 0.05;
    stated
        .filter(|stated| near.len() == 1 && divides(stated))
        .or(Some(near.iter().sum::<f64>() / near.len() as f64))
}

fn unplaceable(gaps: &[f64], repeated: bool) -> String {
    let [least, most] = [f64::min, f64::max].map(|pick| gaps.iter().copied().reduce(pick).unwrap_or(0.0));
    if repeated {
        "several slices lie at the same position, as in a series of several phases".into()
    } else if most - least > 0.01 * most {
        format!("the slice gaps are uneven, from {least:.2} to {most:.2} mm: slices may be missing")
    } else {
        "the slices are shifted sideways from one another, so they form no volume".into()
    }
}
