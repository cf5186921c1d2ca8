//! NRRD, attached or detached, including 3D Slicer's layered segmentations.

use std::io::BufRead;

use bzip2::bufread::MultiBzDecoder;
use flate2::bufread::MultiGzDecoder;
use nalgebra::{Matrix3, Vector3};

use super::array::Array;
use super::job::{Job, Stream};
use super::opened::{millimetres_in, placed};
use super::samples::Sample;
use super::text_header::{Dialect, TextHeader};
use super::{Opened, limits, unreadable};
use crate::Result;
use crate::grid::{Grid, Index};

pub(super) const DIALECT: Dialect =
    Dialect { format: "NRRD", separator: ':', is_last: str::is_empty, file_field: "datafile" };

pub(super) fn read(name: &str, job: &mut Job) -> Result<Opened> {
    let (header, voxel_file, mut stream) = TextHeader::open(&DIALECT, job.files, name, Stream::LARGE)?;
    let array = array(&header)?;
    if let Some(other) = voxel_file {
        stream = Stream::open(job.files, &other, Stream::LARGE)?;
    }
    let lines = header.numbers::<u16>("lineskip")?;
    for _ in 0..lines.first().copied().unwrap_or(0) {
        stream.most = stream.most.saturating_sub(stream.reader.skip_until(b'\n')? as u64);
    }
    stream = match header.text("encoding").to_lowercase().as_str() {
        "raw" => stream,
        "ascii" | "text" | "txt" => return array.read_text(stream),
        _ if header.text("byteskip") == "-1" => return Err(header.invalid("byteskip")),
        "gzip" | "gz" => stream.through(MultiGzDecoder::new),
        "bzip2" | "bz2" => Stream { most: u64::MAX, ..stream.through(MultiBzDecoder::new) },
        "" => return Err(header.invalid("encoding")),
        other => return Err(unreadable(format!("the NRRD encoding {other} is not supported"))),
    };
    header.skip("byteskip", &mut stream, &array)?;
    array.read(stream, job)
}

fn array(header: &TextHeader) -> Result<Array> {
    let sample = match header.text("type").trim_end_matches("_t").trim_end_matches(" int") {
        "uchar" | "unsigned char" | "uint8" => Sample::U8,
        "signed char" | "char" | "int8" => Sample::I8,
        "short" | "signed short" | "int16" => Sample::I16,
        "ushort" | "unsigned short" | "uint16" => Sample::U16,
        "int" | "signed" | "int32" => Sample::I32,
        "uint" | "unsigned" | "uint32" => Sample::U32,
        "longlong" | "long long" | "signed long long" | "int64" => Sample::I64,
        "ulonglong" | "unsigned long long" | "uint64" => Sample::U64,
        "float" => Sample::F32,
        "double" => Sample::F64,
        _ => return Err(header.invalid("type")),
    };
    let mut sizes: Vec<u64> = header.numbers("sizes")?;
    let first_kind = header.text("kinds").split(' ').next().unwrap_or_default();
    if first_kind.contains("color") {
        return Err(unreadable("colour NRRD is not supported"));
    }
    let interleaved =
        header.text("spacedirections").starts_with("none") || matches!(first_kind, "list" | "vector");
    if sizes.len() < 2 + usize::from(interleaved) {
        return Err(header.invalid("sizes"));
    }
    sizes.rotate_left(interleaved.into());
    let spatial = (sizes.len() - usize::from(interleaved)).min(3);
    let size = limits::size([sizes[0], sizes[1], if spatial > 2 { sizes[2] } else { 1 }])?;
    let layers = sizes[spatial..].iter().copied().fold(1, u64::saturating_mul);
    let big_endian = header.text("endian") == "big";
    Ok(Array { grid: grid(header, size, interleaved)?, layers, interleaved, sample, big_endian })
}

fn grid(header: &TextHeader, size: Index, interleaved: bool) -> Result<Grid> {
    let vectors = |name| -> Result<Vec<Vector3<f64>>> {
        let vector = |text: &str| {
            let parts = text.split_once(')')?.0.split(',').map(|part| part.trim().parse().ok());
            Some(Vector3::from_iterator(
                parts.chain(std::iter::repeat(Some(0.0))).take(3).collect::<Option<Vec<_>>>()?,
            ))
        };
        header
            .text(name)
            .split('(')
            .skip(1)
            .map(|text| vector(text).ok_or_else(|| header.invalid(name)))
            .collect()
    };
    let mut steps = vectors("spacedirections")?;
    if steps.is_empty() {
        let spacings = header.numbers::<f64>("spacings")?.into_iter().skip(interleaved.into());
        steps = spacings
            .zip(0..3)
            .filter(|(step, _)| step.is_finite())
            .map(|(step, axis)| Vector3::ith(axis, step))
            .collect();
    }
    if steps.len() < if size[2] > 1 { 3 } else { 2 } {
        return Ok(Grid::pixels(size));
    }
    steps.resize(3, Vector3::zeros());
    let flips = match header.text("space").to_lowercase().trim_end_matches("-time").trim_end_matches('t') {
        "right-anterior-superior" | "ras" => [-1.0, -1.0, 1.0],
        "left-anterior-superior" | "las" => [1.0, -1.0, 1.0],
        _ => [1.0; 3],
    };
    let unit = header.text("spaceunits").split('"').nth(1).and_then(millimetres_in).unwrap_or(1.0);
    let to_patient = Matrix3::from_diagonal(&flips.into()) * unit;
    let origin = vectors("spaceorigin")?.first().copied().unwrap_or_default();
    placed(size, to_patient * Matrix3::from_columns(&steps), to_patient * origin)
}
