//! From measures to classes.

mod glm;
mod knn;
mod published;
mod shape_class;

pub use glm::{Glm, logistic};
pub use knn::vote;
pub use published::{PER_CLASS, Published};
pub use shape_class::{Place, Probabilities, SPECTRUM_MODES, ShapeClassifier, Spectrum, TrainingShape};
