//! Arguments in, text out.

mod classify;
mod experiment;
mod measure;
mod output;
mod scan;

use std::process::ExitCode;

use clap::Parser;

/// Measures the shape of a lung nodule by its normal modes and its self-overlap. For research and teaching.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Measure each nodule in masks, pictures, folders or zips
    Measure(measure::Arguments),
    /// Class shapes by your own examples
    Classify(classify::Arguments),
    /// Rerun one of the papers' studies
    Experiment(experiment::Arguments),
    /// Describe each image or series in a file or folder, as JSON
    Info(scan::InfoArguments),
    /// Outline the nodule at a voxel of a CT scan
    Outline(scan::OutlineArguments),
}

/// Whether every input gave a result, or what stopped the command.
type Outcome = Result<bool, Box<dyn std::error::Error>>;

pub fn run() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Measure(arguments) => measure::run(&arguments),
        Command::Classify(arguments) => classify::run(&arguments),
        Command::Experiment(arguments) => experiment::run(&arguments),
        Command::Info(arguments) => scan::info(&arguments),
        Command::Outline(arguments) => scan::outline(&arguments),
    };
    match outcome {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("lobula: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Parses exactly `COUNT` whole numbers, such as `12,40,7`.
fn numbers<const COUNT: usize>(text: &str) -> Result<[usize; COUNT], String> {
    let numbers: Option<Vec<usize>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    numbers
        .and_then(|all| all.try_into().ok())
        .ok_or(format!("expected {COUNT} whole numbers, with commas between"))
}
