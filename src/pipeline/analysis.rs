//! One nodule through both methods.

use super::Options;
use super::row::{Measures, Predicted};
use crate::classify::{Place, Published, ShapeClassifier};
use crate::grid::{Raster, Resampled, Resampler, Shape, Unit, fill_holes, largest_piece};
use crate::margin::{self, Margin};
use crate::modes::{Body, Modes, Network, WINDOW};
use crate::outline::SMALLEST_SECTION;
use crate::overlap::{Threshold, image_self_overlap};
use crate::simulate::{GRID_PIXELS, Noise, TRIAL_POINTS, stream};
use crate::standard::{OVERLAP_AREA, Standard};
use crate::{Error, Result, geometry};

pub const MOST_NATIVE_PIXELS: usize = 20_000;
pub const MOST_NATIVE_VOXELS: usize = 200_000;

/// The measures, and all that the page needs to show where they came from.
pub struct Analysis {
    pub measures: Measures,
    pub notes: Vec<String>,
    /// The grid that vibrates, and its modes.
    pub network: Resampled,
    pub modes: Modes,
    /// The grid for the self-overlap; the image that is blurred, which is that grid or a grey crop; and its Θ.
    pub blurred: Resampled,
    pub image: Raster<f64>,
    pub threshold: Threshold,
    pub place: Place,
}

/// `grey` is the crop round the nodule, if it came from a grey picture.
pub fn analyse(nodule: &Shape, grey: Option<&Raster<f32>>, options: &Options) -> Result<Analysis> {
    options.check()?;
    let mut notes = Vec::new();
    let section = section(nodule, options, &mut notes)?;
    let flat = Standard::new(&section, Body::Slab);
    let network = options.network();
    let shape = subject(nodule, &section, options, &mut notes)?;
    let solid = (options.three_d && !options.native).then(|| Standard::new(&shape, Body::Solid));
    let standard = (!options.native).then(|| solid.as_ref().unwrap_or(&flat));
    let (vibrating, blurred) =
        (grid(&shape, standard, Standard::for_modes), grid(&shape, standard, Standard::for_overlap));
    let last = options.last_mode();
    let modes = network.modes(&vibrating.cells, last)?;

    // The classifiers know only the paper's network, so other settings need a solve of their own.
    let apart = (network != Network::PAPER)
        .then(|| Network::PAPER.modes(&flat.for_modes().cells, last))
        .transpose()?;
    let spectrum = flat.spectrum(apart.as_ref().or((!options.native).then_some(&modes)))?;
    let (place, class_probabilities) = ShapeClassifier::built_in().judge(&spectrum);
    let paper_modes = apart.as_ref().unwrap_or(&modes);
    let slab_modes = if options.three_d { paper_modes } else { &modes };
    let projection = slab_modes.projection(options.window);

    let (image, threshold) = image_to_blur(&blurred, grey, options);
    let self_overlap = image_self_overlap(&image, network.body.dimensions(), threshold, options.stages());
    let ratings = (nodule.unit == Unit::Mm).then(|| {
        let Margin { irregular_probability, spiculation, lobulation, notes: doubts } =
            margin::predict(nodule);
        notes.extend(doubts);
        Predicted { irregular_probability, spiculation, lobulation }
    });
    let geometry = geometry::section_features(&section);
    let measures = Measures {
        unit: nodule.unit,
        area: geometry.pixel_surface,
        diameter: geometry.maximum_diameter,
        self_overlap,
        apr: geometry::apr(&section),
        projection,
        projection_unscaled: projection / (slab_modes.atoms.len() as f64).sqrt(),
        shape_class: place.class,
        published_class: Published::built_in().class(paper_modes.projection(WINDOW)),
        ratings,
        solid: options.three_d.then(|| geometry::morphology(nodule)),
        class_probabilities,
        section: geometry,
        eigenvalues: modes.eigenvalues(),
    };
    Ok(Analysis { measures, notes, network: vibrating, modes, blurred, image, threshold, place })
}

