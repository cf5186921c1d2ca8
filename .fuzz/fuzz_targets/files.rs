//! Every file format, from bytes to nodules, alone and placed on a scan.
#![no_main]

use lobula::formats::{Kind, Memory, open, survey};
use lobula::grid::Grid;
use lobula::outline::{Picking, nodules};

/// Larger volumes are legal, but only slow the search.
const MOST_CELLS: usize = 1 << 20;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The second copy stands in for the voxels beside a header.
    let files = Memory(vec![("a.hdr".into(), bytes), ("a.img".into(), bytes)]);
    let scan =
        Grid { origin: [-120.0, -130.0, -100.0].into(), ..Grid::millimetres([64, 64, 30], [4.0, 4.0, 3.0]) };
    for entry in survey(&files).iter().filter(|entry| !entry.name.starts_with("a.img")) {
        for onto in [None, Some(&scan)].into_iter().take(if entry.kind == Kind::Picture { 1 } else { 2 }) {
            if let Ok(opened) = open(&files, entry, onto, &mut |done, _| done < MOST_CELLS)
                && opened.volume.grid.size.iter().product::<usize>() <= MOST_CELLS
                && let Ok(found) = nodules(&opened, &Picking::default())
            {
                assert!(found.nodules[0].mask.shape().cells.count() > 0);
            }
        }
    }
});
