//! The self-overlap paper's patient study, on LIDC's nodules and its radiologists' ratings.

use rand::RngExt;

use super::report::{Plot, Point, Report, Style, Table, percent};
use super::{About, Parameter, Settings, Study};
use crate::classify::Glm;
use crate::grid::Shape;
use crate::lidc::{self, Nodule};
use crate::modes::Body;
use crate::overlap::self_overlap;
use crate::pipeline::{Options, section};
use crate::simulate::stream;
use crate::standard::Standard;
use crate::stats::{auc, quantile, roc};
use crate::{Result, geometry};

const NODULES_IN_TASK: usize = 50;
const FOLDS: u32 = 10;
/// Each model's name, its columns among self-overlap, APR and log area, and the paper's accuracy.
const MODELS: [(&str, &[usize], &str); 4] = [
    ("self-overlap", &[0], "90.8%"),
    ("APR", &[1], "87.4%"),
    ("both", &[0, 1], "no better"),
    ("area alone", &[2], "not given"),
];

pub struct Patients;

struct Case<'a> {
    number: usize,
    nodule: &'a Nodule,
    measures: &'a [f64],
}

/// Each case's probability of being irregular, from a model that saw nothing of its patient.
fn held_out(cases: &[Case], columns: &[usize], seed: u32) -> Vec<f64> {
    let fold = |case: &Case| stream(seed, case.nodule.patient.into()).random_range(0..FOLDS);
    let features = |case: &Case| columns.iter().map(|&column| case.measures[column]).collect::<Vec<_>>();
    let fit = |left_out: u32| {
        let kept = cases.iter().filter(|case| fold(case) != left_out);
        let (rows, outcomes): (Vec<_>, Vec<_>) =
            kept.map(|case| (features(case), f64::from(case.nodule.irregular))).unzip();
        Glm::fit(&rows, &outcomes, 0.0)
    };
    let models: Vec<Glm> = (0..FOLDS).map(fit).collect();
    cases.iter().map(|case| models[fold(case) as usize].probability(&features(case))).collect()
}

fn share(cases: impl Iterator<Item = bool>) -> f64 {
    crate::stats::mean(&cases.map(f64::from).collect::<Vec<_>>())
}

impl Study for Patients {
    fn about(&self) -> About {
        About {
            name: "patients",
            title: "Patients",
            question: "Do self-overlap and APR agree with radiologists on real nodules?",
            parameters: vec![
                Parameter::SEED.for_report(),
                Parameter::whole("solid", "Solid nodules only", 1, [0, 1]).for_report(),
                Parameter::BLURS,
            ],
        }
    }

    fn tasks(&self, _: &Settings) -> usize {
        lidc::nodules().len().div_ceil(NODULES_IN_TASK)
    }

    fn task(&self, settings: &Settings, task: usize) -> Result<Vec<f64>> {
        let mut values = Vec::new();
        for number in (0..lidc::nodules().len()).skip(task * NODULES_IN_TASK).take(NODULES_IN_TASK) {
            let (shape, options) = self.shape(settings, number);
            let shape = section(&shape, &options, &mut Vec::new())?;
            let overlap =
                self_overlap(&Standard::new(&shape, Body::Slab).for_overlap().cells, 2, options.stages());
            values.extend([overlap, geometry::apr(&shape), geometry::area(&shape).ln()]);
        }
        Ok(values)
    }

    fn shape(&self, settings: &Settings, number: usize) -> (Shape, Options) {
        (
            lidc::nodules()[number].section.clone(),
            Options { blurs: settings.whole("blurs"), ..Options::default() },
        )
    }

