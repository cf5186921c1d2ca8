//! From a mask, a picture or a click in a CT to the nodules in it.

pub mod click;
mod labels;
mod picture;
mod picture_flat;
mod picture_grey;
mod picture_neck;
mod picture_stack;
mod picture_tones;

pub use labels::{Found, Nodule, Picking, nodules};
pub use picture::brightness;
pub use picture_grey::Grey;
