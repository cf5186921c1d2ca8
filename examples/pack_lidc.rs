//! Writes models/lidc.bin, the sections that `lobula::lidc` holds, and models/gallery.json, six whole nodules.
//!
//! `cargo run --release --example pack_lidc -- DATA_DIR`

mod lidc_data;

use lidc_data::{Data, Outcome, Record};
use lobula::lidc::{Ratings, pack};
use lobula::work::{Named, Sketch};

const GALLERY: [(&str, &str); 6] = [
    ("0023-1", "spiculated"),
    ("0191-1", "spiculated"),
    ("0064-2", "lobulated"),
    ("0094-1", "lobulated"),
    ("0133-2", "smooth"),
    ("0298-1", "smooth"),
];

fn main() -> Outcome {
    let data = Data::from_arguments()?;
    let (mut bytes, mut gallery) = (Vec::new(), GALLERY.map(|_| None));
    for record in data.records()? {
        let Record { spiculation, lobulation, texture, malignancy, .. } = record;
        let ratings = Ratings { spiculation, lobulation, texture, malignancy };
        let whole = lidc_data::main_piece(&data.consensus(&record)?);
        if let Some(place) = GALLERY.iter().position(|(id, _)| *id == record.id) {
            let name = format!("LIDC {}, {}", record.id, GALLERY[place].1);
            gallery[place] = Some(Named { name, sketch: Sketch::from(&whole) });
        }
        let (patient, number) = record.id.split_once('-').ok_or("an id has no dash")?;
        bytes.extend(pack(patient.parse()?, number.parse()?, ratings, &whole.largest_section()));
    }
    lidc_data::write("models/gallery.json", serde_json::to_vec(&gallery)?)?;
    lidc_data::write("models/lidc.bin", bytes)
}
