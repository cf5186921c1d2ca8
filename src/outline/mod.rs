//! From a mask, a picture or a click in a CT to the nodules in it.

pub mod brush;
pub mod click;
mod gathered;
mod labels;
mod picture;
mod stack;

pub use gathered::SMALLEST_SECTION;
pub use labels::{Found, Nodule, Picking, nodules};
pub use picture::{Grey, brightness};
pub use stack::is_scan;
