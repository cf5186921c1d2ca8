//! NIfTI-1 and NIfTI-2, alone or as a .hdr and .img pair, and their forerunner Analyze.

use nalgebra::{Matrix3, Matrix3x4, Quaternion, UnitQuaternion, Vector3};

use super::array::Array;
use super::files::{companion, split};
use super::job::{Job, Stream};
use super::opened::{mirror_xy, placed};
use super::samples::Sample;
use super::{Files, Opened, damaged, limits, unreadable};
use crate::Result;
use crate::grid::{Grid, Index};

pub(super) struct Header<'a> {
    bytes: &'a [u8],
    big_endian: bool,
    second_version: bool,
}

impl<'a> Header<'a> {
    pub fn recognise(bytes: &'a [u8]) -> Option<Self> {
        let first = *bytes.first_chunk()?;
        let big_endian = matches!(u32::from_be_bytes(first), 348 | 540);
        let length = if big_endian { u32::from_be_bytes(first) } else { u32::from_le_bytes(first) };
        matches!(length, 348 | 540).then_some(Self { bytes, big_endian, second_version: length == 540 })
    }

    fn magic(&self) -> &[u8] {
        self.bytes.get(if self.second_version { 4..7 } else { 344..347 }).unwrap_or_default()
    }

    /// The file that holds the voxels, if the header is one of a pair.
    pub fn voxel_file(&self, files: &dyn Files, name: &str) -> Result<Option<String>> {
        if self.bytes.len() < if self.second_version { 540 } else { 348 } {
            return Err(damaged("NIfTI", "it ends within its header"));
        }
        if self.magic().starts_with(b"n+") {
            return Ok(None);
        }
        let own = split(name).1.trim_end_matches(".gz");
        let image = format!("{}.img", own.rsplit_once('.').map_or(own, |(stem, _)| stem));
        companion(files, name, &format!("{image}.gz")).or_else(|_| companion(files, name, &image)).map(Some)
    }

    /// Item `i` of a field, given its offset and type in each version.
    fn field(&self, first: (usize, Sample), second: (usize, Sample), i: usize) -> f64 {
        let (offset, sample) = if self.second_version { second } else { first };
        let mut packed = [0; 8];
        let number = &mut packed[..sample.bytes()];
        number.copy_from_slice(&self.bytes[offset + i * sample.bytes()..][..sample.bytes()]);
        if self.big_endian {
            number.reverse();
        }
        match sample {
            Sample::F64 => f64::from_le_bytes(packed),
            Sample::F32 => decimal(f32::from_bits(u64::from_le_bytes(packed) as u32)),
            _ => u64::from_le_bytes(packed) as f64,
        }
    }

    fn real(&self, first: usize, second: usize, i: usize) -> f64 {
        self.field((first, Sample::F32), (second, Sample::F64), i)
    }

    fn grid(&self, size: Index) -> Result<Grid> {
        let is_nifti = self.magic().starts_with(b"n");
        let has_form = |i| is_nifti && self.field((252, Sample::U16), (344, Sample::U32), i) > 0.0;
        let units = self.field((123, Sample::U8), (500, Sample::U32), 0) as u32 & 7;
        let millimetres = if is_nifti && units == 1 {
            1e3
        } else if is_nifti && units == 3 {
            1e-3
        } else {
            1.0
        };
        let from_ras = |axes: Matrix3<f64>, origin: Vector3<f64>| {
            placed(size, mirror_xy() * axes * millimetres, mirror_xy() * origin * millimetres)
        };
        if has_form(1) {
            let affine = Matrix3x4::from_fn(|row, column| self.real(280, 400, 4 * row + column));
            if let Ok(grid) = from_ras(affine.fixed_columns::<3>(0).into(), affine.column(3).into()) {
                return Ok(grid);
            }
        }
        let mut steps = Vector3::from_fn(|axis, _| self.real(76, 104, axis + 1).abs());
        if steps.x == 0.0 || steps.y == 0.0 || (steps.z == 0.0 && size[2] > 1) {
            return Ok(Grid::pixels(size));
        }
        if !has_form(0) {
            return placed(size, Matrix3::from_diagonal(&steps) * millimetres, Vector3::zeros());
        }
        if self.real(76, 104, 0) < 0.0 {
            steps.z = -steps.z;
        }
        let [turn, origin] = [0, 3].map(|start| Vector3::from_fn(|i, _| self.real(256, 352, start + i)));
        // Rounding to single precision must not turn a half turn into a slight tilt.
        let square = 1.0 - turn.norm_squared();
        let whole = Quaternion::from_parts(if square < 1e-7 { 0.0 } else { square.sqrt() }, turn);
        let rotation = UnitQuaternion::from_quaternion(whole).to_rotation_matrix();
        from_ras(rotation * Matrix3::from_diagonal(&steps), origin)
    }

    fn array(&self) -> Result<Array> {
        let dim = |i| self.field((40, Sample::U16), (16, Sample::U64), i) as u64;
        if !(1..=7).contains(&dim(0)) {
            return Err(damaged("NIfTI", format!("it claims {} dimensions", dim(0))));
        }
        let side = |i: usize| if i as u64 <= dim(0) { dim(i) } else { 1 };
        let sample = match self.field((70, Sample::U16), (12, Sample::U16), 0) as u16 {
            2 => Sample::U8,
            4 => Sample::I16,
            8 => Sample::I32,
            16 => Sample::F32,
            64 => Sample::F64,
            256 => Sample::I8,
            512 => Sample::U16,
            768 => Sample::U32,
            1024 => Sample::I64,
            1280 => Sample::U64,
            other => {
                return Err(unreadable(format!(
                    "NIfTI data type {other} is not supported: voxels must be real numbers, not colour or complex"
                )));
            }
        };
        Ok(Array {
            grid: self.grid(limits::size([1, 2, 3].map(side))?)?,
            layers: (4..=7).map(|i| side(i).max(1)).fold(1, u64::saturating_mul),
            interleaved: false,
            sample,
            big_endian: self.big_endian,
        })
    }
}

/// The number that was meant: 0.7, where a cast gives 0.699999988. A mask then has one spacing in every format.
fn decimal(value: f32) -> f64 {
    let short = (f64::from(value) * 1e6).round() / 1e6;
    if short as f32 == value { short } else { value.into() }
}

pub(super) fn read(name: &str, job: &mut Job) -> Result<Opened> {
    let files = job.files;
    let mut stream = Stream::open(files, name, Stream::LARGE)?.gunzipped()?;
    let mut bytes = stream.up_to(348)?;
    if Header::recognise(&bytes).is_some_and(|header| header.second_version) {
        bytes.extend(stream.up_to(540 - 348)?);
    }
    let header = Header::recognise(&bytes).ok_or_else(|| damaged("NIfTI", "it has no header"))?;
    let voxel_file = header.voxel_file(files, name)?;
    let array = header.array()?;
    let offset = header.field((108, Sample::F32), (168, Sample::U64), 0) as u64;
    match voxel_file {
        Some(image) => {
            stream = Stream::open(files, &image, Stream::LARGE)?;
            if image.to_ascii_lowercase().ends_with(".gz") {
                stream = stream.gunzipped()?;
            }
            stream.skip(offset)?;
        }
        None => stream.skip(offset.saturating_sub(bytes.len() as u64).max(4))?,
    }
    let mut opened = array.read(stream, job)?;
    let [slope, intercept] = [0, 1].map(|i| header.real(112, 176, i));
    if slope.is_normal() {
        opened.volume.slope = slope;
        opened.volume.intercept = if intercept.is_finite() { intercept } else { 0.0 };
    }
    Ok(opened)
}
