//! A shape in the compact form that the page holds, saves and sends to its workers.

use serde::{Deserialize, Serialize};

use crate::formats::limits::PICTURE_PIXELS;
use crate::grid::{Raster, Shape, Unit};
use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Sketch {
    pub size: [u32; 3],
    /// One step along each index.
    pub axes: [[f64; 3]; 3],
    pub unit: Unit,
    /// Lengths of runs in reading order: background, shape, background and so on.
    pub runs: Vec<u32>,
}

impl From<&Shape> for Sketch {
    fn from(shape: &Shape) -> Self {
        let leading = shape.cells.cells.first().is_some_and(|&set| set).then_some(0);
        let runs =
            leading.into_iter().chain(shape.cells.cells.chunk_by(|a, b| a == b).map(|run| run.len() as u32));
        Self {
            size: shape.cells.size.map(|side| side as u32),
            axes: shape.axes.into(),
            unit: shape.unit,
            runs: runs.collect(),
        }
    }
}

impl Sketch {
    /// Sketches come from links and saved files, so nothing in them is trusted.
    pub fn check(&self) -> Result<()> {
        let count = self.size.iter().fold(1u64, |count, &side| count.saturating_mul(side.into()));
        if count > PICTURE_PIXELS {
            return Err(Error::TooLarge(format!(
                "the shape's box is over the limit of {PICTURE_PIXELS} cells"
            )));
        }
        let axes = nalgebra::Matrix3::from(self.axes);
        let lengths = axes.column_iter().map(|step| step.norm());
        let spans_space = lengths.clone().all(|length| (1e-9..1e9).contains(&length))
            && axes.determinant().abs() > 0.01 * lengths.product::<f64>();
        if count == 0 || self.runs.iter().map(|&run| u64::from(run)).sum::<u64>() != count || !spans_space {
            return Err(Error::Unreadable(
                "the shape is damaged: its size, spacing and cells disagree".into(),
            ));
        }
        Ok(())
    }

    pub fn shape(&self) -> Result<Shape> {
        self.check()?;
        let mut cells = Vec::new();
        for (index, &run) in self.runs.iter().enumerate() {
            cells.resize(cells.len() + run as usize, index % 2 == 1);
        }
        let cells = Raster { size: self.size.map(|side| side as usize), cells };
        Ok(Shape::new(cells.trimmed(), self.axes.into(), self.unit))
    }
}
