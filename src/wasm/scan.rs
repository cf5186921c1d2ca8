//! The scan that the Scan view's worker holds.

use std::cell::RefCell;

use js_sys::{Float32Array, Function};
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::files::Uploads;
use super::scan_nodules::{Placement, Region};
use super::{Reply, from_js, to_js};
use crate::formats::{self, Entry, Opened};
use crate::grid::align::Mapping;
use crate::grid::{Unit, Volume};
use crate::outline::click;
use crate::simulate::scan::simulated_scan;

thread_local! {
    /// The scan, with the entry that it came from.
    pub static HELD: RefCell<Option<(Option<Entry>, Opened)>> = const { RefCell::new(None) };
    /// Every slice is sent from this one array, so that scrolling leaves the worker no garbage.
    static SLICE: RefCell<Float32Array> = RefCell::new(Float32Array::new_with_length(0));
}

/// Sizes, spacings and indices that cross to the page are those of the upright grid.
#[derive(Serialize, Tsify)]
pub struct ScanFacts {
    placement: Placement,
    size: [usize; 3],
    spacing: [f64; 3],
    /// Left, right, top and bottom; absent if the file has no place in a patient.
    letters: Option<[String; 4]>,
    notes: Vec<String>,
    /// Where the simulated scan's nodules are.
    seeds: Vec<[usize; 3]>,
}

/// Passes progress on, in at most a hundred steps.
pub fn reporter(listener: &Function) -> impl FnMut(usize, usize) -> bool {
    let mut told = u64::MAX;
    move |done, total| {
        let percent = 100 * done as u64 / total.max(1) as u64;
        let is_news = std::mem::replace(&mut told, percent) != percent;
        !is_news || listener.call1(&JsValue::NULL, &(percent as f64 / 100.0).into()).is_ok()
    }
}

fn hold(entry: Option<Entry>, opened: Opened, seeds: &[[usize; 3]]) -> Reply {
    let grid = &opened.volume.grid;
    let upright = grid.upright();
    let to_upright = Mapping::between(grid, &upright);
    let facts = ScanFacts {
        placement: grid.into(),
        size: upright.size,
        spacing: upright.spacing(),
        letters: (grid.unit == Unit::Mm).then(|| upright.letters()),
        notes: opened.notes.clone(),
        seeds: seeds.iter().filter_map(|&seed| to_upright.nearest(seed, upright.size)).collect(),
    };
    SLICE.set(Float32Array::new_with_length((upright.size[0] * upright.size[1]) as u32));
    HELD.set(Some((entry, Opened { notes: opened.notes, ..opened.volume.into() })));
    to_js(&facts)
}

/// Gives `undefined` if this worker has no scan, because it replaces one that died.
fn with_scan(work: impl FnOnce(&Volume) -> Reply) -> Reply {
    HELD.with_borrow(|held| held.as_ref().map_or(Ok(JsValue::UNDEFINED), |(_, opened)| work(&opened.volume)))
}

#[wasm_bindgen(js_name = openScan, unchecked_return_type = "ScanFacts")]
pub fn open_scan(
    #[wasm_bindgen(unchecked_param_type = "Upload[]")] uploads: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Entry")] entry: JsValue,
    #[wasm_bindgen(unchecked_param_type = "(share: number) => void")] progress: &Function,
) -> Reply {
    let entry: Entry = from_js(entry)?;
    let held = HELD.take().filter(|(held, _)| held.as_ref() == Some(&entry));
    let opened = match held {
        Some((_, opened)) => opened,
        None => formats::open(&Uploads::new(uploads)?, &entry, None, &mut reporter(progress))?,
    };
    hold(Some(entry), opened, &[])
}

#[wasm_bindgen(js_name = openSimulatedScan, unchecked_return_type = "ScanFacts")]
pub fn open_simulated_scan() -> Reply {
    let scan = simulated_scan();
    hold(None, scan.volume.into(), &scan.nodules.map(|nodule| nodule.seed))
}

#[wasm_bindgen(js_name = scanSlice, unchecked_return_type = "Float32Array | undefined")]
pub fn scan_slice(slice: usize) -> Reply {
    with_scan(|volume| {
        let values = volume.upright_slice(slice).ok_or_else(|| JsError::new("there is no such slice"))?;
        Ok(SLICE.with_borrow(|array| {
            array.copy_from(&values.cells);
            array.into()
        }))
    })
}

#[wasm_bindgen(js_name = outlineAt, unchecked_return_type = "Region | undefined")]
pub fn outline_at(x: usize, y: usize, slice: usize) -> Reply {
    with_scan(|volume| {
        let grid = &volume.grid;
        let seed = Mapping::between(&grid.upright(), grid).nearest([x, y, slice], grid.size);
        let mask =
            click::outline(volume, seed.ok_or_else(|| JsError::new("the click is outside the scan"))?)?;
        to_js(&Region::on(grid, &mask))
    })
}
