//! Masks to NIfTI-1.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use nalgebra::{Matrix3, Rotation3, UnitQuaternion};

use super::opened::mirror_xy;
use crate::grid::{Grid, Mask, Unit};
use crate::{Error, Result};

/// A label volume on `grid`, as .nii or .nii.gz. Mask `i` gets label `i + 1`; the later wins an overlap.
pub fn write_nifti(grid: &Grid, masks: &[Mask], gzip: bool) -> Result<Vec<u8>> {
    let [width, height, _] = grid.size;
    if masks.len() > 255 || grid.size.iter().any(|&side| side > i16::MAX as usize) {
        return Err(Error::TooLarge(
            "a saved mask holds at most 255 nodules, and 32,767 cells a side".into(),
        ));
    }
    let inside =
        |mask: &Mask| (0..3).all(|axis| mask.corner[axis] + mask.cells.size[axis] <= grid.size[axis]);
    if !masks.iter().all(inside) {
        return Err(Error::BadOption("a mask does not lie on the image's grid".into()));
    }
    let write = |file: &mut dyn Write| {
        file.write_all(&header(grid))?;
        // A slice at a time, so that a whole scan's mask is never held uncompressed.
        (0..grid.size[2]).try_for_each(|z| {
            let mut slice = vec![0; width * height];
            for (label, Mask { corner, cells, .. }) in (1..=255).zip(masks) {
                if let Some(own) = z.checked_sub(corner[2]).filter(|&own| own < cells.size[2]) {
                    for [x, y, _] in cells.slice(own).members() {
                        slice[(corner[1] + y) * width + corner[0] + x] = label;
                    }
                }
            }
            file.write_all(&slice)
        })
    };
    let mut bytes = Vec::new();
    if gzip {
        let mut file = GzEncoder::new(&mut bytes, Compression::fast());
        write(&mut file)?;
        file.finish()?;
    } else {
        write(&mut bytes)?;
    }
    Ok(bytes)
}

fn header(grid: &Grid) -> [u8; 352] {
    let mut bytes = [0; 352];
    let mut put = |offset: usize, field: &[u8]| bytes[offset..][..field.len()].copy_from_slice(field);
    let shorts = |values: &[usize]| values.iter().flat_map(|&v| (v as u16).to_le_bytes()).collect::<Vec<_>>();
    let reals = |values: &[f64]| values.iter().flat_map(|&v| (v as f32).to_le_bytes()).collect::<Vec<_>>();
    put(0, &348_u32.to_le_bytes());
    put(40, &shorts(&[3, grid.size[0], grid.size[1], grid.size[2], 1, 1, 1, 1]));
    put(70, &shorts(&[2, 8]));
    put(108, &reals(&[352.0, 1.0, 0.0]));
    put(344, b"n+1\0");
    // A spacing of zero is how NIfTI says that there is none.
    if grid.unit == Unit::Mm {
        let (axes, origin) = (mirror_xy() * grid.axes, mirror_xy() * grid.origin);
        let steps = [0, 1, 2].map(|axis| axes.column(axis).norm());
        let handedness = axes.determinant().signum();
        let signs = [1.0, 1.0, handedness];
        let turn = Matrix3::from_fn(|row, axis| axes[(row, axis)] * signs[axis] / steps[axis]);
        // A quaternion cannot hold a gantry tilt's shear; the affine can.
        let square = (turn.transpose() * turn - Matrix3::identity()).amax() < 1e-4;
        let turn = UnitQuaternion::from_rotation_matrix(&Rotation3::from_matrix_unchecked(turn));
        let turn = turn.imag() * turn.w.signum();
        put(76, &reals(&[handedness, steps[0], steps[1], steps[2], 1.0, 1.0, 1.0, 1.0]));
        put(123, &[2]);
        put(252, &shorts(&[square.into(), 1]));
        put(256, &reals(&[turn.x, turn.y, turn.z, origin.x, origin.y, origin.z]));
        for row in 0..3 {
            put(280 + 16 * row, &reals(&[axes[(row, 0)], axes[(row, 1)], axes[(row, 2)], origin[row]]));
        }
    }
    bytes
}
