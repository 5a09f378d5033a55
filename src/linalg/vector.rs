//! Loops over vectors, compiled for the best instruction set that the CPU has.

use super::{Dense, Matrix};

/// Runs `work`, and whatever is inlined into it, with the CPU's widest vectors.
#[inline(always)]
pub fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}

/// x·y, summed in an order that depends on nothing but the length.
pub fn dot(x: &[f64], y: &[f64]) -> f64 {
    vectorized(
        #[inline(always)]
        || {
            let ((x, x_rest), (y, y_rest)) = (x.as_chunks::<16>(), y.as_chunks::<16>());
            let mut sums = [0.0; 16];
            for (x, y) in x.iter().zip(y) {
                for lane in 0..16 {
                    sums[lane] += x[lane] * y[lane];
                }
            }
            let rest: f64 = x_rest.iter().zip(y_rest).map(|(x, y)| x * y).sum();
            sums.iter().sum::<f64>() + rest
        },
    )
}

/// The inner product of each row of `a` with that of `b`.
pub fn row_dots(a: &Matrix, b: &Matrix) -> Vec<f64> {
    let mut dots = vec![0.0; a.nrows()];
    for j in 0..a.ncols() {
        dots.iter_mut().zip(a.col(j)).zip(b.col(j)).for_each(|((dot, a), b)| *dot += a * b);
    }
    dots
}
