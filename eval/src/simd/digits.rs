//! Samples as 8-bit integers, laid out for the kernels.

use super::dots::{LINE, OfBatch, OfOne, PADDING};
use super::instructions::Instructions;
use crate::error::{Result, zeroed};
use alloc::vec::Vec;
use bytemuck::{cast_slice, cast_slice_mut};

/// One vector's bytes, aligned so that loading them touches a single cache line.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Line([i8; PADDING]);

// SAFETY: it is plain bytes, with no room between them.
unsafe impl bytemuck::Zeroable for Line {}
unsafe impl bytemuck::Pod for Line {}

/// N samples, with values from −127 to 127. The sizes of each pair of values in a padded sample
/// (the first and second, the third and fourth, and so on) must add up to at most 128. Their
/// products with two bytes then fit the 16 bits that AVX2 adds them in.
pub struct Digits<const N: usize> {
    len: usize,
    /// The padded samples, one after another.
    samples: Vec<Line>,
    /// If N is above 1: the samples as `OfBatch` takes them.
    interleaved: Vec<Line>,
    /// The sum of each sample's values.
    sums: [i32; N],
    /// If N is above 1: working memory for `OfBatch`.
    shifted: Vec<i32>,
}

impl<const N: usize> Digits<N> {
    /// Zeros, for samples of `len` values, which are multiplied by at most `rows` rows at a time.
    pub fn new(len: usize, rows: usize) -> Result<Self> {
        let (samples, groups) = (zeroed(N * len.div_ceil(PADDING))?, len.div_ceil(4));
        let shifted = zeroed(if N > 1 { rows * groups } else { 0 })?;
        Ok(Self { len, samples, interleaved: zeroed(N / LINE * groups)?, sums: [0; N], shifted })
    }

    /// A padded sample, to be filled and then passed to `finish`.
    #[inline(always)]
    pub fn sample_mut(&mut self, i: usize) -> &mut [i8] {
        let lines = self.len.div_ceil(PADDING);
        cast_slice_mut(&mut self.samples[i * lines..][..lines])
    }

    #[inline(always)]
    pub fn finish(&mut self, i: usize) {
        let lines = self.len.div_ceil(PADDING);
        let sample = &self.samples[i * lines..][..lines];
        self.sums[i] = cast_slice(sample).iter().map(|&digit: &i8| i32::from(digit)).sum();
        if N > 1 {
            let (fours, groups) = (cast_slice::<_, i32>(sample), self.len.div_ceil(4));
            let lines =
                cast_slice_mut::<_, [i32; LINE]>(&mut self.interleaved[i / LINE * groups..]);
            let pairs = lines.iter_mut().zip(&fours[fours.len() - groups..]);
            pairs.for_each(|(line, four)| line[i % LINE] = *four);
        }
    }

    /// The products of sample i with some rows, which begin `PADDING` bytes into `rows`.
    #[inline(always)]
    pub fn times_one(&self, i: usize, rows: &[u8], out: &mut [i32], instructions: Instructions) {
        let lines = self.len.div_ceil(PADDING);
        let sample = cast_slice(&self.samples[i * lines..][..lines]);
        instructions.find(OfOne { rows, len: self.len, sample, sum: self.sums[i], out });
    }

    /// `times_one` for the first `count` samples, and perhaps for a few more.
    #[inline(always)]
    pub fn times_all(
        &mut self,
        count: usize,
        rows: &[u8],
        out: &mut [[i32; N]],
        instructions: Instructions,
    ) {
        let lines = cast_slice(&self.interleaved);
        let (len, sums, shifted) = (self.len, &self.sums, &mut self.shifted[..]);
        instructions.find(OfBatch { rows, len, count, lines, sums, shifted, out });
    }
}

#[test]
fn every_instruction_set_gives_the_exact_products() {
    let mut state = 1u32;
    let mut random = || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 24) as u8
    };
    // The last case has the longest rows, and the largest products that a file can hold.
    let longest = super::dots::MAX_INTEGER_DIMENSION;
    for (len, count) in (1..=70).chain([127, 128, 129, 504, longest]).zip((1..=9).cycle()) {
        let (extreme, count) = (len == longest, if len == longest { 3 } else { count });
        let bytes = (0..PADDING + len * count)
            .map(|at| if extreme { [0x7f, 0x80][at / len % 2] } else { random() });
        let (rows, mut digits) = (Vec::from_iter(bytes), Digits::<64>::new(len, count).unwrap());
        let mut expected = alloc::vec![[0; 64]; count];
        for i in 0..64 {
            let sample = digits.sample_mut(i).rchunks_mut(len).next().unwrap();
            for pair in sample.rchunks_mut(2) {
                // Every pair is at its limit.
                let size = (random() % 127 + 1) as i8;
                for (digit, size) in pair.iter_mut().zip([size, 127 - size + 1]) {
                    let negative = if extreme { i % 2 == 0 } else { random() < 128 };
                    *digit = if negative { -size } else { size };
                }
            }
            for (row, expected) in rows[PADDING..].chunks(len).zip(&mut expected) {
                let term = |(&a, &b): (&u8, &i8)| i32::from(a as i8) * i32::from(b);
                expected[i] = row.iter().zip(&*sample).map(term).sum();
            }
            digits.finish(i);
        }
        for instructions in Instructions::available() {
            let (mut all, mut one) = (alloc::vec![[0; 64]; count], alloc::vec![0; count]);
            digits.times_all(64, &rows, &mut all, instructions);
            digits.times_one(5, &rows, &mut one, instructions);
            assert!(all == expected, "{} with rows of {len}", instructions.name());
            assert!(one.iter().eq(expected.iter().map(|row| &row[5])), "{}", instructions.name());
        }
    }
}
