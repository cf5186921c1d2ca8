//! The 256 cases of marching cubes, derived by rules that favour no axis and no direction.
//!
//! The usual tables split some polygons one way or the other by habit, so their areas change when a
//! mask is mirrored. Bit `axis` of a corner's number is its position along that axis.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use nalgebra::{Matrix3, Vector3};

/// Two corners of the cube, the lower first.
pub type Edge = [usize; 2];
type Triangles = Vec<[usize; 3]>;

/// One sheet of surface inside a cube.
pub struct Patch {
    /// Its vertices lie halfway along these.
    pub edges: Vec<Edge>,
    /// One more vertex, numbered last, where no split of the polygon is symmetric.
    pub centre: Option<Vector3<f64>>,
    pub triangles: Triangles,
}

/// The surface in a cube whose set corners are the bits of `case`.
pub fn patches(case: usize) -> &'static [Patch] {
    static CASES: [OnceLock<Vec<Patch>>; 256] = [const { OnceLock::new() }; 256];
    CASES[case].get_or_init(|| polygons(case).into_iter().map(triangulate).collect())
}

pub fn midpoint([a, b]: Edge) -> Vector3<f64> {
    Vector3::from_fn(|axis, _| ((a >> axis & 1) + (b >> axis & 1)) as f64 / 2.0)
}

/// Marching squares on each face, chained into loops. Set corners that share a face are joined.
fn polygons(case: usize) -> Vec<Vec<Edge>> {
    let mut next = BTreeMap::new();
    for axis in 0..3 {
        let [w, u, v] = [0, 1, 2].map(|turn| 1 << ((axis + turn) % 3));
        for face in [[0, v, u | v, u], [w, w | u, w | u | v, w | v]] {
            let set = |i: usize| case >> face[i % 4] & 1 == 1;
            let edge = |i: usize| [face[i % 4] & face[(i + 1) % 4], face[i % 4] | face[(i + 1) % 4]];
            for entry in (0..4).filter(|&i| !set(i) && set(i + 1)) {
                let exit = (entry + 1..entry + 4).rfind(|&i| set(i));
                next.extend(exit.map(|exit| (edge(entry), edge(exit))));
            }
        }
    }
    let mut loops = Vec::new();
    while let Some((first, second)) = next.pop_first() {
        let rest = std::iter::successors(Some(second), |edge| next.remove(edge));
        loops.push([first].into_iter().chain(rest.take_while(|&edge| edge != first)).collect());
    }
    loops
}

/// Takes the split of largest area, which is the one behind IBSI's and PyRadiomics' values for the common
/// cases. If different surfaces tie for that, or the polygon has over seven sides, it fans from the centre.
fn triangulate(edges: Vec<Edge>) -> Patch {
    let sides = edges.len();
    let points: Vec<_> = edges.iter().copied().map(midpoint).collect();
    let measure = |split: &Triangles, axes: Matrix3<f64>| {
        super::mesh::area_and_volume(split.iter().map(|triangle| triangle.map(|i| axes * points[i])))
    };
    let mut best = if sides <= 7 { splits(0, sides - 1) } else { Vec::new() };
    let area = |split: &Triangles| measure(split, Matrix3::identity()).x;
    let largest = best.iter().map(area).fold(0.0, f64::max);
    best.retain(|split| area(split) > largest - 1e-9);
    // Splits that differ only inside a flat part measure the same under any distortion.
    let skew = Matrix3::new(1.0, 0.13, 0.29, 0.0, 1.7, 0.41, 0.0, 0.0, 2.9);
    let same = |pair: &[Triangles]| (measure(&pair[0], skew) - measure(&pair[1], skew)).norm() < 1e-9;
    if best.windows(2).all(same)
        && let Some(triangles) = best.pop()
    {
        return Patch { edges, centre: None, triangles };
    }
    let centre = points.iter().sum::<Vector3<f64>>() / sides as f64;
    Patch {
        edges,
        centre: Some(centre),
        triangles: (0..sides).map(|i| [i, (i + 1) % sides, sides]).collect(),
    }
}

/// Every way to cut the polygon `first..=last` into triangles.
fn splits(first: usize, last: usize) -> Vec<Triangles> {
    if last < first + 2 {
        return vec![Vec::new()];
    }
    let mut all = Vec::new();
    for apex in first + 1..last {
        let after = splits(apex, last);
        for before in splits(first, apex) {
            all.extend(after.iter().map(|after| [&before[..], after, &[[first, apex, last]]].concat()));
        }
    }
    all
}
