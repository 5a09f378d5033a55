//! Bounds on residuals, from products in single precision.

use super::dictionaries::{Dictionaries, Pair};
use crate::data::Inputs;
use crate::error::{Error, Result};
use crate::job::{Job, memory};
use crate::linalg::{Block, Cholesky, Dense, View, claim_workspace, columns, columns_mut, dot};
use crate::linalg::{multiply, owned, row_dots, vectorized};

/// The samples in one product. What they give stays in cache until it has been summed.
const BATCH: usize = 192;
/// The part of ‖D‖ by which Q R may differ from D, when R has no inverse.
const DEFECT: f64 = 1e-6;

/// Each class's D P as Q G, with G = R P and Q = D R⁺. Each is kept divided by its norm, so that
/// f32 cannot overflow.
pub struct Screen {
    depth: usize,
    /// Gᵀ, and Q, for all classes.
    factors: [Block<f32>; 2],
    /// ‖G‖, ‖Q‖ and ‖D‖‖P‖.
    norms: Vec<[f64; 3]>,
}

/// Samples at unit length in f32.
pub struct Narrowed {
    values: Block<f32>,
    units: Vec<f64>,
}

/// Writes `values` at unit length in f32, and returns their length.
fn narrow(values: &[f64], out: &mut [f32]) -> f64 {
    let length = dot(values, values).sqrt();
    let factor = 1.0 / length.max(1e-140);
    // Tiny values would be slow subnormals, and are far inside the rounding allowance.
    let round = |value: f64| if value.abs() < 1e-15 { 0.0 } else { value as f32 };
    vectorized(
        #[inline(always)]
        || out.iter_mut().zip(values).for_each(|(out, value)| *out = round(value * factor)),
    );
    length.max(1e-140)
}

impl Narrowed {
    pub fn new(inputs: &Inputs, job: Job) -> Result<Self> {
        let count = inputs.squared_lengths.len();
        let mut values = Block::zeros(inputs.values.len() / count, count, job)?;
        let (p, samples) = (values.rows, inputs.values.chunks(values.rows));
        let units = samples.zip(values.chunks_mut(p)).map(|(y, out)| narrow(y, out)).collect();
        Ok(Self { values, units })
    }
}

impl Screen {
    /// `shared` lets it start threads.
    pub fn of(dictionaries: &Dictionaries, shared: bool, job: Job) -> Result<Self> {
        let &Dictionaries { dimension, classes, atoms, depth, .. } = dictionaries;
        claim_workspace()?;
        let [g, q] = [(); 2].map(|()| Block::zeros(dimension, classes * depth, job));
        let (mut g, mut q, each) = (g?, q?, dimension * depth);
        let flops = if shared { 4.0 * (g.len() * atoms) as f64 } else { 0.0 };
        let norms = job.map(
            flops,
            g.chunks_mut(each).zip(q.chunks_mut(each)).zip(0..),
            |((g, q), k), job| {
                let Pair { synthesis, analysis, root } = dictionaries.pair(k);
                let size = root.norm_l2().max(1e-140);
                let mut inverse = owned(root)? / size;
                let factor =
                    Cholesky::of(job.product(inverse.v(), inverse.t())?.v(), DEFECT * DEFECT, job)?;
                factor.ok_or_else(Error::overflow)?.solve(inverse.v_mut(), job)?;
                let g = narrow(job.product(analysis, root.transpose())?.as_slice(), g);
                let q = narrow(job.product(synthesis, (inverse / size).t())?.as_slice(), q);
                Ok([g, q, synthesis.norm_l2() * analysis.norm_l2()])
            },
        )?;
        Ok(Self { depth, factors: [g, q], norms })
    }

    /// The worst that f32 can do to a product, relative to its operands' norms.
    fn rounding(&self) -> f64 {
        (self.factors[0].rows + self.depth + 4) as f64 * f64::from(f32::EPSILON)
    }

    /// For each sample and class, a number that r_k is not below: (‖y‖ − ‖G y‖)² of (21).
    pub fn floors(&self, inputs: &Inputs, y: &Narrowed, job: Job) -> Result<Vec<f64>> {
        let (g, classes, rounding) = (&self.factors[0], self.norms.len(), self.rounding());
        let mut scratch = Block::<f32>::zeros(g.columns, y.units.len().min(BATCH), job)?;
        let mut floors = memory::zeroed(y.units.len() * classes)?;
        let lengths: Vec<f64> = inputs.squared_lengths.iter().map(|yy| yy.sqrt()).collect();
        for (batch, floors) in floors.chunks_mut(BATCH * classes).enumerate() {
            let (first, n) = (batch * BATCH, floors.len() / classes);
            let (z, samples) =
                (&mut scratch[..g.columns * n], columns(&y.values, g.rows).subcols(first, n));
            // With a row for each sample, the product packs the samples and not the model.
            multiply(columns_mut(z, n), samples.transpose(), columns(g, g.rows));
            for (k, z) in z.chunks(self.depth * n).enumerate() {
                for (i, square) in row_dots(columns(z, n), columns(z, n)).into_iter().enumerate() {
                    let unit = self.norms[k][0] * y.units[first + i];
                    let distance = (lengths[first + i] - unit * f64::from(square.sqrt())).abs();
                    floors[i * classes + k] = (distance - unit * rounding).max(0.0).powi(2);
                }
            }
        }
        Ok(floors)
    }

    /// For each chosen sample, r_k − ‖y‖² by (20), and the most that this can be wrong by.
    pub fn excess(&self, k: usize, y: &Narrowed, chosen: &[usize]) -> Result<Vec<(f64, f64)>> {
        let (p, n, [g, q, size]) = (y.values.rows, chosen.len(), self.norms[k]);
        let mut samples = Vec::new();
        memory::reserve(&mut samples, p * n)?;
        chosen.iter().for_each(|&i| samples.extend_from_slice(&y.values[i * p..][..p]));
        let [z, w] = self.factors.each_ref().map(|all| {
            let own: View<f32> = columns(all, p).subcols(k * self.depth, self.depth);
            let mut out = vec![0.0; n * self.depth];
            multiply(columns_mut(&mut out, n), columns(&samples, p).transpose(), own);
            out
        });
        let (dots, off) = (
            [(&z, &z), (&z, &w), (&w, &w)].map(|(a, b)| row_dots(columns(a, n), columns(b, n))),
            self.rounding(),
        );
        let estimate = |(j, &i): (usize, &usize)| {
            let ([zz, zw, ww], unit) =
                (dots.each_ref().map(|dots| f64::from(dots[j])), y.units[i].powi(2));
            let (z, w) = (zz.sqrt() + off, ww.sqrt() + off);
            let error = 4.0 * off * g * (g * z + q * (z + w)) + 2.0 * DEFECT * size;
            (unit * g * (g * zz - 2.0 * q * zw), unit * error)
        };
        Ok(chosen.iter().enumerate().map(estimate).collect())
    }
}
