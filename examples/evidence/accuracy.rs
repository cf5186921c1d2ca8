//! Agreement with the radiologists' ratings.

use lobula::stats::quantile;

use crate::folds::{MarginModels, Prediction, cross_validate, cross_validate_choosing};
use crate::lidc_data::report::{mean, table};
use crate::lidc_data::{Data, Outcome};
use crate::measured::Subject;
use crate::trial::{SCORES, Trial};

/// Some of the margin model's features. A one-slice nodule's 3D self-overlap is taken from its section.
fn own(subject: &Subject, which: &[usize]) -> Vec<f64> {
    let features = &subject.consensus.features;
    which.iter().map(|&i| features[i.min(features.len() - 1)]).collect()
}

pub fn tables(
    data: &Data,
    subjects: &[Subject],
    models: &MarginModels,
) -> Outcome<Vec<(&'static str, String)>> {
    let fitted =
        |features: fn(&Subject) -> Vec<f64>| Trial::new(subjects, cross_validate(subjects, features));
    let product = |features: fn(&Subject) -> &Vec<f64>| {
        Trial::new(
            subjects,
            subjects.iter().map(|subject| models.predict(subject, features(subject))).collect(),
        )
    };
    let pool = |s: &Subject| {
        let published = [s.consensus.apr.ln(), s.consensus.self_overlap, s.projection];
        [&own(s, &[0, 1, 2, 3, 4])[..], &s.consensus.moved, &published, &s.radiomics, &s.spectrum].concat()
    };
    let trials = [
        ("**Margin model**", product(|s| &s.consensus.features)),
        ("Features chosen inside the folds", Trial::new(subjects, cross_validate_choosing(subjects, pool))),
        ("Margin model on one section", product(|s| &s.section_features)),
        ("PyRadiomics' shape features", fitted(|s| s.radiomics.clone())),
        ("Size alone", fitted(|s| own(s, &[0]))),
        ("APR", fitted(|s| vec![s.consensus.apr.ln()])),
        ("Published self-overlap", fitted(|s| vec![(1.002 - s.consensus.self_overlap).ln()])),
        ("Published projection", fitted(|s| vec![s.projection])),
    ];
    let (model, all) = (&trials[0].1, trials[0].1.all());
    let overall = trials.iter().map(|(name, trial)| format!("{name} | {}", trial.scores(&all)));
    let calibration = trials.iter().map(|(name, trial)| {
        let [brier, slope] =
            [Trial::brier, Trial::calibration_slope].map(|of| trial.interval(&all, |rows| of(trial, rows)));
        format!("{name} | {brier} | {slope}")
    });
    let bins = [0.0, 0.02, 0.1, 0.3, 0.6, 1.0];
    let bins = bins.windows(2).map(|bin| {
        let rows: Vec<_> =
            all.iter().copied().filter(|&i| (bin[0]..bin[1]).contains(&model.predicted[i][0])).collect();
        let observed = model.interval(&rows, |rows| mean(rows.iter().map(|&i| model.rated[i][0])));
        let predicted = mean(rows.iter().map(|&i| model.predicted[i][0]));
        format!("{} to {} | {} | {predicted:.3} | {observed}", bin[0], bin[1], rows.len())
    });
    let bands = [("Under 10 mm", 0.0..10.0), ("10 to 20 mm", 10.0..20.0), ("20 mm and over", 20.0..f64::MAX)];
    let bands = bands.map(|(band, range)| {
        let rows: Vec<_> = all.iter().copied().filter(|&i| range.contains(&subjects[i].diameter)).collect();
        let irregular = rows.iter().filter(|&&i| subjects[i].nodule.irregular).count();
        let header = format!("{band}: {} nodules, {irregular} irregular | {SCORES}", rows.len());
        let shown = trials.iter().take(1).chain(&trials[3..]);
        table(&header, shown.map(|(name, trial)| format!("{name} | {}", trial.scores(&rows))))
    });

    let full = fitted(|s| own(s, &[0, 1, 2, 3, 4]));
    let with_size = [
        ("Notch depth", fitted(|s| own(s, &[0, 1])), fitted(|s| own(s, &[0, 2, 3, 4])), true),
        (
            "Self-overlap in 2D, two scales",
            fitted(|s| own(s, &[0, 2, 3])),
            fitted(|s| own(s, &[0, 1, 4])),
            true,
        ),
        ("Self-overlap in 3D", fitted(|s| own(s, &[0, 4])), fitted(|s| own(s, &[0, 1, 2, 3])), true),
        (
            "Mode spectrum (not in the model)",
            fitted(|s| [own(s, &[0]), s.spectrum.clone()].concat()),
            fitted(|s| [own(s, &[0, 1, 2, 3, 4]), s.spectrum.clone()].concat()),
            false,
        ),
        (
            "PyRadiomics (not in the model)",
            fitted(|s| [own(s, &[0]), s.radiomics.clone()].concat()),
            fitted(|s| [own(s, &[0, 1, 2, 3, 4]), s.radiomics.clone()].concat()),
            false,
        ),
    ];
    let gain = |with: &Trial, without: &Trial| {
        [0, 1, 2]
            .map(|target| with.interval(&all, |rows| with.score(target, rows) - without.score(target, rows)))
            .join(" | ")
    };
    let over_size =
        with_size.iter().map(|(name, trial, ..)| format!("{name} | {}", gain(trial, &trials[4].1)));
    let over_rest = with_size.iter().map(|(name, _, other, in_model)| {
        format!("{name} | {}", if *in_model { gain(&full, other) } else { gain(other, &full) })
    });
    Ok(vec![
        ("sample", sample(subjects)),
        ("overall", table(&format!("Predictor | {SCORES}"), overall)),
        ("radiologist", radiologist(data, subjects, &model.predicted)?),
        ("calibration", table("Predictor | Brier score | Calibration slope", calibration)),
        ("bins", table("Predicted | Nodules | Mean prediction | Share irregular", bins)),
        ("bands", bands.join("\n\n")),
        ("over size", table(&format!("Gain over size alone | {SCORES}"), over_size)),
        ("over the rest", table(&format!("Gain over the rest of the model | {SCORES}"), over_rest)),
    ])
}

