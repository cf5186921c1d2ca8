//! Refits both shape classifiers on simulated shapes: `cargo run --release --example fit_classes`.

use lobula::classify::{PER_CLASS, Published, ShapeClassifier, TrainingShape};
use lobula::grid::{Shape, fill_holes};
use lobula::modes::{Body, LAST_MODE, Network, WINDOW};
use lobula::simulate::{Class, Figure, irregular_shape, paper_shape, smooth_shape, stream};
use lobula::standard::{MODES_AREA, Standard};
use rand::RngExt;
use rand_pcg::Pcg64;
use rayon::prelude::*;

const SEED: u32 = 2015;
const TRAINING_SHAPES: usize = 6_000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let published = (0..3 * PER_CLASS).into_par_iter().map(|index| {
        let (class, mut random) = (Class::ALL[index % 3], stream(SEED, index));
        let standard = drawn(&paper_shape(class, &mut random), MODES_AREA as f64, &mut random);
        Ok((Network::PAPER.modes(&standard.for_modes().cells, LAST_MODE)?.projection(WINDOW), class))
    });
    let published = Published(published.collect::<lobula::Result<_>>()?);
    std::fs::write("models/published.json", serde_json::to_string(&published)? + "\n")?;

    let shapes = (0..TRAINING_SHAPES).into_par_iter().map(|index| {
        let (irregular, mut random) = (index % 5 < 2, stream(SEED + 1, index));
        let figure = if irregular { irregular_shape(&mut random) } else { smooth_shape(&mut random) };
        // Lobes need pixels to show; a smooth shape of few pixels teaches that a staircase is not lobes.
        let smallest = if irregular { 130.0 } else { 22.0 * figure.aspect };
        let area = smallest * (5_000.0 / smallest).powf(random.random());
        let spectrum = drawn(&figure, area, &mut random).spectrum(None)?;
        Ok(TrainingShape { spectrum, irregular, aspect: figure.aspect })
    });
    let model = ShapeClassifier::fit(&shapes.collect::<lobula::Result<Vec<_>>>()?);
    Ok(std::fs::write("models/shape_class.json", serde_json::to_string(&model)? + "\n")?)
}

fn drawn(figure: &Figure, area: f64, random: &mut Pcg64) -> Standard {
    // Half are centred on a pixel or a corner, as shapes made by a formula are.
    let shift = if random.random() { random.random() } else { [f64::from(random.random::<bool>()) / 2.0; 2] };
    Standard::new(&Shape::pixels(fill_holes(&figure.draw(area, shift))), Body::Slab)
}
