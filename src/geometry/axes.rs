//! Principal axes.

use nalgebra::{Matrix3, Vector3};

use crate::grid::Shape;
use crate::order::SortByValue;

/// Four standard deviations of the cells' centres along each principal axis, longest first.
/// IBSI divides the scatter by one less than the count (`lost` = 1), PyRadiomics by the count (0).
pub fn axis_lengths(shape: &Shape, lost: usize) -> [f64; 3] {
    let (mut count, mut sum, mut squares) = (0_usize, Vector3::zeros(), Matrix3::zeros());
    for index in shape.cells.members() {
        let at = Vector3::from(index.map(|i| i as f64));
        count += 1;
        sum += at;
        squares += at * at.transpose();
    }
    if count < 2 {
        return [0.0; 3];
    }
    let scatter = squares - sum * sum.transpose() / count as f64;
    let covariance = shape.axes * scatter * shape.axes.transpose() / (count - lost) as f64;
    let mut variances: [f64; 3] = covariance.symmetric_eigenvalues().into();
    variances.sort_by_value(|variance| -variance);
    variances.map(|variance| 4.0 * variance.max(0.0).sqrt())
}

/// A quotient that is 0, not NaN, for an empty shape or a lone cell.
pub fn ratio(top: f64, bottom: f64) -> f64 {
    if bottom > 0.0 { top / bottom } else { 0.0 }
}
