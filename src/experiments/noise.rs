//! The self-overlap paper's noise study: which of the two measures is steadier?

use super::harmonics::{self, FIRST_DEGREE, HIGHEST, Harmonics};
use super::report::{Report, Table};
use super::{About, Parameter, Settings, Study};
use crate::Result;
use crate::grid::Shape;
use crate::pipeline::Options;
use crate::simulate::{Noise, TRIAL_POINTS, stream};
use crate::stats::{mean, standard_deviation};

const COPIES_IN_TASK: usize = 250;

pub struct NoiseStudy;

fn tasks_in_degree(settings: &Settings) -> usize {
    settings.whole("copies") / COPIES_IN_TASK
}

impl Study for NoiseStudy {
    fn about(&self) -> About {
        About {
            name: "noise",
            title: "Noise",
            question: "Is self-overlap steadier than APR when the outline is noisy?",
            parameters: vec![
                Parameter::SEED,
                Parameter {
                    step: COPIES_IN_TASK as f64,
                    ..Parameter::whole("copies", "Copies", 1000, [250, 5000])
                },
                Parameter {
                    step: 50.0,
                    ..Parameter::whole("points", "Trial points", TRIAL_POINTS, [50, 1000])
                },
                HIGHEST,
                Parameter::BLURS,
            ],
        }
    }

    fn tasks(&self, settings: &Settings) -> usize {
        Harmonics.tasks(settings) * tasks_in_degree(settings)
    }

    fn task(&self, settings: &Settings, task: usize) -> Result<Vec<f64>> {
        let cells = harmonics::cells(task / tasks_in_degree(settings));
        let (noise, mut random) = (Noise::new(&cells), stream(settings.seed(), task));
        let measure_copy =
            |_| harmonics::measure(&noise.copy(settings.whole("points"), &mut random), settings);
        Ok((0..COPIES_IN_TASK).flat_map(measure_copy).collect())
    }

    /// The degree's first noisy copy.
    fn shape(&self, settings: &Settings, number: usize) -> (Shape, Options) {
        let (clean, options) = Harmonics.shape(settings, number);
        let mut random = stream(settings.seed(), number * tasks_in_degree(settings));
        (Shape::pixels(Noise::new(&clean.cells).copy(settings.whole("points"), &mut random)), options)
    }

    fn report(&self, settings: &Settings, results: &[Vec<f64>]) -> Report {
        // For self-overlap, then APR: a statistic of each degree's copies.
        let by_degree = |statistic: fn(&[f64]) -> f64| {
            [0, 1].map(|measure| -> Vec<f64> {
                let values = |tasks: &[Vec<f64>]| {
                    tasks.iter().flatten().skip(measure).step_by(2).copied().collect::<Vec<_>>()
                };
                results.chunks(tasks_in_degree(settings)).map(|tasks| statistic(&values(tasks))).collect()
            })
        };
        let (means, sigmas) = (by_degree(mean), by_degree(standard_deviation));
        let lambda = |measure: usize, i: usize| sigmas[measure][i] / means[measure][i];
        let ratios: Vec<f64> = (0..means[0].len()).map(|i| lambda(1, i) / lambda(0, i)).collect();
        let ends =
            |values: &[f64]| [f64::min, f64::max].map(|end| values.iter().copied().fold(values[0], end));
        let [low, high] = ends(&ratios);
        let [overlap, apr] = [0, 1]
            .map(|measure| (ends(&means[measure])[1] - ends(&means[measure])[0]) / mean(&sigmas[measure]));
        let listed = ratios.iter().enumerate().map(|(i, &ratio)| {
            let values = [means[0][i], sigmas[0][i], means[1][i], sigmas[1][i], ratio];
            [(FIRST_DEGREE + i).into()].into_iter().chain(values.map(Into::into)).collect()
        });
        Report {
            paragraph: format!(
                "Each harmonic shape gets {} noisy copies, with pixels flipped near its boundary. The paper compares λ, the standard \
                 deviation over the mean, and APR's is {low:.0} to {high:.0} times self-overlap's. But λ flatters a measure whose values \
                 all lie near 1. A fairer test is how many standard deviations fit between the smoothest and the most lobed shape: \
                 {overlap:.0} for self-overlap and {apr:.0} for APR.",
                settings.whole("copies")
            ),
            figures: Table::figures([
                ("λ of APR over λ of self-overlap", format!("{low:.1} to {high:.1}"), "about 10"),
                ("Range over σ, self-overlap", format!("{overlap:.1}"), "not given"),
                ("Range over σ, APR", format!("{apr:.1}"), "not given"),
            ]),
            pictures: Vec::new(),
            plots: vec![
                harmonics::plot("How much steadier self-overlap is", "λ ratio", ratios.iter().copied()),
                harmonics::plot("Self-overlap under noise", "mean self-overlap", means[0].iter().copied()),
                harmonics::plot("APR under noise", "mean APR", means[1].iter().copied()),
            ],
            tables: vec![Table::new(
                "Each degree",
                &["l", "Self-overlap", "σ of self-overlap", "APR", "σ of APR", "λ ratio"],
                listed,
            )],
        }
    }
}
