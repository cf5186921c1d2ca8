//! From measures to classes.

mod glm;

pub use glm::{Glm, logistic};
