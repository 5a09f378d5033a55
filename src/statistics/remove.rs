//! Taking samples back out.

use super::class::{Addend, Class};
use super::gathered::Statistics;
use crate::data::{Batch, PARALLEL, Samples, Summary};
use crate::error::{Error, Result};
use crate::job::{Call, Job, Stage, memory};
use crate::linalg::{Block, Cholesky, Dense, add_multiple, claim_workspace, dot, scale};
use crate::options::Options;
use std::collections::BTreeMap;

/// This part of a sample or a weight is nothing.
const NOTHING: f64 = 1e-6;
/// The part of a scatter's trace that rounding may have cost it, over many additions.
const ROUNDING: f64 = 1e-11;

impl Statistics {
    /// Takes out samples that were added with these labels and at least these weights. A class
    /// that loses all its samples is dropped. If that fails, nothing has changed.
    ///
    /// A class with more samples than features holds only their scatter, so it can tell a sample
    /// that was never added only if the scatter has no room for it.
    pub fn remove(
        &mut self,
        x: &Samples,
        labels: &[i64],
        weights: Option<&[f64]>,
        options: &Options,
    ) -> Result<()> {
        let (batch, call) = (Batch::new(x, labels, weights)?, Call::new(&options.controls));
        let (map, counts) = (&self.embedding.map, batch.counts());
        if let Some(&label) = counts.keys().find(|label| !self.classes.contains_key(label)) {
            return Err(Error::no_class(label));
        } else if counts.is_empty() {
            return Ok(());
        }
        map.check_features("the statistics", x)?;
        self.legend.features.agreed("the statistics", &options.legend.features)?;
        claim_workspace()?;

        let (changed, gone) = call.stage(Stage::Reading, |job| {
            x.check("x", map.scaling.limit(), job.part(0.0, 0.05))?;
            let large = |label, _| self.classes[&label].scatter.is_some();
            let read = Summary::read(&self.embedding, &batch, large, job.part(0.05, 0.5))?;
            let (order, mut changed, mut gone) = (batch.by_class()?, BTreeMap::new(), Vec::new());
            for (k, members) in order.chunk_by(|&a, &b| labels[a] == labels[b]).enumerate() {
                let (label, job) = (read.labels[k], job.part(0.5, 1.0).nth(k, counts.len()));
                let removal = Removal {
                    class: self.legend.describe(label),
                    members,
                    less: Addend::of(&read, k),
                };
                match removal.from(&self.classes[&label], job)? {
                    Some(rest) => _ = changed.insert(label, rest),
                    None => gone.push(label),
                }
            }
            Ok((changed, gone))
        })?;
        self.replace(changed, &gone, call.job().uncancellable())
    }
}

/// What is to come out of one class.
struct Removal<'a> {
    class: String,
    /// The samples' positions in the batch.
    members: &'a [usize],
    less: Addend<'a>,
}

impl Removal<'_> {
    /// The rest of the class, if any is left.
    fn from(&self, class: &Class, job: Job) -> Result<Option<Class>> {
        let weight = class.weight - self.less.weight;
        let weightless = weight.abs() <= NOTHING * class.weight;
        let (rest, empty) = match class.total_scatter(job)?.zip(self.less.scatter) {
            Some((all, less)) => {
                let (scatter, left) = self.subtract(all, less, weightless, job)?;
                (
                    Class { weight, scatter: Some(scatter), samples: Vec::new() },
                    weightless && left <= NOTHING,
                )
            }
            None => {
                let samples = self.pick_out(&class.samples, job)?;
                let empty = samples.is_empty();
                (Class { weight, scatter: None, samples }, empty)
            }
        };
        match empty {
            true if weightless => Ok(None),
            false if weight > ROUNDING * class.weight => Ok(Some(rest)),
            _ => Err(self.never_added("these samples, with these weights, were")),
        }
    }

    /// The rest of a scatter, which must still be one, and its part of the trace.
    fn subtract(
        &self,
        mut rest: Block,
        less: &Block,
        last: bool,
        job: Job,
    ) -> Result<(Block, f64)> {
        let before = rest.diagonal().sum::<f64>().max(1e-280);
        add_multiple(&mut rest, -1.0, less);
        if Cholesky::of(rest.v(), ROUNDING * before, job)?.is_none() {
            return Err(self.never_added("some of these samples were"));
        }
        let step = rest.rows + 1;
        rest.iter_mut().step_by(step).for_each(|diagonal| *diagonal = diagonal.max(0.0));
        let left = rest.diagonal().sum::<f64>() / before;
        if !last && left < 100.0 * ROUNDING && before > 1e-280 {
            return Err(Error::Data(format!(
                "the other samples with {} were lost in rounding beside these: drop the class and add it again",
                self.class
            )));
        }
        Ok((rest, left))
    }

    /// The rest of some columns. Those parallel to a sample give up its weight between them.
    fn pick_out(&self, columns: &[f64], job: Job) -> Result<Vec<f64>> {
        let p = self.less.samples.len() / self.members.len();
        let mut rest = Vec::from_iter(columns.chunks(p).map(|c| (c, dot(c, c), 1.0)));
        for (y, i) in self.less.samples.chunks(p).zip(self.members) {
            job.poll()?;
            let (yy, mut owed) = (dot(y, y), 1.0);
            for (column, cc, share) in rest.iter_mut().filter(|column| column.2 > 0.0) {
                if owed <= NOTHING {
                    break;
                }
                let (copies, parallel) = match yy.max(*cc) < 1e-280 {
                    true => (1.0, true),
                    false => (*cc / yy, dot(column, y).powi(2) / *cc / yy >= 1.0 - PARALLEL),
                };
                if parallel {
                    let left = *share - owed / copies;
                    owed -= *share * copies;
                    *share = if left > NOTHING * *share { left } else { 0.0 };
                }
            }
            if owed > NOTHING {
                return Err(self.never_added(&format!("sample {i} of x (counting from 0) was")));
            }
        }
        let mut samples = Vec::new();
        memory::reserve(&mut samples, columns.len())?;
        for (column, _, share) in rest.into_iter().filter(|column| column.2 > 0.0) {
            samples.extend_from_slice(column);
            let start = samples.len() - p;
            scale(&mut samples[start..], share.sqrt());
        }
        Ok(samples)
    }

    fn never_added(&self, what: &str) -> Error {
        let class = &self.class;
        Error::Data(format!(
            "{what} never added with {class}, or removed already: nothing has changed"
        ))
    }
}
