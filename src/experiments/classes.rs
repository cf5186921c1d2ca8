//! The normal-mode paper's study: three classes, told apart by the projection alone.

use rand::seq::SliceRandom;

use super::report::{Plot, Point, Report, Style, Table, percent};
use super::{About, Parameter, Settings, Study};
use crate::Result;
use crate::classify::{PER_CLASS, Published};
use crate::grid::Shape;
use crate::modes::{Body, CUTOFF, FIRST_MODE, Mode, Network, WINDOW};
use crate::order::SortByValue;
use crate::pipeline::Options;
use crate::simulate::{Class, paper_shape, stream};
use crate::standard::{MODES_AREA, Standard};
use crate::stats::{mean, quantile};

/// Shape `i` is of class `i % 3`. The first 30 are the training set and the next 30 the test set.
const SHAPES: usize = 180;
const SET: usize = 3 * PER_CLASS;
const DRAWS: usize = 200;
const HIGHEST_MODE: usize = 30;

pub struct Classes;

fn class(shape: usize) -> Class {
    Class::ALL[shape % 3]
}

fn window(settings: &Settings) -> [usize; 2] {
    let [first, last] = ["first", "last"].map(|key| settings.whole(key));
    [first.min(last), first.max(last)]
}

fn projections(results: &[Vec<f64>], [first, last]: [usize; 2]) -> Vec<f64> {
    results.iter().map(|by_mode| mean(&by_mode[first - FIRST_MODE..=last - FIRST_MODE])).collect()
}

/// The classes given to the last 30 of `shapes`, after training on the first 30.
fn predictions(projections: &[f64], shapes: &[usize]) -> Vec<(usize, Class)> {
    let model = Published(shapes[..SET].iter().map(|&i| (projections[i], class(i))).collect());
    shapes[SET..].iter().map(|&i| (i, model.class(projections[i]))).collect()
}

/// How many of 30 are right, in each of many seeded draws of the two sets.
fn scores(projections: &[f64], seed: u32) -> Vec<f64> {
    let score = |draw: usize| {
        let mut triples: Vec<usize> = (0..SHAPES / 3).collect();
        triples.shuffle(&mut stream(seed, SHAPES + draw));
        let shapes: Vec<usize> =
            triples[..2 * PER_CLASS].iter().flat_map(|triple| 3 * triple..3 * triple + 3).collect();
        predictions(projections, &shapes).iter().filter(|&&(i, given)| given == class(i)).count() as f64
    };
    (0..DRAWS).map(score).collect()
}

impl Study for Classes {
    fn about(&self) -> About {
        let modes = [FIRST_MODE, HIGHEST_MODE];
        About {
            name: "classes",
            title: "Three classes",
            question: "Does motion alone tell circular, elliptical and irregular shapes apart?",
            parameters: vec![
                Parameter::SEED,
                Parameter { step: 0.5, ..Parameter::whole("cutoff", "Cutoff", CUTOFF as usize, [3, 9]) },
                Parameter::whole("first", "From mode", WINDOW[0], modes).for_report(),
                Parameter::whole("last", "To mode", WINDOW[1], modes).for_report(),
            ],
        }
    }

    fn tasks(&self, _: &Settings) -> usize {
        SHAPES
    }

    fn task(&self, settings: &Settings, task: usize) -> Result<Vec<f64>> {
        let cells = Standard::new(&self.shape(settings, task).0, Body::Slab).for_modes().cells;
        let modes =
            Network { body: Body::Slab, cutoff: settings.real("cutoff") }.modes(&cells, HIGHEST_MODE)?;
        Ok(modes.modes.iter().map(Mode::projection).collect())
    }

    fn shape(&self, settings: &Settings, number: usize) -> (Shape, Options) {
        let cells = paper_shape(class(number), &mut stream(settings.seed(), number))
            .draw(MODES_AREA as f64, [0.0; 2]);
        let options =
            Options { cutoff: Some(settings.real("cutoff")), window: window(settings), ..Options::default() };
        (Shape::pixels(cells), options)
    }

