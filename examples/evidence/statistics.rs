//! Rank correlation and the intraclass correlation.

use lobula::stats::{mean, standard_deviation};

pub fn spearman(a: &[f64], b: &[f64]) -> f64 {
    let (a, b) = (ranks(a), ranks(b));
    let middle = mean(&a);
    let covariance: f64 = a.iter().zip(&b).map(|(a, b)| (a - middle) * (b - middle)).sum();
    covariance / (a.len() as f64 - 1.0) / (standard_deviation(&a) * standard_deviation(&b))
}

/// Ties share the mean of their ranks.
fn ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank = |value: &f64| {
        sorted.partition_point(|other| other < value) + sorted.partition_point(|other| other <= value)
    };
    values.iter().map(|value| rank(value) as f64 / 2.0).collect()
}

/// ICC(1,1): the absolute agreement of single measurements, by one-way analysis of variance.
/// Each group holds one nodule's measurements, and groups may differ in size.
pub fn icc(groups: &[&[f64]]) -> f64 {
    let all = groups.concat();
    let (count, total, grand) = (groups.len() as f64, all.len() as f64, mean(&all));
    let (mut between, mut within, mut squared_sizes) = (0.0, 0.0, 0.0);
    for group in groups {
        let (size, own) = (group.len() as f64, mean(group));
        between += size * (own - grand).powi(2) / (count - 1.0);
        within += group.iter().map(|value| (value - own).powi(2)).sum::<f64>() / (total - count);
        squared_sizes += size * size;
    }
    let size = (total - squared_sizes / total) / (count - 1.0);
    (between - within) / (between + (size - 1.0) * within)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_match_worked_examples() {
        // The ranks are 1, 2.5, 2.5, 4 and 1, 3, 2, 4.
        assert!((spearman(&[1.0, 5.0, 5.0, 9.0], &[0.0, 7.0, 2.0, 8.0]) - 0.9_f64.sqrt()).abs() < 1e-12);
        // The mean squares are 32 between and 2 within.
        assert!((icc(&[&[1.0, 3.0], &[5.0, 7.0], &[9.0, 11.0]]) - 30.0 / 34.0).abs() < 1e-12);
    }
}
