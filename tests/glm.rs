//! The logistic GLM and the statistics that score it.

use lobula::classify::Glm;
use lobula::stats::auc;

#[derive(serde::Deserialize)]
struct Fixture {
    rows: Vec<Vec<f64>>,
    outcomes: Vec<f64>,
    weights: Vec<f64>,
    fitted: Vec<f64>,
}

#[test]
fn the_fit_matches_statsmodels() {
    let Fixture { rows, outcomes, weights, fitted } =
        serde_json::from_str(include_str!("fixtures/glm.json")).unwrap();
    let glm = Glm::fit(&rows, &outcomes, 0.0);
    assert!(!glm.separated);
    let ours = [glm.intercept]
        .into_iter()
        .chain(glm.coefficients.clone())
        .chain(rows.iter().map(|row| glm.probability(row)));
    for (ours, theirs) in ours.zip(weights.iter().chain(&fitted)) {
        assert!((ours / theirs - 1.0).abs() < 1e-6, "{ours} is not {theirs}");
    }
}

#[test]
fn separated_classes_get_a_finite_fit_that_says_so() {
    // Wholly apart; apart but for a tie; and one class only.
    for (values, outcomes) in [
        ([1.0, 2.0, 3.0, 4.0], [0.0, 0.0, 1.0, 1.0]),
        ([1.0, 2.0, 2.0, 4.0], [0.0, 0.0, 1.0, 1.0]),
        ([1.0, 2.0, 3.0, 4.0], [0.0; 4]),
    ] {
        let glm = Glm::fit(&values.map(|value| vec![value, 7.0]), &outcomes, 0.0);
        assert!(glm.separated && glm.coefficients.iter().all(|weight| weight.is_finite()), "{glm:?}");
        for end in [0, 3] {
            assert!((glm.probability(&[values[end], 7.0]) - outcomes[end]).abs() < 0.01);
        }
    }
}

#[test]
fn auc_counts_a_tie_as_half() {
    assert_eq!(auc(&[1.0, 2.0, 2.0, 3.0], &[false, false, true, true]), 3.5 / 4.0);
}
