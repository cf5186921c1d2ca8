//! Sorting by a number, through one compiled sort: each closure's own copy adds 3 kB to the gzipped page.

pub trait SortByValue<T> {
    /// Stable and rising. Negate the value for falling.
    ///
    /// ```
    /// use lobula::order::SortByValue;
    /// let mut words = ["ccc", "a", "bb", "d", "ee"];
    /// words.sort_by_value(|word| -(word.len() as f64));
    /// assert_eq!(words, ["ccc", "bb", "ee", "a", "d"]);
    /// ```
    fn sort_by_value(&mut self, value: impl FnMut(&T) -> f64);
}

impl<T> SortByValue<T> for [T] {
    fn sort_by_value(&mut self, value: impl FnMut(&T) -> f64) {
        let mut order = sorted(self.iter().map(value).zip(0..).collect());
        for place in 0..self.len() {
            // What was at an earlier place has been swapped away; follow it.
            while order[place].1 < place {
                order[place].1 = order[order[place].1].1;
            }
            self.swap(place, order[place].1);
        }
    }
}

#[inline(never)]
fn sorted(mut values: Vec<(f64, usize)>) -> Vec<(f64, usize)> {
    values.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    values
}
