//! What the Scan view asks of the library: upright slices, the brush, and masks kept apart.

use std::collections::BTreeSet;

use lobula::grid::align::within;
use lobula::grid::{Grid, Mask, Raster, Volume, Voxels};
use lobula::outline::brush::{BrushStroke, layers, members, paint};
use nalgebra::{Matrix3, Rotation3, Vector2, Vector3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

#[test]
fn every_order_and_flip_of_the_axes_shows_the_same_slices() {
    let (sides, steps) = ([5, 4, 3], [1.0, 2.0, 3.0]);
    for order in [[0, 1, 2], [1, 0, 2], [0, 2, 1], [2, 0, 1], [1, 2, 0], [2, 1, 0]] {
        for flips in 0..8 {
            let sign = |i: usize| if flips >> i & 1 == 1 { -1.0 } else { 1.0 };
            let axes = Matrix3::from_fn(|row, i| if row == order[i] { sign(i) * steps[row] } else { 0.0 });
            let size = order.map(|axis| sides[axis]);
            let origin = -axes * Vector3::from(size.map(|side| (side - 1) as f64 / 2.0));
            let grid = Grid { axes, origin, ..Grid::millimetres(size, steps) };
            let code = |place: Vector3<f64>| place.dot(&Vector3::new(1.0, 10.0, 100.0)) as f32;
            let values = Raster::from_fn(size, |index| code(grid.position(index.map(|i| i as f64))));
            let volume = Volume::new(grid, Voxels::F32(values.cells));
            for z in 0..3 {
                let expected = Raster::from_fn([5, 4, 1], |[x, y, _]| {
                    code(Vector3::new(x as f64 - 2.0, 2.0 * y as f64 - 3.0, 3.0 - 3.0 * z as f64))
                });
                assert_eq!(volume.upright_slice(z), Some(expected));
            }
            assert_eq!(volume.upright_slice(3), None);
            assert_eq!(volume.grid.upright().letters(), ["R", "L", "A", "P"]);
        }
    }
}

#[test]
fn tilted_and_lone_coronal_slices_get_their_own_letters() {
    let letters = |size, degrees: f64| {
        let axes = Rotation3::from_euler_angles(degrees.to_radians(), 0.0, 0.0).into_inner();
        Grid { axes, ..Grid::millimetres(size, [1.0; 3]) }.upright().letters()
    };
    assert_eq!(letters([4, 4, 4], 20.0), ["R", "L", "AI", "PS"]);
    assert_eq!(letters([4, 4, 1], 90.0), ["R", "L", "S", "I"]);
    assert_eq!(letters([4, 4, 1], -90.0), ["R", "L", "S", "I"]);
}

#[test]
fn strokes_match_a_brush_stamped_along_them_even_off_the_edge() {
    let grid = Grid::millimetres([20, 12, 3], [0.7, 1.3, 2.0]);
    let mut random = Pcg64::seed_from_u64(4);
    let (mut mask, mut expected) = (None, BTreeSet::new());
    for _ in 0..200 {
        let [from, to] = [(); 2].map(|()| [random.random_range(-8.0..28.0), random.random_range(-8.0..20.0)]);
        let (slice, radius) = (random.random_range(0..4), random.random_range(1.0..5.0));
        let stroke = BrushStroke { points: vec![from, to], slice, radius, erase: random.random() };
        let covered = |[x, y, z]: &[usize; 3]| {
            let stamps = (0..=4000).map(|i| Vector2::from(from).lerp(&to.into(), f64::from(i) / 4000.0));
            let mut distances = stamps.map(|at| (0.7 * (at.x - *x as f64)).hypot(1.3 * (at.y - *y as f64)));
            *z == slice && distances.any(|distance| distance <= radius)
        };
        for cell in within(([0; 3], grid.size)).filter(covered) {
            _ = if stroke.erase { expected.remove(&cell) } else { expected.insert(cell) };
        }
        mask = paint(&grid, mask.as_ref(), &stroke);
        assert_eq!(mask.iter().flat_map(members).collect::<BTreeSet<_>>(), expected);
    }
}

#[test]
fn the_finest_brush_marks_a_cell_and_erasing_it_leaves_nothing() {
    let grid = Grid::millimetres([8, 8, 1], [5.0; 3]);
    let dab = BrushStroke { points: vec![[2.4, 3.6]], slice: 0, radius: 0.5, erase: false };
    let mask = paint(&grid, None, &dab).unwrap();
    assert_eq!(members(&mask).collect::<Vec<_>>(), [[2, 4, 0]]);
    assert_eq!(paint(&grid, Some(&mask), &BrushStroke { erase: true, ..dab }), None);
}

#[test]
fn masks_share_a_layer_unless_they_overlap_or_it_is_full() {
    let grid = Grid::pixels([600, 2, 1]);
    let mask = |x, rows| Mask { grid: grid.clone(), corner: [x, 0, 0], cells: Raster::sketch(rows) };
    let counts = |masks| layers(masks).iter().map(Vec::len).collect::<Vec<_>>();
    assert_eq!(counts(vec![mask(0, &["#.", ".#"]), mask(0, &[".#", "#."]), mask(1, &["#"])]), [2, 1]);
    assert_eq!(counts((0..300).map(|x| mask(x, &["#"])).collect()), [255, 45]);
}
