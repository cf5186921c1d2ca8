//! Fits the margin models, for whole nodules and for lone sections, and writes models/margin.json.
//!
//! `cargo run --release --example fit_margin -- DATA_DIR`

mod lidc_data;

use lidc_data::{Data, Outcome, main_piece};
use lobula::margin::{FEATURES, Fitted, Sections, features};

fn main() -> Outcome {
    let data = Data::from_arguments()?;
    let (mut wholes, mut sections) = (Vec::new(), Vec::new());
    for record in data.records()? {
        let (nodule, shape) = (record.nodule()?, main_piece(&data.consensus(&record)?));
        wholes.push((nodule, features(&Sections::new(&shape).measures())));
        sections.push((nodule, features(&Sections::new(&shape.largest_section()).measures())));
    }
    wholes.retain(|(_, features)| features.len() == FEATURES.len());
    lidc_data::write(
        "models/margin.json",
        serde_json::to_string(&[Fitted::new(&wholes), Fitted::new(&sections)])?,
    )
}
