//! A mask's labels and pieces, as nodules.

use super::gathered::Gathered;
use crate::formats::Opened;
use crate::grid::Mask;
use crate::{Result, each_type};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Picking {
    /// Measure each label whole, not piece by piece.
    pub whole_labels: bool,
    /// The column and row of the nodule, in a picture.
    pub click: Option<[usize; 2]>,
    /// For a grey picture, in its own values.
    pub threshold: Option<f64>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Nodule {
    pub mask: Mask,
    /// The value in a mask, a segment's number, or a colour as 0xRRGGBB; 1 for a plain shape.
    pub label: i64,
}

/// At least one nodule, the largest first.
#[derive(Debug, Clone, PartialEq)]
pub struct Found {
    pub nodules: Vec<Nodule>,
    /// What outlining assumed or dropped. The reader's notes stay in [`Opened`].
    pub notes: Vec<String>,
    pub grey: Option<super::Grey>,
}

/// The nodules of a mask or a picture.
pub fn nodules(opened: &Opened, picking: &Picking) -> Result<Found> {
    let grid = &opened.volume.grid;
    let mut gathered = Gathered::new(grid, picking);
    if !opened.segments.is_empty() {
        for segment in &opened.segments {
            let Mask { corner, cells, .. } = &segment.mask;
            gathered.add(*corner, cells.size, &cells.cells, |_| segment.label.into())?;
        }
    } else if opened.picture.is_some() && grid.size[2] == 1 {
        return super::picture::nodules(opened, picking);
    } else {
        for voxels in std::iter::once(&opened.volume.voxels).chain(&opened.layers) {
            if !each_type!(voxels, cells => super::stack::add(opened, cells, &mut gathered)?) {
                return super::picture::nodules(opened, picking);
            }
        }
    }
    gathered.finish()
}
