//! The Batch view's calls.

use js_sys::{Function, Uint8Array};
use serde::Serialize;
use serde_json::Value;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::files::Uploads;
use super::{Reply, from_js, to_js};
use crate::batch::{self, Given, Parcel, Runner};
use crate::geometry::contours;
use crate::grid::Shape;
use crate::pipeline::{self, Options, Row, table};
use crate::work::{Named, Sketch};

/// A thumbnail is kept for every row, so it must be small.
const THUMBNAIL_POINTS: usize = 96;

#[derive(Serialize, Tsify)]
pub struct Measured {
    row: Row,
    /// An SVG path in a square of side 100.
    thumbnail: Option<String>,
}

#[derive(Serialize, Tsify)]
pub struct SampleFile {
    path: String,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    bytes: Uint8Array,
}

#[derive(Serialize, Tsify)]
pub struct NoduleReport {
    row: Row,
    outline: Vec<Vec<[f64; 2]>>,
    methods: String,
}

#[wasm_bindgen(js_name = planBatch, unchecked_return_type = "Plan")]
pub fn plan_batch(name: &str, #[wasm_bindgen(unchecked_param_type = "Upload[]")] uploads: JsValue) -> Reply {
    to_js(&batch::plan(&Given::dropped(name, &Uploads::new(uploads)?)))
}

/// Reports each job's rows as it ends, so that stopping the worker loses only the job under way.
#[wasm_bindgen(js_name = measureParcel)]
pub fn measure_parcel(
    #[wasm_bindgen(unchecked_param_type = "Upload[]")] uploads: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Parcel")] parcel: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Options")] options: JsValue,
    #[wasm_bindgen(unchecked_param_type = "(place: number, rows: Measured[]) => void")] report: &Function,
) -> Result<(), JsError> {
    let (files, parcel, options) = (Uploads::new(uploads)?, from_js::<Parcel>(parcel)?, from_js(options)?);
    let mut runner = Runner::new(&files, &parcel, &options);
    for job in &parcel.jobs {
        let rows = runner.run(job, thumbnail).into_iter().map(|(row, thumbnail)| Measured { row, thumbnail });
        let rows = to_js(&rows.collect::<Vec<_>>())?;
        report.call2(&JsValue::NULL, &job.place.into(), &rows).map_err(|_| JsError::new("a row was lost"))?;
    }
    Ok(())
}

/// Reads one nodule of the parcel's first job again, since a batch keeps no shapes.
#[wasm_bindgen(js_name = parcelNodule, unchecked_return_type = "Sketch")]
pub fn parcel_nodule(
    #[wasm_bindgen(unchecked_param_type = "Upload[]")] uploads: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Parcel")] parcel: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Options")] options: JsValue,
    nodule: usize,
) -> Reply {
    let (files, parcel, options) = (Uploads::new(uploads)?, from_js::<Parcel>(parcel)?, from_js(options)?);
    let found = Runner::new(&files, &parcel, &options).nodules(&parcel.jobs[0])?;
    let nodule =
        found.nodules.get(nodule).ok_or(JsError::new("the file has changed since it was measured"))?;
    to_js(&Sketch::from(&nodule.mask.shape()))
}

/// Takes the rows as JSON, which crosses to the worker far faster than objects do.
#[wasm_bindgen(js_name = rowsAsCsv)]
pub fn rows_as_csv(rows: &str) -> Result<String, JsError> {
    Ok(table::csv(&serde_json::from_str::<Vec<Value>>(rows)?))
}

#[wasm_bindgen(js_name = methodsParagraph)]
pub fn methods_paragraph(
    #[wasm_bindgen(unchecked_param_type = "Options")] options: JsValue,
) -> Result<String, JsError> {
    Ok(batch::methods(&from_js(options)?))
}

#[wasm_bindgen(js_name = sampleBatch, unchecked_return_type = "SampleFile[]")]
pub fn sample_batch() -> Reply {
    let files =
        batch::sample()?.0.into_iter().map(|(path, bytes)| SampleFile { path, bytes: bytes[..].into() });
    to_js(&files.collect::<Vec<_>>())
}

#[wasm_bindgen(js_name = noduleReport, unchecked_return_type = "NoduleReport")]
pub fn nodule_report(
    #[wasm_bindgen(unchecked_param_type = "Named")] subject: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Options")] options: JsValue,
) -> Reply {
    // A sketch has no grey to blur.
    let (Named { name, sketch }, options) =
        (from_js(subject)?, Options { blur_grey: false, ..from_js(options)? });
    let shape = sketch.shape()?;
    let row = pipeline::measure_shape(&name, &shape, None, &options);
    if let Some(error) = &row.error {
        return Err(JsError::new(error));
    }
    to_js(&NoduleReport { row, outline: outline(&shape), methods: batch::methods(&options) })
}

/// The largest section, in its true proportions.
fn outline(shape: &Shape) -> Vec<Vec<[f64; 2]>> {
    let (section, [across, down, _]) = (shape.largest_section(), shape.spacing());
    let mut rings = contours(&section.with_cells(section.cells.trimmed()));
    rings.iter_mut().flatten().for_each(|[x, y]| (*x, *y) = ((*x + 0.5) * across, (*y + 0.5) * down));
    rings
}

fn thumbnail(shape: &Shape) -> String {
    let rings = outline(shape);
    let sides = [0, 1].map(|axis| rings.iter().flatten().map(|point| point[axis]).fold(0.0, f64::max));
    let scale = 100.0 / sides[0].max(sides[1]);
    let place = |point: &[f64; 2]| {
        let [x, y] = [0, 1].map(|axis| 50.0 + scale * (point[axis] - sides[axis] / 2.0));
        format!("{x:.0} {y:.0}")
    };
    let stride = rings.first().map_or(1, |outer| outer.len().div_ceil(THUMBNAIL_POINTS));
    let visible = rings.iter().filter(|ring| ring.len() > 2 * stride).take(8);
    let points = |ring: &Vec<_>| ring.iter().step_by(stride).map(place).collect::<Vec<_>>().join(" ");
    visible.map(|ring| format!("M{}Z", points(ring))).collect()
}
