//! k nearest neighbours.

use crate::order::SortByValue;

/// The commonest label among the `k` nearest; in a tie, the one with the nearest member.
///
/// ```
/// let neighbours = [(0.1, 'a'), (0.2, 'b'), (0.3, 'b'), (0.4, 'a'), (9.0, 'b')];
/// assert_eq!([3, 4].map(|k| lobula::classify::vote(neighbours, k)), [Some('b'), Some('a')]);
/// ```
pub fn vote<Label: Copy + PartialEq>(
    by_distance: impl IntoIterator<Item = (f64, Label)>,
    k: usize,
) -> Option<Label> {
    let mut neighbours: Vec<_> = by_distance.into_iter().collect();
    neighbours.sort_by_value(|neighbour| neighbour.0);
    neighbours.truncate(k);
    let labels = || neighbours.iter().map(|&(_, label)| label);
    labels().rev().max_by_key(|&label| labels().filter(|&other| other == label).count())
}
