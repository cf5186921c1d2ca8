//! Lobes and spikes: the stretches of an outline that stand out between two notches.

use serde::{Deserialize, Serialize};

use super::outline::{Outline, Stretch, between};

/// In mm: how deep a notch must be, and how tall a protrusion. Both must also clear the pixel staircase.
const LEAST_DEPTH: f64 = 0.4;
const LEAST_HEIGHT: f64 = 1.0;
/// In mm: a spike is on average narrower than this, and taller than it is wide.
const SPIKE_WIDTH: f64 = 3.5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum ProtrusionKind {
    Lobe,
    Spike,
}

/// Positions are in the cell coordinates of [`crate::grid::Shape::largest_section`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Protrusion {
    pub kind: ProtrusionKind,
    /// The outline from one notch to the next.
    pub path: Vec<[f64; 2]>,
    pub tip: [f64; 2],
    /// In mm, above the two notches.
    pub height: f64,
}

/// `size` is the width in mm of a disc with the section's area.
pub fn protrusions(outline: &Outline, size: f64) -> Vec<Protrusion> {
    let cell = |i: usize| outline.cells[i % outline.cells.len()].into();
    let describe = |stretch: &Stretch| {
        let ((tip, height), half) = (stretch.tip(), stretch.chord() / 2.0);
        // The body between two protrusions lies between notches too, but curves no more than the nodule does.
        let radius = if height < half { (height * height + half * half) / (2.0 * height) } else { half };
        let most_of_the_outline = 5 * (stretch.last - stretch.first) > 3 * outline.points.len();
        if height < LEAST_HEIGHT.max(2.0 * outline.staircase) || radius > 0.42 * size || most_of_the_outline {
            return None;
        }
        let width = stretch.area() / height;
        let kind =
            if width < SPIKE_WIDTH.min(0.85 * height) { ProtrusionKind::Spike } else { ProtrusionKind::Lobe };
        Some(Protrusion {
            kind,
            path: (stretch.first..=stretch.last).map(cell).collect(),
            tip: cell(tip),
            height,
        })
    };
    between(&outline.points, &notches(outline)).iter().filter_map(describe).collect()
}

/// The deepest point of each pocket of the hull, and of the pockets within those, as in Douglas and
/// Peucker's simplification.
fn notches(outline: &Outline) -> Vec<usize> {
    let least = LEAST_DEPTH.max(1.8 * outline.staircase);
    let (mut found, mut stretches) = (Vec::new(), outline.pockets());
    while let Some(stretch) = stretches.pop() {
        let [(inner, depth), (outer, height)] = [-1.0, 1.0].map(|side| stretch.farthest(side));
        let cut = if height > 2.0 * least {
            outer
        } else if -depth > least {
            found.push(inner % outline.points.len());
            inner
        } else {
            continue;
        };
        stretches.extend([Stretch { last: cut, ..stretch }, Stretch { first: cut, ..stretch }]);
    }
    found.sort_unstable();
    found
}
