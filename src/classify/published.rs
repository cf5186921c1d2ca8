//! The paper's classifier: k nearest neighbours on the projection alone.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::vote;
use crate::simulate::Class;

/// The paper has this many training shapes of each class, and takes as many neighbours.
pub const PER_CLASS: usize = 10;

/// Each training shape's projection and class.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Published(pub Vec<(f64, Class)>);

impl Published {
    /// `examples/fit_classes.rs` makes the file.
    pub fn built_in() -> &'static Self {
        static MODEL: LazyLock<Published> = LazyLock::new(|| {
            serde_json::from_str(include_str!("../../models/published.json")).expect("a built-in model")
        });
        &MODEL
    }

    pub fn class(&self, projection: f64) -> Class {
        let neighbours = self.0.iter().map(|&(other, class)| ((other - projection).abs(), class));
        vote(neighbours, PER_CLASS).unwrap_or(Class::Circular)
    }
}
