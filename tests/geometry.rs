//! Geometry against closed forms, slow twins and its own invariances.

use std::collections::HashMap;

use lobula::geometry::*;
use lobula::grid::{Index, Raster, Shape, Unit};
use nalgebra::{Matrix3, Vector3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

fn noise(seed: u64, size: Index) -> Shape {
    let mut random = Pcg64::seed_from_u64(seed);
    let density = random.random_range(0.2..0.8);
    let axes = Matrix3::new(0.7, 0.1, 0.0, 0.0, 0.9, 0.3, 0.0, 0.0, 2.5);
    Shape::new(Raster::from_fn(size, |_| random.random_bool(density)), axes, Unit::Mm)
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-9 * expected.abs().max(1.0), "{found} is not {expected}");
}

fn longest_of_all_pairs(points: &[Vector3<f64>]) -> f64 {
    points.iter().flat_map(|a| points.iter().map(move |b| (a - b).norm())).fold(0.0, f64::max)
}

#[test]
fn a_rectangle_has_its_closed_forms() {
    let rectangle = Shape::pixels(Raster::filled([7, 3, 1], true));
    let found = section_features(&rectangle);
    let length = 2.0 * (6.0 + 2.0) + 2.0 * 2_f64.sqrt();
    assert_close(found.perimeter, length);
    assert_close(found.mesh_surface, 20.5);
    assert_close(found.maximum_diameter, 7_f64.hypot(2.0));
    assert_close(found.major_axis_length, 8.0);
    assert_close(apr(&rectangle), 21.0 / length);
}

#[test]
fn perimeter_and_diameter_are_those_of_the_contours() {
    for shape in (0..40).map(|seed| noise(seed, [17, 13, 1])) {
        let place = |&[x, y]: &[f64; 2]| shape.axes * Vector3::new(x, y, 0.0);
        let loops: Vec<Vec<_>> =
            contours(&shape).iter().map(|points| points.iter().map(place).collect()).collect();
        let sides = loops.iter().flat_map(|points| points.iter().zip(points.iter().cycle().skip(1)));
        assert_close(perimeter(&shape), sides.map(|(a, b)| (a - b).norm()).sum());
        assert_close(diameter(&shape), longest_of_all_pairs(&loops.concat()));
    }
}

#[test]
fn the_mesh_is_closed_and_has_the_reported_measures() {
    for shape in (0..20).map(|seed| noise(seed, [7, 6, 5])) {
        let (surface, found) = (mesh(&shape), morphology(&shape));
        let mut balance = HashMap::new();
        for (from, to) in surface.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]) {
            *balance.entry((from.min(to), from.max(to))).or_insert(0) += if from < to { 1 } else { -1 };
        }
        assert!(balance.values().all(|&open| open == 0));
        let [area, volume] = surface.area_and_volume();
        assert!(volume > 0.0);
        assert_close(found.surface_area, area);
        assert_close(found.volume, volume);
        let vertices: Vec<_> = surface.vertices.iter().map(|&vertex| vertex.into()).collect();
        assert_close(found.longest_diameter, longest_of_all_pairs(&vertices));
    }
}

#[test]
fn no_case_changes_when_axes_are_flipped_or_swapped() {
    let axes = noise(0, [1; 3]).axes;
    let measures = |case: usize, order: Index, flip: usize| {
        let corner = |at: Index| (0..3).map(|axis| at[axis] << order[axis]).sum::<usize>() ^ flip;
        let steps = order.map(|axis| axes.column(axis) * if flip >> axis & 1 == 1 { -1.0 } else { 1.0 });
        let cells = Raster::from_fn([2; 3], |at| case >> corner(at) & 1 == 1);
        let found = morphology(&Shape::new(cells, Matrix3::from_columns(&steps), Unit::Mm));
        [found.volume, found.surface_area, found.longest_diameter, found.major_axis]
    };
    for case in 0..256 {
        for (order, flip) in [([1, 0, 2], 0), ([1, 2, 0], 0), ([0, 1, 2], 1)] {
            for (found, expected) in measures(case, order, flip).into_iter().zip(measures(case, [0, 1, 2], 0))
            {
                assert_close(found, expected);
            }
        }
    }
}

#[test]
fn an_empty_shape_measures_zero() {
    for size in [[0; 3], [3, 2, 1]] {
        let empty = Shape::pixels(Raster::filled(size, false));
        assert_eq!((apr(&empty), diameter(&empty), section_features(&empty).sphericity), (0.0, 0.0, 0.0));
        assert_eq!((morphology(&empty).sphericity, mesh(&empty)), (0.0, Mesh::default()));
        assert!(contours(&empty).is_empty());
    }
}
