//! The standard form: a shape on square cells, turned to its principal axes and scaled to a set area or volume.

use nalgebra::{Matrix3, Vector3};

use super::smooth::SmoothMask;
use super::thin_parts::keep_thin_parts;
use super::{Raster, Shape};
use crate::order::SortByValue;

/// A thin or scattered shape has a box far larger than itself. These bound the smooth field's and the new grid's.
const MOST_BLOCKS: f64 = 8e6;
const MOST_SAMPLES: f64 = 3e5;

/// Cells on a new grid, and where that grid lies on the shape's own.
#[derive(Debug, Clone, PartialEq)]
pub struct Resampled {
    pub cells: Raster<bool>,
    /// Cell `i` is at `origin + steps * i`, in the shape's cell indices.
    pub steps: Matrix3<f64>,
    pub origin: Vector3<f64>,
}

impl Resampled {
    pub fn unchanged(cells: Raster<bool>) -> Self {
        Self { cells, steps: Matrix3::identity(), origin: Vector3::zeros() }
    }

    /// A picture from the shape's own grid at this grid's scale, by linear interpolation.
    pub fn rescale(&self, picture: &Raster<f32>) -> Raster<f64> {
        let step = [0, 1].map(|axis| self.steps.row(axis).norm());
        let [width, height] =
            [0, 1].map(|axis| ((picture.size[axis] as f64 / step[axis]).round() as usize).clamp(1, 1024));
        let weights = |axis: usize, index: usize, count: usize| {
            let last = picture.size[axis] - 1;
            let at = ((index as f64 + 0.5) * (last + 1) as f64 / count as f64 - 0.5).clamp(0.0, last as f64);
            [(at as usize, 1.0 - at.fract()), (last.min(at as usize + 1), at.fract())]
        };
        Raster::from_fn([width, height, 1], |[x, y, _]| {
            let row = |y| {
                weights(0, x, width)
                    .iter()
                    .map(|&(x, share)| share * f64::from(picture[[x, y, 0]]))
                    .sum::<f64>()
            };
            weights(1, y, height).iter().map(|&(y, share)| share * row(y)).sum()
        })
    }
}

pub struct Resampler {
    smooth: SmoothMask,
    dimensions: usize,
    /// The area or volume, in the shape's unit.
    measure: f64,
    centroid: Vector3<f64>,
    /// Column `i` is one unit of length along principal axis `i`, in the shape's cell indices.
    principal: Matrix3<f64>,
    turn: Matrix3<f64>,
    /// The occupied blocks' centres along those axes.
    points: Vec<Vector3<f64>>,
}

impl Resampler {
    /// For a section, with 2 `dimensions`, or a whole nodule, with 3. Detail is kept for up to `most_cells`.
    pub fn new(shape: &Shape, dimensions: usize, most_cells: usize) -> Self {
        let spacing = shape.spacing();
        let measure = shape.cells.count() as f64 * spacing[..dimensions].iter().product::<f64>();
        let finest = (measure / most_cells as f64).powf(1.0 / dimensions as f64);
        let least =
            (shape.cells.cells.len() as f64 / MOST_BLOCKS).powf(1.0 / dimensions as f64).ceil() as usize;
        let block = [0, 1, 2]
            .map(|axis| ((finest / spacing[axis] / 1.5) as usize).max(least).min(shape.cells.size[axis]));
        let smooth = SmoothMask::new(&shape.cells, block, dimensions == 2);
        let occupied: Vec<_> = smooth.occupied().collect();
        let mass: f64 = occupied.iter().map(|(_, share)| share).sum();
        let centroid = occupied.iter().map(|(at, share)| at * *share).sum::<Vector3<f64>>() / mass;
        let offsets: Vec<_> =
            occupied.iter().map(|(at, share)| (shape.axes * (at - centroid), *share)).collect();
        let turn = principal_axes(&offsets);
        let points = offsets.iter().map(|(offset, _)| turn.tr_mul(offset)).collect();
        let principal = shape.axes.try_inverse().unwrap_or_else(Matrix3::identity) * turn;
        Self { smooth, dimensions, measure, centroid, principal, turn, points }
    }

