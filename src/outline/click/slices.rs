//! A scan as a stack of slices that does not depend on the order or direction of its file's axes.

use nalgebra::Vector2;

use crate::grid::{Index, Mask, Raster, Unit, Volume};

/// A position within a slice, in mm from its first cell.
pub type Point = Vector2<f32>;

/// Taken for a file that gives no spacing: the median of LIDC's scans.
const USUAL_SPACING: [f32; 3] = [0.7, 0.7, 1.25];

pub struct Slices<'a> {
    volume: &'a Volume,
    order: [(usize, bool); 3],
    pub size: Index,
    pub spacing: [f32; 3],
}

impl<'a> Slices<'a> {
    /// Axial slices, unless the scan is much coarser along another axis, as a coronal series is.
    pub fn new(volume: &'a Volume) -> Self {
        let grid = &volume.grid;
        let mut order = grid.patient_order();
        let step = |(axis, _): (usize, bool)| grid.axes.column(axis).norm() as f32;
        for axis in [0, 1] {
            if grid.size[order[2].0] > 1
                && step(order[axis]) > 1.5 * step(order[1 - axis]).max(step(order[2]))
            {
                order[axis..].rotate_left(1);
            }
        }
        let spacing = if grid.unit == Unit::Mm { order.map(step) } else { USUAL_SPACING };
        Self { volume, order, size: order.map(|(axis, _)| grid.size[axis]), spacing }
    }

    pub fn to_file(&self, cell: Index) -> Index {
        let mut index = [0; 3];
        for (i, &(axis, backwards)) in self.order.iter().enumerate() {
            index[axis] = if backwards { self.size[i] - 1 - cell[i] } else { cell[i] };
        }
        index
    }

    pub fn from_file(&self, index: Index) -> Index {
        [0, 1, 2].map(|i| {
            let (axis, backwards) = self.order[i];
            if backwards { self.size[i] - 1 - index[axis] } else { index[axis] }
        })
    }

    pub fn point(&self, [x, y, _]: Index) -> Point {
        Point::new(x as f32 * self.spacing[0], y as f32 * self.spacing[1])
    }

    /// The corner and size of the cells of one slice that lie between two points.
    pub fn cells_between(&self, low: Point, high: Point) -> (Index, Index) {
        let cell =
            |axis: usize, at: f32| ((at / self.spacing[axis]).round() as usize).min(self.size[axis] - 1);
        let (x, y) = (cell(0, low.x), cell(1, low.y));
        ([x, y, 0], [cell(0, high.x) + 1 - x, cell(1, high.y) + 1 - y, 1])
    }

    /// Hounsfield units, interpolated. The slice is mirrored at its edges, which leaves them hard to see.
    pub fn sample(&self, at: Point, slice: usize) -> f32 {
        let mirrored = |axis: usize, i: isize| {
            let (i, size) = (if i < 0 { !i } else { i } as usize, self.size[axis]);
            if i < size { i } else { (i % (2 * size)).min(2 * size - 1 - i % (2 * size)) }
        };
        bilinear(Point::new(at.x / self.spacing[0], at.y / self.spacing[1]))
            .into_iter()
            .map(|([x, y], weight)| {
                let value = self.volume.value(self.to_file([mirrored(0, x), mirrored(1, y), slice]));
                // Scanners mark what lies outside their field with very low values, and some files with NaN.
                weight * if value > -1024.0 { value.min(1000.0) } else { -1024.0 }
            })
            .sum()
    }

    /// A rough width in mm of the bright thing at a point, from rays that stop halfway down to the lung's
    /// density. The longer rays are ignored, since they may run along vessels or into the chest wall.
    pub fn bright_width(&self, at: Point, slice: usize) -> f32 {
        let level = (self.sample(at, slice).min(50.0) - 850.0) / 2.0;
        let mut rays: [usize; 16] = std::array::from_fn(|ray| {
            let (sin, cos) = (ray as f32 * std::f32::consts::TAU / 16.0).sin_cos();
            (1..45)
                .take_while(|&mm| self.sample(at + Point::new(cos, sin) * mm as f32, slice) > level)
                .count()
        });
        rays.sort_unstable();
        2.4 * rays[5] as f32
    }

    /// Cells whose first lies at `corner` in this stack, on the file's own grid.
    pub fn mask(&self, corner: Index, cells: &Raster<bool>) -> Mask {
        let (a, b) = (self.to_file(corner), self.to_file([0, 1, 2].map(|i| corner[i] + cells.size[i] - 1)));
        let first = [0, 1, 2].map(|i| a[i].min(b[i]));
        let cells = Raster::from_fn([0, 1, 2].map(|i| a[i].abs_diff(b[i]) + 1), |index| {
            let cell = self.from_file([0, 1, 2].map(|i| first[i] + index[i]));
            cells[[0, 1, 2].map(|i| cell[i] - corner[i])]
        });
        Mask { grid: self.volume.grid.clone(), corner: first, cells }
    }
}

/// The four cells round a position, and their weights.
pub fn bilinear(at: Point) -> [([isize; 2], f32); 4] {
    let floor = at.map(f32::floor);
    let (x, y, part) = (floor.x as i32 as isize, floor.y as i32 as isize, at - floor);
    let (x1, y1) = (x.saturating_add(1), y.saturating_add(1));
    [
        ([x, y], (1.0 - part.x) * (1.0 - part.y)),
        ([x1, y], part.x * (1.0 - part.y)),
        ([x, y1], (1.0 - part.x) * part.y),
        ([x1, y1], part.x * part.y),
    ]
}
