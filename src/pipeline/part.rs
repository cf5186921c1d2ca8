//! One family of measures alone, which is quicker than all of them.

use serde::Serialize;

use super::analysis::{grid, image_to_blur, section, subject};
use super::options::{Only, Options};
use crate::Result;
use crate::geometry::{self, Morphology, SectionFeatures};
use crate::grid::{Raster, Resampled, Shape, Unit};
use crate::overlap::image_self_overlap;
use crate::standard::Standard;

/// The fields are those of [`super::Measures`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Part {
    Modes {
        /// Absent in 3D, where it would take a solve of its own.
        #[serde(skip_serializing_if = "Option::is_none")]
        projection: Option<f64>,
        eigenvalues: Vec<f64>,
    },
    Overlap {
        self_overlap: f64,
    },
    Geometry {
        unit: Unit,
        #[serde(flatten)]
        solid: Option<Morphology>,
        section: SectionFeatures,
    },
}

pub fn measure_part(
    only: Only,
    nodule: &Shape,
    grey: Option<&Raster<f32>>,
    options: &Options,
    notes: &mut Vec<String>,
) -> Result<Part> {
    options.check()?;
    let section = section(nodule, options, notes)?;
    let network = options.network();
    let mut grid_for = |which: fn(&Standard) -> Resampled| -> Result<Resampled> {
        let shape = subject(nodule, &section, options, notes)?;
        Ok(grid(&shape, (!options.native).then(|| Standard::new(&shape, network.body)).as_ref(), which))
    };
    Ok(match only {
        Only::Modes => {
            let modes = network.modes(&grid_for(Standard::for_modes)?.cells, options.last_mode())?;
            let projection = (!options.three_d).then(|| modes.projection(options.window));
            Part::Modes { projection, eigenvalues: modes.eigenvalues() }
        }
        Only::Overlap => {
            let (image, threshold) = image_to_blur(&grid_for(Standard::for_overlap)?, grey, options);
            let dimensions = network.body.dimensions();
            Part::Overlap {
                self_overlap: image_self_overlap(&image, dimensions, threshold, options.stages()),
            }
        }
        Only::Geometry => Part::Geometry {
            unit: nodule.unit,
            solid: options.three_d.then(|| geometry::morphology(nodule)),
            section: geometry::section_features(&section),
        },
    })
}
