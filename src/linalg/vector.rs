//! Loops over vectors, compiled for the best instruction set that the CPU has.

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
