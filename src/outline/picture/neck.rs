//! Frees a clicked nodule from the chest wall, where a threshold has joined the two.

use crate::grid::{Index, Raster, align, pieces};

/// The part of `piece` within `reach` of the click, or `None` if no neck sets it apart.
///
/// The piece is worn away until the clicked part comes loose. Each pixel then goes to whichever is
/// nearer, that part or the rest, as long as it is not far out along a vessel.
pub(super) fn cut_free(
    (corner, cells): &(Index, Raster<bool>),
    click: Index,
    reach: usize,
) -> Option<(Index, Raster<bool>)> {
    let seed = [click[0].checked_sub(corner[0])?, click[1].checked_sub(corner[1])?, 0];
    if seed[0] >= cells.size[0] || seed[1] >= cells.size[1] || !cells[seed] {
        return None;
    }
    let start = seed.map(|i| i.saturating_sub(reach));
    let size = [0, 1, 2].map(|i| (seed[i] + reach + 1).min(cells.size[i]) - start[i]);
    let window = cells.crop(start, size);
    let depth = distances(&window.map(|set| !set));
    let mut peak = [0, 1, 2].map(|i| seed[i] - start[i]);
    while let Some(higher) =
        neighbours(peak, size).filter(|&at| depth[at] > depth[peak]).max_by_key(|&at| depth[at])
    {
        peak = higher;
    }
    let top = depth[peak];
    (1..10).map(|tenths| top / 10 * tenths + top % 10 * tenths / 10).find_map(|worn| {
        let cores = depth.map(|deep| deep > worn);
        let (low, part) = pieces(size, &cores.cells).iter().find(|piece| piece.contains(peak))?.cropped();
        if (0..2).any(|i| low[i] == 0 || low[i] + part.size[i] == size[i]) {
            return None;
        }
        let own = Raster::from_fn(size, |at| {
            part.get([0, 1, 2].map(|i| at[i] as isize - low[i] as isize)) == Some(true)
        });
        let (near, far) = (distances(&own), distances(&Raster::from_fn(size, |at| cores[at] && !own[at])));
        let kept = Raster::from_fn(size, |at| window[at] && near[at] < far[at] && near[at] <= worn + top / 3);
        let (low, freed) = pieces(size, &kept.cells).iter().find(|piece| piece.contains(peak))?.cropped();
        Some(([0, 1, 2].map(|i| corner[i] + start[i] + low[i]), freed))
    })
}

fn neighbours([x, y, _]: Index, size: Index) -> impl Iterator<Item = Index> {
    let low = [x.saturating_sub(1), y.saturating_sub(1), 0];
    align::within((low, [(x + 2).min(size[0]) - low[0], (y + 2).min(size[1]) - low[1], 1]))
}

/// To the nearest set pixel, in thirds of a pixel (the 3-4 chamfer distance).
fn distances(set: &Raster<bool>) -> Raster<u32> {
    let mut found = set.map(|set| if set { 0 } else { u32::MAX / 4 });
    let width = set.size[0];
    // Reversing the cells turns the picture by half a turn, so one sweep serves both directions.
    for _ in 0..2 {
        for [x, y, _] in set.indices() {
            let at = y * width + x;
            let earlier = [
                (x > 0, 1, 3),
                (y > 0, width, 3),
                (x > 0 && y > 0, width + 1, 4),
                (x + 1 < width && y > 0, width - 1, 4),
            ];
            for (_, back, step) in earlier.into_iter().filter(|way| way.0) {
                found.cells[at] = found.cells[at].min(found.cells[at - back] + step);
            }
        }
        found.cells.reverse();
    }
    found
}
