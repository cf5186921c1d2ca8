//! Random variants of a CT crop, so that the network learns neither its scanner nor its extent.

use lobula::grid::{Grid, Index, Raster, Volume, Voxels};
use rand::RngExt;
use rand_distr::StandardNormal;
use rand_pcg::Pcg64;

/// Hounsfield units and the consensus outline, on one grid.
#[derive(Clone)]
pub struct Case {
    pub units: Raster<f32>,
    pub truth: Raster<bool>,
    pub spacing: [f64; 3],
}

impl Case {
    /// Cut anywhere up to the nodule's edge, perhaps with thicker slices, and stretched, noisier and brighter
    /// or darker. Some are faded towards the lung's density, since few nodules are of ground glass.
    pub fn varied(&self, random: &mut Pcg64) -> (Volume, Raster<bool>) {
        let (low, extent) = self.truth.bounds().unwrap_or(([0; 3], self.truth.size));
        let (mut corner, mut size) = ([0; 3], self.truth.size);
        for axis in [0, 1] {
            let mut cut =
                |room: usize| if random.random_bool(0.15) { random.random_range(0..=room) } else { 0 };
            corner[axis] = cut(low[axis]);
            size[axis] -= corner[axis] + cut(size[axis] - low[axis] - extent[axis]);
        }
        let thick = if extent[2] >= 6 && self.spacing[2] < 2.1 && random.random_bool(0.15) { 2 } else { 1 };
        size[2] /= thick;
        let sources =
            |[x, y, z]: Index| [0, thick - 1].map(|dz| [corner[0] + x, corner[1] + y, z * thick + dz]);
        let pick = random.random_range(0..2);
        let truth = Raster::from_fn(size, |at| self.truth[sources(at)[pick]]);

        let noise = if random.random_bool(0.3) { random.random_range(0.0..70.0) } else { 0.0 };
        let fade = if random.random_bool(0.08) {
            random.random_range(0.3..0.8)
        } else {
            random.random_range(0.93..1.07)
        };
        let offset = random.random_range(-30.0..30.0);
        let units = Raster::from_fn(size, |at| {
            let [a, b] = sources(at).map(|source| self.units[source]);
            let grain = if noise > 0.0 { noise * random.sample::<f32, _>(StandardNormal) } else { 0.0 };
            ((a + b) / 2.0 + 850.0) * fade - 850.0 + offset + grain
        });
        let scale = random.random_range(0.87..1.2);
        let spacing = self.spacing.map(|step| step * scale * random.random_range(0.92..1.08));
        (Volume::new(Grid::millimetres(size, spacing), Voxels::F32(units.cells)), truth)
    }
}
