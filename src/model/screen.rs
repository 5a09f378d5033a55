//! The screen: bounds on residuals from products in single precision, which are twice as fast and
//! rule out most classes before any is evaluated exactly.

use super::dictionaries::DEFECT;
use super::narrowed::{LANES, Narrowed, widen};
use crate::error::Result;
use crate::job::{Job, memory};
use crate::linalg::{Block, View, columns, columns_mut, multiply, vectorized};
use dpl_eval::residual::add_code;
use std::borrow::Cow;

/// The samples in one product. Their codes stay in cache until they have been summed.
pub const BATCH: usize = 192;
/// A screen is called blunt if rounding makes its bounds uncertain by this fraction of ‖y‖. It then
/// rules out nothing.
pub const USELESS_UNCERTAINTY: f64 = 0.1;
/// A kernel's rows are large and cancel, so their products are summed in strips of this many terms.
/// The worst rounding error grows with the length of a strip, and not with that of a row.
const STRIP: usize = 256;

/// A model's pairs, for products in single precision.
pub struct Screen<'a> {
    pub dimension: usize,
    pub depth: usize,
    /// Each class's G, which gives lower bounds.
    pub filters: ScaledRows<'a>,
    /// Each class's Qᵀ, if there is one. With G it gives estimates.
    pub bases: Option<ScaledRows<'a>>,
    /// ‖G‖, ‖Q‖ and ‖D‖‖P‖. The last is 0 where there is no D and P to differ from.
    pub norms: Cow<'a, [[f64; 3]]>,
    /// A direction that is taken out of the samples and multiplied exactly, as in (28), or none.
    pub direction: Cow<'a, [f64]>,
    /// ‖w‖ is at most the first times √κ(y, y), plus the second times the mapped sample's length.
    pub reach: [f64; 2],
}

/// The rows of all G, or of all Qᵀ.
pub struct ScaledRows<'a> {
    pub numbers: Numbers<'a>,
    /// Each row's scale, and its product with the screen's direction.
    pub scales: Cow<'a, [(f64, f64)]>,
}

