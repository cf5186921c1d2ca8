//! The elastic network and its solver, against the assembled matrix and against beam theory.

use lobula::grid::{Raster, Shape, largest_piece};
use lobula::modes::{Body, Modes, Network};
use lobula::pipeline::{Options, analyse};
use lobula::simulate::{Figure, stream};
use nalgebra::{DMatrix, DVector, Vector3};
use rand::RngExt;

/// The slow, obvious Hessian.
fn hessian(atoms: &[[f32; 3]], cutoff: f64) -> DMatrix<f64> {
    let mut matrix = DMatrix::zeros(3 * atoms.len(), 3 * atoms.len());
    for (i, j) in (0..atoms.len()).flat_map(|i| (0..atoms.len()).map(move |j| (i, j))) {
        let d = (Vector3::from(atoms[j]) - Vector3::from(atoms[i])).cast::<f64>();
        if i != j && d.norm() < cutoff {
            let block = d * d.transpose() / d.norm_squared();
            matrix.fixed_view_mut::<3, 3>(3 * i, 3 * j).copy_from(&-block);
            let mut own = matrix.fixed_view_mut::<3, 3>(3 * i, 3 * i);
            own += block;
        }
    }
    matrix
}

fn assert_matches_dense(network: Network, cells: &Raster<bool>) {
    let Modes { atoms, modes, .. } = network.modes(cells, 25).unwrap();
    let matrix = hessian(&atoms, network.cutoff);
    let mut exact: Vec<f64> = matrix.symmetric_eigenvalues().iter().copied().collect();
    exact.sort_by(f64::total_cmp);
    assert_eq!(modes.len(), 19);
    for (mode, exact) in modes.iter().zip(&exact[6..]) {
        assert!(
            (mode.eigenvalue / exact - 1.0).abs() < 1e-6,
            "{network:?}: {} is not {exact}",
            mode.eigenvalue
        );
        let vector = DVector::from_column_slice(mode.motion.as_flattened()).cast::<f64>();
        assert!((vector.norm() - 1.0).abs() < 1e-5);
        assert!(((&matrix * &vector - mode.eigenvalue * &vector).norm() - mode.residual).abs() < 1e-4);
    }
}

/// Overlapping boxes, at least two cells thick.
fn blob(seed: usize, size: [usize; 3]) -> Raster<bool> {
    let mut random = stream(9, seed);
    let mut span =
        |side: usize| random.random_range(0..side.div_ceil(2))..random.random_range(side / 2 + 1..=side);
    let boxes: Vec<_> = (0..3).map(|_| size.map(&mut span)).collect();
    largest_piece(&Raster::from_fn(size, |at| {
        boxes.iter().any(|own| (0..3).all(|i| own[i].contains(&at[i])))
    }))
}

#[test]
fn random_slabs_match_the_dense_solver_at_any_cutoff() {
    for (seed, cutoff) in
        [1.5, 2.0, 2.5, 3.0, 4.2, 5.0, 6.0, 6.0, 7.5, 9.0, 13.0, 40.0].into_iter().enumerate()
    {
        assert_matches_dense(
            Network { body: Body::Slab, cutoff },
            &blob(seed, [[12, 8, 1], [4, 16, 1]][seed % 2]),
        );
    }
}

#[test]
fn random_solids_match_the_dense_solver() {
    for (seed, cutoff) in [1.8, 2.0, 3.0, 3.0, 4.5, 7.0].into_iter().enumerate() {
        assert_matches_dense(Network { body: Body::Solid, cutoff }, &blob(seed, [8, 6, 6]));
    }
}

#[test]
fn every_copy_of_a_repeated_eigenvalue_is_found() {
    let cross = Raster::from_fn([18, 18, 1], |[x, y, _]| {
        x.abs_diff(8) + x.abs_diff(9) == 1 || y.abs_diff(8) + y.abs_diff(9) == 1
    });
    for cells in [2, 3, 4, 9].map(|side| Raster::filled([side, side, 1], true)).iter().chain([&cross]) {
        assert_matches_dense(Network::PAPER, cells);
        assert_matches_dense(Network { body: Body::Slab, cutoff: 2.0 }, cells);
    }
    // A cube has them three at a time.
    assert_matches_dense(Network { body: Body::Solid, cutoff: 3.0 }, &Raster::filled([6; 3], true));
}

