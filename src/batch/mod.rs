//! Many inputs at once: [`plan`] turns what was given into independent jobs, and a [`Runner`] measures them.

mod cohort;
mod finder;
mod job;
mod listed;
mod methods;
mod plan;
mod runner;
mod sample;

pub use job::{Job, Parcel, Plan};
pub use methods::methods;
pub use plan::{Given, is_table_name, plan, remark};
pub use runner::Runner;
pub use sample::sample;

use crate::formats::{Files, Memory};
use crate::order::SortByValue;
use crate::pipeline::{Options, Row};

/// The rows for one file's bytes.
pub fn measure_bytes(name: &str, bytes: &[u8], options: &Options) -> Vec<Row> {
    let files = Memory(vec![(name.to_owned(), bytes)]);
    measure(&files, &plan(&Given::dropped(name, &files)), options)
}

/// A plan's rows, worked out on one core.
pub fn measure(files: &dyn Files, plan: &Plan, options: &Options) -> Vec<Row> {
    let mut results = Vec::new();
    for parcel in &plan.parcels {
        let mut runner = Runner::new(files, parcel, options);
        results.extend(parcel.jobs.iter().map(|job| (job.place, runner.run(job, |_| ()))));
    }
    in_order(results)
}

/// The rows of jobs that ran in any order, each under its job's place.
pub fn in_order<Kept>(mut results: Vec<(usize, Vec<(Row, Kept)>)>) -> Vec<Row> {
    results.sort_by_value(|(place, _)| *place as f64);
    results.into_iter().flat_map(|(_, rows)| rows).map(|(row, _)| row).collect()
}
