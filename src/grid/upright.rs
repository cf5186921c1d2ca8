//! A scan as radiologists read it, whatever its file's axis order.

use nalgebra::{Matrix3, Vector3};

use super::align::Mapping;
use super::{Grid, Raster, Volume};
use crate::order::SortByValue;

impl Grid {
    /// The same cells, with columns running to the patient's left, rows to the back and slices to the feet.
    /// A lone coronal or sagittal slice has its head at the top.
    pub fn upright(&self) -> Self {
        let order = self.patient_order();
        let mut first = [0.0; 3];
        let steps = order.map(|(axis, backwards)| {
            let step = self.axes.column(axis);
            if backwards == (step.iamax() == 2) {
                return step.into_owned();
            }
            first[axis] = (self.size[axis] - 1) as f64;
            -step
        });
        let size = order.map(|(axis, _)| self.size[axis]);
        Self { size, axes: Matrix3::from_columns(&steps), origin: self.position(first), unit: self.unit }
    }

    /// The letters at a slice's left, right, top and bottom. An oblique edge has several, the nearest first.
    pub fn letters(&self) -> [String; 4] {
        const OBLIQUE: f64 = 0.2;
        [(0, -1.0), (0, 1.0), (1, -1.0), (1, 1.0)].map(|(axis, sign)| {
            let heading = self.axes.column(axis).normalize() * sign;
            let mut parts: Vec<_> = heading.iter().zip([['R', 'L'], ['A', 'P'], ['I', 'S']]).collect();
            parts.retain(|(part, _)| part.abs() > OBLIQUE);
            parts.sort_by_value(|part| -part.0.abs());
            parts.into_iter().map(|(&part, ends)| ends[usize::from(part > 0.0)]).collect()
        })
    }
}

impl Volume {
    /// The true values of slice `z` of [`Grid::upright`], if there is such a slice.
    pub fn upright_slice(&self, z: usize) -> Option<Raster<f32>> {
        let upright = self.grid.upright();
        let to_file = Mapping::between(&upright, &self.grid);
        let at = |x, y| to_file.apply(Vector3::new(x, y, z as f64)).map(|index| index.round() as isize);
        let start = at(0.0, 0.0);
        let (across, down) = (at(1.0, 0.0) - start, at(0.0, 1.0) - start);
        let value = |[x, y, _]: [usize; 3]| {
            self.value([0, 1, 2].map(|i| (start[i] + across[i] * x as isize + down[i] * y as isize) as usize))
        };
        let [width, height, depth] = upright.size;
        (z < depth).then(|| Raster::from_fn([width, height, 1], value))
    }
}
