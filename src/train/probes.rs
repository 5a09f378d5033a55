//! Samples taken from a summary to try a new model on.

use super::{classes::ClassSpans, problem::random, span::Span};
use crate::error::Result;
use crate::job::{Job, memory};
use crate::linalg::{Block, Dense};
use crate::model::{Dictionaries, first_least};

/// Mapped samples as columns, and the class of each. Their lengths mean nothing.
pub struct Probes {
    pub values: Block,
    pub owners: Vec<usize>,
}

impl Probes {
    /// Fills the probes from lists of each class's columns in the summary. A class that is held as
    /// a scatter has no columns, and gives as many random vectors that have its scatter.
    fn picked(classes: &ClassSpans, picks: &[(usize, Vec<usize>)], job: Job) -> Result<Self> {
        let owners = Vec::from_iter(picks.iter().flat_map(|(k, at)| at.iter().map(|_| *k)));
        let summary = &classes.summary;
        let mut values = Block::zeros(summary.samples.rows, owners.len(), job)?;
        let mut rest = values.v_mut();
        for (k, at) in picks {
            let mut out;
            (out, rest) = rest.split_at_col_mut(at.len());
            if let Span::Scatter { root } = &classes.spans[*k] {
                job.multiply(
                    out,
                    root.v(),
                    random(root.columns, at.len(), 0)?.map(f64::signum).v(),
                )?;
            } else {
                out.copy_from(Block::picked(summary.part(*k, &summary.samples), at, job)?.v());
            }
        }
        Ok(Self { values, owners })
    }

    /// `each` probes from every one of the chosen classes, spread evenly over its samples.
    pub fn of(classes: &ClassSpans, chosen: &[usize], each: usize, job: Job) -> Result<Self> {
        let starts = &classes.summary.starts;
        let spread = |k: usize| (0..each).map(move |j| j * (starts[k + 1] - starts[k]) / each);
        Self::picked(
            classes,
            &Vec::from_iter(chosen.iter().map(|&k| (k, spread(k).collect()))),
            job,
        )
    }

    /// About `count` probes, spread evenly over all the classes.
    pub fn of_all(classes: &ClassSpans, count: usize, job: Job) -> Result<Self> {
        let (all, some) = (classes.spans.len(), classes.spans.len().min(count));
        Self::of(classes, &Vec::from_iter((0..some).map(|i| i * all / some)), count / some, job)
    }

    /// Whether each probe gets its own class from the first `codes` codes.
    pub fn correct(&self, all: &Dictionaries, codes: usize, job: Job) -> Result<Vec<bool>> {
        let mut excess = memory::zeroed(self.owners.len() * all.classes)?;
        all.excess(0..all.classes, &[codes], self.values.v(), &mut excess, job)?;
        let guesses = excess.chunks(all.classes).map(first_least);
        Ok(guesses.zip(&self.owners).map(|(guess, &owner)| guess == owner).collect())
    }
}
