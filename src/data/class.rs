//! One class's statistics: its scatter X_k X_kᵀ, held in whichever form is smaller.

use crate::job::Job;
use crate::linalg::{Dense, Matrix, PANEL, add_scatter, columns, columns_mut, owned, zeros};
use crate::{Result, memory};

/// The class's scatter is `scatter` + `samples` `samples`ᵀ. Without a scatter there are at most
/// as many samples as dimensions; with one, the few that wait to fill an efficient update.
#[derive(Default)]
pub struct Class {
    pub weight: f64,
    /// The lower triangle of a square matrix.
    pub scatter: Option<Vec<f64>>,
    /// Columns, each times the square root of its weight.
    pub samples: Vec<f64>,
}

/// Something to add to a class.
#[derive(Clone, Copy)]
pub struct Addend<'a> {
    pub weight: f64,
    pub scatter: Option<&'a [f64]>,
    pub samples: &'a [f64],
}

impl Class {
    pub fn addend(&self) -> Addend<'_> {
        Addend { weight: self.weight, scatter: self.scatter.as_deref(), samples: &self.samples }
    }

    /// The most f64 values that a class of `count` samples holds.
    pub fn footprint(count: usize, dimension: usize) -> f64 {
        let columns = if count <= dimension { count } else { dimension + dimension.min(PANEL) };
        columns as f64 * dimension as f64
    }

    /// Whether the samples, with those of `more`, are too many to keep as they are.
    fn overflows(&self, more: Addend, dimension: usize) -> bool {
        let has_scatter = self.scatter.is_some() || more.scatter.is_some();
        let room = if has_scatter { dimension.min(PANEL / 2) } else { dimension };
        (self.samples.len() + more.samples.len()) / dimension > room
    }

    /// Allocates all that `add` needs, changing nothing. Returns a new scatter if one is due.
    pub fn prepare(&mut self, more: Addend, dimension: usize) -> Result<Option<Vec<f64>>> {
        let overflows = self.overflows(more, dimension);
        if !overflows {
            memory::reserve(&mut self.samples, more.samples.len())?;
        }
        let due = self.scatter.is_none() && (overflows || more.scatter.is_some());
        due.then(|| memory::zeroed(dimension.saturating_mul(dimension))).transpose()
    }

    /// Adds `more`, given what `prepare` returned for it.
    pub fn add(
        &mut self,
        more: Addend,
        prepared: Option<Vec<f64>>,
        dimension: usize,
        job: Job,
    ) -> Result<()> {
        let overflows = self.overflows(more, dimension);
        self.weight += more.weight;
        self.scatter = self.scatter.take().or(prepared);
        if let (Some(sum), Some(scatter)) = (&mut self.scatter, more.scatter) {
            sum.iter_mut().zip(scatter).for_each(|(sum, value)| *sum += value);
        }
        match &mut self.scatter {
            Some(scatter) if overflows => {
                for samples in [&std::mem::take(&mut self.samples), more.samples] {
                    add_scatter(
                        columns_mut(scatter, dimension),
                        1.0,
                        columns(samples, dimension),
                        job,
                    )?;
                }
            }
            _ => self.samples.extend_from_slice(more.samples),
        }
        Ok(())
    }

    /// The lower triangle of the whole scatter.
    pub fn total_scatter(&self, dimension: usize, job: Job) -> Result<Matrix> {
        let mut total = match &self.scatter {
            Some(scatter) => owned(columns(scatter, dimension))?,
            None => zeros(dimension, dimension)?,
        };
        add_scatter(total.v_mut(), 1.0, columns(&self.samples, dimension), job)?;
        Ok(total)
    }

    /// The class with every weight times `factor`.
    pub fn reweighted(&self, factor: f64) -> Result<Self> {
        let times = |values: &[f64], factor: f64| {
            memory::collect(values.iter().map(|value| value * factor))
        };
        Ok(Self {
            weight: self.weight * factor,
            scatter: self.scatter.as_deref().map(|scatter| times(scatter, factor)).transpose()?,
            samples: times(&self.samples, factor.sqrt())?,
        })
    }
}
