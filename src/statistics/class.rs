//! One class's statistics: its scatter X_k X_kᵀ, held in whichever form is smaller.

use crate::data::Summary;
use crate::error::Result;
use crate::job::Job;
use crate::job::memory::{self, Charge};
use crate::linalg::{Block, Dense, View, add_multiple, add_scatter, column, columns, mirror};

/// An update of fewer samples than this spends its time moving the scatter through memory.
const EFFICIENT: usize = 224;

/// The class's scatter is `scatter` + `samples` `samples`ᵀ. Without a scatter there are at most
/// as many samples as dimensions; with one, the few that wait to fill an efficient update.
#[derive(Default)]
pub struct Class {
    pub weight: f64,
    /// Its lower triangle.
    pub scatter: Option<Block>,
    /// Columns, each times the square root of its weight.
    pub samples: Vec<f64>,
}

/// Something to add to a class.
#[derive(Clone, Copy)]
pub struct Addend<'a> {
    pub weight: f64,
    pub scatter: Option<&'a Block>,
    pub samples: &'a [f64],
}

impl<'a> Addend<'a> {
    /// Class k of a summary.
    pub fn of(summary: &'a Summary, k: usize) -> Self {
        let (p, starts) = (summary.samples.rows, &summary.starts);
        let samples = &summary.samples[p * starts[k]..p * starts[k + 1]];
        Self { weight: summary.weights[k], scatter: summary.scatters[k].as_ref(), samples }
    }
}

impl Class {
    /// The class of some columns, or if it is `large` of their scatter.
    pub fn of(weight: f64, own: View, large: bool, job: Job) -> Result<Self> {
        let mut class = Self { weight, ..Self::default() };
        if large {
            let scatter = class.scatter.insert(Block::zeros(own.nrows(), own.nrows(), job)?);
            add_scatter(scatter.v_mut(), 1.0, own, job)?;
        } else {
            memory::reserve(&mut class.samples, own.nrows() * own.ncols())?;
            (0..own.ncols()).for_each(|j| class.samples.extend_from_slice(column(own, j)));
        }
        Ok(class)
    }

    pub fn addend(&self) -> Addend<'_> {
        Addend { weight: self.weight, scatter: self.scatter.as_ref(), samples: &self.samples }
    }

    /// The number of samples, or more than `dimension` once there is a scatter.
    pub fn count(&self, dimension: usize) -> usize {
        if self.scatter.is_some() { dimension + 1 } else { self.samples.len() / dimension }
    }

    /// Allocates all that `add` needs, changing nothing. Returns a new scatter if one is due.
    pub fn prepare(&mut self, more: Addend, p: usize, job: Job) -> Result<(Option<Block>, Charge)> {
        let charge = job.budget().charge(size_of_val(more.samples))?;
        memory::reserve(&mut self.samples, more.samples.len())?;
        let large = more.scatter.is_some() || self.count(p) + more.samples.len() / p > p;
        let due = large && self.scatter.is_none();
        Ok((due.then(|| Block::zeros(p, p, job)).transpose()?, charge))
    }

    /// Adds `more`, given the scatter that `prepare` returned for it.
    pub fn add(&mut self, more: Addend, prepared: Option<Block>, job: Job) -> Result<()> {
        self.weight += more.weight;
        self.samples.extend_from_slice(more.samples);
        self.scatter = self.scatter.take().or(prepared);
        let Some(scatter) = &mut self.scatter else { return Ok(()) };
        more.scatter.iter().for_each(|more| add_multiple(scatter, 1.0, more));
        let p = scatter.rows;
        if self.samples.len() / p >= p.min(EFFICIENT) {
            add_scatter(scatter.v_mut(), 1.0, columns(&self.samples, p), job)?;
            self.samples.clear();
            self.samples.shrink_to(2 * EFFICIENT * p);
        }
        Ok(())
    }

    /// The whole scatter, if the class holds one.
    pub fn total_scatter(&self, job: Job) -> Result<Option<Block>> {
        let Some(scatter) = &self.scatter else { return Ok(None) };
        let mut total = Block::copy(scatter.v(), job)?;
        add_scatter(total.v_mut(), 1.0, columns(&self.samples, scatter.rows), job)?;
        mirror(total.v_mut());
        Ok(Some(total))
    }
}
