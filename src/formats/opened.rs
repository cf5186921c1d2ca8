//! What reading an entry gives.

use nalgebra::{Matrix3, Vector3};

use super::unreadable;
use crate::Result;
use crate::grid::{Grid, Index, Mask, Unit, Volume, Voxels, align};

#[derive(Debug, Clone, PartialEq)]
pub struct Opened {
    /// The scan or mask; a picture's brightness; or, for segments, a map of their labels.
    pub volume: Volume,
    /// The rest of a 4D file, such as a segmentation's other layers, on the same grid and scale.
    pub layers: Vec<Voxels>,
    /// Outlines that the file stores one by one. They may overlap.
    pub segments: Vec<Segment>,
    /// Present when the file is a picture, whose background need not be zero.
    pub picture: Option<Picture>,
    /// What was assumed or dropped.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Segment {
    pub label: u32,
    pub mask: Mask,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Picture {
    /// Absent when every pixel is grey.
    pub colour: Option<Vec<[u8; 3]>>,
    /// Absent when every pixel is equally opaque.
    pub alpha: Option<Vec<u8>>,
    pub lossy: bool,
}

impl From<Volume> for Opened {
    fn from(volume: Volume) -> Self {
        Self { volume, layers: Vec::new(), segments: Vec::new(), picture: None, notes: Vec::new() }
    }
}

impl Opened {
    pub(super) fn placed_on(self, image: &Grid) -> Result<Self> {
        let mut placed = self.moved_to(image)?;
        placed.segments.iter_mut().for_each(|segment| segment.mask.grid = placed.volume.grid.clone());
        Ok(placed)
    }

    fn moved_to(mut self, image: &Grid) -> Result<Self> {
        let own = self.volume.grid.clone();
        if own == *image {
            return Ok(self);
        }
        let by_index = own.unit == Unit::Px || image.unit == Unit::Px || self.picture.is_some();
        // Tools that work on bare arrays save a mask with the default origin and axes.
        let unplaced = own.origin == Vector3::zeros() && own.axes.abs() == Matrix3::identity();
        if own.size == image.size && (by_index || unplaced) {
            if image.unit == Unit::Mm {
                self.notes.push("The mask has no position of its own, so it takes the image's.".into());
                self.volume.grid = image.clone();
            }
            return Ok(self);
        }
        if by_index && own.size == [image.size[0], image.size[1], 1] {
            self.notes.push("The mask is one slice with no position; it takes the image's spacing.".into());
            self.volume.grid = Grid { size: own.size, ..image.clone() };
            return Ok(self);
        }
        if by_index && own.size == [image.size[2], image.size[1], image.size[0]] && self.picture.is_none() {
            self.notes
                .push("The mask's axes are in the reverse of the image's order, and were swapped.".into());
            let axes = Matrix3::from_columns(&[2, 1, 0].map(|axis| image.axes.column(axis)));
            self.volume.grid = Grid { size: own.size, axes, ..image.clone() };
        } else if by_index {
            let sides = |[x, y, z]: Index| format!("{x} × {y} × {z}");
            return Err(unreadable(format!(
                "the mask ({}) and the image ({}) differ in size, and have no positions to match them by",
                sides(own.size),
                sides(image.size)
            )));
        }
        let from = std::mem::replace(&mut self.volume.grid, image.clone());
        let mut outside: f64 = 0.0;
        for voxels in std::iter::once(&mut self.volume.voxels).chain(&mut self.layers) {
            let placed = align::resample(voxels, &from, image);
            (*voxels, outside) = (placed.voxels, outside.max(placed.outside));
        }
        for segment in &mut self.segments {
            segment.mask = align::resample_mask(&segment.mask, &from, image);
        }
        self.segments.retain(|segment| segment.mask.cells.cells.contains(&true));
        self.note_outside(outside)?;
        if !align::shares_cells(&from, image) {
            self.notes.push("The mask was resampled to the image's grid, by nearest neighbour.".into());
        }
        Ok(self)
    }

    fn note_outside(&mut self, fraction: f64) -> Result<()> {
        if fraction >= 1.0 {
            return Err(unreadable("the mask lies outside the image: it belongs to another scan"));
        }
        if fraction > 0.0 {
            let percent = (100.0 * fraction).ceil();
            self.notes.push(format!("{percent}% of the mask lies outside the image, and is left out."));
        }
        Ok(())
    }
}

/// A grid in millimetres from a header's numbers, which must span space.
pub(super) fn placed(size: Index, mut axes: Matrix3<f64>, origin: Vector3<f64>) -> Result<Grid> {
    if size[2] == 1 && axes.column(2).norm() == 0.0 {
        axes.set_column(2, &axes.column(0).cross(&axes.column(1)).normalize());
    }
    let lengths = [0, 1, 2].map(|axis| axes.column(axis).norm());
    let sound = lengths.iter().all(|length| (1e-9..1e9).contains(length))
        && axes.determinant().abs() > 0.01 * lengths.iter().product::<f64>()
        && origin.norm() < 1e12;
    if !sound {
        return Err(unreadable(
            "the file's spacing or orientation is impossible: zero, flat or not a number",
        ));
    }
    Ok(Grid { size, axes, origin, unit: Unit::Mm })
}

/// Turns NIfTI's right, front and head into DICOM's left, back and head, and back again.
pub(super) fn mirror_xy() -> Matrix3<f64> {
    Matrix3::from_diagonal(&Vector3::new(-1.0, -1.0, 1.0))
}

pub(super) fn millimetres_in(unit: &str) -> Option<f64> {
    match unit {
        "mm" => Some(1.0),
        "cm" => Some(10.0),
        "m" => Some(1e3),
        "micron" | "microns" | "um" | "µm" | "\\u00B5m" => Some(1e-3),
        _ => None,
    }
}
