//! The self-overlap paper's simulated nodules: more lobes should mean a lower score.

use super::report::{Picture, Plot, Point, Report, Style, Table};
use super::{About, Parameter, Settings, Study};
use crate::grid::{Raster, Shape};
use crate::overlap::{Stages, self_overlap};
use crate::pipeline::Options;
use crate::simulate::harmonic_shape;
use crate::{Result, geometry};

pub const FIRST_DEGREE: usize = 2;
pub const HIGHEST: Parameter = Parameter::whole("highest", "Highest l", 12, [4, 20]);
pub const MEASURES: [&str; 2] = ["Self-overlap", "APR"];

pub struct Harmonics;

/// Self-overlap and APR of the pixels as they are.
pub fn measure(cells: &Raster<bool>, settings: &Settings) -> [f64; 2] {
    let shape = Shape::pixels(cells.trimmed());
    [self_overlap(&shape.cells, 2, Stages { start: 0, end: settings.whole("blurs") }), geometry::apr(&shape)]
}

pub fn cells(number: usize) -> Raster<bool> {
    harmonic_shape((FIRST_DEGREE + number) as u32)
}

/// One value for each degree, plotted so that a click opens that degree's shape.
pub fn plot(title: &str, axis: &str, values: impl IntoIterator<Item = f64>) -> Plot {
    let point = |(i, value): (usize, f64)| {
        Point::at((FIRST_DEGREE + i) as f64, value).of(i, format!("Harmonic l = {}", FIRST_DEGREE + i))
    };
    Plot::new(
        title,
        ["degree l", axis],
        [Style::Line.series(axis, values.into_iter().enumerate().map(point))],
    )
}

impl Study for Harmonics {
    fn about(&self) -> About {
        About {
            name: "harmonics",
            title: "Spherical harmonics",
            question: "Do self-overlap and APR fall as a shape gains lobes?",
            parameters: vec![HIGHEST, Parameter::BLURS],
        }
    }

    fn tasks(&self, settings: &Settings) -> usize {
        settings.whole("highest") + 1 - FIRST_DEGREE
    }

    fn task(&self, settings: &Settings, task: usize) -> Result<Vec<f64>> {
        Ok(measure(&cells(task), settings).to_vec())
    }

    fn shape(&self, settings: &Settings, number: usize) -> (Shape, Options) {
        (
            Shape::pixels(cells(number)),
            Options { native: true, blurs: settings.whole("blurs"), ..Options::default() },
        )
    }

    fn report(&self, _: &Settings, results: &[Vec<f64>]) -> Report {
        let steps = results.len() - 1;
        let falls = [0, 1]
            .map(|measure| results.windows(2).filter(|pair| pair[1][measure] < pair[0][measure]).count());
        let picture = |shape: usize| Picture {
            label: format!("l = {}", FIRST_DEGREE + shape),
            shape,
            outline: geometry::contours(&Shape::pixels(cells(shape))),
        };
        let listed = results
            .iter()
            .zip(FIRST_DEGREE..)
            .map(|(values, degree)| vec![degree.into(), values[0].into(), values[1].into()]);
        Report {
            paragraph: format!(
                "A section through a spherical harmonic gains lobes with its degree l. Blurring shaves lobes off, so self-overlap \
                 should fall; lobes lengthen the outline, so the ratio of area to perimeter (APR) should fall too. Self-overlap falls \
                 at {} of {steps} steps and APR at {}. The paper gives neither its radius nor its grid; ours are r = 18 (1 + 0.3 Y) on \
                 65 × 65 pixels.",
                falls[0], falls[1]
            ),
            figures: Table::figures([0, 1].map(|i| {
                (MEASURES[i], format!("falls at {} of {steps} steps", falls[i]), "falls at every step")
            })),
            pictures: (0..results.len()).map(picture).collect(),
            plots: [0, 1]
                .map(|i| {
                    plot(
                        &format!("{} against l", MEASURES[i]),
                        MEASURES[i],
                        results.iter().map(|values| values[i]),
                    )
                })
                .to_vec(),
            tables: vec![Table::new("Each degree", &["l", MEASURES[0], MEASURES[1]], listed)],
        }
    }
}
