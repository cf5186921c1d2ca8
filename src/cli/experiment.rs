//! `lobula experiment`

use clap::builder::PossibleValuesParser;
use lobula::experiments::{Run, STUDIES, Table};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::Outcome;
use super::output::{self, Format};

/// A readable report leaves longer tables to JSON and CSV.
const MOST_ROWS: usize = 20;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_parser = PossibleValuesParser::new(STUDIES.map(|study| study.about().name)))]
    name: String,
    #[arg(long)]
    seed: Option<u32>,
    /// Change a parameter; an unknown one lists the study's own
    #[arg(long, value_name = "KEY=VALUE", value_parser = setting)]
    set: Vec<(String, f64)>,
    /// Print the whole report as JSON, or its main table as CSV
    #[arg(long)]
    format: Option<Format>,
}

fn setting(text: &str) -> Result<(String, f64), &'static str> {
    text.split_once('=')
        .and_then(|(key, value)| Some((key.to_owned(), value.parse().ok()?)))
        .ok_or("expected a name, =, and a number")
}

pub fn run(arguments: &Arguments) -> Outcome {
    let seed = arguments.seed.map(|seed| ("seed".to_owned(), seed.into()));
    let run =
        Run { study: arguments.name.clone(), values: arguments.set.iter().cloned().chain(seed).collect() };
    let (study, settings) = run.prepare()?;
    let results = (0..study.tasks(&settings)).into_par_iter().map(|task| study.task(&settings, task));
    let report = study.report(&settings, &results.collect::<lobula::Result<Vec<_>>>()?);
    output::print(&match arguments.format {
        Some(Format::Json) => {
            output::json(&json!({ "study": run.study, "settings": settings, "report": report }))
        }
        Some(Format::Csv) => report.tables.last().map(Table::csv).unwrap_or_default(),
        None => {
            let tables = std::iter::once(&report.figures)
                .chain(&report.tables)
                .filter(|table| table.rows.len() <= MOST_ROWS);
            format!(
                "{}\n\n{}\n{}",
                study.about().question,
                report.paragraph,
                tables.map(readable).collect::<String>()
            )
        }
    })?;
    Ok(true)
}

fn readable(table: &Table) -> String {
    let cell = |value: &Value| match value {
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => format!("{:.5}", number.as_f64().unwrap_or_default()),
        other => other.to_string(),
    };
    let rows = table.rows.iter().map(|row| row.iter().map(cell).collect());
    format!(
        "\n{}\n{}",
        table.title,
        output::aligned(&std::iter::once(table.columns.clone()).chain(rows).collect::<Vec<_>>())
    )
}
