//! What follows from one sample's residuals, computed with the processor's widest vectors.

use crate::linalg::vectorized;
use dpl_eval::views;

pub use views::{BLANK, first_least, least_first};

/// Turns residuals into probabilities proportional to exp(−r / θ) (35).
pub fn softmax(values: &mut [f64], temperature: f64) {
    softmax_about(values, first_least(values), temperature);
}

/// `softmax`, for a caller that knows where the first least residual is.
pub fn softmax_about(values: &mut [f64], best: usize, temperature: f64) {
    vectorized(
        #[inline(always)]
        || views::softmax(values, best, temperature),
    );
}

/// How well a sample fits its best class (36), from its residuals, κ(y, y) and any scales of the
/// classes.
pub fn typicality(residuals: &[f64], squared_length: f64, scales: &[f32]) -> f32 {
    vectorized(
        #[inline(always)]
        || views::scaled_typicality(residuals, squared_length, scales.iter().copied()),
    )
}
