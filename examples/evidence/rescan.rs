//! One-click outlines of a nodule's CT, as it is and as a worse scanner would have shown it.

use lobula::grid::{Grid, Mask, Raster, Volume, Voxels};
use lobula::outline::click::outline;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64;

use crate::lidc_data::{Data, Outcome, Record, jittered};
use crate::measured::Outlined;

pub struct Condition {
    pub name: &'static str,
    /// The standard deviation of added white noise, in HU.
    noise: f32,
    /// Neighbouring voxels are averaged, to come as near to this spacing as they can.
    spacing: [f64; 3],
}

/// The first is the one that the others are compared with.
pub const CONDITIONS: [Condition; 7] = [
    Condition { name: "One click", noise: 0.0, spacing: [0.0; 3] },
    Condition { name: "Another click", noise: 0.0, spacing: [0.0; 3] },
    Condition { name: "Noise of 50 HU", noise: 50.0, spacing: [0.0; 3] },
    Condition { name: "Noise of 150 HU", noise: 150.0, spacing: [0.0; 3] },
    Condition { name: "Slices of 2.5 mm", noise: 0.0, spacing: [0.0, 0.0, 2.5] },
    Condition { name: "Slices of 5 mm", noise: 0.0, spacing: [0.0, 0.0, 5.0] },
    Condition { name: "Pixels of 1.4 mm", noise: 0.0, spacing: [1.4, 1.4, 0.0] },
];

pub fn one_click_outlines(data: &Data, record: &Record, truth: &Mask) -> Outcome<Vec<Option<Outlined>>> {
    let Some(seed) = record.seed().filter(|_| record.is_held_out()) else { return Ok(Vec::new()) };
    let scan = data.volume("ct", record)?;
    let mut random = Pcg64::seed_from_u64(record.patient_number().into());
    let clicks = [(); 2].map(|()| jittered(truth, seed, 0.5, &mut random));
    let rescan = |(number, condition): (usize, &Condition)| {
        let block =
            [0, 1, 2].map(|i| ((condition.spacing[i] / scan.grid.spacing()[i]).round() as usize).max(1));
        let size = [0, 1, 2].map(|i| scan.grid.size[i].div_ceil(block[i]));
        let within = Raster::filled(block, ());
        let units = Raster::from_fn(size, |at| {
            let source =
                |step: [usize; 3]| [0, 1, 2].map(|i| (at[i] * block[i] + step[i]).min(scan.grid.size[i] - 1));
            let sum: f32 = within.indices().map(|step| scan.value(source(step))).sum();
            sum / within.cells.len() as f32 + condition.noise * random.sample::<f32, _>(StandardNormal)
        });
        let axes = scan.grid.axes * nalgebra::Matrix3::from_diagonal(&block.map(|count| count as f64).into());
        let worse = Volume::new(Grid { size, axes, ..scan.grid.clone() }, Voxels::F32(units.cells));
        let click = clicks[usize::from(number == 1)];
        outline(&worse, [0, 1, 2].map(|i| click[i] / block[i])).ok().map(|mask| Outlined::new(&mask.shape()))
    };
    Ok(CONDITIONS.iter().enumerate().map(rescan).collect())
}
