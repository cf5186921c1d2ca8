//! A square window on one slice, and the nodule as found in it.

use nalgebra::Matrix2;

use super::slices::{Point, bilinear};
use crate::grid::{Raster, pieces};

/// Log odds are kept within this, so that no one window can outvote the others.
pub const CERTAIN: f32 = 6.0;
/// The widest section that a window makes room for, in mm.
pub const WIDEST: f32 = 100.0;

#[derive(Clone, Copy)]
pub struct Window {
    pub slice: usize,
    pub centre: Point,
    /// In pixels.
    pub side: usize,
    /// A pixel's width in mm.
    pub pixel: f32,
    /// A rotation, perhaps with a mirroring.
    pub turn: Matrix2<f32>,
}

impl Window {
    /// Room for a section of `width` mm and its surroundings. Past 48 pixels, the pixels grow instead.
    pub fn round(centre: Point, width: f32, slice: usize, turn: Matrix2<f32>) -> Self {
        let span = 1.4 * width.min(WIDEST) + 8.0;
        let side = ((span / 0.6) as usize).next_multiple_of(8).clamp(32, 48);
        Self { slice, centre, side, pixel: (span / side as f32).max(0.6), turn }
    }

    pub fn span(&self) -> f32 {
        self.side as f32 * self.pixel
    }

    /// Each pixel's position, in reading order.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        (0..self.side).flat_map(move |y| (0..self.side).map(move |x| self.point(x, y)))
    }

    fn point(&self, x: usize, y: usize) -> Point {
        self.centre + self.turn * Point::new(x as f32, y as f32).add_scalar(-self.middle()) * self.pixel
    }

    fn middle(&self) -> f32 {
        (self.side - 1) as f32 / 2.0
    }

    /// The four pixels round a position and their weights, if it lies in the window.
    pub fn pixels_at(&self, at: Point) -> Option<[(usize, f32); 4]> {
        let within = (self.turn.tr_mul(&(at - self.centre)) / self.pixel).add_scalar(self.middle());
        let inside = within.iter().all(|i| (0.0..2.0 * self.middle()).contains(i));
        inside.then(|| bilinear(within).map(|([x, y], weight)| (y as usize * self.side + x as usize, weight)))
    }
}

#[derive(Clone)]
pub struct Section {
    pub window: Window,
    log_odds: Vec<f32>,
    /// In mm²; zero where the nodule has ended.
    pub area: f32,
    /// The corners of the box round it.
    pub low: Point,
    pub high: Point,
}

impl Section {
    /// Keeps the pieces that hold one of the `expected` pixels.
    pub fn new(window: Window, mut log_odds: Vec<f32>, expected: &[bool]) -> Self {
        let size = [window.side, window.side, 1];
        let mut kept = Raster::filled(size, false);
        for piece in pieces(size, &log_odds.iter().map(|&odds| odds > 0.0).collect::<Vec<_>>()) {
            let (corner, cells) = piece.cropped();
            let pixels = || cells.members().map(|[x, y, _]| (corner[1] + y) * window.side + corner[0] + x);
            if pixels().any(|pixel| expected[pixel]) {
                pixels().for_each(|pixel| kept.cells[pixel] = true);
            }
        }
        for (odds, &kept) in log_odds.iter_mut().zip(&kept.cells) {
            *odds = if kept { odds.min(CERTAIN) } else { -odds.abs().min(CERTAIN) };
        }
        let points = kept.members().map(|[x, y, _]| window.point(x, y));
        let (low, high) = (points.map(|point| (point, point)))
            .reduce(|a, b| (a.0.inf(&b.0), a.1.sup(&b.1)))
            .unwrap_or((window.centre, window.centre));
        let (low, high) = (low.add_scalar(-window.pixel / 2.0), high.add_scalar(window.pixel / 2.0));
        Self { window, log_odds, area: kept.count() as f32 * window.pixel.powi(2), low, high }
    }

    pub fn centre(&self) -> Point {
        (self.low + self.high) / 2.0
    }

    /// A point well inside the section, and near its centre.
    pub fn middle(&self) -> Point {
        let merit = |&(at, odds): &(Point, &f32)| odds.min(2.0) - (at - self.centre()).norm() / self.width();
        let best = self.window.points().zip(&self.log_odds).max_by(|a, b| merit(a).total_cmp(&merit(b)));
        best.map_or(self.centre(), |(at, _)| at)
    }

    pub fn width(&self) -> f32 {
        (self.high - self.low).max()
    }

    pub fn log_odds(&self, at: Point) -> f32 {
        let blend =
            |pixels: [(usize, f32); 4]| pixels.iter().map(|&(i, weight)| self.log_odds[i] * weight).sum();
        self.window.pixels_at(at).map_or(-CERTAIN, blend)
    }

    pub fn probability(&self, at: Point) -> f32 {
        1.0 / (1.0 + (-self.log_odds(at)).exp())
    }
}
