//! Cells on a regular grid, and where they lie in the patient.

pub mod align;
mod mask;
mod pieces;
mod placement;
mod raster;
mod resample;
mod shape;
mod smooth;
mod thin_parts;
mod upright;
mod volume;

pub use mask::Mask;
pub use pieces::{Piece, fill_holes, largest_piece, pieces};
pub use placement::{Grid, Unit};
pub use raster::{Index, Raster};
pub use resample::{Resampled, Resampler, principal_axes};
pub use shape::Shape;
pub use smooth::SmoothMask;
pub use volume::{Volume, Voxels};
