//! An analysis, laid out for drawing: turned back to face the way the shape was given.

use js_sys::{Float32Array, Uint8Array};
use nalgebra::{Matrix3, Vector3};
use serde::Serialize;
use tsify::Tsify;

use crate::classify::Place;
use crate::grid::{Index, Raster, Resampled, Shape};
use crate::modes::{Character, FIRST_MODE, Mode};
use crate::overlap::{self, Threshold};
use crate::pipeline::{Analysis, Measures, Options};

const FRAMES: usize = 5;

#[derive(Serialize, Tsify)]
pub struct Scene {
    measures: Measures,
    notes: Vec<String>,
    place: Place,
    solid: bool,
    cutoff: f64,
    /// x, y and z of each pseudoatom that can be seen, from the centre, one cell apart.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    atoms: Float32Array,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    fluctuations: Float32Array,
    /// 1 for a pseudoatom that the blur shaves off.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    shaved: Uint8Array,
    modes: Vec<ModeView>,
    film: Film,
}

#[derive(Serialize, Tsify)]
pub struct ModeView {
    number: usize,
    eigenvalue: f64,
    frequency: f64,
    in_plane: bool,
    projection: f64,
    character: Character,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    motion: Float32Array,
}

#[derive(Serialize, Tsify)]
pub struct Film {
    size: [usize; 2],
    /// Where the frames' x and y axes point.
    turn: [f64; 4],
    frames: Vec<Frame>,
}

#[derive(Serialize, Tsify)]
pub struct Frame {
    blurs: usize,
    overlap: f64,
    /// 1 for a pixel that was there at the start, plus 2 for one that is there now.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pixels: Uint8Array,
}

impl Scene {
    pub fn new(shape: &Shape, analysis: Analysis, options: &Options) -> Self {
        let Analysis { network, modes, blurred, .. } = &analysis;
        let solid = options.three_d;
        let cell =
            |atom: &[f32; 3]| [atom[0], atom[1], if solid { atom[2] } else { 0.0 }].map(|at| at as usize);
        let seen: Vec<usize> = (0..modes.atoms.len())
            .filter(|&i| !solid || on_surface(&network.cells, cell(&modes.atoms[i])))
            .collect();
        let turn = facing(shape, network).cast::<f32>();
        let mut atoms: Vec<Vector3<f32>> =
            seen.iter().map(|&i| turn * Vector3::from(modes.atoms[i])).collect();
        let (low, high) =
            atoms.iter().fold((atoms[0], atoms[0]), |(low, high), at| (low.inf(at), high.sup(at)));
        atoms.iter_mut().for_each(|at| *at -= (low + high) / 2.0);
        // An eigenvector's sign is arbitrary. Tying it to a lopsided weight keeps it steady under the pen.
        let weights: Vec<f32> = atoms.iter().map(|at| (0.13 * at.x + 0.07 * at.y).tanh().exp()).collect();
        let view = |(number, (mode, character)): (usize, (&Mode, Character))| {
            let mut motion: Vec<_> = seen.iter().map(|&i| turn * Vector3::from(mode.motion[i])).collect();
            let sign =
                motion.iter().zip(&weights).map(|(step, weight)| step.sum() * weight).sum::<f32>().signum();
            motion.iter_mut().for_each(|step| *step *= sign);
            let Mode { eigenvalue, in_plane, .. } = *mode;
            let (frequency, projection) = (eigenvalue.sqrt(), mode.projection());
            ModeView {
                number,
                eigenvalue,
                frequency,
                in_plane,
                projection,
                character,
                motion: floats(&motion),
            }
        };
        let (film, lost) = film(&analysis, shape, options);
        let shaved = shaved_cells(&lost, blurred, network);
        let fluctuations = modes.fluctuations(options.window);
        Self {
            solid,
            cutoff: options.network().cutoff,
            atoms: floats(&atoms),
            fluctuations: seen.iter().map(|&i| fluctuations[i]).collect::<Vec<_>>()[..].into(),
            shaved: seen.iter().map(|&i| shaved[cell(&modes.atoms[i])]).collect::<Vec<_>>()[..].into(),
            modes: (FIRST_MODE..).zip(modes.modes.iter().zip(modes.characters())).map(view).collect(),
            film,
            place: analysis.place,
            measures: analysis.measures,
            notes: analysis.notes,
        }
    }
}

fn floats(vectors: &[Vector3<f32>]) -> Float32Array {
    vectors.iter().flat_map(|vector| [vector.x, vector.y, vector.z]).collect::<Vec<_>>()[..].into()
}

/// Within two cells of the outside, so that no gap opens as the surface moves.
fn on_surface(cells: &Raster<bool>, index: Index) -> bool {
    let is_outside = |axis: usize, step: isize| {
        cells.get([0, 1, 2].map(|i| index[i] as isize + if i == axis { step } else { 0 })) != Some(true)
    };
    (0..3).any(|axis| is_outside(axis, 2) || is_outside(axis, -2))
}

/// The directions of a resampled grid's axes, as the shape was given.
fn facing(shape: &Shape, grid: &Resampled) -> Matrix3<f64> {
    let mut turn = shape.axes * grid.steps;
    turn.column_iter_mut().for_each(|mut axis| axis /= axis.norm());
    turn
}

/// The frames, through the middle if the nodule is solid, and the cells that are gone by the last.
fn film(analysis: &Analysis, shape: &Shape, options: &Options) -> (Film, Vec<Index>) {
    let stages = options.stages();
    let mut blurs: Vec<usize> =
        (0..FRAMES).map(|i| stages.start + (stages.end - stages.start) * i / (FRAMES - 1)).collect();
    blurs.dedup();
    let masks =
        overlap::blurred(&analysis.image, options.network().body.dimensions(), analysis.threshold, &blurs);
    let [width, height, depth] = analysis.image.size;
    let start = masks[0].slice(depth / 2);
    let frame = |(&blurs, mask): (&usize, &Raster<bool>)| {
        let pixels: Vec<u8> = start
            .cells
            .iter()
            .zip(mask.slice(depth / 2).cells)
            .map(|(&was, is)| u8::from(was) + 2 * u8::from(is))
            .collect();
        Frame { blurs, overlap: overlap::overlap(&masks[0], mask), pixels: pixels[..].into() }
    };
    let is_mask = analysis.threshold == Threshold::Half;
    let turn = if is_mask && depth == 1 { facing(shape, &analysis.blurred) } else { Matrix3::identity() };
    let frames = blurs.iter().zip(&masks).map(frame).collect();
    let lost = masks[0].members().filter(|&index| is_mask && !masks[masks.len() - 1][index]).collect();
    (Film { size: [width, height], turn: [turn.m11, turn.m21, turn.m12, turn.m22], frames }, lost)
}

/// Carries cells of the blurred grid over to the nearest cells of the vibrating one.
fn shaved_cells(lost: &[Index], from: &Resampled, to: &Resampled) -> Raster<u8> {
    let mut shaved = Raster::filled(to.cells.size, 0);
    let to_cells = to.steps.try_inverse().unwrap_or_default();
    for index in lost {
        let at = to_cells * (from.origin + from.steps * Vector3::from(index.map(|i| i as f64)) - to.origin);
        let nearest = [0, 1, 2].map(|axis| (at[axis].round() as usize).min(shaved.size[axis] - 1));
        shaved[nearest] = 1;
    }
    shaved
}
