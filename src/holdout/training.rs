//! A training whose samples can each be held out afterwards.

use super::closed::{ClosedForm, ridges, speaks_for};
use super::{cross::cross_validate, folds::Folds, members::Members, scores::HeldOut};
use crate::error::{Error, Result};
use crate::job::{Call, Job, memory};
use crate::linalg::{Block, Dense, gram};
use crate::train::{Trained, from_batch};
use crate::{data::Batch, model::Model, options::Options, settings::Kernel};
use std::ops::Range;

pub struct Training<'a> {
    batch: &'a Batch<'a>,
    options: &'a Options,
    pub folds: Folds,
    /// The batch's weights with each sample's copies as its weight, so that one column holds them
    /// all out. Only if the closed form speaks for the model.
    merged: Option<Vec<f64>>,
    pub trained: Trained,
}

impl<'a> Training<'a> {
    pub fn new(batch: &'a Batch<'a>, options: &'a Options, call: &Call) -> Result<Self> {
        let (asked, plan, reference) =
            (&options.model, &options.plan, options.reference.as_deref());
        let folds = Folds::new(batch, None, asked, plan, call.job())?;
        let whole = reference.is_none() && batch.present().count() <= asked.map.landmarks();
        let exact = plan.folds.is_none() && (whole || asked.map.kernel() == Kernel::Linear);
        let mut weights = memory::zeroed(batch.labels.len())?;
        folds.original.iter().enumerate().for_each(|(i, &first)| weights[first] += batch.weight(i));
        let merged = Batch::new(batch.x, batch.labels, Some(&weights))?;
        let trained = from_batch(if exact { &merged } else { batch }, asked, reference, call)?;
        let closed = exact
            && trained.classes.summary.scatters.iter().all(Option::is_none)
            && speaks_for(&trained.model.settings, trained.classes.rank());
        Ok(Self { batch, options, folds, merged: closed.then_some(weights), trained })
    }

    /// Holds out each member by the closed form, from the system that training has factored. `None`
    /// if that cannot be done.
    pub fn singly<'m>(&self, members: &'m Members, job: Job) -> Result<Option<HeldOut<'m>>> {
        let Some(merged) = &self.merged else { return Ok(None) };
        let (batch, trained) =
            (Batch::new(self.batch.x, self.batch.labels, Some(merged))?, &self.trained);
        let (summary, system, order) =
            (&trained.classes.summary, &trained.system, batch.by_class()?);
        let classes = Vec::from_iter(summary.starts.windows(2).map(|ends| ends[0]..ends[1]));
        let balancing = |(own, total): (&Range<usize>, &f64)| {
            total / order[own.clone()].iter().map(|&i| batch.weight(i)).sum::<f64>()
        };
        let balancing = Vec::from_iter(classes.iter().zip(&summary.weights).map(balancing));
        let (at, weights): (Vec<_>, Vec<_>) = (members.iter())
            .map(|(k, member)| {
                let position = order[classes[k].clone()].partition_point(|&i| i < member.index);
                (classes[k].start + position, balancing[k] * batch.weight(member.index))
            })
            .unzip();

        let (x, groups) = (&summary.samples, (0..at.len()).map(|j| vec![j]).collect());
        let kernel = inner_products(x, &at, job.part(0.0, 0.4))?;
        let inverse = system.dual(summary, 0..x.columns, &at, job.part(0.4, 0.8))?;
        let own = |own: Range<usize>, job: Job| {
            let (kernel, at) =
                (gram(x.v().get(.., own.clone()), job)?, Vec::from_iter(own.clone()));
            Ok([kernel, system.dual(summary, own, &at, job)?])
        };
        let (delta, kernel, inverse) = (ridges(&trained.model.settings).1, kernel.v(), inverse.v());
        let form =
            ClosedForm { members, at, weights, groups, classes, delta, kernel, inverse, own: &own };
        form.held_out(job.part(0.8, 1.0))
    }

    /// Frees all of the training but the model, and holds out the folds by training without each.
    pub fn by_folds<T>(self, job: Job, result: impl FnOnce(HeldOut) -> T) -> Result<(Model, T)> {
        let (model, asked) = ({ self.trained }.model, [self.options.model]);
        let reference = self.options.reference.as_deref();
        let held_out =
            cross_validate(self.batch, &self.folds, &asked, reference, job)?.pop().flatten();
        let singular = Error::Singular { setting: "gamma", value: model.settings.gamma };
        Ok((model, result(held_out.ok_or(singular)?)))
    }
}

/// Some columns of xᵀx. If they are most of them, the whole costs less than copying those of x.
fn inner_products(x: &Block, at: &[usize], job: Job) -> Result<Block> {
    if 2 * at.len() >= x.columns {
        return Block::picked(gram(x.v(), job)?.v(), at, job);
    }
    let mut inner = Block::zeros(x.columns, at.len(), job)?;
    job.multiply(inner.v_mut(), x.t(), Block::picked(x.v(), at, job)?.v()).map(|()| inner)
}