#[test]
fn a_part_one_cell_thick_is_named_natively_and_widened_by_default() {
    let whisker = Raster::from_fn([30, 9, 1], |[x, y, _]| x < 9 || y == 4);
    let sheet = Raster::from_fn([16, 8, 5], |[x, _, z]| x < 6 || z == 2);
    for (cells, three_d, cause) in [(whisker, false, "one pixel wide"), (sheet, true, "one voxel thick")] {
        let shape = Shape::pixels(cells);
        let native = analyse(&shape, None, &Options { native: true, three_d, ..Options::default() });
        let why = native.err().unwrap().to_string();
        assert!(why.contains(cause), "{why}");
        assert!(
            analyse(&shape, None, &Options { three_d, ..Options::default() }).unwrap().measures.eigenvalues
                [0]
                > 1e-4
        );
    }
}

#[test]
fn a_solid_joined_only_at_corners_is_made_rigid_by_default() {
    for gap in [0, 1, 2, 6] {
        let far = 13 + gap;
        let in_cube = |at: [usize; 3], from: usize| at.iter().all(|i| (from..from + 13).contains(i));
        let cells =
            Raster::from_fn([far + 13; 3], |at| in_cube(at, 0) || in_cube(at, far) || at == [at[0]; 3]);
        let options = Options { three_d: true, ..Options::default() };
        assert!(analyse(&Shape::pixels(cells), None, &options).unwrap().measures.eigenvalues[0] > 1e-7);
    }
}

#[test]
fn a_very_soft_bar_still_scales_as_a_beam() {
    // Too soft for single precision. Beam theory gives λ ∝ 1 / length⁴.
    let lowest = |length: usize| {
        Network::PAPER.modes(&Raster::filled([length, 2, 1], true), 10).unwrap().modes[0].eigenvalue
    };
    assert!((lowest(300) / lowest(600) / 16.0 - 1.0).abs() < 0.03);
}

#[test]
fn a_long_bar_bends_twists_and_stretches_as_beam_theory_says() {
    for angle in [0.0, 0.5] {
        let bar = Figure::polar(|theta| 1.0 / theta.cos().abs().max(theta.sin().abs()))
            .stretched(14.0)
            .turned(angle);
        let modes = Network::PAPER.modes(&bar.draw(700.0, [0.0; 2]), 45).unwrap();
        let characters = modes.characters();
        let family = |in_plane: bool, share: fn(&lobula::modes::Character) -> f64| -> Vec<f64> {
            let own = modes
                .modes
                .iter()
                .zip(&characters)
                .filter(|(mode, own)| mode.in_plane == in_plane && share(own) > 0.9);
            own.map(|(mode, _)| mode.eigenvalue.sqrt()).collect()
        };
        // A free beam's first two frequencies stand as 1 to 2.76 in bending, and 1 to 2 in twisting and stretching.
        for (frequencies, ratio) in [
            (family(false, |own| own.bending), 2.757),
            (family(true, |own| own.bending), 2.757),
            (family(false, |own| own.twisting), 2.0),
            (family(true, |own| own.stretching), 2.0),
        ] {
            assert!(
                (frequencies[1] / frequencies[0] / ratio - 1.0).abs() < 0.07,
                "{frequencies:?} at {angle}"
            );
        }
        assert!(
            characters.iter().all(|own| (own.bending + own.twisting + own.stretching - 1.0).abs() < 1e-3)
        );
    }
}

#[test]
fn a_result_does_not_depend_on_what_came_before() {
    let solve = |cells: &Raster<bool>| {
        Network::PAPER.modes(cells, 25).unwrap().modes.into_iter().map(|mode| mode.motion).collect::<Vec<_>>()
    };
    let square = Raster::filled([10, 10, 1], true);
    let first = solve(&square);
    solve(&blob(0, [12, 8, 1]));
    assert!(first == solve(&square));
}

#[test]
fn large_and_soft_shapes_give_the_same_eigenvalues_when_turned() {
    // Turning changes the rounding, the start and the FFT's box. The disc's mode 25 nearly ties with its 26.
    let lobed = Figure::polar(|theta| 1.0 + 0.3 * (3.0 * theta).cos() + 0.2 * (5.0 * theta + 1.0).cos());
    for (figure, area) in [
        (lobed, 14_000.0),
        (Figure::polar(|_| 1.0), 15_000.0),
        (Figure::polar(|_| 1.0).stretched(25.0), 4_000.0),
    ] {
        let cells = figure.draw(area, [0.3, 0.1]).trimmed();
        let turned = Raster::from_fn([cells.size[1], cells.size[0], 1], |[x, y, _]| cells[[y, x, 0]]);
        let [own, other] =
            [cells, turned].map(|cells| Network::PAPER.modes(&cells, 25).unwrap().eigenvalues());
        assert!(own.iter().zip(&other).all(|(a, b)| (a / b - 1.0).abs() < 3e-7), "{own:?} and {other:?}");
    }
}