    fn report(&self, settings: &Settings, results: &[Vec<f64>]) -> Report {
        let [first, last] = window(settings);
        let values = projections(results, [first, last]);
        let tested = predictions(&values, &(0..2 * SET).collect::<Vec<_>>());
        let count = |truth: Class, given: Class| {
            tested.iter().filter(|&&(i, own)| class(i) == truth && own == given).count()
        };
        let right: usize = Class::ALL.into_iter().map(|each| count(each, each)).sum();
        let mut draws = scores(&values, settings.seed());
        let (accuracy, [low, high]) =
            (mean(&draws) / SET as f64, [0.05, 0.95].map(|share| quantile(&mut draws, share)));
        let means =
            [0, 1, 2].map(|offset| mean(&values[offset..].iter().step_by(3).copied().collect::<Vec<_>>()));
        let mut order = Class::ALL;
        order.sort_by_value(|&class| -means[class as usize]);

        let set_plot = |title: &str, start: usize| {
            let point = |i: usize| {
                Point::at(((i - start) / 3 + 1) as f64, values[i])
                    .of(i, format!("Simulated {} {}", class(i).name(), i / 3 + 1))
            };
            let series = Class::ALL.map(|each| {
                Style::Points
                    .series(each.name(), (start..start + SET).filter(|&i| class(i) == each).map(point))
            });
            Plot::new(title, ["shape", "projection"], series)
        };
        let fewest = draws.iter().copied().fold(24.0, f64::min) as usize;
        let bar = |score: usize| {
            Point::at(score as f64, draws.iter().filter(|&&own| own == score as f64).count() as f64)
        };
        let slid = (FIRST_MODE..=HIGHEST_MODE - (last - first)).map(|start| {
            let scores = scores(&projections(results, [start, start + last - first]), settings.seed());
            Point::at(start as f64, 100.0 * mean(&scores) / SET as f64)
        });
        let confusion = Class::ALL.map(|truth| {
            [truth.name().into()]
                .into_iter()
                .chain(Class::ALL.map(|given| count(truth, given).into()))
                .collect()
        });
        let listed = (0..2 * SET).map(|i| {
            let given = i.checked_sub(SET).map_or("", |j| tested[j].1.name());
            vec![
                if i < SET { "training" } else { "test" }.into(),
                class(i).name().into(),
                values[i].into(),
                given.into(),
            ]
        });
        Report {
            paragraph: format!(
                "Each shape is reduced to one number: how much of the motion in modes {first} to {last} stays in its plane. \
                 Ten neighbours among 30 training shapes then class {right} of the 30 test shapes correctly. One such score is \
                 partly luck, so both sets are drawn again with {DRAWS} seeds from {SHAPES} shapes: the mean is {}, and nine \
                 draws in ten score {low:.0} to {high:.0}. The paper's drawings are unpublished; these are our reconstruction.",
                percent(accuracy)
            ),
            figures: Table::figures([
                ("Test shapes classed right", format!("{right} of 30"), "29 of 30"),
                ("Mean accuracy over the draws", percent(accuracy), "96.7%, from one draw"),
                (
                    "Order of the projections",
                    order.map(Class::name).join(" > "),
                    "elliptical > irregular > circular",
                ),
                (
                    "Mean projection: circular, elliptical, irregular",
                    means.map(|mean| format!("{mean:.2}")).join(", "),
                    "plotted only",
                ),
            ]),
            pictures: Vec::new(),
            plots: vec![
                set_plot("Training set", 0),
                set_plot("Test set", SET),
                Plot::new(
                    &format!("Scores over {DRAWS} seeds"),
                    ["right, of 30", "draws"],
                    [Style::Bars.series("draws", (fewest..=SET).map(bar))],
                ),
                Plot::new(
                    "Sliding the window",
                    ["its first mode", "mean accuracy, %"],
                    [Style::Line.series("accuracy", slid)],
                ),
            ],
            tables: vec![
                Table::new(
                    "Confusion matrix",
                    &["True class", "Called circular", "Called elliptical", "Called irregular"],
                    confusion,
                ),
                Table::new("The 60 shapes", &["Set", "Class", "Projection", "Called"], listed),
            ],
        }
    }
}