    fn report(&self, settings: &Settings, results: &[Vec<f64>]) -> Report {
        let solid_only = settings.whole("solid") == 1;
        let all = lidc::nodules().iter().zip(results.iter().flat_map(|values| values.chunks(3))).enumerate();
        let all = all.map(|(number, (nodule, measures))| Case { number, nodule, measures });
        let cases: Vec<Case> = all.filter(|case| !solid_only || case.nodule.ratings.texture >= 4.0).collect();
        let truth: Vec<bool> = cases.iter().map(|case| case.nodule.irregular).collect();
        let scores = MODELS.map(|(_, columns, _)| held_out(&cases, columns, settings.seed()));
        let accuracy = |model: usize| {
            percent(share(scores[model].iter().zip(&truth).map(|(&score, &truth)| (score > 0.5) == truth)))
        };
        let area_under = |model: usize| auc(&scores[model], &truth);
        let majority = percent(share(truth.iter().map(|irregular| !irregular)));
        let agreement = share(scores[0].iter().zip(&scores[1]).map(|(&a, &b)| (a > 0.5) == (b > 0.5)));
        let fifth = quantile(&mut cases.iter().map(|case| case.measures[0]).collect::<Vec<_>>(), 0.2);
        let suspicious = || cases.iter().filter(|case| case.nodule.ratings.malignancy >= 4.0);
        let lowest = format!(
            "{} of {}",
            suspicious().filter(|case| case.measures[0] <= fifth).count(),
            suspicious().count()
        );

        let mut figures = vec![
            ("Nodules".to_owned(), cases.len().to_string(), "119"),
            ("Calling every nodule smooth".into(), majority.clone(), "87.4%"),
        ];
        figures.extend(MODELS.iter().enumerate().map(|(i, &(name, _, paper))| {
            (format!("Accuracy, {name}"), format!("{} (AUC {:.2})", accuracy(i), area_under(i)), paper)
        }));
        figures.push(("The two methods agree".into(), percent(agreement), "95.0% to 97.5%"));
        figures.push((
            "In self-overlap's lowest fifth".into(),
            format!("{lowest} rated suspicious"),
            "6 of 6 cancers",
        ));
        let scatter = |title: &str, axis: &str, x: fn(&Case) -> f64| {
            let point = |case: &Case| {
                Point::at(x(case), case.measures[0]).of(case.number, format!("LIDC {}", case.nodule.id))
            };
            let series = [(false, "rated smooth"), (true, "rated irregular")].map(|(irregular, name)| {
                Style::Points
                    .series(name, cases.iter().filter(|case| case.nodule.irregular == irregular).map(point))
            });
            Plot::new(title, [axis, "self-overlap"], series)
        };
        let curves = MODELS.iter().zip(&scores).map(|((name, ..), scores)| {
            Style::Curve.series(name, roc(scores, &truth).into_iter().map(|[x, y]| Point::at(x, y)))
        });
        let listed = cases.iter().enumerate().map(|(i, Case { nodule, measures, .. })| {
            let numbers = [
                f64::from(nodule.irregular),
                nodule.ratings.malignancy,
                measures[0],
                measures[1],
                scores[0][i],
                scores[1][i],
            ];
            [format!("LIDC {}", nodule.id).into()].into_iter().chain(numbers.map(Into::into)).collect()
        });
        Report {
            paragraph: format!(
                "A logistic model calls each of {} {}LIDC nodules smooth or irregular, and is scored only on patients that it was not \
                 fitted on. Self-overlap is right on {}, but calling every nodule smooth is right on {majority}, so look at the ROC \
                 curves: the area under them is {:.2} for self-overlap, {:.2} for APR and {:.2} for size alone. The paper's cancers all \
                 lay in the lowest fifth of self-overlap; here {lowest} nodules rated 4 or more for malignancy do. That rating is the \
                 radiologists' opinion, not pathology.",
                cases.len(),
                if solid_only { "solid " } else { "" },
                accuracy(0),
                area_under(0),
                area_under(1),
                area_under(3),
            ),
            figures: Table::figures(figures),
            pictures: Vec::new(),
            plots: vec![
                Plot::new(
                    "ROC curves",
                    ["smooth nodules called irregular", "irregular nodules found"],
                    curves,
                ),
                scatter("The two measures", "APR, mm", |case| case.measures[1]),
                scatter("Against suspicion", "mean malignancy rating", |case| case.nodule.ratings.malignancy),
            ],
            tables: vec![Table::new(
                "Each nodule",
                &[
                    "Nodule",
                    "Rated irregular",
                    "Malignancy rating",
                    "Self-overlap",
                    "APR",
                    "Irregular by self-overlap",
                    "Irregular by APR",
                ],
                listed,
            )],
        }
    }
}
