//! What `lobula info` says of an entry.

use serde::Serialize;

use super::job::Job;
use super::{Entry, Files};
use crate::Result;
use crate::grid::{Index, Unit, Voxels};

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Info {
    pub input: String,
    pub description: String,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "[number, number, number]"))]
    pub shape: Index,
    pub spacing: [f64; 3],
    pub unit: Unit,
    /// Over every volume of the file, and every channel of a colour picture. NaN cells are left out.
    pub min: f64,
    pub max: f64,
    pub mean: f64,
    pub notes: Vec<String>,
}

/// Describes the slices as they are stored, even where gaps between them would stop [`open`](super::open).
pub fn info(files: &dyn Files, entry: &Entry) -> Result<Info> {
    let opened =
        super::read(entry, &mut Job { files, onto: None, progress: &mut |_, _| true, as_stored: true })?;
    let volume = &opened.volume;
    let mut tally = Tally { min: f64::INFINITY, max: f64::NEG_INFINITY, sum: 0.0, count: 0 };
    match opened.picture.as_ref().and_then(|picture| picture.colour.as_ref()) {
        Some(colour) => tally.add_whole(colour.as_flattened()),
        None => {
            for voxels in std::iter::once(&volume.voxels).chain(&opened.layers) {
                match voxels {
                    Voxels::U8(cells) => tally.add_whole(cells),
                    Voxels::I16(cells) => tally.add_whole(cells),
                    Voxels::U16(cells) => tally.add_whole(cells),
                    Voxels::F32(cells) => tally.add_floats(cells),
                }
            }
        }
    }
    let [low, high, mean] = [tally.min, tally.max, tally.sum / tally.count as f64]
        .map(|stored| volume.slope * stored + volume.intercept);
    Ok(Info {
        input: entry.name.clone(),
        description: entry.description.clone(),
        shape: volume.grid.size,
        spacing: volume.grid.spacing(),
        unit: volume.grid.unit,
        min: low.min(high),
        max: low.max(high),
        mean,
        notes: opened.notes,
    })
}

struct Tally {
    min: f64,
    max: f64,
    sum: f64,
    count: usize,
}

impl Tally {
    fn add(&mut self, low: f64, high: f64, sum: f64, count: usize) {
        *self = Self {
            min: self.min.min(low),
            max: self.max.max(high),
            sum: self.sum + sum,
            count: self.count + count,
        };
    }

    fn add_whole<T: Copy + Ord + Into<i32>>(&mut self, cells: &[T]) {
        // Few enough that their sum fits in 32 bits.
        for block in cells.chunks(1 << 14) {
            let (mut low, mut high, mut sum) = (block[0], block[0], 0);
            for &cell in block {
                (low, high) = (low.min(cell), high.max(cell));
                sum += cell.into();
            }
            self.add(low.into().into(), high.into().into(), sum.into(), block.len());
        }
    }

    fn add_floats(&mut self, cells: &[f32]) {
        // Separate lanes, so that the loop vectorises.
        const LANES: usize = 8;
        let (mut low, mut high) = ([f32::INFINITY; LANES], [f32::NEG_INFINITY; LANES]);
        let (mut sums, mut counts) = ([0.0; LANES], [0_u32; LANES]);
        let mut add = |lane: usize, value: f32| {
            low[lane] = if value < low[lane] { value } else { low[lane] };
            high[lane] = if value > high[lane] { value } else { high[lane] };
            sums[lane] += f64::from(if value.is_nan() { 0.0 } else { value });
            counts[lane] += u32::from(!value.is_nan());
        };
        let (groups, rest) = cells.as_chunks::<LANES>();
        for group in groups {
            (0..LANES).for_each(|lane| add(lane, group[lane]));
        }
        rest.iter().for_each(|&cell| add(0, cell));
        for lane in 0..LANES {
            self.add(low[lane].into(), high[lane].into(), sums[lane], counts[lane] as usize);
        }
    }
}
