//! NumPy's .npy. An array's last axis is the column, as in `array[slice, row, column]`.

use nalgebra::Matrix3;

use super::array::Array;
use super::job::{Job, Stream};
use super::samples::Sample;
use super::{Opened, damaged, limits, unreadable};
use crate::Result;
use crate::grid::{Grid, align};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

pub(super) fn read(name: &str, job: &mut Job) -> Result<Opened> {
    let broken = || damaged("NumPy", "its header is invalid");
    let mut stream = Stream::open(job.files, name, Stream::LARGE)?.gunzipped()?;
    let version = *stream.up_to(8)?.get(6).ok_or_else(broken)?;
    let length = stream
        .up_to(if version == 1 { 2 } else { 4 })?
        .iter()
        .rfold(0, |sum, &byte| sum << 8 | u64::from(byte));
    limits::at_most(length, limits::TEXT_HEADER_BYTES, "bytes in a text header")?;
    let header = String::from_utf8_lossy(&stream.up_to(length)?).replace('"', "'").replace(' ', "");
    let between = |start, end| Some(header.split_once(start)?.1.split_once(end)?.0);
    let code = between("'descr':", ',').ok_or_else(broken)?.trim_matches('\'');
    let sample = match code.trim_start_matches(['<', '>', '|', '=']) {
        "b1" | "u1" => Sample::U8,
        "i1" => Sample::I8,
        "u2" => Sample::U16,
        "i2" => Sample::I16,
        "u4" => Sample::U32,
        "i4" => Sample::I32,
        "u8" => Sample::U64,
        "i8" => Sample::I64,
        "f4" => Sample::F32,
        "f8" => Sample::F64,
        _ => {
            return Err(unreadable(format!(
                "the NumPy type {code:.16} is not supported: save integers or float32"
            )));
        }
    };
    let sides = between("'shape':(", ')').ok_or_else(broken)?.split_terminator(',');
    let mut shape: Vec<u64> =
        sides.map(|side| side.trim_end_matches('L').parse().map_err(|_| broken())).collect::<Result<_>>()?;
    // Networks add axes of length one, for the batch and the channel.
    while let Some(spare) = shape.iter().position(|&side| side == 1).filter(|_| shape.len() > 2) {
        shape.remove(spare);
    }
    let size = match shape[..] {
        [rows, columns] => limits::size([columns, rows, 1])?,
        [rows, columns, 3 | 4] if rows.min(columns) > 16 && job.onto.is_none() && !job.as_stored => {
            return Err(unreadable(
                "the NumPy array may be in colour, or have its slices last: save it as [slice, row, column]",
            ));
        }
        [slices, rows, columns] => limits::size([columns, rows, slices])?,
        _ => return Err(unreadable(format!("the NumPy array has {} axes: it needs 2 or 3", shape.len()))),
    };
    let (upright, fortran) = (Grid::pixels(size), header.contains("'fortran_order':True"));
    let order = if !fortran {
        [0, 1, 2]
    } else if size[2] == 1 {
        [1, 0, 2]
    } else {
        [2, 1, 0]
    };
    let axes = Matrix3::from_fn(|part, axis| f64::from(part == order[axis]));
    let grid = Grid { size: order.map(|axis| size[axis]), axes, ..upright.clone() };
    let array = Array { grid, layers: 1, interleaved: false, sample, big_endian: code.starts_with('>') };
    let mut opened = array.read(stream, job)?;
    if fortran {
        opened.volume.voxels = align::resample(&opened.volume.voxels, &array.grid, &upright).voxels;
        opened.volume.grid = upright;
    }
    Ok(opened)
}
