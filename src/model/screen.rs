//! The screen: bounds on residuals from products in single precision, which are twice as fast and
//! rule out most classes before any is evaluated exactly.

use super::dictionaries::{DEFECT, Dictionaries};
use crate::data::Inputs;
use crate::error::Result;
use crate::job::{Job, memory};
use crate::linalg::{Block, View, claim_workspace, columns, columns_mut, dot};
use crate::linalg::{multiply, row_dots, vectorized};
use dpl_eval::residual::add_code;
use std::borrow::Cow;

/// The samples in one product. Their codes stay in cache until they have been summed.
const BATCH: usize = 192;
/// A screen is called blunt if rounding makes its bounds uncertain by this fraction of ‖y‖. It then
/// rules out nothing.
const USELESS_UNCERTAINTY: f64 = 0.1;

/// Each class's G and Q in single precision: a full model's cache, or a compact model's own rows.
/// Each is divided by its norm, so that nothing can overflow.
pub struct Screen<'a> {
    depth: usize,
    /// Gᵀ, and Q, for all classes.
    factors: [View<'a, f32>; 2],
    /// ‖G‖, ‖Q‖ and ‖D‖‖P‖. The last is 0 where there is no D and P to differ from.
    norms: Cow<'a, [[f64; 3]]>,
}

/// The numbers of a full model's screen.
pub struct Singles {
    factors: [Block<f32>; 2],
    norms: Vec<[f64; 3]>,
}

/// Samples at unit length in f32.
pub struct Narrowed {
    values: Block<f32>,
    units: Vec<f64>,
}

/// The largest rounding error of a product in single precision, relative to its operands' norms.
fn rounding(dimension: usize, depth: usize) -> f64 {
    (dimension + depth + 4) as f64 * f64::from(f32::EPSILON)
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

impl Singles {
    /// Whether samples are so long that the screen would be blunt for all. ‖G‖² is about its rank.
    pub fn would_rule_out_nothing(&Dictionaries { dimension, depth, .. }: &Dictionaries) -> bool {
        (depth as f64).sqrt() * rounding(dimension, depth) > USELESS_UNCERTAINTY
    }

    /// Rounds a full model's dictionaries. It may use helper threads only if `shared` is set.
    pub fn of(dictionaries: &Dictionaries, shared: bool, job: Job) -> Result<Self> {
        let &Dictionaries { dimension, classes, atoms, depth, .. } = dictionaries;
        // The call that builds it must still have room for the work that it was admitted for.
        job.budget().spare(8.0 * (dimension * classes * depth) as f64 + job.admitted())?;
        claim_workspace()?;
        let [g, q] = [(); 2].map(|()| Block::zeros(dimension, classes * depth, job));
        let (mut g, mut q, each) = (g?, q?, dimension * depth);
        let flops = if shared { 4.0 * (g.len() * atoms) as f64 } else { 0.0 };
        let tasks = g.chunks_mut(each).zip(q.chunks_mut(each)).zip(0..);
        let norms = job.map(flops, tasks, |((g, q), k), job| {
            let ([filters, bases], pair) = (dictionaries.factors(k, job)?, dictionaries.pair(k));
            let size = pair.synthesis.norm_l2() * pair.analysis.norm_l2();
            Ok([narrow(filters.as_slice(), g), narrow(bases.as_slice(), q), size])
        })?;
        Ok(Self { factors: [g, q], norms })
    }

    pub fn screen(&self) -> Screen<'_> {
        let factors = self.factors.each_ref().map(|all| columns(all, all.rows));
        Screen {
            depth: factors[0].ncols() / self.norms.len(),
            factors,
            norms: Cow::from(&self.norms),
        }
    }
}

impl<'a> Screen<'a> {
    /// A small model's own rows, if they are in single precision.
    pub fn of_compact(pairs: dpl_eval::Pairs<'a>) -> Option<Self> {
        let factors = pairs.as_singles()?.map(|all| columns(all, pairs.dimension()));
        let norms = (0..pairs.classes()).map(|k| pairs.norms(k)).map(|[g, q]| [g, q, 0.0]);
        Some(Self { depth: pairs.codes(), factors, norms: norms.collect() })
    }

    fn rounding(&self) -> f64 {
        rounding(self.factors[0].nrows(), self.depth)
    }

    /// Whether the allowance for rounding would swamp the bounds, as under a wide kernel.
    pub fn rules_out_nothing(&self, inputs: &Inputs, y: &Narrowed) -> bool {
        let norm = self.norms.iter().map(|norms| norms[0]).sum::<f64>() / self.norms.len() as f64;
        let mut samples = y.units.iter().zip(&inputs.squared_lengths);
        samples.all(|(unit, yy)| norm * unit * self.rounding() > USELESS_UNCERTAINTY * yy.sqrt())
    }

    /// For each sample and class, the lower bound (‖y‖ − ‖G y‖)² on the residual (23), less an
    /// allowance for rounding.
    pub fn floors(&self, inputs: &Inputs, y: &Narrowed, job: Job) -> Result<Vec<f64>> {
        let (g, classes, rounding) = (self.factors[0], self.norms.len(), self.rounding());
        let mut scratch = Block::<f32>::zeros(g.ncols(), y.units.len().min(BATCH), job)?;
        let mut floors = memory::zeroed(y.units.len() * classes)?;
        let lengths: Vec<f64> = inputs.squared_lengths.iter().map(|yy| yy.sqrt()).collect();
        for (batch, floors) in floors.chunks_mut(BATCH * classes).enumerate() {
            let (first, n) = (batch * BATCH, floors.len() / classes);
            let (z, samples) =
                (&mut scratch[..g.ncols() * n], columns(&y.values, g.nrows()).subcols(first, n));
            // With a row for each sample, the product packs the samples and not the model.
            multiply(columns_mut(z, n), samples.transpose(), g);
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

    /// For each chosen sample, r_k − ‖y‖² by (22), and the most that this can be wrong by.
    pub fn excess(&self, k: usize, y: &Narrowed, chosen: &[usize]) -> Result<Vec<(f64, f64)>> {
        let (p, n, [g, q, size]) = (y.values.rows, chosen.len(), self.norms[k]);
        let mut samples = Vec::new();
        memory::reserve(&mut samples, p * n)?;
        chosen.iter().for_each(|&i| samples.extend_from_slice(&y.values[i * p..][..p]));
        let [z, w] = self.factors.map(|all| {
            let (mut out, own) =
                (vec![0.0; n * self.depth], all.subcols(k * self.depth, self.depth));
            multiply(columns_mut(&mut out, n), columns(&samples, p).transpose(), own);
            out
        });
        let widened =
            |all: &[f32], norm: f64| Vec::from_iter(all.iter().map(|&x| norm * f64::from(x)));
        let mut excess = vec![0.0; n];
        for (z, w) in widened(&z, g).chunks(n).zip(widened(&w, q).chunks(n)) {
            add_code(&mut excess, z, z, w);
        }
        let (squares, off) =
            ([z, w].map(|all| row_dots(columns(&all, n), columns(&all, n))), self.rounding());
        let estimate = |(j, &i): (usize, &usize)| {
            let [z, w] = squares.each_ref().map(|squares| f64::from(squares[j]).sqrt() + off);
            let error = 4.0 * off * g * (g * z + q * (z + w)) + 2.0 * DEFECT * size;
            let unit = y.units[i].powi(2);
            (unit * excess[j], unit * error)
        };
        Ok(chosen.iter().enumerate().map(estimate).collect())
    }
}
