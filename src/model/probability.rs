//! From one sample's residuals to its class and its probabilities.

use crate::linalg::{decay, scale, vectorized};

/// The position of the least value; the first, in a tie.
pub fn first_least(values: &[f64]) -> usize {
    (1..values.len()).fold(0, |best, k| if values[k] < values[best] { k } else { best })
}

/// The positions of the `count` least values, in order. In a tie the first comes first.
pub fn least_first(values: &[f64], count: usize) -> Vec<usize> {
    let order = |a: &usize, b: &usize| values[*a].total_cmp(&values[*b]).then(a.cmp(b));
    let mut all = Vec::from_iter(0..values.len());
    all.select_nth_unstable_by(count - 1, order);
    all.truncate(count);
    all.sort_unstable_by(order);
    all
}

/// Turns residuals into probabilities proportional to exp(−r / T) (25).
pub fn softmax(values: &mut [f64], temperature: f64) {
    let best = first_least(values);
    let least = values[best];
    vectorized(
        #[inline(always)]
        || values.iter_mut().for_each(|r| *r = decay((*r - least) / temperature).max(1e-30)),
    );
    scale(values, values.iter().sum::<f64>().recip());
    // Rounding must not let an earlier class tie with the predicted one.
    let ceiling = values[best].next_down();
    values[..best].iter_mut().for_each(|p| *p = p.min(ceiling));
}
