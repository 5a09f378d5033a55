//! The screen: bounds on residuals from products in single precision, which are twice as fast and
//! rule out most classes before any is evaluated exactly.

use super::dictionaries::{DEFECT, Dictionaries};
use crate::data::Inputs;
use crate::error::Result;
use crate::job::{Job, memory};
use crate::linalg::{Block, View, add_multiple, claim_workspace, columns, columns_mut, dot};
use crate::linalg::{multiply, row_dots, vectorized};
use dpl_eval::residual::add_code;
use std::borrow::Cow;

/// The samples in one product. Their codes stay in cache until they have been summed.
const BATCH: usize = 192;
/// A screen is called blunt if rounding makes its bounds uncertain by this fraction of ‖y‖. It then
/// rules out nothing.
const USELESS_UNCERTAINTY: f64 = 0.1;
/// A kernel's rows are large and cancel, so their products are summed in strips of this many terms.
/// The worst rounding error grows with the length of a strip, and not with that of a row.
const STRIP: usize = 256;

/// Each class's G, for products in single precision: a full model's cache, or a small model's own
/// rows.
pub struct Screen<'a> {
    dimension: usize,
    depth: usize,
    filters: Filters<'a>,
    /// Each class's Q. It is there only if single precision can settle a sample's label, which it
    /// cannot for kernel values.
    bases: Option<&'a [f32]>,
    /// ‖G‖, ‖Q‖ and ‖D‖‖P‖. The last is 0 where there is no D and P to differ from.
    norms: Cow<'a, [[f64; 3]]>,
    /// A direction that is taken out of the samples and multiplied exactly, as in (28), or none.
    direction: Cow<'a, [f64]>,
    /// Each row's scale, and its product with that direction.
    rows: Cow<'a, [(f64, f64)]>,
    /// ‖w‖ is at most the first times √κ(y, y), plus the second times the mapped sample's length.
    reach: [f64; 2],
}

