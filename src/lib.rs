//! Measures the shape of a lung nodule by its normal modes and its self-overlap.
//!
//! Data flows one way: Volume → Mask → Shape → Network → Modes → Measures → Prediction.
//! Each module uses only those declared above it.

pub mod error;

pub mod order;

pub mod stats;

pub mod grid;

pub mod formats;

pub mod outline;

pub mod geometry;

pub mod lidc;

pub mod lanczos;

pub mod modes;

pub mod overlap;

pub mod simulate;

pub mod classify;

pub mod margin;
pub mod standard;

pub mod pipeline;

pub mod own_classes;

pub mod experiments;

pub mod work;

pub mod gallery;

pub mod batch;

#[cfg(target_arch = "wasm32")]
pub mod wasm;

pub use error::{Error, Result};
