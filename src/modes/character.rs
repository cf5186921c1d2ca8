//! How much of a mode is bending, twisting and stretching.
//!
//! The body is cut across its long axis, as beam theory does. A slice that shifts along that axis
//! stretches, one that turns about it twists, and any other shift or turn bends. What deforms the
//! slice itself is bending if it moves through the body's thickness, and stretching if not.

use std::collections::BTreeMap;

use nalgebra::{Matrix3, Vector3};
use serde::Serialize;

use super::Modes;
use crate::grid::principal_axes;

/// Shares of the mode's motion, which sum to one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Character {
    pub bending: f64,
    pub twisting: f64,
    pub stretching: f64,
}

struct Slice {
    /// Each pseudoatom's number, and its place from the slice's centre.
    atoms: Vec<(usize, Vector3<f64>)>,
    inertia: Matrix3<f64>,
}

impl Modes {
    pub fn characters(&self) -> Vec<Character> {
        let vector = |xyz: [f32; 3]| Vector3::from(xyz).cast::<f64>();
        let centre =
            self.atoms.iter().map(|&atom| vector(atom)).sum::<Vector3<f64>>() / self.atoms.len() as f64;
        let offsets: Vec<_> = self.atoms.iter().map(|&atom| (vector(atom) - centre, 1.0)).collect();
        let axes = principal_axes(&offsets);
        let [along, through] = [0, 2].map(|axis| axes.column(axis).into_owned());
        let slices = slices(offsets.iter().map(|(offset, _)| *offset), along);
        let character = |motion: &[[f32; 3]]| {
            let mut shares = Character::default();
            for Slice { atoms, inertia } in &slices {
                let count = atoms.len() as f64;
                let shift = atoms.iter().map(|&(i, _)| vector(motion[i])).sum::<Vector3<f64>>() / count;
                let momentum: Vector3<f64> = atoms.iter().map(|(i, at)| at.cross(&vector(motion[*i]))).sum();
                let turn = inertia.try_inverse().unwrap_or_default() * momentum;
                let stretch = count * shift.dot(&along).powi(2);
                let twist = momentum.dot(&along).powi(2) / along.dot(&(inertia * along));
                shares.stretching += stretch;
                shares.twisting += twist;
                shares.bending += count * shift.norm_squared() - stretch + turn.dot(&momentum) - twist;
                for (i, at) in atoms {
                    let rest = vector(motion[*i]) - shift - turn.cross(at);
                    shares.bending += rest.dot(&through).powi(2);
                    shares.stretching += rest.norm_squared() - rest.dot(&through).powi(2);
                }
            }
            shares
        };
        self.modes.iter().map(|mode| character(&mode.motion)).collect()
    }
}

fn slices(offsets: impl Iterator<Item = Vector3<f64>>, along: Vector3<f64>) -> Vec<Slice> {
    let mut by_distance: BTreeMap<i32, Vec<(usize, Vector3<f64>)>> = BTreeMap::new();
    for (i, offset) in offsets.enumerate() {
        // The quarter keeps a row of cells from straddling two slices.
        by_distance.entry((offset.dot(&along) + 0.25).floor() as i32).or_default().push((i, offset));
    }
    let slice = |mut atoms: Vec<(usize, Vector3<f64>)>| {
        let centre = atoms.iter().map(|(_, at)| at).sum::<Vector3<f64>>() / atoms.len() as f64;
        atoms.iter_mut().for_each(|(_, at)| *at -= centre);
        let moment = |at: &Vector3<f64>| Matrix3::identity() * at.norm_squared() - at * at.transpose();
        // The trace added keeps a slice of one pseudoatom invertible.
        let inertia =
            atoms.iter().map(|(_, at)| moment(at)).sum::<Matrix3<f64>>() + Matrix3::identity() * 1e-4;
        Slice { atoms, inertia }
    };
    by_distance.into_values().map(slice).collect()
}
