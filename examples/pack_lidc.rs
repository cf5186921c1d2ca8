//! Writes models/lidc.bin, the nodules that `lobula::lidc` holds.
//!
//! `cargo run --release --example pack_lidc -- DATA_DIR`

mod lidc_data;

use lidc_data::{Data, Outcome, Record};
use lobula::lidc::{Ratings, pack};

fn main() -> Outcome {
    let data = Data::from_arguments()?;
    let mut bytes = Vec::new();
    for record in data.records()? {
        let Record { spiculation, lobulation, texture, malignancy, .. } = record;
        let ratings = Ratings { spiculation, lobulation, texture, malignancy };
        let section = lidc_data::main_piece(&data.consensus(&record)?).largest_section();
        let (patient, number) = record.id.split_once('-').ok_or("an id has no dash")?;
        bytes.extend(pack(patient.parse()?, number.parse()?, ratings, &section));
    }
    lidc_data::write("models/lidc.bin", bytes)
}
