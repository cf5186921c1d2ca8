//! Packed numbers to [`Voxels`], for every format that stores a plain array.

use super::limits;
use crate::Result;
use crate::grid::Voxels;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sample {
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    U64,
    I64,
    F32,
    F64,
}

macro_rules! numbers {
    ($type:ty, $bytes:expr, $big_endian:expr) => {
        $bytes.as_chunks().0.iter().map(move |&packed| {
            if $big_endian { <$type>::from_be_bytes(packed) } else { <$type>::from_le_bytes(packed) }
        })
    };
}

impl Sample {
    pub fn floats(self, bytes: &[u8], big_endian: bool) -> Vec<f32> {
        macro_rules! floats {
            ($type:ty) => {
                numbers!($type, bytes, big_endian).map(|value| value as f32).collect()
            };
        }
        match self {
            Self::U8 => floats!(u8),
            Self::I8 => floats!(i8),
            Self::U16 => floats!(u16),
            Self::I16 => floats!(i16),
            Self::U32 => floats!(u32),
            Self::I32 => floats!(i32),
            Self::U64 => floats!(u64),
            Self::I64 => floats!(i64),
            Self::F64 => floats!(f64),
            Self::F32 => numbers!(f32, bytes, big_endian).collect(),
        }
    }

    pub fn bytes(self) -> usize {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        }
    }
}

/// Voxels that start narrow, and widen only when a value needs it: masks are often saved as floats.
pub(super) struct Store {
    pub voxels: Voxels,
    total: usize,
}

impl Store {
    pub fn new(sample: Sample, total: usize) -> Result<Self> {
        let voxels = match sample {
            Sample::I16 => Voxels::I16(limits::room(total)?),
            Sample::U16 => Voxels::U16(limits::room(total)?),
            _ => Voxels::U8(limits::room(total)?),
        };
        Ok(Self { voxels, total })
    }

    pub fn push_bytes(&mut self, bytes: &[u8], sample: Sample, big_endian: bool) -> Result<()> {
        match (&mut self.voxels, sample) {
            (Voxels::U8(cells), Sample::U8) => cells.extend_from_slice(bytes),
            (Voxels::I16(cells), Sample::I16) => cells.extend(numbers!(i16, bytes, big_endian)),
            (Voxels::U16(cells), Sample::U16) => cells.extend(numbers!(u16, bytes, big_endian)),
            _ => self.push(&sample.floats(bytes, big_endian))?,
        }
        Ok(())
    }

    pub fn push(&mut self, values: &[f32]) -> Result<()> {
        let within = |low: f32, high: f32| {
            // Adding 1.5 × 2²³ rounds to a whole number, in a way that vectorises.
            let whole = |value: f32| (value + 12_582_912.0) - 12_582_912.0 == value;
            values.iter().fold(true, |all, &value| all & (value >= low) & (value <= high) & whole(value))
        };
        match &mut self.voxels {
            Voxels::F32(cells) => cells.extend_from_slice(values),
            Voxels::U8(cells) if within(0.0, 255.0) => cells.extend(values.iter().map(|&v| v as u8)),
            Voxels::U16(cells) if within(0.0, 65_535.0) => cells.extend(values.iter().map(|&v| v as u16)),
            Voxels::I16(cells) if within(-32_768.0, 32_767.0) => {
                cells.extend(values.iter().map(|&v| v as i16))
            }
            narrow => {
                *narrow = match narrow {
                    Voxels::U8(cells) if within(-32_768.0, 32_767.0) => {
                        Voxels::I16(widened(cells, self.total)?)
                    }
                    _ => Voxels::F32(crate::each_type!(narrow, cells => widened(cells, self.total)?)),
                };
                self.push(values)?;
            }
        }
        Ok(())
    }
}

fn widened<T: Copy, U: From<T>>(cells: &[T], total: usize) -> Result<Vec<U>> {
    let mut wide = limits::room(total)?;
    wide.extend(cells.iter().map(|&cell| U::from(cell)));
    Ok(wide)
}

/// Planes of samples, each `width` bytes wide, as pixels.
pub(super) fn interleaved(planes: &[u8], channels: usize, width: usize) -> Vec<u8> {
    let plane = planes.len() / channels;
    let samples =
        (0..plane).step_by(width).flat_map(|at| (0..channels).map(move |channel| channel * plane + at));
    samples.flat_map(|start| &planes[start..start + width]).copied().collect()
}
