//! What a stream holds of one class: its scatter matrix, or its mapped samples while they are smaller.

use super::scatter::Scatter;
use crate::data::{Embedding, Narrowing, Rows};
use crate::error::Result;
use crate::job::Job;
use crate::job::memory;
use crate::linalg::{Block, Dense, Pivoted, add_scatter, columns};

#[derive(Default)]
pub struct ClassSummary {
    pub scatter: Option<Scatter>,
    /// If there is no scatter: mapped samples, each times the square root of its weight. There are
    /// no more of them than they have dimensions.
    pub columns: Vec<f64>,
}

impl ClassSummary {
    /// Maps samples, and sums them into a scatter if they are `many`.
    pub fn read(embedding: &Embedding, rows: &Rows, many: bool, job: Job) -> Result<Self> {
        let p = embedding.map.dimension();
        if many {
            let mut scatter = Block::zeros(p, p, job)?;
            embedding.add_scatter(rows, &mut scatter, job)?;
            return Ok(Self::of_scatter(scatter));
        }
        let mut columns = memory::zeroed(p * rows.chosen.len())?;
        embedding.apply_weighted(&rows.x, &rows.chosen, &rows.weights, &mut columns, job)?;
        Ok(Self { scatter: None, columns })
    }

    /// Takes a matrix of which only the lower triangle need be filled in.
    pub fn of_scatter(lower: Block) -> Self {
        Self { scatter: Some(Scatter::new(lower)), columns: Vec::new() }
    }

    /// The number of columns, or more than `dimension` once there is a scatter.
    pub fn count(&self, dimension: usize) -> usize {
        if self.scatter.is_some() { dimension + 1 } else { self.columns.len() / dimension }
    }

    /// Allocates all that `add` needs, changing nothing. Returns a new scatter if one is due.
    pub fn prepare(&mut self, more: &Self, p: usize, job: Job) -> Result<Option<Scatter>> {
        let due = self.count(p) + more.count(p) > p && self.scatter.is_none();
        let mut new = due.then(|| Block::zeros(p, p, job).map(Scatter::new)).transpose()?;
        match self.scatter.as_mut().or(new.as_mut()) {
            Some(scatter) => scatter.reserve(self.columns.len() + more.columns.len())?,
            None => memory::reserve(&mut self.columns, more.columns.len())?,
        }
        Ok(new)
    }

    /// Adds `more`, given the scatter that `prepare` returned for it.
    pub fn add(&mut self, more: &Self, prepared: Option<Scatter>, job: Job) -> Result<()> {
        self.scatter = self.scatter.take().or(prepared);
        let Some(scatter) = &mut self.scatter else {
            self.columns.extend_from_slice(&more.columns);
            return Ok(());
        };
        scatter.add_columns(&[&std::mem::take(&mut self.columns), &more.columns], job)?;
        more.scatter.iter().try_for_each(|more| scatter.add(more, job))
    }

    /// Converts the class from `p` landmarks to fewer. A scatter is converted the same way as
    /// samples: factor it as F Fᵀ, and map the columns of F. So rounding cannot make it indefinite.
    pub fn narrowed(&self, narrowing: &Narrowing, p: usize, job: Job) -> Result<Self> {
        let new = match &self.scatter {
            Some(scatter) => {
                let scatter = Block::copy(scatter.total(job)?.v(), job)?;
                let noise = f64::EPSILON * scatter.diagonal().fold(0.0, f64::max);
                narrowing.apply(Pivoted::new(scatter, noise, job)?.root.v(), job)?
            }
            None => narrowing.apply(columns(&self.columns, p), job)?,
        };
        if self.count(p) <= new.rows {
            return Ok(Self { scatter: None, columns: memory::collect(new.iter().copied())? });
        }
        let mut scatter = Block::zeros(new.rows, new.rows, job)?;
        add_scatter(scatter.v_mut(), 1.0, new.v(), job)?;
        Ok(Self::of_scatter(scatter))
    }
}
