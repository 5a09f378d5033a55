//! Products with rows that are stored in 8 bits. The samples are rounded to 8 bits too, so that the
//! products are sums of integers, which are fast and are the same on every processor.
//!
//! Three things keep a sample's rounding small (28). Its component along the direction that all
//! samples share, such as an offset, is taken out and multiplied exactly. Each feature is
//! multiplied by a gain that evens out their sizes. And if a few values still dwarf the others,
//! what the first rounding lost is rounded again, as a second digit.

use crate::error::{Result, zeroed};
use crate::pairs::Pairs;
use crate::residual::{Factor, Products, classes_together};
use crate::simd::{Digits, PADDING, sqrt};
use crate::vector::dot;
use alloc::vec::Vec;

/// A sample gets a second digit if its first digits are below this on average. Rounding would
/// otherwise change its values by over 2.5%.
const COARSE: i32 = 10;
/// A second digit is this many times finer than the first. What rounding lost of a pair of values
/// adds up to at most 1, so their second digits keep to the same limit as their first.
const BASE: f32 = 127.0;

/// The samples that are multiplied together.
pub const BATCH: usize = 64;

/// Whether this many samples are multiplied sooner together than one at a time. With the widest
/// vectors, a batch takes the same time however few of its places are filled.
pub fn repay_a_batch(samples: usize) -> bool {
    4 * samples >= BATCH
}

/// Samples for a model whose rows have 8 bits.
pub struct Rounded<'a, const N: usize> {
    pairs: Pairs<'a>,
    count: usize,
    first: Digits<N>,
    /// The second digits, which are allocated when a sample first needs them. They are zeros for
    /// the samples that do not.
    second: Option<Digits<N>>,
    has_second: [bool; N],
    /// What a first digit of 1 stands for, in each sample.
    steps: [f32; N],
    /// Each sample's component along the model's direction.
    along: [f32; N],
    /// Working memory for one sample's values, and for the products of each digit.
    values: Vec<f32>,
    dots: [Vec<[i32; N]>; 2],
}

/// Rounds each value times `factor`, which is within ±127. What that lost replaces the value.
#[inline(always)]
fn round(values: &mut [f32], factor: f32, digits: &mut [i8]) {
    // Adding this rounds to a whole number, and leaves that number in the low bits.
    const ROUND: f32 = (3u32 << 22) as f32;
    for (value, digit) in values.iter_mut().zip(digits) {
        let shifted = *value * factor + ROUND;
        *digit = shifted.to_bits() as i8;
        *value = *value * factor - (shifted - ROUND);
    }
}

impl<'a, const N: usize> Rounded<'a, N> {
    pub fn new(pairs: Pairs<'a>) -> Result<Self> {
        let (len, rows) = (pairs.dimension(), classes_together(pairs.codes()) * pairs.codes());
        Ok(Self {
            pairs,
            count: 0,
            first: Digits::new(len, rows)?,
            second: None,
            has_second: [false; N],
            steps: [0.0; N],
            along: [0.0; N],
            values: zeroed(len.next_multiple_of(PADDING))?,
            dots: [zeroed(rows)?, zeroed(rows)?],
        })
    }

    #[inline(always)]
    fn load_one(&mut self, i: usize, y: &[f64], yy: f64) -> Result<()> {
        let (layout, values) = (self.pairs.layout, &mut self.values[..]);
        let unit = if yy > 0.0 { sqrt(yy).recip() } else { 0.0 };
        let (along, padding) = (dot(&layout.direction, y), values.len() - y.len());
        let features = y.iter().zip(&layout.direction).zip(&layout.gains);
        for (value, ((y, u), gain)) in values[padding..].iter_mut().zip(features) {
            *value = ((y - along * u) * unit) as f32 * gain;
        }
        // The scale brings the largest pair of neighbours to a sum of 127, as `Digits` requires.
        // Sizes are in the same order as their bits, and a maximum of integers is vectorised.
        let pairs = values.as_chunks().0.iter().map(|[a, b]: &[f32; 2]| a.abs() + b.abs());
        let largest = f32::from_bits(pairs.map(f32::to_bits).fold(0, u32::max)).max(1e-30);
        let nonzero: i32 = values.iter().map(|&value| i32::from(value != 0.0)).sum();
        (self.steps[i], self.along[i]) = (largest / 127.0, (along * unit) as f32);

        let digits = self.first.sample_mut(i);
        round(values, 127.0 / largest, digits);
        let total: i32 = digits.iter().map(|digit| i32::from(digit.unsigned_abs())).sum();
        self.first.finish(i);

        let had_second = core::mem::replace(&mut self.has_second[i], total < COARSE * nonzero);
        if self.has_second[i] || had_second {
            let second = match &mut self.second {
                Some(second) => second,
                none => none.insert(Digits::new(y.len(), self.dots[0].len())?),
            };
            round(values, if self.has_second[i] { BASE } else { 0.0 }, second.sample_mut(i));
            second.finish(i);
        }
        Ok(())
    }

