//! The products of samples with pairs that are stored in 16, 32 or 64 bits.

use crate::error::{Result, zeroed};
use crate::pairs::Pairs;
use crate::residual::{Factor, Products};
use crate::simd::sqrt;
use crate::vector::dot;
use alloc::vec::Vec;

/// Samples for a model whose rows have 16 bits or more.
pub struct Widened<'a, const N: usize> {
    pairs: Pairs<'a>,
    /// The samples at unit length, less their components along the model's direction (28).
    rests: Vec<f64>,
    count: usize,
    /// Those components.
    along: [f64; N],
    reach: [f64; N],
}

impl<'a, const N: usize> Widened<'a, N> {
    /// Room for N samples at a time, or for all `count` if they are fewer.
    pub fn new(pairs: Pairs<'a>, count: usize) -> Result<Self> {
        let rests = zeroed(N.min(count) * pairs.dimension())?;
        Ok(Self { pairs, rests, count: 0, along: [0.0; N], reach: [0.0; N] })
    }

    /// The products of the rows from `first` on with up to M samples, from `sample` on.
    #[inline(always)]
    fn products<const M: usize>(
        &self,
        (factor, first): (Factor, usize),
        sample: usize,
        out: &mut [[f64; M]],
    ) {
        let (pairs, len) = (self.pairs, self.pairs.dimension());
        let samples = &self.rests[sample * len..self.count.min(sample + M) * len];
        let rows = pairs.rows(factor).some(first, out.len());
        rows.times::<M>(samples, (out.as_flattened_mut(), [M, 1]), pairs.instructions);
        for (out, row) in out.iter_mut().zip(first..) {
            let (scale, offset) = pairs.scale_and_offset(factor, row);
            let products = out.iter_mut().zip(&self.along[sample..]);
            products.for_each(|(out, along)| *out = scale * *out + offset * along);
        }
    }
}

impl<const N: usize> Products<N> for Widened<'_, N> {
    type Number = f64;

    #[inline(always)]
    fn load(&mut self, mapped: &[f64], squared_lengths: &[f64]) -> Result<()> {
        let (len, layout) = (self.pairs.dimension(), self.pairs.layout);
        let samples = mapped.chunks(len).zip(squared_lengths).zip(self.rests.chunks_mut(len));
        for (i, ((y, &yy), rest)) in samples.enumerate() {
            let unit = if yy > 0.0 { sqrt(yy).recip() } else { 0.0 };
            rest.iter_mut().zip(y).for_each(|(rest, y)| *rest = unit * y);
            self.reach[i] = layout.allowance[0] + layout.allowance[1] * sqrt(dot(rest, rest));
            let along = dot(&layout.direction, rest);
            rest.iter_mut().zip(&layout.direction).for_each(|(rest, u)| *rest -= along * u);
            self.along[i] = along;
        }
        self.count = squared_lengths.len();
        Ok(())
    }

    #[inline(always)]
    fn of_all(&mut self, factor: Factor, first: usize, out: &mut [[f64; N]]) {
        match N {
            1 => self.of_one(factor, first, 0, out.as_flattened_mut()),
            _ => self.products((factor, first), 0, out),
        }
    }

    #[inline(never)]
    fn of_one(&mut self, factor: Factor, first: usize, sample: usize, out: &mut [f64]) {
        self.products::<1>((factor, first), sample, out.as_chunks_mut().0);
    }

    fn reach(&self) -> [f64; N] {
        self.reach
    }
}
