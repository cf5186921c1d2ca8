//! The longest chord, without trying every pair of points.

use nalgebra::Vector3;

use crate::grid::Shape;

type Point = Vector3<f64>;

/// The longest distance between two vertices of the outline (`dimensions` = 2) or the surface (3).
pub fn longest_chord(shape: &Shape, dimensions: usize) -> f64 {
    let mut points = outer_vertices(shape, dimensions);
    if points.is_empty() {
        return 0.0;
    }
    // A good chord rules out every point too near the centre to end a longer one. That leaves few on a
    // round shape, which is where boxes prune worst.
    let (low, high) = bounds(&points);
    let centre = (low + high) / 2.0;
    let farthest = |from: Point| {
        let distance = |point: &Point| (point - from).norm_squared();
        points.iter().copied().max_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(from)
    };
    let outermost = farthest(centre);
    let known = (farthest(outermost) - outermost).norm();
    let least_radius = known * (1.0 - 1e-9) - (outermost - centre).norm();
    points.retain(|point| *point == outermost || (point - centre).norm() >= least_radius);
    let all = Cluster::new(&mut points);
    all.farthest_squared(&all, known * known).sqrt()
}

fn bounds(points: &[Point]) -> (Point, Point) {
    points.iter().fold((points[0], points[0]), |(low, high), point| (low.inf(point), high.sup(point)))
}

/// A longest chord ends on the convex hull, which only the two end cells of each row can touch.
fn outer_vertices(shape: &Shape, dimensions: usize) -> Vec<Point> {
    let [width, height, _] = shape.cells.size;
    let mut points = Vec::new();
    for (row, cells) in shape.cells.cells.chunks(width.max(1)).enumerate() {
        let ends = cells.iter().position(|&set| set).zip(cells.iter().rposition(|&set| set));
        for x in ends.into_iter().flat_map(<[usize; 2]>::from) {
            let cell = [x, row % height, row / height].map(|i| i as isize);
            for (axis, step) in (0..dimensions).flat_map(|axis| [(axis, -1), (axis, 1)]) {
                let mut beside = cell;
                beside[axis] += step;
                if shape.cells.get(beside) != Some(true) {
                    points.push(shape.axes * Point::from_fn(|i, _| (cell[i] + beside[i]) as f64 / 2.0));
                }
            }
        }
    }
    points
}

/// Points in a box, halved until few are left.
struct Cluster<'a> {
    low: Point,
    high: Point,
    content: Content<'a>,
}

enum Content<'a> {
    Points(&'a [Point]),
    Halves(Box<[Cluster<'a>; 2]>),
}

impl<'a> Cluster<'a> {
    fn new(points: &'a mut [Point]) -> Self {
        let (low, high) = bounds(points);
        if points.len() <= 12 {
            return Self { low, high, content: Content::Points(points) };
        }
        let (axis, middle) = ((high - low).imax(), points.len() / 2);
        points.select_nth_unstable_by(middle, |a, b| a[axis].total_cmp(&b[axis]));
        let (first, second) = points.split_at_mut(middle);
        Self { low, high, content: Content::Halves(Box::new([Self::new(first), Self::new(second)])) }
    }

    fn reach_squared(&self, other: &Self) -> f64 {
        (self.high - other.low).sup(&(other.high - self.low)).norm_squared()
    }

    /// Branch and bound: two boxes that cannot beat `best` are never opened.
    fn farthest_squared(&self, other: &Self, best: f64) -> f64 {
        if self.reach_squared(other) <= best {
            return best;
        }
        match (&self.content, &other.content) {
            (Content::Points(these), Content::Points(those)) => these
                .iter()
                .flat_map(|a| those.iter().map(move |b| (a - b).norm_squared()))
                .fold(best, f64::max),
            (Content::Points(_), Content::Halves(_)) => other.farthest_squared(self, best),
            (Content::Halves(halves), _) => {
                let far = usize::from(halves[1].reach_squared(other) > halves[0].reach_squared(other));
                let best = other.farthest_squared(&halves[far], best);
                other.farthest_squared(&halves[1 - far], best)
            }
        }
    }
}
