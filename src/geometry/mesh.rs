//! Marching cubes.

use nalgebra::{Vector2, Vector3};
use serde::{Deserialize, Serialize};

use super::cube::{midpoint, patches};
use crate::grid::{Index, Shape};

/// A closed surface. Triangles run anticlockwise when seen from outside.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Mesh {
    /// In the shape's unit: cell `i` has its centre at `shape.axes * i`.
    pub vertices: Vec<[f64; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// The surface's area and the volume that it encloses.
    pub fn area_and_volume(&self) -> [f64; 2] {
        let corners = |triangle: &[u32; 3]| triangle.map(|i| self.vertices[i as usize].into());
        area_and_volume(self.triangles.iter().map(corners)).into()
    }
}

/// The surface halfway between set and clear cells.
///
/// ```
/// use lobula::{geometry::mesh, grid::{Raster, Shape}};
/// let octahedron = mesh(&Shape::pixels(Raster::sketch(&["#"])));
/// assert_eq!((octahedron.vertices.len(), octahedron.triangles.len()), (6, 8));
/// ```
pub fn mesh(shape: &Shape) -> Mesh {
    let [width, height] = [0, 1].map(|axis| shape.cells.size[axis] + 2);
    let mut mesh = Mesh::default();
    // The vertex on each of the three edges that leave a grid point, for two layers of points in turn.
    let mut known = vec![[(usize::MAX, 0_u32); 3]; 2 * width * height];
    let mut numbers = Vec::new();
    for_each_cut_cube(shape, |cube, case| {
        let mut add = |within: Vector3<f64>| {
            mesh.vertices.push((shape.axes * (first_corner(cube) + within)).into());
            mesh.vertices.len() as u32 - 1
        };
        for patch in patches(case) {
            numbers.clear();
            for &[from, to] in &patch.edges {
                let [x, y, z] = [0, 1, 2].map(|axis| cube[axis] + (from >> axis & 1));
                let slot = &mut known[(z % 2 * height + y) * width + x][(from ^ to) >> 1];
                if slot.0 != z {
                    *slot = (z, add(midpoint([from, to])));
                }
                numbers.push(slot.1);
            }
            numbers.extend(patch.centre.map(&mut add));
            mesh.triangles.extend(patch.triangles.iter().map(|triangle| triangle.map(|i| numbers[i])));
        }
    });
    mesh
}

/// The area and volume of [`mesh`], from a count of each case, without building it.
pub(super) fn mesh_area_and_volume(shape: &Shape) -> [f64; 2] {
    let mut tally = [(0.0, Vector3::zeros()); 256];
    for_each_cut_cube(shape, |cube, case| {
        tally[case] = (tally[case].0 + 1.0, tally[case].1 + first_corner(cube))
    });
    let mut total = Vector2::zeros();
    for (case, &(count, corners)) in tally.iter().enumerate().filter(|(_, (count, _))| *count > 0.0) {
        for patch in patches(case) {
            // A triangle's share of the volume is linear in its position, so the mean position serves.
            let within = patch.edges.iter().copied().map(midpoint).chain(patch.centre);
            let points: Vec<_> = within.map(|point| shape.axes * (corners / count + point)).collect();
            total +=
                count * area_and_volume(patch.triangles.iter().map(|triangle| triangle.map(|i| points[i])));
        }
    }
    total.into()
}

/// The triangles' area, and the signed volume of their cones from the origin.
pub(super) fn area_and_volume(triangles: impl Iterator<Item = [Vector3<f64>; 3]>) -> Vector2<f64> {
    let measure = |[a, b, c]: [Vector3<f64>; 3]| {
        let normal = (b - a).cross(&(c - a));
        Vector2::new(normal.norm() / 2.0, normal.dot(&a) / 6.0)
    };
    triangles.map(measure).sum()
}

/// Cube `[0, 0, 0]` reaches one cell outside the raster, which closes the surface.
fn first_corner(cube: Index) -> Vector3<f64> {
    cube.map(|i| i as f64 - 1.0).into()
}

fn for_each_cut_cube(shape: &Shape, mut visit: impl FnMut(Index, usize)) {
    let cells = &shape.cells;
    let [width, height, depth] = cells.size;
    let blank = vec![false; width];
    for (z, y) in (0..=depth).flat_map(|z| (0..=height).map(move |y| (z, y))) {
        let [a, b, c, d] = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dy, dz)| {
            let (y, z) = ((y + dy).wrapping_sub(1), (z + dz).wrapping_sub(1));
            if y < height && z < depth {
                &cells.cells[cells.offset([0, y, z])..][..width]
            } else {
                &blank[..]
            }
        });
        let far_side = |x: usize| {
            usize::from(a[x]) << 1 | usize::from(b[x]) << 3 | usize::from(c[x]) << 5 | usize::from(d[x]) << 7
        };
        let mut case = 0;
        for (x, far) in (0..width).map(far_side).chain([0]).enumerate() {
            case = case >> 1 & 0b0101_0101 | far;
            if case != 0 && case != 255 {
                visit([x, y, z], case);
            }
        }
    }
}
