//! Intervals and tables for the pages under docs/.

use std::collections::BTreeMap;
use std::path::Path;

use lobula::stats;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;

use super::Outcome;

/// A statistic of some rows with its 95% interval, from 1,000 resamplings of their patients.
pub fn interval(
    rows: &[usize],
    patient: impl Fn(usize) -> u16,
    statistic: impl Fn(&[usize]) -> f64,
) -> String {
    let mut patients = BTreeMap::<u16, Vec<usize>>::new();
    rows.iter().for_each(|&row| patients.entry(patient(row)).or_default().push(row));
    let patients: Vec<_> = patients.into_values().collect();
    let mut random = Pcg64::seed_from_u64(1);
    let resample =
        |_| patients.iter().flat_map(|_| patients.choose(&mut random)).flatten().copied().collect();
    let values = (0..1000).map(resample).map(|rows: Vec<usize>| statistic(&rows));
    let mut values: Vec<_> = values.filter(|value| value.is_finite()).collect();
    let [low, high] = [0.025, 0.975].map(|share| stats::quantile(&mut values, share));
    format!("{:.3} ({low:.3} to {high:.3})", statistic(rows))
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    stats::mean(&Vec::from_iter(values))
}

/// A Markdown table. The header and each row have their cells joined by ` | `.
pub fn table(header: &str, rows: impl IntoIterator<Item = String>) -> String {
    let rule = "|---".repeat(header.split('|').count());
    rows.into_iter().fold(format!("| {header} |\n{rule}|"), |table, row| format!("{table}\n| {row} |"))
}

/// Replaces what stands between each `<!-- name -->` and the next `<!-- end -->` in a page.
pub fn fill(page: &str, parts: &[(&str, String)]) -> Outcome {
    let mut text = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(page))?;
    for (name, part) in parts {
        let marker = format!("<!-- {name} -->");
        let start = text.find(&marker).ok_or(format!("{page} has no {marker}"))? + marker.len();
        let length = text[start..].find("<!-- end -->").ok_or(format!("{marker} has no end"))?;
        text.replace_range(start..start + length, &format!("\n{part}\n"));
    }
    super::write(page, text)
}