/// The rows of all G. Floating-point ones are divided by their norm, so that nothing can overflow.
#[derive(Clone, Copy)]
enum Filters<'a> {
    Single(&'a [f32]),
    Integer(&'a [i16]),
}

/// The numbers of a full model's screen.
pub struct Singles {
    filters: Block<f32>,
    bases: Option<Block<f32>>,
    norms: Vec<[f64; 3]>,
    direction: Vec<f64>,
    rows: Vec<(f64, f64)>,
}

/// Samples in f32, less their components along the screen's direction, and then at unit length.
pub struct Narrowed {
    values: Block<f32>,
    units: Vec<f64>,
    along: Vec<f64>,
}

/// The direction of a constant. Under a wide kernel, it holds nearly all of the kernel's values.
fn constant(dimension: usize) -> Vec<f64> {
    vec![(dimension as f64).sqrt().recip(); dimension]
}

fn widen<T: Copy + Into<U>, U>(values: &[T], out: &mut [U]) {
    vectorized(
        #[inline(always)]
        || out.iter_mut().zip(values).for_each(|(out, &value)| *out = value.into()),
    );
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

impl Singles {
    /// Whether samples are so long that the screen would be blunt for all. ‖G‖² is about its rank.
    pub fn would_rule_out_nothing(&Dictionaries { dimension, depth, .. }: &Dictionaries) -> bool {
        (depth as f64).sqrt() * rounding(dimension, depth) > USELESS_UNCERTAINTY
    }

    /// Rounds a full model's dictionaries. It may use helper threads only if `shared` is set.
    pub fn of(dictionaries: &Dictionaries, linear: bool, shared: bool, job: Job) -> Result<Self> {
        let &Dictionaries { dimension, classes, atoms, depth, .. } = dictionaries;
        // The call that builds it must still have room for the work that it was admitted for.
        let bytes = if linear { 8.0 } else { 4.0 } * (dimension * classes * depth) as f64;
        job.budget().spare(bytes + job.admitted())?;
        claim_workspace()?;
        let (block, each) = (|| Block::zeros(dimension, classes * depth, job), dimension * depth);
        let (mut filters, mut bases) = (block()?, linear.then(block).transpose()?);
        let direction = if linear { Vec::new() } else { constant(dimension) };
        let mut rows = vec![(0.0, 0.0); classes * depth];
        let flops = if shared { 4.0 * (filters.len() * atoms) as f64 } else { 0.0 };
        let mut each_q = bases.as_deref_mut().unwrap_or_default().chunks_mut(each);
        let tasks = filters.chunks_mut(each).zip(rows.chunks_mut(depth)).enumerate();
        let tasks = tasks.map(|task| (task, each_q.next().unwrap_or_default()));
        let norms = job.map(flops, tasks, |((k, (g, rows)), q), job| {
            let ([filters, bases], pair) = (dictionaries.factors(k, job)?, dictionaries.pair(k));
            let (norm, size) =
                (narrow(filters.as_slice(), g), pair.synthesis.norm_l2() * pair.analysis.norm_l2());
            for (out, row) in rows.iter_mut().zip(filters.as_slice().chunks(dimension)) {
                *out = (norm, dot(&direction, row));
            }
            Ok([norm, narrow(bases.as_slice(), q), size])
        })?;
        Ok(Self { filters, bases, norms, direction, rows })
    }

    pub fn screen(&self) -> Screen<'_> {
        Screen {
            dimension: self.filters.rows,
            depth: self.rows.len() / self.norms.len(),
            filters: Filters::Single(&self.filters),
            bases: self.bases.as_deref(),
            norms: Cow::from(&self.norms),
            direction: Cow::from(&self.direction),
            rows: Cow::from(&self.rows),
            // A kernel's Q is only as orthonormal as the landmarks' factor is accurate.
            reach: [if self.bases.is_some() { 1.0 } else { 1.001 }, 0.0],
        }
    }
}

impl<'a> Screen<'a> {
    /// A small model's own rows, if they have 16 or 32 bits and the file has the bound (29).
    pub fn of_small(pairs: dpl_eval::Pairs<'a>, linear: bool) -> Result<Option<Self>> {
        let (dimension, depth, mut reach) = (pairs.dimension(), pairs.codes(), pairs.allowance());
        let (filters, bases) = match (pairs.as_singles(), pairs.filters_in_16_bits()) {
            (Some([g, q]), _) => (Filters::Single(g), linear.then_some(q)),
            (_, Some(g)) if reach[0].is_finite() => (Filters::Integer(g), None),
            _ => return Ok(None),
        };
        let rows = (0..pairs.classes() * depth).map(|row| pairs.filter_scale_and_offset(row));
        let norms = (0..pairs.classes()).map(|k| pairs.norms(k)).map(|[g, q]| [g, q, 0.0]);
        let (mut rows, mut norms) = (memory::collect(rows)?, memory::collect(norms)?);
        let (mut direction, mut wide) = (Cow::from(pairs.direction()), memory::zeroed(dimension)?);
        match filters {
            // The allowance for the products' rounding covers that of the rows.
            Filters::Single(_) if linear => reach = [1.0, 0.0],
            Filters::Single(g) => {
                direction = constant(dimension).into();
                for ((scale, offset), row) in rows.iter_mut().zip(g.chunks(dimension)) {
                    widen(row, &mut wide);
                    *offset = *scale * dot(&direction, &wide);
                }
            }
            Filters::Integer(g) => {
                let classes = g.chunks(depth * dimension).zip(rows.chunks(depth));
                for ([norm, ..], (g, rows)) in norms.iter_mut().zip(classes) {
                    let squares = g.chunks(dimension).zip(rows).map(|(row, (scale, _))| {
                        widen(row, &mut wide);
                        scale * scale * dot(&wide, &wide)
                    });
                    *norm = squares.sum::<f64>().sqrt();
                }
            }
        }
        let (norms, rows) = (norms.into(), rows.into());
        Ok(Some(Self { dimension, depth, filters, bases, norms, direction, rows, reach }))
    }

    /// Whether `excess` can be asked for.
    pub fn has_estimates(&self) -> bool {
        self.bases.is_some()
    }

    fn strip(&self) -> usize {
        if self.has_estimates() { self.dimension } else { STRIP.min(self.dimension) }
    }

    fn rounding(&self) -> f64 {
        if self.has_estimates() {
            return rounding(self.dimension, self.depth);
        }
        // Each addition within a strip is wrong by at most half of ε.
        rounding(self.strip() / 2, self.dimension.div_ceil(self.strip()))
    }

    pub fn narrowed(&self, inputs: &Inputs, job: Job) -> Result<Narrowed> {
        let (p, count) = (self.dimension, inputs.squared_lengths.len());
        let (mut values, mut rest) = (Block::zeros(p, count, job)?, Vec::new());
        let samples = inputs.values.chunks(p).zip(values.chunks_mut(p)).map(|(y, out)| {
            if self.direction.is_empty() {
                return (narrow(y, out), 0.0);
            }
            let along = dot(&self.direction, y);
            y.clone_into(&mut rest);
            add_multiple(&mut rest, -along, &self.direction);
            (narrow(&rest, out), along)
        });
        let (units, along) = samples.unzip();
        Ok(Narrowed { values, units, along })
    }

    /// Whether the allowance for rounding would swamp the bounds, as under a very wide kernel.
    pub fn rules_out_nothing(&self, inputs: &Inputs, y: &Narrowed) -> bool {
        let norm = self.norms.iter().map(|norms| norms[0]).sum::<f64>() / self.norms.len() as f64;
        let mut samples = y.units.iter().zip(&inputs.squared_lengths);
        samples.all(|(unit, yy)| norm * unit * self.rounding() > USELESS_UNCERTAINTY * yy.sqrt())
    }

    /// The products of some samples with the stored rows, row after row. `part` and `widened` are
    /// working memory for a strip's products and for its integers.
    fn products(&self, samples: View<f32>, z: &mut [f32], [part, widened]: [&mut [f32]; 2]) {
        let (p, n) = samples.shape();
        for first in (0..p).step_by(self.strip()) {
            let len = self.strip().min(p - first);
            let g = match self.filters {
                Filters::Single(g) => columns(g, p).subrows(first, len),
                Filters::Integer(g) => {
                    let rows = g.chunks(p).zip(widened.chunks_mut(len));
                    rows.for_each(|(row, out)| widen(&row[first..], out));
                    columns(&widened[..len * self.rows.len()], len)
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
    pub fn floors(&self, inputs: &Inputs, y: &Narrowed, job: Job) -> Result<Vec<f64>> {
        let (p, classes, count) = (self.dimension, self.norms.len(), y.units.len());
        let block = |columns| Block::<f32>::zeros(self.rows.len(), columns, job);
        let mut scratch = block(count.min(BATCH))?;
        let mut part = block(if self.strip() < p { count.min(BATCH) } else { 0 })?;
        let mut widened =
            block(if let Filters::Integer(_) = self.filters { self.strip() } else { 0 })?;
        let mut floors = memory::zeroed(count * classes)?;
        for (floors, first) in floors.chunks_mut(BATCH * classes).zip((0..).step_by(BATCH)) {
            let n = floors.len() / classes;
            let z = &mut scratch[..self.rows.len() * n];
            self.products(columns(&y.values, p).subcols(first, n), z, [&mut part, &mut widened]);

            let (units, along) = (&y.units[first..][..n], &y.along[first..][..n]);
            let limits = Vec::from_iter((first..first + n).map(|i| self.limits(inputs, y, i)));
            let (mut codes, rows) = (vec![0.0; n], self.rows.chunks(self.depth));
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
    /// that a code can be wrong by for a G of norm 1.
    fn limits(&self, inputs: &Inputs, y: &Narrowed, i: usize) -> [f64; 3] {
        let (length, mapped) = (inputs.squared_lengths[i].sqrt(), y.units[i] + y.along[i].abs());
        let reach = self.reach[0] * length + self.reach[1] * mapped;
        let in_double = self.dimension as f64 * f64::EPSILON * mapped;
        [reach, (length - reach) * (length + reach), y.units[i] * self.rounding() + in_double]
    }

    /// For each chosen sample, r_k − ‖y‖² by (22), and the most that this can be wrong by.
    pub fn excess(&self, k: usize, y: &Narrowed, chosen: &[usize]) -> Result<Vec<(f64, f64)>> {
        let (p, n, [g, q, size]) = (y.values.rows, chosen.len(), self.norms[k]);
        let mut samples = Vec::new();
        memory::reserve(&mut samples, p * n)?;
        chosen.iter().for_each(|&i| samples.extend_from_slice(&y.values[i * p..][..p]));
        let (Filters::Single(filters), Some(bases)) = (self.filters, self.bases) else {
            unreachable!("a screen without estimates")
        };
        let [z, w] = [filters, bases].map(|all| {
            let (mut out, own) =
                (vec![0.0; n * self.depth], columns(all, p).subcols(k * self.depth, self.depth));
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
