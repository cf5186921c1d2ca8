//! Every public test file, against what an independent reader gets from it.

mod common;

use std::collections::HashMap;

use lobula::formats::{Disk, info, survey};

/// What is wrong with our reading of one row, if anything.
fn compare(row: &HashMap<String, String>, path: &std::path::Path) -> Result<(), String> {
    let files = Disk::new(path).map_err(|error| error.to_string())?;
    let entries = survey(&files);
    let [entry] = entries.as_slice() else { return Err(format!("{} entries", entries.len())) };
    let ours = info(&files, entry).map_err(|error| error.to_string())?;
    let (note, kind) = (&row["note"], row["kind"].as_str());
    let numbers = |name: &str| row[name].split(',').map(|word| word.parse::<f64>().ok()).collect::<Vec<_>>();
    // Only an animation's first frame is read, and only the pages of a TIFF that have the first one's size.
    let ragged = note.contains("pages differ in size");
    let axes = if kind == "gif" || ragged { 2 } else { 3 };
    let shape = (0..axes).all(|axis| numbers("shape")[axis] == Some(ours.shape[axis] as f64));
    let spacing = numbers("spacing_mm")
        .iter()
        .zip(ours.spacing)
        .all(|(theirs, ours)| theirs.is_none_or(|step| (step / ours - 1.0).abs() < 1e-5));
    let [min, max, mean] = ["min", "max", "mean"].map(|name| numbers(name)[0].unwrap());
    // Lossy decoders may round differently, and Pillow drops the low bits of some pictures.
    let lossy = kind == "jpeg"
        || ["jpeg;", "JPEG Baseline", "JPEG Extended", "1.2.4.91"].iter().any(|name| note.contains(name));
    let reduced = note.contains("reduces it to 8 bits");
    let scale = if reduced && ours.max > 255.0 { 257.0 } else { 1.0 };
    let slack = if lossy || reduced || row["path"].contains("565") {
        4e-3 * (max - min)
    } else {
        1e-6 * max.abs().max(min.abs())
    };
    let values = [(ours.min, min), (ours.max, max), (ours.mean, mean)]
        .iter()
        .all(|(a, b)| (a / scale - b).abs() <= slack);
    if shape && spacing && (values || ragged) { Ok(()) } else { Err(format!("{ours:?}")) }
}

#[test]
fn info_agrees_with_the_manifest() {
    let Some(data) = common::shared("data") else { return };
    let mut manifest = csv::Reader::from_path(data.join("manifest.csv")).unwrap();
    let rows: Vec<HashMap<String, String>> = manifest.deserialize().map(Result::unwrap).collect();
    let images: Vec<_> = rows.iter().filter(|row| !row["shape"].is_empty()).collect();
    let fault = |row: &&HashMap<_, _>| {
        compare(row, &data.join(&row["path"])).err().map(|why| format!("{}: {why}", row["path"]))
    };
    let faults: Vec<_> = images.iter().filter_map(fault).collect();
    assert!(images.len() > 150 && faults.is_empty(), "{}", faults.join("\n"));
}
