//! Shapes, noise and a scan, made from a seed.

mod chest;
mod families;
mod figure;
mod noise;
pub mod scan;

pub use families::{CLOSE_CALL, Class, irregular_shape, paper_shape, smooth_shape, stream};
pub use figure::Figure;
pub use noise::{GRID_PIXELS, Noise, TRIAL_POINTS, harmonic_shape};
