//! `lobula classify`

use std::path::{Path, PathBuf};

use lobula::formats::{self, Entry, Files};
use lobula::outline::{Picking, nodules};
use lobula::own_classes::{OwnClassifier, features};
use lobula::pipeline::table;
use serde::Serialize;

use super::Outcome;
use super::measure::each_entry;
use super::output::{self, Format};

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder with one folder of examples for each class
    #[arg(long, value_name = "DIR")]
    classes: PathBuf,
    /// With none, only the classifier's own accuracy is reported
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Print JSON or CSV, not a readable table
    #[arg(long)]
    format: Option<Format>,
}

#[derive(Serialize)]
struct Classed {
    input: String,
    nodule: usize,
    error: Option<String>,
    notes: Vec<String>,
    class: Option<String>,
    leave_one_out_accuracy: f64,
}

struct Described {
    input: String,
    nodule: usize,
    notes: Vec<String>,
    features: lobula::Result<Vec<f64>>,
}

/// Up to `most` nodules of each input, largest first.
fn describe(inputs: &[PathBuf], most: usize) -> Vec<Described> {
    let failed = |input: &str, error: &lobula::Error| Described {
        input: input.into(),
        nodule: 0,
        notes: Vec::new(),
        features: Err(error.clone()),
    };
    let described = |files: &dyn Files, entry: &Entry| {
        let opened = formats::open(files, entry, None, &mut |_, _| true)?;
        let found = nodules(&opened, &Picking::default())?;
        let each = found.nodules.iter().take(most).enumerate().map(|(index, nodule)| Described {
            input: entry.name.clone(),
            nodule: index,
            notes: [&opened.notes[..], &found.notes].concat(),
            features: features(&nodule.mask.shape()),
        });
        Ok(each.collect())
    };
    each_entry(inputs, failed, |files, entry| {
        described(files, entry).unwrap_or_else(|error| vec![failed(&entry.name, &error)])
    })
}

fn class_folders(folder: &Path) -> std::io::Result<Vec<(String, PathBuf)>> {
    let mut classes = Vec::new();
    for item in std::fs::read_dir(folder)? {
        let item = item?;
        let name = item.file_name().to_string_lossy().into_owned();
        if item.path().is_dir() && !name.starts_with('.') && name != "__MACOSX" {
            classes.push((name, item.path()));
        }
    }
    classes.sort();
    Ok(classes)
}

pub fn run(arguments: &Arguments) -> Outcome {
    let classes = class_folders(&arguments.classes)
        .map_err(|error| format!("{}: {error}", arguments.classes.display()))?;
    let mut remarks = Vec::new();
    let mut examples_of = |folder: &PathBuf| -> Vec<Vec<f64>> {
        let usable = |Described { input, features, .. }| {
            features.map_err(|error| remarks.push(vec![format!("Example left out: {input}: {error}")])).ok()
        };
        describe(std::slice::from_ref(folder), 1).into_iter().filter_map(usable).collect()
    };
    let classifier = OwnClassifier::new(classes.iter().map(|(_, folder)| examples_of(folder)).collect());
    eprint!("{}", output::aligned(&remarks));
    let classifier = classifier?;
    let quality = classifier.quality();
    let accuracy = quality.right as f64 / quality.total as f64;
    let classed = |Described { input, nodule, notes, features }| Classed {
        class: features.as_ref().ok().map(|features| classes[classifier.class(features)].0.clone()),
        error: features.err().map(|error| error.to_string()),
        input,
        nodule,
        notes,
        leave_one_out_accuracy: accuracy,
    };
    let rows: Vec<Classed> = describe(&arguments.inputs, usize::MAX).into_iter().map(classed).collect();
    let best: String = quality
        .best_features
        .iter()
        .map(|feature| format!("  {} (F = {:.1})\n", feature.name, feature.separation))
        .collect();
    let summary = format!(
        "Leave-one-out accuracy: {} of {} ({:.1}%)\nWhat separates the classes best:\n{best}",
        quality.right,
        quality.total,
        100.0 * accuracy
    );
    let line = |row: &Classed| {
        vec![
            row.input.clone(),
            row.class
                .clone()
                .unwrap_or_else(|| format!("error: {}", row.error.as_deref().unwrap_or_default())),
        ]
    };
    if arguments.format.is_some() {
        eprint!("{summary}");
    }
    output::print(&match arguments.format {
        Some(Format::Json) => output::json(&rows),
        Some(Format::Csv) => table::csv(&rows),
        None => output::aligned(&rows.iter().map(line).collect::<Vec<_>>()) + &summary,
    })?;
    Ok(remarks.is_empty() && rows.iter().all(|row| row.error.is_none()))
}
