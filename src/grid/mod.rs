//! Cells on a regular grid, and where they lie in the patient.

mod mask;
mod pieces;
mod placement;
mod raster;
mod shape;
mod volume;

pub use mask::Mask;
pub use pieces::{Piece, fill_holes, largest_piece, pieces};
pub use placement::{Grid, Unit};
pub use raster::{Index, Raster};
pub use shape::Shape;
pub use volume::{Volume, Voxels};
