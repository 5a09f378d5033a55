//! What follows from one sample's residuals: its best classes, their probabilities, and how
//! familiar it is. The loops are inlined, so they use the widest instructions that the caller does.

use crate::error::{Result, with_room};
use crate::simd::sqrt;
use crate::vector::decay;
use alloc::{collections::BinaryHeap, vec::Vec};

/// The typicality of a sample that is all zeros, which is below that of any other sample.
pub const BLANK: f32 = -1.0;

/// The position of the least value; the first, in a tie.
#[inline]
pub fn first_least(values: &[f64]) -> usize {
    let (mut best, mut least) = (0, f64::INFINITY);
    for (k, &value) in values.iter().enumerate() {
        if value < least {
            (best, least) = (k, value);
        }
    }
    best
}

/// The positions of the `count` least values, none of which is negative, from the least up. In a
/// tie the first comes first.
pub fn least_first(values: &[f64], count: usize) -> Result<impl Iterator<Item = usize> + use<>> {
    // Numbers that are not negative are in the same order as their bits.
    let mut ranked = values.iter().map(|value| value.abs().to_bits()).zip(0..);
    let mut first: Vec<(u64, usize)> = with_room(count)?;
    first.extend(ranked.by_ref().take(count));
    let mut kept = BinaryHeap::from(first);
    for entry in ranked {
        if let Some(mut worst) = kept.peek_mut().filter(|worst| entry.0 < worst.0) {
            *worst = entry;
        }
    }
    Ok(kept.into_sorted_vec().into_iter().map(|entry| entry.1))
}

/// Turns residuals into probabilities proportional to exp(−r / θ) (35). `best` is the position of
/// the first least residual.
#[inline(always)]
pub fn softmax(values: &mut [f64], best: usize, temperature: f64) {
    let (least, rate) = (values[best], temperature.recip().min(f64::MAX));
    values.iter_mut().for_each(|r| *r = decay((*r - least) * rate).max(1e-30));
    let factor = fold(values, |p| p, |a, b| a + b).recip();
    values.iter_mut().for_each(|p| *p *= factor);
    // Rounding must not let an earlier class tie with the predicted one.
    let ceiling = values[best].next_down();
    values[..best].iter_mut().for_each(|p| *p = p.min(ceiling));
}

/// How well a sample fits its best class (36), from its residuals and κ(y, y). It is high if that
/// class explains nearly all of the sample, and the other classes little.
#[inline(always)]
pub fn typicality(residuals: &[f64], squared_length: f64) -> f32 {
    scaled_typicality(residuals, squared_length, [])
}

/// `typicality`, where the fit to each class is multiplied by its scale, which is at least 1.
#[inline(always)]
pub fn scaled_typicality(
    residuals: &[f64],
    squared_length: f64,
    scales: impl IntoIterator<Item = f32>,
) -> f32 {
    let explained = |r: f64| (squared_length - r).max(0.0);
    let total = fold(residuals, explained, |a, b| a + b);
    let best = fold(residuals, explained, |a, b| if b > a { b } else { a });
    if total > 0.0 {
        let fit = |part: f64| {
            let fraction = part / squared_length;
            part / total * sqrt(fraction / (1.0 - fraction).max(1e-14))
        };
        let raised = residuals.iter().zip(scales).filter(|(_, scale)| *scale > 1.0);
        let fits = raised.map(|(&r, scale)| f64::from(scale) * fit(explained(r)));
        return fits.fold(fit(best), |a, b| if b > a { b } else { a }) as f32;
    }
    // Every reconstruction is farther from the sample than 0 is. Among many noisy features that is
    // true of many known samples too, so these are told apart by values from 0 down towards −1.
    let least = residuals[first_least(residuals)];
    if least > squared_length { -sqrt(1.0 - squared_length / least) as f32 } else { 0.0 }
}

/// The conformal p-value (37) of a typicality, among the ascending ones of held-out samples.
pub fn familiarity<T>(typicality: f32, held_out: &[T], value: impl Fn(&T) -> f32) -> f64 {
    let below = held_out.partition_point(|kept| value(kept) <= typicality);
    (below + 1) as f64 / (held_out.len() + 1) as f64
}

/// Combines `each` of the values, starting from 0, in eight lanes that can run as one vector.
#[inline(always)]
fn fold(values: &[f64], each: impl Fn(f64) -> f64, combine: impl Fn(f64, f64) -> f64) -> f64 {
    let ((whole, rest), mut lanes) = (values.as_chunks::<8>(), [0.0; 8]);
    for chunk in whole {
        for lane in 0..8 {
            lanes[lane] = combine(lanes[lane], each(chunk[lane]));
        }
    }
    lanes.into_iter().chain(rest.iter().map(|&value| each(value))).fold(0.0, combine)
}

#[test]
fn samples_that_no_class_explains_are_ranked() {
    let [near, far] = [1.25, 4.0].map(|r| typicality(&[5.0, r], 1.0));
    assert!(BLANK < far && far < near && near < 0.0);
    let of = |own, held_out: [f32; 4]| familiarity(own, &held_out, |kept| *kept);
    assert_eq!([far, near].map(|own| of(own, [BLANK, -0.5, -0.1, 1.0])), [0.4, 0.6]);
}
