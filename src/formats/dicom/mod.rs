//! DICOM images, segmentations and structure sets.
//!
//! The parser needs no data dictionary: it keeps values as bytes, and the readers know their few tags.

mod codecs;
mod dataset;
pub mod file;
mod huffman;
mod jpeg;
mod jpeg2000;
mod parser;
mod pixels;
mod plane;
pub mod rtstruct;
pub mod seg;
pub mod series;
mod stack;
pub mod survey;
mod tags;