fn sample(subjects: &[Subject]) -> String {
    let irregular = subjects.iter().filter(|subject| subject.nodule.irregular).count();
    let patients = subjects.chunk_by(|a, b| a.nodule.patient == b.nodule.patient).count();
    let doubted =
        subjects.iter().filter(|subject| subject.notes.iter().any(|note| note.contains("trusted"))).count();
    let mut times: Vec<_> = subjects.iter().map(|subject| subject.milliseconds).collect();
    let [median, most] = [0.5, 0.99].map(|share| quantile(&mut times, share));
    format!(
        "There are {} nodules from {patients} patients, and {irregular} are irregular, so calling every one smooth is right \
         {:.1}% of the time.\nAll are scored, including the {doubted} that get a note of doubt. A prediction takes \
         {median:.1} ms at the median and {most:.0} ms at the 99th percentile.",
        subjects.len(),
        100.0 - 100.0 * irregular as f64 / subjects.len() as f64,
    )
}

/// Each reading against the mean of the nodule's other readings, and the model against that same mean.
fn radiologist(data: &Data, subjects: &[Subject], predicted: &[Prediction]) -> Outcome<String> {
    #[derive(serde::Deserialize)]
    struct Reading {
        id: String,
        spiculation: f64,
        lobulation: f64,
    }
    let readings: Vec<Reading> = data.table("lidc/readings.csv")?;
    let (mut patients, mut rated, mut readers, mut model) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (subject, &prediction) in subjects.iter().zip(predicted) {
        let own: Vec<_> = readings.iter().filter(|reading| reading.id == subject.nodule.id).collect();
        for (i, reading) in own.iter().enumerate() {
            let others = || own[..i].iter().chain(&own[i + 1..]);
            let (spiculation, lobulation) =
                (mean(others().map(|r| r.spiculation)), mean(others().map(|r| r.lobulation)));
            rated.push([f64::from(spiculation.max(lobulation) >= 3.0), spiculation, lobulation]);
            readers.push([
                reading.spiculation.max(reading.lobulation),
                reading.spiculation,
                reading.lobulation,
            ]);
            patients.push(subject.nodule.patient);
            model.push(prediction);
        }
    }
    let rows = [("One radiologist", readers), ("Margin model", model)].map(|(name, predicted)| {
        let trial = Trial { patients: patients.clone(), predicted, rated: rated.clone() };
        format!("{name} | {}", trial.scores(&trial.all()))
    });
    Ok(table(&format!("Against the other radiologists | {SCORES}"), rows))
}
