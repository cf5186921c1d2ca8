//! One family of measures alone, for when the modes are not wanted. They take most of the time.

use serde::Serialize;

use super::analysis::{grid, image_to_blur, section, subject};
use super::options::{Only, Options};
use crate::Result;
use crate::geometry::{self, Morphology, SectionFeatures};
use crate::grid::{Raster, Shape, Unit};
use crate::overlap::image_self_overlap;
use crate::standard::Standard;

/// The fields are those of [`super::Measures`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Part {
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
    Ok(match only {
        Only::Geometry => Part::Geometry {
            unit: nodule.unit,
            solid: options.three_d.then(|| geometry::morphology(nodule)),
            section: geometry::section_features(&section),
        },
        Only::Overlap => {
            let (shape, body) = (subject(nodule, &section, options, notes)?, options.network().body);
            let standard = (!options.native).then(|| Standard::new(&shape, body));
            let (image, threshold) =
                image_to_blur(&grid(&shape, standard.as_ref(), Standard::for_overlap), grey, options);
            Part::Overlap {
                self_overlap: image_self_overlap(&image, body.dimensions(), threshold, options.stages()),
            }
        }
    })
}
