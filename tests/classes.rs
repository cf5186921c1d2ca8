//! The two classifiers and the standard form, on shapes that nothing was trained on.

use std::f64::consts::TAU;

use lobula::grid::{Raster, Shape, largest_piece, pieces};
use lobula::modes::Body;
use lobula::pipeline::{Measures, Options, analyse};
use lobula::simulate::{Class, Figure, paper_shape, stream};
use lobula::standard::Standard;
use rand::RngExt;
use rand_pcg::Pcg64;
use rayon::prelude::*;

type Inside = Box<dyn Fn(f64, f64) -> bool>;

fn measure(cells: Raster<bool>) -> Measures {
    analyse(&Shape::pixels(cells), None, &Options::default()).unwrap().measures
}

/// Generators that share no code with the training families. Each shape lies within 5 of the origin.
fn unseen(kind: usize, random: &mut Pcg64) -> (Class, Inside) {
    let (round, long) = (random.random_range(1.0..1.15), random.random_range(2.0..4.5));
    let count = f64::from(random.random_range(4..9));
    let size = random.random_range(0.0..1.0);
    let mut spokes = |spread: f64| -> Vec<f64> {
        (0..count as u32)
            .map(|i| TAU * (f64::from(i) + random.random_range(-spread..spread)) / count)
            .collect()
    };
    let stadium = |half: f64| -> Inside { Box::new(move |x, y| (x.abs() - half).max(0.0).hypot(y) < 1.0) };
    match kind % 9 {
        0 => (Class::Circular, stadium(round - 1.0)),
        1 => (
            Class::Circular,
            Box::new(move |x, y| {
                (0..8 + count as u32).all(|i| {
                    let (sin, cos) = (TAU * f64::from(i) / (8.0 + count)).sin_cos();
                    x * cos / round + y * sin < 1.0
                })
            }),
        ),
        2 => (
            Class::Circular,
            Box::new(move |x, y| (x - 0.3 * size).hypot(y) * (x + 0.3 * size).hypot(y) < 1.0),
        ),
        3 => (Class::Elliptical, stadium(long - 1.0)),
        4 => (
            Class::Elliptical,
            Box::new(move |x, y| {
                (x - 0.9 * long).hypot(y) + (x + 0.9 * long).hypot(y) < 2.0 * (0.9 * long).hypot(1.0)
            }),
        ),
        5 => (
            Class::Elliptical,
            Box::new(move |x, y| (x / long).powi(2) + (y / (1.0 + 0.15 * size * x / long)).powi(2) < 1.0),
        ),
        6 => {
            let berries = spokes(0.15);
            let radius = (1.9 / count).min(0.4) + 0.05 * size;
            (
                Class::Irregular,
                Box::new(move |x, y| {
                    x.hypot(y) < 1.0
                        || berries.iter().any(|at| (x - 1.15 * at.cos()).hypot(y - 1.15 * at.sin()) < radius)
                }),
            )
        }
        7 => {
            let thorns = spokes(0.3);
            let thorn = move |along: f64, across: f64| {
                along > 0.0 && across.abs() < 0.45 * (1.0 - along / (1.8 + 0.6 * size))
            };
            (
                Class::Irregular,
                Box::new(move |x, y| {
                    x.hypot(y) < 1.0
                        || thorns
                            .iter()
                            .any(|at| thorn(x * at.cos() + y * at.sin(), y * at.cos() - x * at.sin()))
                }),
            )
        }
        _ => (
            Class::Irregular,
            Box::new(move |x, y| {
                x.hypot(y) < if (count * y.atan2(x)).sin() > 0.0 { 1.5 + 0.3 * size } else { 1.0 }
            }),
        ),
    }
}

/// At a random angle and place, and a size from 150 to 20,000 pixels.
fn posed(inside: &Inside, random: &mut Pcg64) -> Raster<bool> {
    let ((sin, cos), shift): (_, [f64; 2]) = (random.random_range(0.0..TAU).sin_cos(), random.random());
    let draw = |scale: f64| {
        Raster::from_fn([(10.0 * scale) as usize, (10.0 * scale) as usize, 1], |[x, y, _]| {
            let [x, y] = [x as f64 + shift[0], y as f64 + shift[1]].map(|at| at / scale - 5.0);
            inside(cos * x + sin * y, cos * y - sin * x)
        })
    };
    let area = 150.0 * (20_000f64 / 150.0).powf(random.random());
    largest_piece(&draw(12.0 * (area / draw(12.0).count() as f64).sqrt()))
}

#[test]
fn unseen_shapes_get_their_class_and_keep_their_measures_in_any_pose() {
    const SHAPES: usize = 270;
    let outcomes: Vec<(usize, bool)> = (0..SHAPES)
        .into_par_iter()
        .map(|index| {
            let mut random = stream(77, index);
            let (class, inside) = unseen(index, &mut random);
            let [a, b] = [(); 2].map(|()| measure(posed(&inside, &mut random)));
            let steady = a.shape_class == b.shape_class
                && (a.self_overlap - b.self_overlap).abs() <= 0.01
                && (a.eigenvalues[0] / b.eigenvalues[0] - 1.0).abs() <= 0.1;
            (usize::from(a.shape_class == class) + usize::from(b.shape_class == class), steady)
        })
        .collect();
    let right: usize = outcomes.iter().map(|outcome| outcome.0).sum();
    let steady = outcomes.iter().filter(|outcome| outcome.1).count();
    println!("{right} of {} right; {steady} of {SHAPES} steady", 2 * SHAPES);
    assert!(
        right as f64 >= 0.98 * (2 * SHAPES) as f64 && steady as f64 >= 0.9 * SHAPES as f64,
        "{outcomes:?}"
    );
}

