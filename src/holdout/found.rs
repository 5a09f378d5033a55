//! One trained model's residuals for some held-out samples.

use super::{members::Members, scores::HeldOut};
use crate::data::{Batch, Inputs};
use crate::error::Result;
use crate::job::{Job, memory};
use crate::model::Model;

pub struct FoldResiduals<'a> {
    /// The samples' positions among the members.
    held: &'a [usize],
    /// The position of each of the model's classes among the members' classes. A fold's model may
    /// lack some of those.
    rows: Vec<usize>,
    /// For each sample, its residuals at each rank and then κ(y, y).
    values: Vec<f64>,
}

impl<'a> FoldResiduals<'a> {
    /// Applies the model to the members at the positions `held`. `ranks` are as in a `Trial`.
    pub fn new(
        (model, ranks): (&Model, &[usize]),
        batch: &Batch,
        (members, held): (&Members, &'a [usize]),
        job: Job,
    ) -> Result<Self> {
        let row = |label| members.labels.partition_point(|other| other < label);
        let rows = Vec::from_iter(model.labels().iter().map(row));
        let ranks =
            Vec::from_iter(ranks.iter().map(|&rank| if rank > 0 { rank } else { usize::MAX }));
        let count = rows.len() * ranks.len().max(1);
        let fill = |inputs: &Inputs, out: &mut [f64], job: Job| {
            let mut residuals = memory::zeroed(inputs.squared_lengths.len() * count)?;
            match ranks.is_empty() {
                true => model.all_residuals(inputs, &mut residuals, job)?,
                false => model.residuals_by_rank(inputs, &ranks, &mut residuals, job)?,
            }
            let samples = residuals.chunks(count).zip(&inputs.squared_lengths);
            for (out, (residuals, yy)) in out.chunks_mut(count + 1).zip(samples) {
                out[..count].copy_from_slice(residuals);
                out[count] = *yy;
            }
            Ok(())
        };
        let mut values: Vec<f64> = memory::zeroed(held.len() * (count + 1))?;
        let index = |i: usize| members.all[held[i]].index;
        model.in_blocks(batch.x, index, (&mut values, count + 1), fill, job)?;
        Ok(Self { held, rows, values })
    }

    /// Each sample's position among the members, and its values.
    pub fn samples(&self) -> impl Iterator<Item = (usize, &[f64])> {
        self.held.iter().copied().zip(self.values.chunks(self.values.len() / self.held.len()))
    }

    /// Copies one rank's residuals into a list of all the members' classes.
    pub fn spread(&self, residuals: &[f64], out: &mut [f64]) {
        self.rows.iter().zip(residuals).for_each(|(&k, &residual)| out[k] = residual);
    }

    /// Copies the samples' residuals into the results, of which there is one for each rank.
    pub fn record(&self, ranks: &mut [HeldOut]) {
        for (j, values) in self.samples() {
            for (out, residuals) in ranks.iter_mut().zip(values.chunks(self.rows.len())) {
                let classes = out.residuals.rows;
                self.spread(residuals, &mut out.residuals[j * classes..][..classes]);
                out.squared_lengths[j] = values[values.len() - 1];
            }
        }
    }
}
