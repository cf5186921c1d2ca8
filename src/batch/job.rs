//! The units of work.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use crate::formats::Entry;
use crate::order::SortByValue;

/// A zip's index is read once for each parcel, so their number must not grow with the batch.
const PARCELS: usize = 256;
/// This many masks of one scan stay together, so that it is decoded once. More are worth another core.
const SHARING_A_SCAN: usize = 64;

/// One mask or picture, which gives at least one row.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Job {
    /// Where its rows go among the plan's.
    pub place: usize,
    pub input: String,
    /// What to open, or why there is nothing.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "{ Ok: Entry } | { Err: string }"))]
    pub mask: Result<Entry, String>,
    /// The table's name for the scan, and which of the parcel's scans that is.
    pub image: Option<String>,
    pub scan: Option<usize>,
    /// Measure only this label.
    pub label: Option<i64>,
    /// The table's other columns.
    pub columns: Vec<(String, String)>,
    pub notes: Vec<String>,
}

/// Jobs for one core to take in turn.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Parcel {
    pub jobs: Vec<Job>,
    pub scans: Vec<Entry>,
    /// All that the jobs read.
    pub files: BTreeSet<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Plan {
    pub parcels: Vec<Parcel>,
    /// What was passed over, and why.
    pub remarks: Vec<String>,
    /// What tables name, but was not found.
    pub missing: BTreeSet<String>,
}

impl Job {
    pub fn new(input: &str, mask: Result<Entry, String>) -> Self {
        let (input, columns, notes) = (input.to_owned(), Vec::new(), Vec::new());
        Self { place: 0, input, mask, image: None, scan: None, label: None, columns, notes }
    }
}

/// Numbers the jobs in the order given, and shares them out. Their scans are among `entries`.
pub(super) fn parcels(mut jobs: Vec<Job>, entries: &[Entry]) -> Vec<Parcel> {
    jobs.iter_mut().enumerate().for_each(|(place, job)| job.place = place);
    let mut first_use = HashMap::new();
    for job in &jobs {
        first_use.entry(job.scan).or_insert(job.place);
    }
    jobs.sort_by_value(|job| first_use[&job.scan] as f64);
    let size = jobs.len().div_ceil(PARCELS);
    let (mut parcels, mut parcel, mut last_scan) = (Vec::new(), Parcel::default(), None);
    for mut job in jobs {
        let shares = job.scan.is_some() && job.scan == last_scan;
        if parcel.jobs.len() >= if shares { size.max(SHARING_A_SCAN) } else { size } {
            parcels.push(std::mem::take(&mut parcel));
        }
        if let Some(scan) = job.scan.filter(|_| !shares || parcel.jobs.is_empty()) {
            parcel.files.extend(outer_files(&entries[scan]));
            parcel.scans.push(entries[scan].clone());
        }
        last_scan = job.scan;
        job.scan = job.scan.map(|_| parcel.scans.len() - 1);
        parcel.files.extend(job.mask.iter().flat_map(outer_files));
        parcel.jobs.push(job);
    }
    parcels.push(parcel);
    parcels
}

fn outer_files(entry: &Entry) -> impl Iterator<Item = String> {
    entry.archives.get(..1).unwrap_or(&entry.parts).iter().cloned()
}