/// The section that the 2D measures use.
pub fn section(nodule: &Shape, options: &Options, notes: &mut Vec<String>) -> Result<Shape> {
    let slice = nodule.cells.slice(nodule.largest_slice());
    let section = nodule.with_cells(largest_piece(&slice));
    let (count, in_slice) = (section.cells.count(), slice.count());
    if in_slice == 0 {
        return Err(Error::Unmeasurable("there is no shape: the mask is blank".into()));
    } else if in_slice < SMALLEST_SECTION {
        let why = format!("the shape is too small: its largest section is under {SMALLEST_SECTION} pixels");
        return Err(Error::Unmeasurable(why));
    } else if count < in_slice {
        notes.push("The largest section is in several parts; the 2D measures use the largest.".into());
    }
    let section = filled(section, options);
    if section.cells.count() > count {
        notes.push("Holes in the section were filled.".into());
    }
    Ok(section)
}

fn filled(shape: Shape, options: &Options) -> Shape {
    if options.native || options.keep_holes { shape } else { shape.with_cells(fill_holes(&shape.cells)) }
}

fn whole(nodule: &Shape, options: &Options, notes: &mut Vec<String>) -> Shape {
    let largest = largest_piece(&nodule.cells);
    if largest.count() < nodule.cells.count() {
        notes.push("The label is in several pieces; the 3D modes and self-overlap use the largest.".into());
    }
    if largest.size[2] == 1 {
        notes.push("The shape is one slice thick, so its 3D measures are those of a flat plate.".into());
    }
    filled(nodule.with_cells(largest), options)
}

/// What vibrates and is blurred: the section, or in 3D the whole nodule.
pub(super) fn subject(
    nodule: &Shape,
    section: &Shape,
    options: &Options,
    notes: &mut Vec<String>,
) -> Result<Shape> {
    let shape = if options.three_d { whole(nodule, options, notes) } else { section.clone() };
    let (limit, cells) =
        if options.three_d { (MOST_NATIVE_VOXELS, "voxels") } else { (MOST_NATIVE_PIXELS, "pixels") };
    let count = shape.cells.count();
    if options.native && count > limit {
        let why = format!(
            "the shape is too large to measure natively: {count} {cells} is over the limit of {limit}"
        );
        return Err(Error::TooLarge(why));
    } else if options.native {
        crate::modes::box_cells(&shape.cells)?;
    }
    Ok(shape)
}

/// One of the standard grids, or with no standard the shape's own.
pub(super) fn grid(
    shape: &Shape,
    standard: Option<&Standard>,
    which: fn(&Standard) -> Resampled,
) -> Resampled {
    standard.map_or_else(|| Resampled::unchanged(shape.cells.clone()), which)
}

pub(super) fn image_to_blur(
    grid: &Resampled,
    grey: Option<&Raster<f32>>,
    options: &Options,
) -> (Raster<f64>, Threshold) {
    match grey.filter(|_| options.blur_grey && !options.three_d) {
        Some(crop) if options.native => (crop.map(f64::from), Threshold::Percentiles),
        Some(crop) => (grid.rescale(crop), Threshold::Percentiles),
        None => (grid.cells.map(f64::from), Threshold::Half),
    }
}

/// The nodule's section at the size of the paper's noise experiment, under `level` times that noise.
pub fn with_noise(nodule: &Shape, level: f64, options: &Options) -> Result<Shape> {
    let section = section(nodule, options, &mut Vec::new())?;
    let standard = Resampler::new(&section, 2, OVERLAP_AREA).unturned().standard(OVERLAP_AREA);
    let cells = standard.cells.pad([8, 8, 0], false);
    let points = level * (TRIAL_POINTS * cells.cells.len()) as f64 / GRID_PIXELS as f64;
    let noisy = Noise::new(&cells).copy(points as usize, &mut stream(1, 0));
    let step = (section.axes * standard.steps).column(0).norm();
    Ok(Shape { cells: largest_piece(&noisy), axes: nalgebra::Matrix3::identity() * step, unit: nodule.unit })
}
