//! The Explore view's calls.

use std::cell::RefCell;

use js_sys::{Float32Array, Uint8Array};
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::files::Uploads;
use super::scene::Scene;
use super::{Reply, from_js, to_js};
use crate::classify::{Place, Published, ShapeClassifier};
use crate::formats::{self, Opened};
use crate::gallery::{self, Example};
use crate::grid::{Raster, Shape};
use crate::outline::{self, Found, Grey};
use crate::pipeline::{self, Analysis, Options};
use crate::simulate::Class;
use crate::work::Sketch;
use crate::{Error, Result, geometry};

/// The longest side of a picture as it is sent for display.
const PREVIEW: usize = 1024;

thread_local! {
    /// The last upload and its number, so that dragging the threshold does not decode it again.
    static LAST_OPENED: RefCell<Option<(u32, Opened)>> = const { RefCell::new(None) };
}

/// What does not depend on the shape.
#[derive(Serialize, Tsify)]
pub struct Catalogue {
    examples: Vec<Example>,
    training: Vec<Place>,
    published: Vec<(f64, Class)>,
}

#[derive(Serialize, Deserialize, Tsify)]
pub struct GreyCrop {
    size: [usize; 3],
    #[serde(with = "serde_wasm_bindgen::preserve")]
    values: Float32Array,
}

#[derive(Deserialize, Tsify)]
pub struct Request {
    sketch: Sketch,
    options: Options,
    noise: f64,
    #[tsify(optional)]
    grey: Option<GreyCrop>,
}

/// A grey picture, with the outline found in it. Lengths are in the picture's own pixels.
#[derive(Serialize, Tsify)]
pub struct Backdrop {
    size: [usize; 2],
    preview_size: [usize; 2],
    #[serde(with = "serde_wasm_bindgen::preserve")]
    preview: Uint8Array,
    outline: Vec<Vec<[f64; 2]>>,
    threshold: f64,
    range: [f64; 2],
    crop: GreyCrop,
}

#[derive(Serialize, Tsify)]
pub struct Look {
    nodules: Vec<Sketch>,
    notes: Vec<String>,
    backdrop: Option<Backdrop>,
}

#[wasm_bindgen(unchecked_return_type = "Catalogue")]
pub fn catalogue() -> Reply {
    let (training, published) =
        (ShapeClassifier::built_in().examples.clone(), Published::built_in().0.clone());
    to_js(&Catalogue { examples: gallery::examples(), training, published })
}

#[wasm_bindgen(unchecked_return_type = "Scene")]
pub fn explore(#[wasm_bindgen(unchecked_param_type = "Request")] request: JsValue) -> Reply {
    let request: Request = from_js(request)?;
    let (shape, analysis) = analyse(&request)?;
    to_js(&Scene::new(&shape, analysis, &request.options))
}

/// The modes as an .nmd file.
#[wasm_bindgen(js_name = modesFile)]
pub fn modes_file(
    #[wasm_bindgen(unchecked_param_type = "Request")] request: JsValue,
) -> std::result::Result<String, JsError> {
    Ok(pipeline::nmd(&analyse(&from_js(request)?)?.1.modes))
}

fn analyse(request: &Request) -> Result<(Shape, Analysis)> {
    let mut shape = request.sketch.shape()?;
    if request.noise > 0.0 && !request.options.three_d {
        shape = pipeline::with_noise(&shape, request.noise, &request.options)?;
    }
    let grey = request.grey.as_ref().map(|crop| Raster { size: crop.size, cells: crop.values.to_vec() });
    let analysis = pipeline::analyse(&shape, grey.as_ref(), &request.options)?;
    Ok((shape, analysis))
}

/// The nodules in a file, or an error whose cause is "scan" if it belongs in that view.
/// Calls with the same `number` must be about the same file.
#[wasm_bindgen(unchecked_return_type = "Look")]
pub fn look(
    number: u32,
    #[wasm_bindgen(unchecked_param_type = "Upload[]")] uploads: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Options")] options: JsValue,
) -> std::result::Result<JsValue, JsValue> {
    let opened = match LAST_OPENED.take().filter(|(last, _)| *last == number) {
        Some((_, opened)) => opened,
        None => {
            let files = Uploads::new(uploads)?;
            let first = pipeline::entries(&files)
                .and_then(|entries| formats::open(&files, &entries[0], None, &mut |_, _| true));
            first.map_err(JsError::from)?
        }
    };
    let found = outline::nodules(&opened, &from_js::<Options>(options)?.picking());
    let look = found.map(|found| Look {
        nodules: found.nodules.iter().map(|nodule| Sketch::from(&nodule.mask.shape())).collect(),
        notes: [&opened.notes[..], &found.notes].concat(),
        backdrop: found.grey.as_ref().map(|grey| backdrop(&opened, &found, grey)),
    });
    LAST_OPENED.set((opened.volume.grid.size[2] == 1).then_some((number, opened)));
    let look = look.map_err(|error| {
        let thrown = js_sys::Error::new(&error.to_string());
        if error == Error::GreyScan {
            thrown.set_cause(&"scan".into());
        }
        thrown
    })?;
    Ok(to_js(&look)?)
}

fn backdrop(opened: &Opened, found: &Found, grey: &Grey) -> Backdrop {
    let picture = outline::brightness(opened);
    let [width, height, _] = picture.size;
    let stride = width.max(height).div_ceil(PREVIEW);
    let preview_size = [width.div_ceil(stride), height.div_ceil(stride)];
    let preview = Raster::from_fn([preview_size[0], preview_size[1], 1], |[x, y, _]| {
        picture[[x * stride, y * stride, 0]]
    });
    let mask = &found.nodules[0].mask;
    let mut outline = geometry::contours(&Shape::pixels(mask.cells.clone()));
    for point in outline.iter_mut().flatten() {
        *point = [0, 1].map(|axis| point[axis] + mask.corner[axis] as f64);
    }
    Backdrop {
        size: [width, height],
        preview_size,
        preview: preview.cells[..].into(),
        outline,
        threshold: grey.threshold,
        range: grey.range,
        crop: GreyCrop { size: grey.crop.size, values: grey.crop.cells[..].into() },
    }
}
