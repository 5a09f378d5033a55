//! Where a screen's numbers come from: a full model's copy in single precision, or a small model's
//! own rows.

use super::dictionaries::Dictionaries;
use super::narrowed::{narrow, widen};
use super::screen::{Numbers, ScaledRows, Screen, USELESS_UNCERTAINTY, rounding};
use crate::error::Result;
use crate::job::{Job, memory};
use crate::linalg::{Block, claim_workspace, dot};
use dpl_eval::residual::Factor::{Bases, Filters};
use std::borrow::Cow;

/// The numbers of a full model's screen. Each class's G and Q are divided by their norms, so that
/// nothing can overflow.
pub struct Singles {
    filters: Block<f32>,
    /// Only for a linear model. Under a kernel, too little is known of how Q G differs from D P.
    bases: Option<Block<f32>>,
    norms: Vec<[f64; 3]>,
    direction: Vec<f64>,
    /// `ScaledRows::scales` of the filters, and of the bases.
    scales: [Vec<(f64, f64)>; 2],
}

/// The direction of a constant. Under a wide kernel, it holds nearly all of the kernel's values.
fn constant(dimension: usize) -> Vec<f64> {
    vec![(dimension as f64).sqrt().recip(); dimension]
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
        let of_bases = (0..rows.len()).map(|row| (norms[row / depth][1], 0.0));
        let of_bases = memory::collect(of_bases)?;
        Ok(Self { filters, bases, norms, direction, scales: [rows, of_bases] })
    }

    pub fn screen(&self) -> Screen<'_> {
        let factor = |numbers, scales| ScaledRows { numbers: Numbers::Single(numbers), scales };
        let [of_filters, of_bases] = self.scales.each_ref().map(Cow::from);
        Screen {
            dimension: self.filters.rows,
            depth: of_filters.len() / self.norms.len(),
            filters: factor(&self.filters, of_filters),
            bases: self.bases.as_deref().map(|bases| factor(bases, of_bases)),
            norms: Cow::from(&self.norms),
            direction: Cow::from(&self.direction),
            // A kernel's Q is only as orthonormal as the landmarks' factor is accurate.
            reach: [if self.bases.is_some() { 1.0 } else { 1.001 }, 0.0],
        }
    }
}

impl<'a> Screen<'a> {
    /// A small model's own rows, if they have 16 or 32 bits and the file has the bound (29).
    pub fn of_small(pairs: dpl_eval::Pairs<'a>, linear: bool) -> Result<Option<Self>> {
        let (dimension, depth, reach) = (pairs.dimension(), pairs.codes(), pairs.allowance());
        let ([g, q], direction, reach) = match (pairs.as_singles(), pairs.as_16_bits()) {
            // The allowance for the products' rounding covers that of the rows.
            (Some(all), _) if linear => (all.map(Numbers::Single), Cow::default(), [1.0, 0.0]),
            (Some(all), _) => (all.map(Numbers::Single), constant(dimension).into(), reach),
            (_, Some(all)) if reach[0].is_finite() => {
                (all.map(Numbers::Integer), pairs.direction().into(), reach)
            }
            _ => return Ok(None),
        };
        let mut wide = memory::zeroed(direction.len())?;
        let mut factor = |which, numbers| -> Result<ScaledRows<'a>> {
            let rows = (0..pairs.classes() * depth).map(|row| pairs.scale_and_offset(which, row));
            let mut scales = memory::collect(rows)?;
            // Only integer rows are stored with their products with the direction.
            if let Numbers::Single(rows) = numbers
                && !direction.is_empty()
            {
                for ((scale, offset), row) in scales.iter_mut().zip(rows.chunks(dimension)) {
                    widen(row, &mut wide);
                    *offset = *scale * dot(&direction, &wide);
                }
            }
            Ok(ScaledRows { numbers, scales: scales.into() })
        };
        let (filters, bases) = (factor(Filters, g)?, Some(factor(Bases, q)?));
        let norms = (0..pairs.classes()).map(|k| pairs.norms(k)).map(|[g, q]| [g, q, 0.0]);
        let norms = memory::collect(norms)?.into();
        Ok(Some(Self { dimension, depth, filters, bases, norms, direction, reach }))
    }
}
