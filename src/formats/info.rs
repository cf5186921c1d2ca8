//! What `lobula info` says of an entry.

use serde::Serialize;

use super::entry::Format;
use super::job::Job;
use super::{Entry, Files, Opened, Zips, dicom};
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
    let mut zips = Zips::new(files);
    let (files, bare) = zips.reach(entry)?;
    let job = &mut Job { files, onto: None, progress: &mut |_, _| true, as_stored: true };
    let mut tally = Tally { min: f64::INFINITY, max: f64::NEG_INFINITY, sum: 0.0, count: 0 };
    let ([slope, intercept], notes, grid) = if matches!(entry.format, Format::Series | Format::Seg) {
        dicom::series::skim(&bare, job, |frame| tally.add_voxels(frame))?
    } else {
        let Opened { volume, layers, picture, notes, .. } = super::read(&bare, job)?;
        match picture.and_then(|picture| picture.colour) {
            Some(colour) => tally.add_whole(colour.as_flattened()),
            None => {
                std::iter::once(&volume.voxels).chain(&layers).for_each(|voxels| tally.add_voxels(voxels))
            }
        }
        ([volume.slope, volume.intercept], notes, volume.grid)
    };
    let [low, high, mean] =
        [tally.min, tally.max, tally.sum / tally.count as f64].map(|stored| slope * stored + intercept);
    Ok(Info {
        input: entry.name.clone(),
        description: entry.description.clone(),
        shape: grid.size,
        spacing: grid.spacing(),
        unit: grid.unit,
        min: low.min(high),
        max: low.max(high),
        mean,
        notes,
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

    fn add_voxels(&mut self, voxels: &Voxels) {
        match voxels {
            Voxels::U8(cells) => self.add_whole(cells),
            Voxels::I16(cells) => self.add_whole(cells),
            Voxels::U16(cells) => self.add_whole(cells),
            Voxels::F32(cells) => self.add_floats(cells),
        }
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
