//! How much the results change with the outline and the scan, and which blur suits which scan.

use crate::folds::{MarginModels, cross_validate};
use crate::lidc_data::report::{interval, mean, table};
use crate::measured::{Outlined, SIGMAS, Subject};
use crate::rescan::CONDITIONS;
use crate::statistics::icc;
use crate::trial::{SCORES, Trial};

/// For each nodule, outlines that should give the same result.
type Repeats<'a> = Vec<(&'a Subject, Vec<&'a Outlined>)>;

pub fn tables(subjects: &[Subject], models: &MarginModels) -> Vec<(&'static str, String)> {
    let readers: Repeats =
        subjects.iter().map(|subject| (subject, subject.readers.iter().collect())).collect();
    let clicked = |condition: usize| {
        subjects.iter().filter_map(move |subject| Some((subject, subject.clicked.get(condition)?.as_ref()?)))
    };
    let with_consensus = clicked(0).map(|(subject, outline)| (subject, vec![&subject.consensus, outline]));
    let mut comparisons =
        vec![("Readers' outlines", readers), ("One click and the consensus", with_consensus.collect())];
    for (number, condition) in CONDITIONS.iter().enumerate().skip(1) {
        let pairs = clicked(number)
            .filter_map(|(subject, outline)| Some((subject, vec![subject.clicked[0].as_ref()?, outline])));
        comparisons.push((condition.name, pairs.collect()));
    }

    let repeatability = comparisons.iter().map(|(name, repeats)| {
        let predicted = [0, 1, 2]
            .map(|i| agreement(repeats, |subject, outline| models.predict(subject, &outline.features)[i]));
        let published = [
            agreement(repeats, |_, outline| outline.self_overlap),
            agreement(repeats, |_, outline| outline.apr),
        ];
        format!("{name} | {} | {} | {}", repeats.len(), predicted.join(" | "), published.join(" | "))
    });
    let repeatability = table(
        "ICC | Nodules | Probability | Spiculation | Lobulation | Published self-overlap | APR",
        repeatability,
    );

    let consensus: Vec<_> =
        subjects.iter().filter(|s| !s.clicked.is_empty()).map(|s| (s, &s.consensus)).collect();
    let irregular = consensus.iter().filter(|(subject, _)| subject.nodule.irregular).count();
    let conditions =
        CONDITIONS.iter().enumerate().map(|(number, condition)| (condition.name, clicked(number).collect()));
    let accuracy =
        [("Consensus", consensus)].into_iter().chain(conditions).map(|(name, outlines): (_, Vec<_>)| {
            let predicted =
                outlines.iter().map(|(subject, outline)| models.predict(subject, &outline.features));
            let trial = Trial::new(outlines.iter().map(|(subject, _)| *subject), predicted.collect());
            let average = mean(trial.predicted.iter().map(|prediction| prediction[0]));
            format!("{name} | {} | {average:.3} | {}", outlines.len(), trial.scores(&trial.all()))
        });
    let accuracy = table(
        &format!("Outline ({irregular} are irregular) | Nodules | Mean probability | {SCORES}"),
        accuracy,
    );

    let sigmas = SIGMAS.map(|sigma| format!("σ = {sigma} mm")).join(" | ");
    let steadiness = comparisons.iter().map(|(name, repeats)| {
        let cells = (0..SIGMAS.len()).map(|i| agreement(repeats, |_, outline| outline.moved[i]));
        format!("{name} | {}", cells.collect::<Vec<_>>().join(" | "))
    });
    vec![
        ("repeatability", repeatability),
        ("one click", accuracy),
        ("sigma accuracy", table(&format!("AUC | Nodules | {sigmas}"), accuracy_by_scan(subjects))),
        ("sigma repeatability", table(&format!("ICC | {sigmas}"), steadiness)),
    ]
}

fn agreement(repeats: &Repeats, measure: impl Fn(&Subject, &Outlined) -> f64) -> String {
    let measure_all = |(subject, outlines): &(&Subject, Vec<&Outlined>)| {
        outlines.iter().map(|outline| measure(subject, outline)).collect()
    };
    let values: Vec<Vec<f64>> = repeats.iter().map(measure_all).collect();
    let rows: Vec<_> = (0..repeats.len()).collect();
    interval(
        &rows,
        |i| repeats[i].0.nodule.patient,
        |rows| icc(&rows.iter().map(|&i| &values[i][..]).collect::<Vec<_>>()),
    )
}

fn accuracy_by_scan(subjects: &[Subject]) -> [String; 5] {
    let with_size =
        |i: usize| cross_validate(subjects, |s| vec![s.consensus.features[0], s.consensus.moved[i]]);
    let trials: Vec<_> = (0..SIGMAS.len()).map(|i| Trial::new(subjects, with_size(i))).collect();
    let groups = [
        ("All scans", 0, 0.0..f64::MAX),
        ("Pixels under 0.7 mm", 0, 0.0..0.7),
        ("Pixels of 0.7 mm and over", 0, 0.7..f64::MAX),
        ("Slices under 2 mm", 2, 0.0..1.99),
        ("Slices of 2 mm and over", 2, 1.99..f64::MAX),
    ];
    groups.map(|(name, axis, range)| {
        let rows: Vec<_> =
            (0..subjects.len()).filter(|&i| range.contains(&subjects[i].spacing[axis])).collect();
        let cells: Vec<_> =
            trials.iter().map(|trial| trial.interval(&rows, |rows| trial.score(0, rows))).collect();
        format!("{name} | {} | {}", rows.len(), cells.join(" | "))
    })
}
