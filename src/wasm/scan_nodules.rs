//! The Scan view's nodules. The page keeps them, so these calls need no scan and run in any worker.

use js_sys::{Array, Function, Uint8Array};
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::files::Uploads;
use super::scan::reporter;
use super::{Reply, from_js, to_js};
use crate::formats;
use crate::geometry::{self, Morphology};
use crate::grid::align::resample_mask;
use crate::grid::{Grid, Mask, Raster, Unit};
use crate::order::SortByValue;
use crate::outline::{self, Picking, brush};
use crate::work::Sketch;

/// The grid of the scan's file.
#[derive(Serialize, Deserialize, Tsify)]
pub struct Placement {
    size: [usize; 3],
    axes: [[f64; 3]; 3],
    origin: [f64; 3],
    unit: Unit,
}

impl From<&Grid> for Placement {
    fn from(grid: &Grid) -> Self {
        Self { size: grid.size, axes: grid.axes.into(), origin: grid.origin.into(), unit: grid.unit }
    }
}

fn grid_of(placement: JsValue) -> Result<Grid, JsError> {
    let Placement { size, axes, origin, unit } = from_js(placement)?;
    Ok(Grid { size, axes: axes.into(), origin: origin.into(), unit })
}

/// A mask on the upright grid, in its smallest box.
#[derive(Serialize, Deserialize, Tsify)]
pub struct Region {
    corner: [usize; 3],
    size: [usize; 3],
    #[serde(with = "serde_wasm_bindgen::preserve")]
    cells: Uint8Array,
}

impl Region {
    /// From a mask on the file's `grid`.
    pub fn on(grid: &Grid, mask: &Mask) -> Option<Self> {
        brush::trimmed(&resample_mask(mask, grid, &grid.upright())).map(Self::new)
    }

    fn new(Mask { corner, cells, .. }: Mask) -> Self {
        Self { corner, size: cells.size, cells: cells.map(u8::from).cells[..].into() }
    }

    fn mask(&self, upright: &Grid) -> Mask {
        let cells = Raster { size: self.size, cells: self.cells.to_vec() }.map(|cell| cell != 0);
        Mask { grid: upright.clone(), corner: self.corner, cells }
    }
}

#[derive(Serialize, Tsify)]
pub struct Solid {
    sketch: Sketch,
    morphology: Morphology,
}

#[derive(Serialize, Tsify)]
pub struct Overlay {
    regions: Vec<Region>,
    notes: Vec<String>,
}

#[wasm_bindgen(js_name = paintRegion, unchecked_return_type = "Region | null")]
pub fn paint_region(
    #[wasm_bindgen(unchecked_param_type = "Placement")] placement: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Region | undefined")] region: JsValue,
    #[wasm_bindgen(unchecked_param_type = "BrushStroke")] stroke: JsValue,
) -> Reply {
    let upright = grid_of(placement)?.upright();
    let mask = from_js::<Option<Region>>(region)?.map(|region| region.mask(&upright));
    to_js(&brush::paint(&upright, mask.as_ref(), &from_js(stroke)?).map(Region::new))
}

#[wasm_bindgen(js_name = regionSolid, unchecked_return_type = "Solid")]
pub fn region_solid(
    #[wasm_bindgen(unchecked_param_type = "Placement")] placement: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Region")] region: JsValue,
) -> Reply {
    let shape = from_js::<Region>(region)?.mask(&grid_of(placement)?.upright()).shape();
    let sketch = Sketch::from(&shape);
    sketch.check()?;
    to_js(&Solid { sketch, morphology: geometry::morphology(&shape) })
}

/// Label volumes as .nii.gz, on the file's own grid: one, unless some regions overlap.
#[wasm_bindgen(js_name = saveRegions, unchecked_return_type = "Uint8Array[]")]
pub fn save_regions(
    #[wasm_bindgen(unchecked_param_type = "Placement")] placement: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Region[]")] regions: JsValue,
) -> Reply {
    let grid = grid_of(placement)?;
    let upright = grid.upright();
    let on_file = |region: &Region| resample_mask(&region.mask(&upright), &upright, &grid);
    let files = Array::new();
    for layer in brush::layers(from_js::<Vec<Region>>(regions)?.iter().map(on_file).collect()) {
        files.push(&Uint8Array::from(&formats::write_nifti(&grid, &layer, true)?[..]));
    }
    Ok(files.into())
}

/// The nodules of a mask file, placed on the scan.
#[wasm_bindgen(js_name = openRegions, unchecked_return_type = "Overlay")]
pub fn open_regions(
    #[wasm_bindgen(unchecked_param_type = "Placement")] placement: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Upload[]")] uploads: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Entry")] entry: JsValue,
    #[wasm_bindgen(unchecked_param_type = "(share: number) => void")] progress: &Function,
) -> Reply {
    let grid = grid_of(placement)?;
    let opened =
        formats::open(&Uploads::new(uploads)?, &from_js(entry)?, Some(&grid), &mut reporter(progress))?;
    if opened.volume.grid.size != grid.size {
        return Err(JsError::new(
            "the mask is one slice with no position, so its place in the scan is unknown",
        ));
    }
    let mut found = outline::nodules(&opened, &Picking::default())?;
    if found.grey.is_some() {
        return Err(JsError::new("this is a grey picture, not a mask"));
    }
    found.nodules.sort_by_value(|nodule| nodule.label as f64);
    let regions = found.nodules.iter().filter_map(|nodule| Region::on(&grid, &nodule.mask)).collect();
    to_js(&Overlay { regions, notes: [opened.notes, found.notes].concat() })
}
