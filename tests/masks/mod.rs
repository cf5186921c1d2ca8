//! Reads a mask file as `lobula measure` does.

use std::path::Path;

use lobula::formats::open_bytes;
use lobula::grid::Shape;
use lobula::outline::{Picking, nodules};

/// The largest piece, or the largest label if labels are taken whole.
pub fn first_nodule(path: &Path, whole_labels: bool) -> Shape {
    let opened = open_bytes(&path.to_string_lossy(), &std::fs::read(path).unwrap()).unwrap();
    nodules(&opened, &Picking { whole_labels, ..Picking::default() }).unwrap().nodules[0].mask.shape()
}