    /// Finds the products of `count` rows with the second digits, unless no sample has any.
    #[inline(always)]
    fn second_products(&mut self, rows: &[u8], count: usize) -> bool {
        let (has_second, instructions) = (&self.has_second[..self.count], self.pairs.instructions);
        let samples = has_second.iter().filter(|&&has| has).count();
        let Some(second) = self.second.as_mut().filter(|_| samples > 0) else { return false };
        let [spare, out] = self.dots.each_mut().map(|dots| &mut dots[..count]);
        if repay_a_batch(samples) {
            second.times_all(self.count, rows, out, instructions);
            return true;
        }
        out.fill([0; N]);
        let own = &mut spare.as_flattened_mut()[..count];
        for i in (0..self.count).filter(|&i| has_second[i]) {
            second.times_one(i, rows, own, instructions);
            out.iter_mut().zip(&*own).for_each(|(out, &dot)| out[i] = dot);
        }
        true
    }
}

/// Turns the integer products of some rows with M samples into numbers (28).
#[inline(always)]
fn combine<const M: usize>(
    [scales, offsets]: [&[[u8; 4]]; 2],
    (first, second): (&[[i32; M]], Option<&[[i32; M]]>),
    (steps, along): ([f32; M], [f32; M]),
    out: &mut [[f32; M]],
) {
    let finish = |dot: f32, scale: &[u8; 4], offset: &[u8; 4], i: usize| {
        f32::from_le_bytes(*scale) * (steps[i] * dot) + f32::from_le_bytes(*offset) * along[i]
    };
    let rows = out.iter_mut().zip(first).zip(scales.iter().zip(offsets));
    let Some(second) = second else {
        for ((out, first), (scale, offset)) in rows {
            (0..M).for_each(|i| out[i] = finish(first[i] as f32, scale, offset, i));
        }
        return;
    };
    for (((out, first), (scale, offset)), second) in rows.zip(second) {
        let dot = |i: usize| first[i] as f32 + second[i] as f32 * BASE.recip();
        (0..M).for_each(|i| out[i] = finish(dot(i), scale, offset, i));
    }
}

impl<const N: usize> Products<N> for Rounded<'_, N> {
    type Number = f32;

    #[inline(always)]
    fn load(&mut self, mapped: &[f64], squared_lengths: &[f64]) -> Result<()> {
        let samples = mapped.chunks(self.pairs.dimension()).zip(squared_lengths);
        for (i, (y, &yy)) in samples.enumerate() {
            self.load_one(i, y, yy)?;
        }
        self.count = squared_lengths.len();
        Ok(())
    }

    #[inline(always)]
    fn of_all(&mut self, factor: Factor, first: usize, out: &mut [[f32; N]]) {
        if N == 1 {
            return self.of_one(factor, first, 0, out.as_flattened_mut());
        }
        let (rows, instructions) = (self.pairs.padded_rows(factor, first), self.pairs.instructions);
        let has_second = self.second_products(rows, out.len());
        let [high, low] = self.dots.each_mut().map(|dots| &mut dots[..out.len()]);
        self.first.times_all(self.count, rows, high, instructions);
        let (scales, dots) =
            (self.pairs.scales(factor, first), (&*high, has_second.then_some(&*low)));
        combine(scales, dots, (self.steps, self.along), out);
    }

    // One copy for all its callers keeps libdpl_lite small.
    #[inline(never)]
    fn of_one(&mut self, factor: Factor, first: usize, i: usize, out: &mut [f32]) {
        let (rows, instructions) = (self.pairs.padded_rows(factor, first), self.pairs.instructions);
        let [high, low] =
            self.dots.each_mut().map(|dots| &mut dots.as_flattened_mut()[..out.len()]);
        self.first.times_one(i, rows, high, instructions);
        let second = self.second.as_ref().filter(|_| self.has_second[i]);
        second.iter().for_each(|second| second.times_one(i, rows, low, instructions));
        let dots = (high.as_chunks().0, second.map(|_| low.as_chunks().0));
        let (scales, sample) =
            (self.pairs.scales(factor, first), ([self.steps[i]], [self.along[i]]));
        instructions.run(
            #[inline(always)]
            || combine::<1>(scales, dots, sample, out.as_chunks_mut().0),
        );
    }

    #[inline(always)]
    fn reach(&self) -> [f32; N] {
        // Rounding moves each of a sample's values by at most half a step (29).
        let [base, rate] = self.pairs.layout.allowance;
        let per_step = (rate * 0.5 * sqrt(self.pairs.dimension() as f64)) as f32;
        let step = |i: usize| self.steps[i] * if self.has_second[i] { BASE.recip() } else { 1.0 };
        core::array::from_fn(|i| base as f32 + per_step * step(i))
    }
}