#[derive(Clone, Copy)]
pub enum Numbers<'a> {
    Single(&'a [f32]),
    Integer(&'a [i16]),
}

/// ‖z‖ for each sample, from its products with one class's stored rows (28).
fn code_lengths(z: &[f32], rows: &[(f64, f64)], [units, along]: [&[f64]; 2], out: &mut [f64]) {
    out.fill(0.0);
    vectorized(
        #[inline(always)]
        || {
            for (z, (scale, offset)) in z.chunks(out.len()).zip(rows) {
                for ((out, &z), (unit, along)) in out.iter_mut().zip(z).zip(units.iter().zip(along))
                {
                    let code = scale * unit * f64::from(z) + offset * along;
                    *out += code * code;
                }
            }
            out.iter_mut().for_each(|out| *out = out.sqrt());
        },
    );
}

/// The largest rounding error of a product in single precision, relative to its operands' norms.
pub fn rounding(dimension: usize, depth: usize) -> f64 {
    (dimension + depth + 4) as f64 * f64::from(f32::EPSILON)
}

impl Screen<'_> {
    fn strip(&self) -> usize {
        if self.direction.is_empty() { self.dimension } else { STRIP.min(self.dimension) }
    }

    fn rounding(&self) -> f64 {
        if self.direction.is_empty() {
            return rounding(self.dimension, self.depth);
        }
        // Each addition within a strip is wrong by at most half of ε.
        rounding(self.strip() / 2, self.dimension.div_ceil(self.strip()))
    }

    /// Whether the allowance for rounding would swamp the bounds, as under a very wide kernel.
    pub fn rules_out_nothing(&self, y: &Narrowed) -> bool {
        let (most, mut samples) = (self.useless_error(), y.units.iter().zip(&y.squared_lengths));
        samples.all(|(unit, yy)| unit * self.rounding() > most * yy.sqrt())
    }

    /// The error in a mapped sample that would swamp the bounds, if its κ(y, y) is 1.
    pub fn useless_error(&self) -> f64 {
        let total: f64 = self.norms.iter().map(|norms| norms[0]).sum();
        USELESS_UNCERTAINTY * self.norms.len() as f64 / total
    }

    /// The products of some samples with the stored rows, row after row. `part` and `widened` are
    /// working memory for a strip's products and for its integers.
    fn products(&self, samples: View<f32>, z: &mut [f32], [part, widened]: [&mut [f32]; 2]) {
        let (p, n) = samples.shape();
        for first in (0..p).step_by(self.strip()) {
            let len = self.strip().min(p - first);
            let g = match self.filters.numbers {
                Numbers::Single(g) => columns(g, p).subrows(first, len),
                Numbers::Integer(g) => {
                    let rows = g.chunks(p).zip(widened.chunks_mut(len));
                    rows.for_each(|(row, out)| widen(&row[first..], out));
                    columns(&widened[..len * self.filters.scales.len()], len)
                }
            };
            // With a row for each sample, the product packs the samples and not the model.
            let out = if first == 0 { &mut *z } else { &mut part[..z.len()] };
            multiply(columns_mut(out, n), samples.subrows(first, len).transpose(), g);
            if first > 0 {
                z.iter_mut().zip(&*part).for_each(|(z, part)| *z += part);
            }
        }
    }

    /// For each sample and class, the lower bound (23) or (29) on the residual, less an allowance
    /// for rounding.
    pub fn floors(&self, y: &Narrowed, job: Job) -> Result<Vec<f64>> {
        let (p, classes, count) = (self.dimension, self.norms.len(), y.units.len());
        let block = |columns| Block::<f32>::zeros(self.filters.scales.len(), columns, job);
        let mut scratch = block(count.min(BATCH))?;
        let mut part = block(if self.strip() < p { count.min(BATCH) } else { 0 })?;
        let mut widened =
            block(if let Numbers::Integer(_) = self.filters.numbers { self.strip() } else { 0 })?;
        let mut floors = memory::zeroed(count * classes)?;
        for (floors, first) in floors.chunks_mut(BATCH * classes).zip((0..).step_by(BATCH)) {
            let n = floors.len() / classes;
            let z = &mut scratch[..self.filters.scales.len() * n];
            self.products(columns(&y.values, p).subcols(first, n), z, [&mut part, &mut widened]);

            let (units, along) = (&y.units[first..][..n], &y.along[first..][..n]);
            let limits =
                Vec::from_iter((first..first + n).map(|i| self.limits(y, i, self.rounding())));
            let (mut codes, rows) = (vec![0.0; n], self.filters.scales.chunks(self.depth));
            for (k, (z, rows)) in z.chunks(self.depth * n).zip(rows).enumerate() {
                code_lengths(z, rows, [units, along], &mut codes);
                for (i, (code, [reach, least, error])) in codes.iter().zip(&limits).enumerate() {
                    let distance = ((reach - code).abs() - self.norms[k][0] * error).max(0.0);
                    floors[i * classes + k] = (least + distance * distance).max(0.0);
                }
            }
        }
        Ok(floors)
    }

    /// For sample i: a length that no w exceeds, the least residual which that allows, and the most
    /// that a product with rows of norm 1 can be wrong by, given its relative `rounding` error.
    fn limits(&self, y: &Narrowed, i: usize, rounding: f64) -> [f64; 3] {
        let length = y.squared_lengths[i].sqrt();
        let mapped = y.units[i] + y.along[i].abs() + y.error(i);
        let reach = self.reach[0] * length + self.reach[1] * mapped;
        let in_double = self.dimension as f64 * f64::EPSILON * mapped;
        let error = y.units[i] * rounding + in_double + y.error(i);
        [reach, (length - reach) * (length + reach), error]
    }

    /// For each chosen sample, two numbers that its residual (22) for class k lies between. The
    /// screen must have bases.
    pub fn estimates(&self, k: usize, y: &Narrowed, chosen: &[usize]) -> Result<Vec<[f64; 2]>> {
        let (p, n, mut samples) = (self.dimension, chosen.len(), Vec::new());
        let rows = k * self.depth..(k + 1) * self.depth;
        // Where a direction is taken out, the rows are large and their terms cancel, so they need
        // the smaller rounding error of `times_rows`. Other rows take a faster matrix product.
        let (cancel, mut rounding) = (!self.direction.is_empty(), self.rounding());
        if cancel {
            rounding = self::rounding(p / LANES / 2, 0);
        } else {
            memory::reserve(&mut samples, p * n)?;
            chosen.iter().for_each(|&i| samples.extend_from_slice(y.sample(i)));
        }
        let products = |factor: &ScaledRows| {
            let (own, mut stored) = (rows.start * p..rows.end * p, vec![0.0; n * self.depth]);
            match factor.numbers {
                Numbers::Single(all) if !cancel => {
                    let mut out = vec![0.0; stored.len()];
                    let samples = columns(&samples, p).transpose();
                    multiply(columns_mut(&mut out, n), samples, columns(&all[own], p));
                    widen(&out, &mut stored);
                }
                Numbers::Single(all) => y.times_rows(&all[own], chosen, &mut stored),
                Numbers::Integer(all) => y.times_rows(&all[own], chosen, &mut stored),
            }
            for (row, (scale, offset)) in stored.chunks_mut(n).zip(&factor.scales[rows.clone()]) {
                for (product, &i) in row.iter_mut().zip(chosen) {
                    *product = scale * y.units[i] * *product + offset * y.along[i]; // (28)
                }
            }
            stored
        };
        let (z, w) = (products(&self.filters), products(self.bases.as_ref().expect("bases")));
        let mut residuals = Vec::from_iter(chosen.iter().map(|&i| y.squared_lengths[i]));
        z.chunks(n).zip(w.chunks(n)).for_each(|(z, w)| add_code(&mut residuals, z, z, w));
        let interval = |(&i, residual): (&usize, f64)| {
            let defect = 2.0 * DEFECT * self.norms[k][2] * y.units[i].powi(2);
            let most = self.shift(k, residual, self.limits(y, i, rounding)[2], y, i) + defect;
            // A polynomial kernel's values can overflow, and then nothing is known.
            let ends = [residual - most, residual + most];
            if ends[1].is_finite() { ends.map(|r| r.max(0.0)) } else { [0.0, f64::INFINITY] }
        };
        Ok(chosen.iter().zip(residuals).map(interval).collect())
    }

    /// The most that a `residual` of class k and sample i can be wrong by, if products with rows of
    /// norm 1 are wrong by at most `error` (40).
    pub fn shift(&self, k: usize, residual: f64, error: f64, y: &Narrowed, i: usize) -> f64 {
        if error == 0.0 {
            return 0.0;
        }
        // The error moves z and w by at most these lengths.
        let [z, w, _] = self.norms[k].map(|norm| norm * error);
        let reach = self.limits(y, i, 0.0)[0] + w;
        let misfit = (residual - y.squared_lengths[i] + reach * reach).max(0.0).sqrt();
        2.0 * w * reach + (z + w) * (2.0 * misfit + z + w)
    }
}
