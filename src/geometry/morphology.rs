//! The morphological features of the Image Biomarker Standardisation Initiative (IBSI).

use serde::{Deserialize, Serialize};

use super::axes::{axis_lengths, ratio};
use super::diameter::longest_chord;
use super::mesh::mesh_area_and_volume;
use crate::grid::Shape;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Morphology {
    /// Inside the marching-cubes mesh.
    pub volume: f64,
    pub voxel_volume: f64,
    pub surface_area: f64,
    /// The area of a sphere of the same volume, over the shape's own.
    pub sphericity: f64,
    pub longest_diameter: f64,
    pub major_axis: f64,
    pub minor_axis: f64,
    pub least_axis: f64,
    /// Minor over major axis.
    pub elongation: f64,
    /// Least over major axis.
    pub flatness: f64,
}

/// Measures the shape as given, holes included. Flipping or swapping its axes changes nothing.
pub fn morphology(shape: &Shape) -> Morphology {
    let [surface_area, volume] = mesh_area_and_volume(shape);
    let [major_axis, minor_axis, least_axis] = axis_lengths(shape, 1);
    Morphology {
        volume,
        voxel_volume: shape.cells.count() as f64 * shape.axes.determinant(),
        surface_area,
        sphericity: ratio((36.0 * std::f64::consts::PI * volume * volume).cbrt(), surface_area),
        longest_diameter: longest_chord(shape, 3),
        major_axis,
        minor_axis,
        least_axis,
        elongation: ratio(minor_axis, major_axis),
        flatness: ratio(least_axis, major_axis),
    }
}
