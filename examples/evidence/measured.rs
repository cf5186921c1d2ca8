//! Everything that the evidence needs from each nodule.

use std::time::Instant;

use lobula::geometry::{apr, diameter, morphology, section_features};
use lobula::grid::{Shape, fill_holes};
use lobula::lidc::Nodule;
use lobula::margin::{Sections, features, moved, predict};
use lobula::modes::{Body, LAST_MODE, Network, WINDOW};
use lobula::overlap::{Stages, self_overlap};
use lobula::standard::Standard;

use crate::lidc_data::{Data, Outcome, Record, main_piece, mask_where, reader_bits};
use crate::rescan::one_click_outlines;

/// The blurs that are compared, in mm.
pub const SIGMAS: [f64; 6] = [0.5, 0.7, 1.0, 1.5, 2.0, 3.0];

/// What is measured on every outline of a nodule.
pub struct Outlined {
    pub features: Vec<f64>,
    pub self_overlap: f64,
    pub apr: f64,
    /// The area in mm² that each of [`SIGMAS`] moves, as a logarithm.
    pub moved: [f64; 6],
}

impl Outlined {
    pub fn new(shape: &Shape) -> Self {
        let (sections, section) = (Sections::new(shape), shape.largest_section());
        Self {
            features: features(&sections.measures()),
            self_overlap: self_overlap(&standard(&section).for_overlap().cells, 2, Stages::default()),
            apr: apr(&section),
            moved: SIGMAS.map(|sigma| (sections.mean(|section| moved(section, 2, sigma)) + sigma / 2.0).ln()),
        }
    }
}

pub struct Subject {
    pub nodule: &'static Nodule,
    pub spacing: [f64; 3],
    pub diameter: f64,
    pub consensus: Outlined,
    pub section_features: Vec<f64>,
    pub projection: f64,
    /// The logarithms of the eigenvalues of modes 7 to 25.
    pub spectrum: Vec<f64>,
    /// The logarithms of PyRadiomics' 3D and 2D shape features.
    pub radiomics: Vec<f64>,
    pub readers: Vec<Outlined>,
    /// One for each of [`crate::rescan::CONDITIONS`], `None` where the click was refused. Empty unless the
    /// nodule has a CT that the outlining network never saw.
    pub clicked: Vec<Option<Outlined>>,
    pub milliseconds: f64,
    pub notes: Vec<String>,
}

impl Subject {
    pub fn measure(data: &Data, record: Record) -> Outcome<Self> {
        let truth = data.consensus(&record)?;
        let shape = main_piece(&truth);
        let section = shape.largest_section();
        let modes = Network::PAPER.modes(&standard(&section).for_modes().cells, LAST_MODE)?;
        let radiomics =
            [serde_json::to_value(morphology(&shape))?, serde_json::to_value(section_features(&section))?];
        let radiomics =
            radiomics.iter().flat_map(|fields| fields.as_object()).flat_map(|fields| fields.values());
        let readers = data.volume("readers", &record)?;
        let reader = |bit: u8| Outlined::new(&main_piece(&mask_where(&readers, |all| all & bit != 0)));
        let start = Instant::now();
        let notes = predict(&shape).notes;
        Ok(Self {
            milliseconds: start.elapsed().as_secs_f64() * 1e3,
            notes,
            nodule: record.nodule()?,
            spacing: shape.spacing(),
            diameter: diameter(&section),
            consensus: Outlined::new(&shape),
            section_features: features(&Sections::new(&section).measures()),
            projection: modes.projection(WINDOW),
            spectrum: modes.eigenvalues().into_iter().map(f64::ln).collect(),
            radiomics: radiomics.flat_map(|value| value.as_f64()).map(|value| (value + 0.01).ln()).collect(),
            readers: reader_bits(&readers).into_iter().map(reader).collect(),
            clicked: one_click_outlines(data, &record, &truth)?,
        })
    }
}

/// As the pipeline prepares a section by default.
fn standard(section: &Shape) -> Standard {
    Standard::new(&section.with_cells(fill_holes(&section.cells)), Body::Slab)
}
