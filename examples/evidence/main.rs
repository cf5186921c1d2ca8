//! Cross-validates the margin model, and writes the figures of docs/evidence.md.
//!
//! `cargo run --release --example evidence -- DATA_DIR`

mod accuracy;
mod folds;
#[path = "../lidc_data/mod.rs"]
mod lidc_data;
mod measured;
mod repeatability;
mod rescan;
mod statistics;
mod trial;

use lidc_data::{Data, Outcome};
use measured::Subject;
use rayon::prelude::*;

fn main() -> Outcome {
    let data = Data::from_arguments()?;
    let subjects: Vec<_> = data
        .records()?
        .into_par_iter()
        .map(|record| Subject::measure(&data, record))
        .collect::<Outcome<_>>()?;
    let models = folds::MarginModels::fit(&subjects);
    let mut parts = accuracy::tables(&data, &subjects, &models)?;
    parts.extend(repeatability::tables(&subjects, &models));
    lidc_data::report::fill("docs/evidence.md", &parts)
}
