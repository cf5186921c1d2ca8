//! Finds a threshold and a piece in a grey picture.

use std::cell::Cell;

use super::neck;
use crate::grid::{Index, Raster, Volume, align};
use crate::outline::gathered::bounded_pieces;
use crate::{Error, Result};

/// Percentiles of a large box come from about this many of its pixels.
const SAMPLES: usize = 1 << 16;

/// A box's corner and size.
pub type Region = (Index, Index);

/// The picture with the nodule bright and air at zero.
pub struct View<'a> {
    pub volume: &'a Volume,
    pub whole: Region,
    pub zero: f32,
    pub sign: f32,
    pub clicked: bool,
    /// Whether the latest piece was cut at a neck.
    pub freed: Cell<bool>,
}

impl View<'_> {
    pub fn brighten(&self, value: f32) -> f32 {
        self.sign * (value - self.zero)
    }

    /// The padding outside a scanner's field of view counts as air, and so does NaN.
    fn at(&self, index: Index) -> f32 {
        let value = self.brighten(self.volume.value(index));
        if value > -100.0 && value.is_finite() { value } else { 0.0 }
    }

    pub fn crop(&self, (corner, size): Region) -> Raster<f32> {
        Raster::from_fn(size, |[x, y, _]| self.at([corner[0] + x, corner[1] + y, 0]))
    }

    fn grown(&self, (corner, size): Region, margin: usize) -> Region {
        let (start, extent) = self.whole;
        let low = [0, 1, 2].map(|i| corner[i].saturating_sub(margin).max(start[i]));
        (low, [0, 1, 2].map(|i| (corner[i] + size[i] + margin).min(start[i] + extent[i]) - low[i]))
    }

    /// A margin that leaves a round nodule about a third of the crop.
    pub fn surroundings(&self, (corner, cells): &(Index, Raster<bool>)) -> Region {
        self.grown((*corner, cells.size), (cells.count().isqrt() / 4).max(3))
    }

    fn percentiles<const N: usize>(&self, (corner, size): Region, shares: [f32; N]) -> [f32; N] {
        let step = (size[0] * size[1] / SAMPLES).isqrt() + 1;
        let places = align::within(([0; 3], size.map(|side| side.div_ceil(step))));
        let mut values: Vec<_> =
            places.map(|[x, y, _]| self.at([corner[0] + step * x, corner[1] + step * y, 0])).collect();
        shares.map(|share| {
            let rank = share * (values.len() - 1) as f32;
            let (_, &mut below, above) = values.select_nth_unstable_by(rank as usize, f32::total_cmp);
            below + rank.fract() * (above.iter().copied().reduce(f32::min).unwrap_or(below) - below)
        })
    }

    /// Θ: midway between the 10th and 90th percentiles.
    fn theta(&self, region: Region) -> f32 {
        self.percentiles(region, [0.1, 0.9]).iter().sum::<f32>() / 2.0
    }

    /// Ink on paper, or an inverted film: nearly all the border is light, and the click is not.
    pub fn is_dark_on_light(&self, click: Option<Index>) -> bool {
        let middle = self.percentiles(self.whole, [0.002, 0.998]).iter().sum::<f32>() / 2.0;
        let ([x, y, _], [width, height, _]) = self.whole;
        let sides = [
            ([x, y, 0], [width, 1, 1]),
            ([x, y + height - 1, 0], [width, 1, 1]),
            ([x, y, 0], [1, height, 1]),
            ([x + width - 1, y, 0], [1, height, 1]),
        ];
        let light =
            sides.into_iter().flat_map(align::within).filter(|&index| self.at(index) > middle).count();
        10 * light > 9 * 2 * (width + height) && click.is_none_or(|index| self.at(index) < middle)
    }

    /// Whether a box reaches a side of `window` that is, or is not, also the picture's.
    pub fn touches_edge(&self, (corner, size): Region, window: Region, of_picture: bool) -> bool {
        let end = |(corner, size): Region, axis: usize| corner[axis] + size[axis];
        (0..2).any(|i| {
            (corner[i] == window.0[i] && (window.0[i] == self.whole.0[i]) == of_picture)
                || (end((corner, size), i) == end(window, i)
                    && (end(window, i) == end(self.whole, i)) == of_picture)
        })
    }

    /// The piece nearest the seed. Where it runs across a slice or out of a crop, a clicked nodule is cut free of the chest wall.
    pub fn piece(&self, seed: Index, threshold: f32) -> Result<(Index, Raster<bool>)> {
        let piece = self.joined_piece(seed, threshold)?;
        let across = self.whole.1[0] >= 200 && 2 * piece.1.size[0] > self.whole.1[0];
        let joined = across || self.touches_edge((piece.0, piece.1.size), self.whole, true);
        // A nodule is far smaller than a third of the chest, but may fill a crop.
        let reach = if across { piece.1.size[0] / 6 } else { piece.1.size[0].max(piece.1.size[1]) };
        let freed = (self.clicked && joined).then(|| neck::cut_free(&piece, seed, reach)).flatten();
        self.freed.set(freed.is_some());
        Ok(freed.unwrap_or(piece))
    }

    /// In a window that grows until it holds all of the piece.
    fn joined_piece(&self, seed: Index, threshold: f32) -> Result<(Index, Raster<bool>)> {
        let mut reach = 48;
        loop {
            let window @ (start, size) = self.grown((seed, [1; 3]), reach);
            let above =
                Raster::from_fn(size, |[x, y, _]| self.at([start[0] + x, start[1] + y, 0]) > threshold);
            let mut found = bounded_pieces(size, &above.cells)?;
            // Noise makes specks everywhere, so they count only when there is nothing else.
            found.truncate(
                found.partition_point(|piece| piece.count >= 9).max(usize::from(window == self.whole)),
            );
            let from = [seed[0] - start[0], seed[1] - start[1], 0];
            if let Some(nearest) = found.iter().min_by_key(|piece| piece.distance_squared(from)) {
                let (low, cells) = nearest.cropped();
                let corner = [start[0] + low[0], start[1] + low[1], 0];
                if !self.touches_edge((corner, cells.size), window, false) {
                    return Ok((corner, cells));
                }
            } else if window == self.whole {
                return Err(Error::Unmeasurable("nothing in the picture passes the threshold".into()));
            }
            reach *= 3;
        }
    }

    /// Θ needs a crop round the nodule, and the crop needs an outline, so the two are refined in turn.
    pub fn settle(&self, seed: Index) -> Result<(f32, (Index, Raster<bool>), Region)> {
        let clicked = self.clicked;
        let [floor, tenth, ninetieth, top] = self.percentiles(self.whole, [0.002, 0.1, 0.9, 0.998]);
        let mut threshold = (tenth + ninetieth) / 2.0;
        let area = self.whole.1[0] * self.whole.1[1];
        // A picture that the nodule fills a tenth of is a crop already.
        if (!clicked || area < 200 * 200)
            && let Ok(piece) = self.piece(seed, threshold)
            && 10 * piece.1.count() >= area
            && 3.0 * (ninetieth - tenth) > top - floor
            && (!clicked || !self.touches_edge((piece.0, piece.1.size), self.whole, true))
        {
            return Ok((threshold, piece, self.whole));
        }
        // The first guess lies between the nodule and the nearest surroundings that stand apart from it.
        let mut reach = 12;
        loop {
            let window = self.grown((seed, [1; 3]), reach);
            let [around, brightest] = self.percentiles(window, [0.1, 1.0]);
            let [here] = self.percentiles(self.grown((seed, [1; 3]), 2), [0.75]);
            let level = if clicked && 4.0 * (here - around) > brightest - around { here } else { brightest };
            threshold = (around + level) / 2.0;
            // A click vouches for a faint nodule; without one, noise must not pass for it.
            let faintest = (top - floor) / if clicked { 5.0 } else { 2.0 };
            if level - around > faintest && level > around || window == self.whole {
                break;
            }
            reach *= 2;
        }
        let mut piece = self.piece(seed, threshold)?;
        let mut around = self.surroundings(&piece);
        for _ in 0..2 {
            let refined = self.theta(around);
            // A thin outline fills too little of its crop for the percentiles.
            let fills = 10 * piece.1.count() >= around.1[0] * around.1[1];
            let Some(next) = self.piece(seed, refined).ok().filter(|_| fills) else { break };
            let was = around;
            (threshold, around, piece) = (refined, self.surroundings(&next), next);
            if around == was {
                break;
            }
        }
        Ok((threshold, piece, around))
    }
}
