//! Truncated files, and ones with false sizes, give an error or a result, never a panic.
#![cfg(not(target_arch = "wasm32"))]

mod common;

use lobula::formats::{Disk, Files, Memory, open, survey};
use lobula::outline::{Picking, nodules};
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

fn damage(bytes: &mut Vec<u8>, seed: u64) {
    let (mut random, len) = (rand_pcg::Pcg64::seed_from_u64(seed), bytes.len());
    if random.random_bool(0.25) || len < 8 {
        return bytes.truncate(random.random_range(0..len));
    }
    // Sizes stand near the start, near a TIFF's end, or after DICOM's image or pixel tags.
    let after = |tag: &[u8]| bytes.windows(tag.len()).position(|here| here == tag).unwrap_or(0);
    let starts = [0, 0, len.saturating_sub(300), after(&[0x28, 0, 0x10, 0]), after(&[0xe0, 0x7f, 0x10, 0])];
    let start = starts[random.random_range(0..starts.len())];
    let reach = [64, 300][random.random_range(0..2)];
    let at = (start + random.random_range(0..reach)).min(len - 4);
    let lie = [[0; 4], [255; 4], [255, 255, 255, 127], *b"9999", random.random()][random.random_range(0..5)];
    let width = [1, 2, 4][random.random_range(0..3)];
    bytes[at..at + width].copy_from_slice(&lie[..width]);
}

#[test]
fn ten_thousand_damaged_files_cause_no_panic() {
    let Some(data) = common::shared("data") else { return };
    let mut names = Disk::new(data.join("formats")).unwrap().names();
    names.push(data.join("ct/ibsi_ct/rtstruct.dcm").to_string_lossy().into());
    let voxels = |name: &String| [".raw", ".zraw", ".img"].iter().any(|end| name.ends_with(end));
    let whole: Vec<_> = names.into_iter().map(|name| (name.clone(), std::fs::read(name).unwrap())).collect();
    // Its three pages of 15 megapixels would take most of the time.
    let originals: Vec<_> = whole.iter().filter(|file| !file.0.ends_with("g4-multi.tiff")).collect();
    let panics = |&round: &usize| {
        let (name, mut bytes) = originals[round % originals.len()].clone();
        damage(&mut bytes, round as u64);
        let mut files = Memory(vec![(name, bytes.as_slice())]);
        files.0.extend(
            whole.iter().filter(|file| voxels(&file.0)).map(|file| (file.0.clone(), file.1.as_slice())),
        );
        let read = |entry| nodules(&open(&files, &entry, None, &mut |_, _| true)?, &Picking::default());
        std::panic::catch_unwind(|| survey(&files).into_iter().map(read).for_each(drop)).is_err()
    };
    let rounds: Vec<_> = (0..10_000).into_par_iter().filter(panics).collect();
    let failed: Vec<_> = rounds.iter().map(|round| (round, &originals[round % originals.len()].0)).collect();
    assert!(failed.is_empty(), "{failed:?}");
}