    /// Samples along the shape's own axes, so that it still faces the same way.
    pub fn unturned(self) -> Self {
        let points = self.points.iter().map(|point| self.turn * point).collect();
        Self { principal: self.principal * self.turn.transpose(), turn: Matrix3::identity(), points, ..self }
    }

    /// The shape in about `cells` cells, in one piece and nowhere thinner than two.
    pub fn standard(&self, cells: usize) -> Resampled {
        let excess = |resampled: &Resampled| resampled.cells.count() as f64 / cells as f64;
        let mut inside = cells as f64;
        let mut best = self.sample(inside);
        let mut last_excess = excess(&best);
        // Widening thin parts adds cells; shrink the whole to make room.
        for _ in 0..6 {
            if (excess(&best) - 1.0).abs() > 0.02 {
                inside /= last_excess.powf(1.1);
                let next = self.sample(inside);
                last_excess = excess(&next);
                if (last_excess - 1.0).abs() < (excess(&best) - 1.0).abs() {
                    best = next;
                }
            }
        }
        best
    }

    /// On the grid where the shape covers `inside` cells.
    fn sample(&self, inside: f64) -> Resampled {
        let (low, high) =
            self.points.iter().fold((Vector3::zeros(), Vector3::zeros()), |(low, high), point| {
                (point.inf(&low), point.sup(&high))
            });
        let extent: f64 = (high - low).iter().take(self.dimensions).product();
        let inside = inside.min(MOST_SAMPLES * self.measure / extent);
        let step = libm::pow(self.measure / inside, 1.0 / self.dimensions as f64);
        let steps = self.principal * step;
        let to_cells = steps.try_inverse().unwrap_or_else(Matrix3::identity);
        // Room for the half of a source cell that lies beyond its centre, and for widening.
        let room = to_cells.abs().column_sum() * 0.7 + Vector3::repeat(3.0);
        // The centroid falls on a corner between cells, so that a symmetric shape stays symmetric.
        let mut corner = (low / step - room).map(|edge: f64| edge.floor() + 0.5);
        let mut size: [usize; 3] =
            (high / step + room - corner).map(|extent: f64| extent as usize + 1).into();
        if self.dimensions == 2 {
            (corner.z, size[2]) = (0.0, 1);
        }
        let origin = self.centroid + steps * corner;
        let field = Raster::from_fn(size, |index| {
            self.smooth.at(origin + steps * Vector3::from(index.map(|i| i as f64)))
        });
        // Cutting where the count is right, rather than at zero, keeps the grid's luck out of the area.
        let mut ranked = field.cells.clone();
        let rank = (inside.round() as usize).clamp(1, ranked.len()) - 1;
        let level = ranked.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1.max(-0.99) - 1e-5;
        let reached =
            self.points.iter().map(|point| (point / step - corner).map(|at| at.round() as usize).into());
        let cells = keep_thin_parts(&field, level, reached);
        let (first, size) = cells.bounds().unwrap_or(([0; 3], size));
        Resampled {
            cells: cells.crop(first, size),
            steps,
            origin: origin + steps * Vector3::from(first.map(|i| i as f64)),
        }
    }
}

/// Of weighted offsets from their centroid: columns by falling spread, each pointing to the side that reaches further out.
pub fn principal_axes(offsets: &[(Vector3<f64>, f64)]) -> Matrix3<f64> {
    let mut moments: Matrix3<f64> =
        offsets.iter().map(|(offset, share)| offset * offset.transpose() * *share).sum();
    // Where the moments are equal, rounding must not pick the axes: the grid's own win.
    let nudge = 1e-9 * moments.trace() + 1e-12;
    moments += Matrix3::from_diagonal(&Vector3::new(2.0, 1.0, -1.0)) * nudge;
    let eigen = moments.symmetric_eigen();
    let mut order = [0, 1, 2];
    order.sort_by_value(|&axis| -eigen.eigenvalues[axis]);
    let mut axes = order.map(|column| eigen.eigenvectors.column(column).into_owned());
    for axis in &mut axes {
        let skew: f64 = offsets.iter().map(|(offset, share)| share * offset.dot(axis).powi(3)).sum();
        *axis *= 1f64.copysign(skew);
    }
    Matrix3::from_columns(&axes)
}
