//! Loops over vectors. They are inlined, so they use the widest instructions that the caller does.

/// x·y, summed in an order that depends on nothing but the length.
#[inline(always)]
pub fn dot(x: &[f64], y: &[f64]) -> f64 {
    let ((x, x_rest), (y, y_rest)) = (x.as_chunks::<16>(), y.as_chunks::<16>());
    let mut sums = [0.0; 16];
    for (x, y) in x.iter().zip(y) {
        for lane in 0..16 {
            sums[lane] += x[lane] * y[lane];
        }
    }
    let rest: f64 = x_rest.iter().zip(y_rest).map(|(x, y)| x * y).sum();
    sums.iter().sum::<f64>() + rest
}

/// exp(−x) for x ≥ 0, without a branch or a call, so that loops over it are vectorised. It is 0
/// from 60 on, which keeps subnormal numbers out of later products, where they would be slow.
#[inline(always)]
pub fn decay(x: f64) -> f64 {
    // Adding this rounds to a whole number, and leaves that number in the low bits.
    const ROUND: f64 = (3u64 << 51) as f64;
    let shifted = ROUND - x * core::f64::consts::LOG2_E;
    let power = f64::from_bits(shifted.to_bits().wrapping_add(1023) << 52);
    // What is left is at most ln(2) / 2 in size. There the Padé approximant of degree 6 is exact to
    // the last bit, in half the operations of a Taylor series.
    let rest = -x - (shifted - ROUND) * core::f64::consts::LN_2;
    let square = rest * rest;
    let even = 665_280.0 + square * (75_600.0 + square * (840.0 + square));
    let odd = rest * (332_640.0 + square * (10_080.0 + square * 42.0));
    if x < 60.0 { (1.0 + (odd + odd) / (even - odd)) * power } else { 0.0 }
}

#[test]
fn decay_is_the_exponential() {
    for x in (0..60_000).map(|step| f64::from(step) * 1e-3) {
        let error = (decay(x) / libm::exp(-x) - 1.0).abs();
        assert!(error <= (2.0 + x) * f64::EPSILON, "off by {error:e} at {x}");
    }
    assert_eq!([0.0, 60.0, f64::MAX, f64::INFINITY].map(decay), [1.0, 0.0, 0.0, 0.0]);
}
