//! The normal-mode paper's claim that turning, moving and scaling a shape change nothing.

use super::report::{Plot, Point, Report, Style, Table, percent};
use super::{About, Parameter, Settings, Study};
use crate::Result;
use crate::grid::Shape;
use crate::modes::CUTOFF;
use crate::pipeline::{Options, analyse};
use crate::simulate::{Class, paper_shape, stream};
use crate::standard::MODES_AREA;

const CHANGES: [(&str, &str); 3] =
    [("Turning", "angle, degrees"), ("Moving", "shift, pixels"), ("Scaling", "area, pixels")];
const WAYS: [&str; 3] = ["default", "native", "native, cutoff scaled"];
const MEASURES: [&str; 3] = ["projection", "mode 7's eigenvalue", "self-overlap"];
const SCALING: usize = 2;

pub struct Invariance;

#[derive(Clone, Copy)]
struct Case {
    change: usize,
    amount: f64,
    way: usize,
}

fn cases(settings: &Settings) -> Vec<Case> {
    let angles = (0..=9).map(|step| (0, 10.0 * f64::from(step)));
    let shifts = (0..=5).map(|step| (1, 0.2 * f64::from(step)));
    let areas = (0..).map(|step| (SCALING, (150.0 * 2f64.powf(f64::from(step) / 2.0)).round()));
    let all = angles.chain(shifts).chain(areas.take_while(|&(_, area)| area <= settings.real("largest")));
    // At one size, scaling the cutoff changes nothing.
    let ways = |(change, amount)| {
        (0..if change == SCALING { 3 } else { 2 }).map(move |way| Case { change, amount, way })
    };
    all.flat_map(ways).collect()
}

impl Study for Invariance {
    fn about(&self) -> About {
        About {
            name: "invariance",
            title: "Invariance",
            question: "Do the results stay the same when a shape is turned, moved or scaled?",
            parameters: vec![
                Parameter::SEED,
                Parameter { step: 600.0, ..Parameter::whole("largest", "Largest area", 2400, [1200, 4800]) },
            ],
        }
    }

    fn tasks(&self, settings: &Settings) -> usize {
        cases(settings).len()
    }

    /// A spike can be one pixel wide and flap when small; that case then has no values.
    fn task(&self, settings: &Settings, task: usize) -> Result<Vec<f64>> {
        let (shape, options) = self.shape(settings, task);
        let measures = analyse(&shape, None, &options).map(|analysis| analysis.measures);
        Ok(measures.map_or(vec![f64::NAN; 3], |found| {
            vec![found.projection, found.eigenvalues[0], found.self_overlap]
        }))
    }

    fn shape(&self, settings: &Settings, number: usize) -> (Shape, Options) {
        let Case { change, amount, way } = cases(settings)[number];
        let mut pose = [0.0, 0.0, MODES_AREA as f64];
        pose[change] = amount;
        let [angle, shift, area] = pose;
        let figure =
            paper_shape(Class::Irregular, &mut stream(settings.seed(), 0)).turned(angle.to_radians());
        let cutoff = (way == 2).then(|| CUTOFF * (area / MODES_AREA as f64).sqrt());
        (
            Shape::pixels(figure.draw(area, [shift; 2])),
            Options { native: way > 0, cutoff, ..Options::default() },
        )
    }

    fn report(&self, settings: &Settings, results: &[Vec<f64>]) -> Report {
        let cases = cases(settings);
        let series = |change: usize, way: usize, measure: usize| {
            let own = cases.iter().enumerate().filter(|(_, case)| case.change == change && case.way == way);
            let label = |case: &Case| format!("{} {:.1}, {}", CHANGES[change].0, case.amount, WAYS[way]);
            Style::Line.series(
                WAYS[way],
                own.map(|(i, case)| Point::at(case.amount, results[i][measure]).of(i, label(case))),
            )
        };
        let ratio = |change: usize, way: usize, measure: usize| {
            let values = series(change, way, measure).points.into_iter().map(|point| point.y);
            values.clone().fold(0.0, f64::max) / values.fold(f64::MAX, f64::min)
        };
        let spread = |change: usize, way: usize, measure: usize| match ratio(change, way, measure) {
            ratio if ratio < 2.0 => percent(ratio - 1.0),
            ratio => format!("{ratio:.1}-fold"),
        };
        let ways = |change: usize| 0..if change == SCALING { 3 } else { 2 };
        let figures =
            (0..3).flat_map(|change| ways(change).map(move |way| (change, way))).map(|(change, way)| {
                let ours =
                    format!("projection {}, mode 7 {}", spread(change, way, 0), spread(change, way, 1));
                (
                    format!("{}, {}", CHANGES[change].0, WAYS[way]),
                    ours,
                    ["not studied", "no change", "no change"][way],
                )
            });
        let plots = (0..3).flat_map(|measure| (0..3).map(move |change| (measure, change))).map(
            |(measure, change)| {
                let (title, axis) = CHANGES[change];
                Plot::new(
                    &format!("{title}: {}", MEASURES[measure]),
                    [axis, MEASURES[measure]],
                    ways(change).map(|way| series(change, way, measure)),
                )
                .with_logs([change == SCALING, change == SCALING && measure == 1])
            },
        );
        let listed = cases.iter().zip(results).map(|(case, values)| {
            let names = [CHANGES[case.change].0.into(), case.amount.into(), WAYS[case.way].into()];
            names.into_iter().chain(values.iter().map(|&value| value.into())).collect()
        });
        Report {
            paragraph: format!(
                "One irregular shape is drawn at many angles, places and sizes; each figure is its largest value over its smallest. \
                 The springs do not care about direction, but the pixels do: natively, turning moves mode 7's eigenvalue by {}. \
                 Size moves it by {}. Scaling the cutoff with the shape, as the paper proposes, leaves {}, since the slab stays three \
                 layers thick. By default Lobula first turns and scales every shape to one standard, which leaves {} and {}.",
                spread(0, 1, 1),
                spread(SCALING, 1, 1),
                spread(SCALING, 2, 1),
                spread(0, 0, 1),
                spread(SCALING, 0, 1),
            ),
            figures: Table::figures(figures),
            pictures: Vec::new(),
            plots: plots.collect(),
            tables: vec![Table::new(
                "Every case",
                &[&["Change", "Amount", "Measured"][..], &MEASURES].concat(),
                listed,
            )],
        }
    }
}
