//! The examples on the front page.

use serde::Serialize;

use crate::geometry;
use crate::grid::Shape;
use crate::simulate::{Class, Figure, harmonic_shape, paper_shape, stream};
use crate::work::{Named, Sketch};

const AREA: f64 = 2_400.0;

#[derive(Debug, Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Example {
    pub shape: Named,
    pub real: bool,
    pub outline: Vec<Vec<[f64; 2]>>,
}

impl Example {
    pub fn new(name: String, real: bool, shape: &Shape) -> Self {
        Self {
            shape: Named { name, sketch: Sketch::from(shape) },
            real,
            outline: geometry::contours(&shape.largest_section()),
        }
    }
}

pub fn examples() -> Vec<Example> {
    // `examples/pack_lidc.rs` makes the file.
    let whole: Vec<Named> =
        serde_json::from_str(include_str!("../models/gallery.json")).expect("built-in nodules");
    let real = whole
        .into_iter()
        .flat_map(|named| named.sketch.shape().map(|shape| Example::new(named.name, true, &shape)));
    let paper = Class::ALL.map(|class| {
        (format!("Simulated {}", class.name()), paper_shape(class, &mut stream(3, 0)).draw(AREA, [0.0; 2]))
    });
    let bar = Figure::polar(|theta| 1.0 / theta.cos().abs().max(theta.sin().abs())).stretched(10.0);
    let others = [
        (
            "Simulated star".into(),
            Figure::polar(|theta| 1.0 + 0.8 * (2.5 * theta).cos().powi(6)).draw(AREA, [0.0; 2]),
        ),
        ("Simulated harmonic, l = 8".into(), harmonic_shape(8).trimmed()),
        ("Simulated bar".into(), bar.draw(AREA, [0.5; 2])),
    ];
    let simulated =
        paper.into_iter().chain(others).map(|(name, cells)| Example::new(name, false, &Shape::pixels(cells)));
    real.chain(simulated).collect()
}
