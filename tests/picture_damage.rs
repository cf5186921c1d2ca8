//! Truncated pictures and NIfTI files, and ones with false sizes, give an error or a result, never a panic.
#![cfg(not(target_arch = "wasm32"))]

mod common;

use lobula::formats::open_bytes;
use lobula::outline::{Picking, nodules};
use rand::{RngExt, SeedableRng};

#[test]
fn ten_thousand_damaged_files_cause_no_panic() {
    let Some(folder) = common::shared("data/formats") else { return };
    let listings = ["bmp", "gif", "jpeg", "nifti", "png", "tiff"]
        .map(|kind| std::fs::read_dir(folder.join(kind)).unwrap());
    let mut paths: Vec<_> = listings.into_iter().flatten().map(|file| file.unwrap().path()).collect();
    paths.sort();
    // Its three pages of 15 megapixels would take most of the time.
    paths.retain(|path| !path.ends_with("g4-multi.tiff"));
    let mut random = rand_pcg::Pcg64::seed_from_u64(6);
    let mut panics = Vec::new();
    for round in 0..10_000 {
        let path = &paths[round % paths.len()];
        let mut bytes = std::fs::read(path).unwrap();
        let len = bytes.len();
        if random.random_bool(0.3) {
            bytes.truncate(random.random_range(0..len));
        } else {
            // Sizes stand near the start, or in a TIFF often near the end.
            let near = random.random_range(0..len.min(300) - 4);
            let at = if random.random_bool(0.8) { near } else { len - 4 - near };
            let lie = [[0; 4], [255; 4], [255, 255, 255, 127], random.random()][random.random_range(0..4)];
            let width = [1, 2, 4][random.random_range(0..3)];
            bytes[at..at + width].copy_from_slice(&lie[..width]);
        }
        let read = || open_bytes("damaged", &bytes).and_then(|opened| nodules(&opened, &Picking::default()));
        if std::panic::catch_unwind(read).is_err() {
            panics.push((round, path));
        }
    }
    assert!(panics.is_empty(), "{panics:?}");
}
