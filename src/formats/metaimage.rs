//! MetaImage: .mha, or .mhd with its .raw or .zraw.

use flate2::bufread::ZlibDecoder;
use nalgebra::{Matrix3, Vector3};

use super::array::Array;
use super::job::{Job, Stream};
use super::opened::placed;
use super::samples::Sample;
use super::text_header::{Dialect, TextHeader};
use super::{Opened, limits, unreadable};
use crate::Result;
use crate::grid::Grid;

/// The format has no magic number, but its header must count the dimensions.
pub(super) fn recognise(start: &[u8]) -> bool {
    let counts = |line: &[u8]| {
        line.strip_prefix(b"NDims").is_some_and(|rest| rest.trim_ascii_start().starts_with(b"="))
    };
    start.split(|&byte| byte == b'\n').any(counts)
}

pub(super) const DIALECT: Dialect = Dialect {
    format: "MetaImage",
    separator: '=',
    is_last: |line| line.starts_with("ElementDataFile"),
    file_field: "elementdatafile",
};

pub(super) fn read(name: &str, job: &mut Job) -> Result<Opened> {
    let (header, voxel_file, mut stream) = TextHeader::open(&DIALECT, job.files, name, Stream::LARGE)?;
    let is = |field, value| header.text(field).eq_ignore_ascii_case(value);
    let sample = match header.text("elementtype") {
        "MET_UCHAR" => Sample::U8,
        "MET_CHAR" => Sample::I8,
        "MET_USHORT" => Sample::U16,
        "MET_SHORT" => Sample::I16,
        "MET_UINT" | "MET_ULONG" => Sample::U32,
        "MET_INT" | "MET_LONG" => Sample::I32,
        "MET_ULONG_LONG" => Sample::U64,
        "MET_LONG_LONG" => Sample::I64,
        "MET_FLOAT" => Sample::F32,
        "MET_DOUBLE" => Sample::F64,
        _ => return Err(header.invalid("elementtype")),
    };
    if !matches!(header.text("elementnumberofchannels"), "" | "1") {
        return Err(unreadable("MetaImage with several channels, such as colour, is not supported"));
    }
    let sizes: Vec<u64> = header.numbers("dimsize")?;
    let array = Array {
        grid: grid(&header, &sizes)?,
        layers: sizes.iter().skip(3).copied().fold(1, u64::saturating_mul),
        interleaved: false,
        sample,
        big_endian: is("binarydatabyteordermsb", "true") || is("elementbyteordermsb", "true"),
    };
    if let Some(other) = voxel_file {
        stream = Stream::open(job.files, &other, Stream::LARGE)?;
    }
    header.skip("headersize", &mut stream, &array)?;
    if is("binarydata", "false") {
        return array.read_text(stream);
    }
    array.read(if is("compresseddata", "true") { stream.through(ZlibDecoder::new) } else { stream }, job)
}

fn grid(header: &TextHeader, sizes: &[u64]) -> Result<Grid> {
    let count = sizes.len();
    if !(2..=10).contains(&count) {
        return Err(header.invalid("dimsize"));
    }
    let size = limits::size([sizes[0], sizes[1], sizes.get(2).copied().unwrap_or(1)])?;
    // Each field has several names.
    let field = |names: &[&str], length: usize| match names.iter().find(|name| !header.text(name).is_empty())
    {
        None => Ok(None),
        Some(name) => Some(header.numbers::<f64>(name)?)
            .filter(|all| all.len() >= length)
            .map(Some)
            .ok_or_else(|| header.invalid(name)),
    };
    let Some(steps) = field(&["elementspacing", "elementsize"], count)? else {
        return Ok(Grid::pixels(size));
    };
    let turn = field(&["transformmatrix", "rotation", "orientation"], count * count)?;
    let origin = field(&["offset", "position", "origin"], count)?.unwrap_or_default();
    let axes = Matrix3::from_fn(|part, axis| match &turn {
        _ if part >= count || axis >= count => 0.0,
        Some(turn) => turn[axis * count + part] * steps[axis],
        None => f64::from(part == axis) * steps[axis],
    });
    placed(size, axes, Vector3::from_fn(|part, _| origin.get(part).copied().unwrap_or(0.0)))
}