#[test]
fn the_published_classifier_knows_fresh_shapes_of_its_own_kind() {
    let is_right = |&index: &usize| {
        let class = Class::ALL[index % 3];
        measure(paper_shape(class, &mut stream(78, index)).draw(600.0, [0.0; 2])).published_class == class
    };
    let right = (0..300).into_par_iter().filter(is_right).count();
    println!("{right} of 300 right");
    assert!(right >= 285);
}

#[test]
fn a_digital_disc_is_circular() {
    let radii = (6..=30).map(|halves| f64::from(halves) / 2.0).chain([3.2, 3.7, 20.0, 79.0]);
    for (radius, centre) in
        radii.flat_map(|radius| [[0.0, 0.0], [0.5, 0.5], [0.5, 0.0]].map(|centre| (radius, centre)))
    {
        let side = 2 * radius as usize + 4;
        let distance = |[x, y, _]: [usize; 3]| {
            (x as f64 - (side / 2) as f64 + centre[0]).hypot(y as f64 - (side / 2) as f64 + centre[1])
        };
        let closed = Raster::from_fn([side, side, 1], |at| distance(at) <= radius);
        let open = Raster::from_fn([side, side, 1], |at| distance(at) < radius);
        for cells in if radius <= 5.0 { vec![closed, open] } else { vec![closed] } {
            assert_eq!(measure(cells).shape_class, Class::Circular, "radius {radius} at {centre:?}");
        }
    }
}

#[test]
fn an_aspect_between_the_classes_is_a_close_call() {
    let elliptical = |aspect: f64| {
        measure(Figure::polar(|_| 1.0).stretched(aspect).turned(0.4).draw(3000.0, [0.2; 2]))
            .class_probabilities
            .elliptical
    };
    assert!(elliptical(1.25) < 0.15 && elliptical(1.6) > 0.85);
    assert!((0.25..0.75).contains(&elliptical(1.42)));
}

#[test]
fn the_standard_form_is_one_piece_of_the_standard_area_and_keeps_its_spicules() {
    for seed in 0..40 {
        let mut random = stream(79, seed);
        let side = random.random_range(3..200);
        let density = random.random_range(0.45..0.9);
        let cells = largest_piece(&Raster::from_fn([side, side / 2 + 2, 1], |_| random.random_bool(density)));
        let standard = Standard::new(&Shape::pixels(cells), Body::Slab).for_modes().cells;
        assert_eq!(pieces(standard.size, &standard.cells).len(), 1);
        assert!((560..=640).contains(&standard.count()), "{}", standard.count());
    }
    // A hair on a disc 200 pixels across is a seventh of a standard pixel wide.
    let hairy = Raster::from_fn([300, 201, 1], |[x, y, _]| {
        x.abs_diff(100).pow(2) + y.abs_diff(100).pow(2) < 10_000 || y == 100
    });
    let standard = Standard::new(&Shape::pixels(hairy), Body::Slab).for_modes().cells;
    assert!(standard.size[0] as f64 > 1.4 * standard.size[1] as f64);
    let width = |x: usize| (0..standard.size[1]).filter(|&y| standard[[x, y, 0]]).count();
    assert!((1..standard.size[0] - 1).all(|x| width(x) >= 2));
}

#[test]
fn pixels_that_are_not_square_do_not_stretch_the_shape() {
    let squashed = Figure::polar(|_| 1.0).stretched(2.5).draw(900.0, [0.0; 2]);
    let shape = Shape::new(
        squashed,
        nalgebra::Matrix3::from_diagonal(&[0.4, 1.0, 1.0].into()),
        lobula::grid::Unit::Mm,
    );
    assert_eq!(analyse(&shape, None, &Options::default()).unwrap().measures.shape_class, Class::Circular);
}

#[test]
fn a_thin_shape_in_a_large_box_stays_thin() {
    let corner = Shape::pixels(Raster::from_fn([4000, 4000, 1], |[x, y, _]| x == 0 || y == 0));
    let standard = Standard::new(&corner, Body::Slab).for_modes().cells;
    assert!(standard.size[0] > 100 && standard.count() < 700, "{:?}", standard.size);
    assert_eq!(pieces(standard.size, &standard.cells).len(), 1);
}

#[test]
fn a_label_in_pieces_vibrates_as_its_largest_and_has_the_volume_of_all() {
    let solid = |cells: Raster<bool>| {
        analyse(&Shape::pixels(cells), None, &Options { three_d: true, ..Options::default() }).unwrap()
    };
    let both = solid(Raster::from_fn([60, 40, 20], |[x, y, z]| {
        (x < 10 && y < 8 && z < 6) || (x > 55 && y > 35 && z > 15)
    }));
    assert_eq!(both.measures.eigenvalues, solid(Raster::filled([10, 8, 6], true)).measures.eigenvalues);
    assert_eq!(both.measures.solid.unwrap().voxel_volume, 480.0 + 64.0);
    assert!(both.notes.concat().contains("several pieces"));
}
