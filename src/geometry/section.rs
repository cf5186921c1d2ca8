//! The measures of a 2D shape.

use serde::{Deserialize, Serialize};

use super::axes::{axis_lengths, ratio};
use super::diameter::longest_chord;
use crate::grid::Shape;

/// PyRadiomics' 2D shape features, under its names.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SectionFeatures {
    pub mesh_surface: f64,
    pub pixel_surface: f64,
    pub perimeter: f64,
    pub perimeter_surface_ratio: f64,
    /// The perimeter of a circle of the same area, over the shape's own.
    pub sphericity: f64,
    pub maximum_diameter: f64,
    pub major_axis_length: f64,
    pub minor_axis_length: f64,
    pub elongation: f64,
}

pub fn section_features(shape: &Shape) -> SectionFeatures {
    let squares = Squares::count(shape);
    let (mesh_surface, perimeter) = (squares.enclosed_cells() * cell_area(shape), squares.perimeter(shape));
    let [major, minor, _] = axis_lengths(shape, 0);
    SectionFeatures {
        mesh_surface,
        pixel_surface: area(shape),
        perimeter,
        perimeter_surface_ratio: ratio(perimeter, mesh_surface),
        sphericity: ratio(2.0 * (std::f64::consts::PI * mesh_surface).sqrt(), perimeter),
        maximum_diameter: diameter(shape),
        major_axis_length: major,
        minor_axis_length: minor,
        elongation: ratio(minor, major),
    }
}

/// The area of the set cells.
pub fn area(shape: &Shape) -> f64 {
    shape.cells.count() as f64 * cell_area(shape)
}

/// The length of the marching-squares outlines, those of holes included.
pub fn perimeter(shape: &Shape) -> f64 {
    Squares::count(shape).perimeter(shape)
}

/// The area-to-perimeter ratio.
pub fn apr(shape: &Shape) -> f64 {
    ratio(area(shape), perimeter(shape))
}

/// The longest distance between two points of the outline.
pub fn diameter(shape: &Shape) -> f64 {
    longest_chord(shape, 2)
}

fn cell_area(shape: &Shape) -> f64 {
    let [across, down, _] = shape.spacing();
    across * down
}

/// How often each 2 × 2 pattern occurs. From the lowest bit: top left, bottom left, top right, bottom right.
struct Squares([usize; 16]);

impl Squares {
    fn count(shape: &Shape) -> Self {
        let [width, height, _] = shape.cells.size;
        let blank = vec![false; width];
        let mut counts = [0; 16];
        let mut above = &blank[..];
        for below in shape.cells.cells.chunks(width.max(1)).take(height).chain([&blank[..]]) {
            let mut pattern = 0;
            for (&top, &bottom) in above.iter().zip(below) {
                pattern = pattern >> 2 | usize::from(top) << 2 | usize::from(bottom) << 3;
                if pattern != 0 {
                    counts[pattern] += 1;
                }
            }
            counts[pattern >> 2] += 1;
            above = below;
        }
        Self(counts)
    }

    fn total(&self, patterns: &[usize]) -> f64 {
        patterns.iter().map(|&pattern| self.0[pattern]).sum::<usize>() as f64
    }

    fn perimeter(&self, shape: &Shape) -> f64 {
        let (right, down) = (shape.axes.column(0), shape.axes.column(1));
        self.total(&[0b0101, 0b1010]) * right.norm()
            + self.total(&[0b0011, 0b1100]) * down.norm()
            + self.total(&[0b0001, 0b1000, 0b1110, 0b0111, 0b0110, 0b0110]) * (right - down).norm() / 2.0
            + self.total(&[0b0010, 0b0100, 0b1101, 0b1011, 0b1001, 0b1001]) * (right + down).norm() / 2.0
    }

    /// As in PyRadiomics, two cells that touch by a corner enclose nothing between them.
    fn enclosed_cells(&self) -> f64 {
        const EIGHTHS: [usize; 16] = [0, 1, 1, 4, 1, 4, 2, 7, 1, 2, 4, 7, 4, 7, 7, 8];
        self.0.iter().zip(EIGHTHS).map(|(count, eighths)| count * eighths).sum::<usize>() as f64 / 8.0
    }
}
