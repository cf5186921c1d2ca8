//! Summaries of a list of numbers.

use crate::order::SortByValue;

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// Of a sample: divided by n − 1.
pub fn standard_deviation(values: &[f64]) -> f64 {
    let centre = mean(values);
    let squares: f64 = values.iter().map(|value| (value - centre).powi(2)).sum();
    (squares / (values.len().max(2) - 1) as f64).sqrt()
}

/// Interpolated between ranks, as NumPy does by default. Reorders `values`, which must not be empty.
pub fn quantile(values: &mut [f64], share: f64) -> f64 {
    let rank = share * (values.len() - 1) as f64;
    let (_, &mut below, above) = values.select_nth_unstable_by(rank as usize, f64::total_cmp);
    below + rank.fract() * (above.iter().copied().reduce(f64::min).unwrap_or(below) - below)
}

/// The chance that a positive case scores above a negative one, with ties counting half.
pub fn auc(scores: &[f64], positive: &[bool]) -> f64 {
    roc(scores, positive)
        .windows(2)
        .map(|pair| (pair[1][0] - pair[0][0]) * (pair[1][1] + pair[0][1]) / 2.0)
        .sum()
}

/// The false and true positive rates as the cut falls through the scores.
pub fn roc(scores: &[f64], positive: &[bool]) -> Vec<[f64; 2]> {
    let mut cases: Vec<_> = scores.iter().zip(positive).collect();
    cases.sort_by_value(|case| -case.0);
    let positives = positive.iter().filter(|&&case| case).count();
    let mut counts = [0.0; 2];
    let mut curve = vec![[0.0; 2]];
    for tied in cases.chunk_by(|a, b| a.0 == b.0) {
        tied.iter().for_each(|(_, positive)| counts[usize::from(**positive)] += 1.0);
        curve.push([counts[0] / (cases.len() - positives) as f64, counts[1] / positives as f64]);
    }
    curve
}
