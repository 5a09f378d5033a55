//! Loops over vectors, compiled for the best instruction set that the CPU has.

/// Runs `work`, and whatever is inlined into it, with the CPU's widest vectors.
#[inline(always)]
pub fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}

/// x·y, summed in an order that depends on nothing but the length.
pub fn dot(x: &[f64], y: &[f64]) -> f64 {
    wide_dot(x, y)
}

/// `dot`, in double precision whatever x is kept in.
pub fn wide_dot<T: Copy + Into<f64>>(x: &[T], y: &[f64]) -> f64 {
    vectorized(
        #[inline(always)]
        || {
            let ((x, x_rest), (y, y_rest)) = (x.as_chunks::<16>(), y.as_chunks::<16>());
            let mut sums = [0.0; 16];
            for (x, y) in x.iter().zip(y) {
                for lane in 0..16 {
                    sums[lane] += x[lane].into() * y[lane];
                }
            }
            let rest: f64 = x_rest.iter().zip(y_rest).map(|(&x, y)| x.into() * y).sum();
            sums.iter().sum::<f64>() + rest
        },
    )
}

/// y += a x
pub fn add_multiple(y: &mut [f64], a: f64, x: &[f64]) {
    vectorized(
        #[inline(always)]
        || y.iter_mut().zip(x).for_each(|(y, x)| *y += a * x),
    );
}

pub fn scale(x: &mut [f64], a: f64) {
    vectorized(
        #[inline(always)]
        || x.iter_mut().for_each(|x| *x *= a),
    );
}

/// exp(−x) for x ≥ 0, without a branch or a call, so that loops over it are vectorised. It is 0
/// from 60 on, which keeps subnormal numbers, that are slow, out of later products.
#[inline(always)]
pub fn decay(x: f64) -> f64 {
    // Adding this rounds to a whole number, and leaves that number in the low bits.
    const ROUND: f64 = (3u64 << 51) as f64;
    let shifted = ROUND - x * std::f64::consts::LOG2_E;
    let rest = -x - (shifted - ROUND) * std::f64::consts::LN_2;
    let series = (1..=12).rev().fold(1.0, |sum, n| 1.0 + sum * (rest * (1.0 / f64::from(n))));
    let power = f64::from_bits(shifted.to_bits().wrapping_add(1023) << 52);
    if x < 60.0 { series * power } else { 0.0 }
}
