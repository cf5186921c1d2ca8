//! The five numbers that the margin model reads from a mask.

use super::outline::Outline;
use super::scales::moved;
use crate::geometry::area;
use crate::grid::{Shape, fill_holes, largest_piece};
use crate::order::SortByValue;

/// A name, a unit and a sentence for each feature. A mask of one slice lacks the last.
pub const FEATURES: [[&str; 3]; 5] = [
    ["Size", "mm", "The width of a disc with the largest section's area."],
    ["Notch depth", "mm", "The summed depth of the notches in a slice's outline."],
    ["Fine self-overlap", "mm²", "The area of a slice that a blur of 0.7 mm moves."],
    ["Coarse self-overlap", "mm²", "The area of a slice that a blur of 1.5 mm moves."],
    ["3D self-overlap", "mm³", "The volume that a blur of 1.5 mm moves."],
];
/// A little under LIDC's median of each measure after size. Added before the logarithm, so that values
/// near zero, which are mostly rounding to pixels, count for little.
const FLOORS: [f64; 4] = [0.2, 0.3, 1.0, 10.0];
/// In mm. A larger shape is measured as if shrunk to this, which bounds the work.
const LARGEST: f64 = 80.0;
const MOST_SLICES: usize = 11;

/// A nodule cut into the sections that its features are averaged over.
pub struct Sections {
    pub whole: Shape,
    /// Each one's largest part with its holes filled, the largest section first.
    pub sections: Vec<Shape>,
    pub shrunk: bool,
}

impl Sections {
    pub fn new(shape: &Shape) -> Self {
        let mut whole = shape.with_cells(shape.cells.trimmed());
        let depth = whole.cells.size[2];
        let spanned = if depth > 1 { 3 } else { 2 };
        let extent = |axis: usize| {
            (0..spanned).map(|i| whole.axes[(axis, i)].abs() * whole.cells.size[i] as f64).sum()
        };
        let scale = (LARGEST / (0..spanned).map(extent).fold(0.0, f64::max)).min(1.0);
        whole.axes *= scale;
        let (largest, stride) = (whole.largest_slice(), depth.div_ceil(MOST_SLICES).max(1));
        let mut slices: Vec<_> = (largest % stride..depth).step_by(stride).collect();
        slices.sort_by_value(|&z| f64::from(z != largest));
        let sections = slices.into_iter().map(|z| whole.cells.slice(z)).filter(|cells| cells.count() > 0);
        let sections = sections.map(|cells| whole.with_cells(fill_holes(&largest_piece(&cells)))).collect();
        Self { whole, sections, shrunk: scale < 1.0 }
    }

    /// A measure's mean over the sections, weighted by their areas.
    pub fn mean(&self, measure: impl Fn(&Shape) -> f64) -> f64 {
        let total: f64 = self.sections.iter().map(area).sum();
        self.sections.iter().map(|section| measure(section) * area(section) / total).sum()
    }

    /// The width of a disc with the largest section's area.
    pub fn size(&self) -> f64 {
        self.sections.first().map_or(0.0, |section| (4.0 * area(section) / std::f64::consts::PI).sqrt())
    }

    /// The values of [`FEATURES`], in their units.
    pub fn measures(&self) -> Vec<f64> {
        let mut measures = vec![self.size(), self.mean(|section| Outline::new(section).notch_depth())];
        measures.extend([0.7, 1.5].map(|sigma| self.mean(|section| moved(section, 2, sigma))));
        if self.sections.len() > 1 {
            measures.push(moved(&self.whole, 3, 1.5));
        }
        measures
    }
}

/// What the model takes: the logarithm of the size, and of each other measure relative to it.
pub fn features(measures: &[f64]) -> Vec<f64> {
    let size = measures[0].max(1.0);
    let relative = |(i, measure): (usize, &f64)| (measure + FLOORS[i]) / size.powi(if i < 3 { 1 } else { 2 });
    [size].into_iter().chain(measures[1..].iter().enumerate().map(relative)).map(f64::ln).collect()
}
