//! A section's outer outline, and the notches between it and its convex hull.

use nalgebra::Vector2;

use crate::geometry::contours;
use crate::grid::Shape;

pub type Point = Vector2<f64>;

/// Most notches in the staircase of a convex outline are shallower than this, in pixels.
const STAIRCASE: f64 = 0.45;

pub struct Outline {
    /// In cell coordinates.
    pub cells: Vec<Point>,
    /// The same points in mm.
    pub points: Vec<Point>,
    /// In mm.
    pub staircase: f64,
}

impl Outline {
    /// Of a section in one piece.
    pub fn new(section: &Shape) -> Self {
        let cells: Vec<_> = contours(section).into_iter().take(1).flatten().map(Point::from).collect();
        let points = cells.iter().map(|cell| section.axes.fixed_view::<2, 2>(0, 0) * cell).collect();
        let [across, down, _] = section.spacing();
        Self { cells, points, staircase: STAIRCASE * across.max(down) }
    }

    /// The stretches of outline from one point of the convex hull to the next.
    pub fn pockets(&self) -> Vec<Stretch<'_>> {
        // Cell coordinates are exact, so rounding cannot decide which points touch the hull.
        between(&self.points, &hull(&self.cells))
    }

    /// The depths of all notches, less the staircase's, in mm.
    pub fn notch_depth(&self) -> f64 {
        self.pockets().iter().map(|pocket| (-pocket.farthest(-1.0).1 - self.staircase).max(0.0)).sum()
    }
}

/// A run of an outline's points. `last` may pass the end of the loop, and wraps round.
#[derive(Clone, Copy)]
pub struct Stretch<'a> {
    pub points: &'a [Point],
    pub first: usize,
    pub last: usize,
}

impl Stretch<'_> {
    /// Point `i`, from the first.
    fn offset(&self, i: usize) -> Point {
        self.points[i % self.points.len()] - self.points[self.first % self.points.len()]
    }

    pub fn chord(&self) -> f64 {
        self.offset(self.last).norm()
    }

    /// The point farthest outside the chord (`side` = 1) or inside it (-1), and how far outside it lies.
    pub fn farthest(&self, side: f64) -> (usize, f64) {
        let along = self.offset(self.last).try_normalize(0.0).unwrap_or_default();
        let heights = (self.first..self.last).map(|i| (i, self.offset(i).perp(&along)));
        heights
            .fold((self.first, 0.0), |best, next| if side * (next.1 - best.1) > 1e-9 { next } else { best })
    }

    /// The point that takes the longest detour between the two ends, and how tall an upright point with
    /// that detour would be. A spike that leans is as tall as one that does not.
    pub fn tip(&self) -> (usize, f64) {
        let detour = |i: usize| self.offset(i).norm() + (self.offset(i) - self.offset(self.last)).norm();
        let outside = (self.first..self.last).filter(|&i| self.offset(i).perp(&self.offset(self.last)) > 0.0);
        let tip = outside.max_by(|&a, &b| detour(a).total_cmp(&detour(b))).unwrap_or(self.first);
        (tip, (detour(tip).powi(2) - self.chord().powi(2)).max(0.0).sqrt() / 2.0)
    }

    /// Between the stretch and its chord; negative for a notch.
    pub fn area(&self) -> f64 {
        (self.first..self.last).map(|i| self.offset(i).perp(&self.offset(i + 1))).sum::<f64>() / 2.0
    }
}

/// Cuts a loop at some of its points, given in rising order.
pub fn between<'a>(points: &'a [Point], cuts: &[usize]) -> Vec<Stretch<'a>> {
    let ends = cuts.iter().skip(1).copied().chain(cuts.first().map(|first| first + points.len()));
    cuts.iter().zip(ends).map(|(&first, last)| Stretch { points, first, last }).collect()
}

/// The points that lie on the convex hull, in the loop's order, by Andrew's monotone chain.
fn hull(points: &[Point]) -> Vec<usize> {
    let mut order: Vec<_> = (0..points.len()).collect();
    order.sort_by(|&a, &b| points[a].x.total_cmp(&points[b].x).then(points[a].y.total_cmp(&points[b].y)));
    let mut found = Vec::new();
    for side in [1.0, -1.0] {
        let mut chain: Vec<usize> = Vec::new();
        for &next in &order {
            while let [.., a, b] = chain[..]
                && side * (points[b] - points[a]).perp(&(points[next] - points[a])) < 0.0
            {
                chain.pop();
            }
            chain.push(next);
        }
        found.extend(chain);
    }
    found.sort_unstable();
    found.dedup();
    found
}
