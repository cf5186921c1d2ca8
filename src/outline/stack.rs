//! Tells whether a volume, or a stack of pictures, holds labels, probabilities or a scan.

use std::collections::BTreeSet;

use super::gathered::Gathered;
use super::picture::flat::{border, two_values};
use crate::formats::Opened;
use crate::{Error, Result};

/// With no more values than this, a volume is a mask however ragged it is.
const FEW_LABELS: usize = 16;
const MOST_LABELS: usize = 4_096;

/// Whether a file holds several grey slices, and so is no mask.
pub fn is_scan(opened: &Opened) -> bool {
    opened.volume.grid.size[2] > 1 && super::nodules(opened, &Default::default()) == Err(Error::GreyScan)
}

/// Adds a mask's pieces. Returns false for one grey slice, which is outlined as a picture.
pub(super) fn add<T>(opened: &Opened, cells: &[T], gathered: &mut Gathered) -> Result<bool>
where
    T: Copy + Default + PartialEq + Into<f32>,
{
    let volume = &opened.volume;
    let size = volume.grid.size;
    let value = |cell: T| match volume.slope * f64::from(cell.into()) + volume.intercept {
        nothing if nothing.is_nan() => 0.0,
        // Scaled integers miss whole numbers by a little.
        near if (near - near.round()).abs() < 1e-4 => near.round(),
        other => other,
    };
    let mut add_where = |set: &dyn Fn(T) -> bool, note: String| {
        gathered.notes.push(note);
        gathered.add_sparse(&cells.iter().map(|&cell| set(cell)).collect::<Vec<_>>(), |_| 1).map(|()| true)
    };
    if let Some([first, second]) = two_values(cells).filter(|[first, second]| first != second) {
        let [low, high] = if value(first) < value(second) { [first, second] } else { [second, first] };
        let rim = || cells.chunks(size[0] * size[1]).flat_map(|slice| border(size, slice));
        if opened.picture.is_some() && 10 * rim().filter(|&cell| cell == high).count() > 9 * rim().count() {
            return add_where(&|cell| cell == low, "The stack is dark on a light background.".into());
        }
        if value(low) != 0.0 && value(high) != 0.0 {
            let note = format!("The mask has no zeros, so {} is taken as its background.", value(low));
            return add_where(&|cell| cell == high, note);
        }
    }
    let census = Census::of(cells, value);
    if census.is_labels() {
        let label = |cell: T| value(cell).ceil() as i64;
        if value(T::default()) == 0.0 && !census.other_zeros {
            gathered.add_sparse(cells, label)?;
        } else {
            gathered.add_sparse(&cells.iter().map(|&cell| value(cell) as f32).collect::<Vec<_>>(), |v| {
                v.ceil() as i64
            })?;
        }
        return Ok(true);
    }
    if size[2] == 1 {
        return Ok(false);
    }
    match soft_top(cells, value) {
        Some(top) => {
            let note = format!("The mask has soft edges or probabilities, and is cut at {}.", top / 2.0);
            add_where(&|cell| value(cell) > top / 2.0, note)
        }
        None => Err(Error::GreyScan),
    }
}

/// What the runs of equal cells say of a volume.
#[derive(Default)]
struct Census {
    values: BTreeSet<u64>,
    negative: bool,
    fractional: bool,
    /// Cells, such as NaN, that stand for zero without being stored as it.
    other_zeros: bool,
    /// Steps between two values other than zero, and steps to zero.
    inner_steps: usize,
    outer_steps: usize,
}

impl Census {
    fn of<T: Copy + Default + PartialEq>(cells: &[T], value: impl Fn(T) -> f64) -> Self {
        let mut census = Self::default();
        let mut before = 0.0;
        for block in cells.chunks(64) {
            let uniform = block.iter().fold(true, |all, &cell| all & (cell == block[0]));
            for run in block[..if uniform { 1 } else { block.len() }].chunk_by(|a, b| a == b) {
                let now = value(run[0]);
                census.other_zeros |= now == 0.0 && run[0] != T::default();
                if now != before && now != 0.0 {
                    census.values.insert(now.to_bits());
                    census.negative |= now < 0.0;
                    census.fractional |= now.fract() != 0.0;
                    census.inner_steps += usize::from(before != 0.0);
                }
                census.outer_steps += usize::from((now == 0.0) != (before == 0.0));
                before = now;
            }
            if census.values.len() > MOST_LABELS || (census.negative && census.values.len() > FEW_LABELS) {
                break;
            }
        }
        census
    }

    fn is_labels(&self) -> bool {
        let count = self.values.len();
        let patchy = count <= MOST_LABELS && 2 * self.inner_steps < self.outer_steps;
        // An atlas fills its space with labels that touch, and numbers them from one.
        let top = self.values.last().map_or(0.0, |&bits| f64::from_bits(bits));
        let atlas = top < 200.0 && self.inner_steps < 4 * self.outer_steps;
        count <= 1 || (!self.negative && !self.fractional && (count <= FEW_LABELS || patchy || atlas))
    }
}

/// The full value of a mask of probabilities or smoothed edges: mostly empty, and not mostly half full.
fn soft_top<T: Copy>(cells: &[T], value: impl Fn(T) -> f64) -> Option<f64> {
    let mut top: f64 = 0.0;
    for &cell in cells {
        top = top.max(Some(value(cell)).filter(|&value| value > -0.3)?);
    }
    let top = if top <= 1.3 { 1.0 } else { [100.0, 255.0].into_iter().find(|&full| full == top)? };
    let share = |low: f64, high: f64| {
        cells.iter().filter(|&&cell| (low..high).contains(&(value(cell) / top))).count()
    };
    (2 * share(-1.0, 0.1) > cells.len() && 2 * share(0.8, 2.0) > share(0.5, 0.8)).then_some(top)
}
