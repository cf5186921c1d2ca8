//! Lengths, areas and volumes, on the mask's own grid and in its unit.

mod axes;
mod contour;
mod cube;
mod diameter;
mod mesh;
mod morphology;
mod section;

pub use contour::contours;
pub use mesh::{Mesh, mesh};
pub use morphology::{Morphology, morphology};
pub use section::{SectionFeatures, apr, area, diameter, perimeter, section_features};
