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
    decays([x])[0]
}

/// `decay` of several numbers. Each step of the series waits for the last, so a processor is kept
/// busy only by several vectors of them.
#[inline(always)]
pub(crate) fn decays<const N: usize>(mut all: [f64; N]) -> [f64; N] {
    // Adding this rounds to a whole number, and leaves that number in the low bits.
    const ROUND: f64 = (3u64 << 51) as f64;
    // 1/12 up to 1. A build for size would otherwise divide each time, perhaps in software.
    const INVERSES: [f64; 12] = {
        let (mut all, mut at) = ([0.0; 12], 0);
        while at < all.len() {
            all[at] = 1.0 / (all.len() - at) as f64;
            at += 1;
        }
        all
    };
    let shifted = |x: f64| ROUND - x * core::f64::consts::LOG2_E;
    let (mut rests, mut series) = (all, [1.0; N]);
    rests.iter_mut().for_each(|x| *x = -*x - (shifted(*x) - ROUND) * core::f64::consts::LN_2);
    for inverse in &INVERSES {
        series.iter_mut().zip(&rests).for_each(|(sum, rest)| *sum = 1.0 + *sum * (rest * inverse));
    }
    for (x, series) in all.iter_mut().zip(&series) {
        let power = f64::from_bits(shifted(*x).to_bits().wrapping_add(1023) << 52);
        *x = if *x < 60.0 { series * power } else { 0.0 };
    }
    all
}
