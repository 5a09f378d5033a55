//! One class's statistics: its scatter X_k X_kᵀ, held in whichever form is smaller.

use crate::Result;
use crate::job::Job;
use crate::linalg::{Dense, Matrix, add_scatter, columns, columns_mut, owned, zeros};
use crate::memory::{self, Slab};

/// An update of fewer samples than this spends its time moving the scatter through memory.
const EFFICIENT: usize = 224;

/// The class's scatter is `scatter` + `samples` `samples`ᵀ. Without a scatter there are at most
/// as many samples as dimensions; with one, the few that wait to fill an efficient update.
#[derive(Default)]
pub struct Class {
    pub weight: f64,
    /// The lower triangle of a square matrix.
    pub scatter: Option<Slab<f64>>,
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
        let columns =
            if count <= dimension { count } else { dimension + 2 * dimension.min(EFFICIENT) };
        columns as f64 * dimension as f64
    }

    /// Whether the class holds a scatter once `more` is added.
    fn needs_scatter(&self, more: Addend, dimension: usize) -> bool {
        let count = (self.samples.len() + more.samples.len()) / dimension;
        self.scatter.is_some() || more.scatter.is_some() || count > dimension
    }

    /// Whether `samples` go into the scatter now, rather than wait for more.
    fn worth_an_update(samples: &[f64], dimension: usize) -> bool {
        samples.len() / dimension >= dimension.min(EFFICIENT)
    }

    /// Whether adding `more` leaves enough samples waiting for an update.
    pub fn fills_up(&self, more: Addend, dimension: usize) -> bool {
        let count = (self.samples.len() + more.samples.len()) / dimension;
        self.needs_scatter(more, dimension) && count >= dimension.min(EFFICIENT)
    }

    /// The flops that `add` takes, with its memory traffic counted as flops.
    pub fn flops(&self, more: Addend, flush: bool, dimension: usize) -> f64 {
        let updates = flush && self.needs_scatter(more, dimension);
        let updated = if updates { self.samples.len() + more.samples.len() } else { 0 };
        let moved = 4 * more.samples.len() + more.scatter.map_or(0, <[f64]>::len);
        updated as f64 * dimension as f64 + 32.0 * moved as f64
    }

    /// An empty class that is ready for `count` samples.
    pub fn expecting(count: usize, dimension: usize) -> Result<Self> {
        let mut class = Self::default();
        if count > dimension {
            class.scatter = Some(Slab::new(dimension, dimension)?);
        } else {
            memory::reserve(&mut class.samples, count * dimension)?;
        }
        Ok(class)
    }

    /// Allocates all that `add` needs, changing nothing. Returns a new scatter if one is due.
    pub fn prepare(&mut self, more: Addend, dimension: usize) -> Result<Option<Slab<f64>>> {
        let needs_scatter = self.needs_scatter(more, dimension);
        if !(needs_scatter && Self::worth_an_update(more.samples, dimension)) {
            memory::reserve(&mut self.samples, more.samples.len())?;
        }
        (needs_scatter && self.scatter.is_none())
            .then(|| Slab::new(dimension, dimension))
            .transpose()
    }

    /// Adds `more`, given what `prepare` returned for it. `flush` asks for the waiting samples to
    /// go into the scatter, unless they are very few.
    pub fn add(
        &mut self,
        more: Addend,
        prepared: Option<Slab<f64>>,
        flush: bool,
        dimension: usize,
        job: Job,
    ) -> Result<()> {
        let switching = prepared.is_some();
        self.weight += more.weight;
        self.scatter = self.scatter.take().or(prepared);
        let Some(scatter) = &mut self.scatter else {
            self.samples.extend_from_slice(more.samples);
            return Ok(());
        };

        let addends = more.scatter.unwrap_or_default().chunks(dimension);
        for (j, (sum, addend)) in scatter.chunks_mut(dimension).zip(addends).enumerate() {
            sum[j..].iter_mut().zip(&addend[j..]).for_each(|(sum, value)| *sum += value);
        }
        let mut update = |samples| {
            add_scatter(columns_mut(scatter, dimension), 1.0, columns(samples, dimension), job)
        };
        if Self::worth_an_update(more.samples, dimension) {
            update(more.samples)?;
        } else {
            self.samples.extend_from_slice(more.samples);
        }
        if switching {
            update(&self.samples)?;
            self.samples = Vec::new();
        } else if flush && 3 * self.samples.len() / dimension >= dimension.min(EFFICIENT) {
            update(&self.samples)?;
            self.samples.clear();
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
        let scaled = |scatter: &[f64]| {
            let mut copy = Slab::new(scatter.len(), 1)?;
            copy.iter_mut().zip(scatter).for_each(|(copy, value)| *copy = value * factor);
            Ok::<_, crate::Error>(copy)
        };
        let root = factor.sqrt();
        Ok(Self {
            weight: self.weight * factor,
            scatter: self.scatter.as_deref().map(scaled).transpose()?,
            samples: memory::collect(self.samples.iter().map(|value| value * root))?,
        })
    }
}
