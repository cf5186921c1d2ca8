//! A grey picture, such as a CT screenshot: the piece above a threshold, under the click or nearest the centre.

use super::levels::{is_hounsfield, range};
use super::view::{Region, View};
use crate::formats::Opened;
use crate::grid::{Index, Raster};
use crate::outline::gathered::Gathered;
use crate::outline::{Found, Picking};
use crate::{Error, Result};

const AIR: f32 = -1000.0;
#[derive(Debug, Clone, PartialEq)]
pub struct Grey {
    /// In the picture's own values, as `range` is.
    pub threshold: f64,
    pub range: [f64; 2],
    /// The nodule is darker than its surroundings, and lies below the threshold.
    pub dark: bool,
    /// The picture round the nodule, with the nodule bright and air at zero.
    pub crop: Raster<f32>,
    pub corner: Index,
}

pub(super) fn nodule(opened: &Opened, whole: Region, picking: &Picking) -> Result<Found> {
    let volume = &opened.volume;
    let [low, high] = range(volume, whole);
    if low >= high {
        return Err(Error::Unmeasurable("the picture is blank: every pixel is the same".into()));
    }
    let middle = [0, 1].map(|axis| whole.0[axis] + whole.1[axis] / 2);
    let [x, y] = picking.click.unwrap_or(middle);
    let seed = [
        x.clamp(whole.0[0], whole.0[0] + whole.1[0] - 1),
        y.clamp(whole.0[1], whole.0[1] + whole.1[1] - 1),
        0,
    ];
    let hounsfield = is_hounsfield([low, high]);
    let mut view = View {
        volume,
        whole,
        zero: if hounsfield { AIR } else { low.min(0.0) },
        sign: 1.0,
        clicked: picking.click.is_some(),
        freed: false.into(),
    };
    if !hounsfield && opened.picture.is_some() && view.is_dark_on_light(picking.click.map(|_| seed)) {
        (view.zero, view.sign) = (high, -1.0);
    }
    let (threshold, (corner, cells), around) = match picking.threshold {
        Some(given) => {
            let threshold = view.brighten(given as f32);
            let piece = view.piece(seed, threshold)?;
            let around = view.surroundings(&piece);
            (threshold, piece, around)
        }
        None => view.settle(seed)?,
    };
    let all = Picking::default();
    let mut gathered = Gathered::new(&volume.grid, &all);
    gathered.add_shape(corner, &cells)?;
    let threshold = picking.threshold.unwrap_or(f64::from(view.sign * threshold + view.zero));
    let place = if picking.click.is_some() { "at the click" } else { "nearest the centre" };
    gathered.notes.push(format!("A grey picture: cut at {threshold:.1}, and the piece {place} taken."));
    if view.freed.get() {
        gathered.notes.push("The nodule joins something larger, and was cut free at the neck.".into());
    }
    let spans = |axis: usize| 4 * cells.size[axis] > 3 * whole.1[axis] && whole.1[axis] >= 200;
    if spans(0) || view.touches_edge((corner, cells.size), whole, true) {
        gathered.notes.push(
            "The outline runs across the picture or to its edge, so it may be more than the nodule.".into(),
        );
    }
    let (range, dark) = ([low.into(), high.into()], view.sign < 0.0);
    let grey = Grey { threshold, range, dark, crop: view.crop(around), corner: around.0 };
    Ok(Found { grey: Some(grey), ..gathered.finish()? })
}
