//! The samples of one class, read where they lie in a batch.

use super::{batch::Batch, samples::Samples};
use crate::error::Result;
use crate::job::memory;

#[derive(Clone)]
pub struct Rows<'a> {
    pub label: i64,
    pub x: Samples<'a>,
    /// The samples' positions in `x`.
    pub chosen: Vec<usize>,
    /// The weight of each chosen sample, which is above 0.
    pub weights: Vec<f64>,
}

impl<'a> Rows<'a> {
    /// The samples of each class of a batch, in order of label.
    pub fn of(batch: &Batch<'a>) -> Result<Vec<Self>> {
        let order = batch.by_class()?;
        let classes = order.chunk_by(|&a, &b| batch.labels[a] == batch.labels[b]);
        classes.map(|members| Self::picked(batch, members)).collect()
    }

    /// Some members of one class of a batch. There must be at least one.
    pub fn picked(batch: &Batch<'a>, members: &[usize]) -> Result<Self> {
        let weights = memory::collect(members.iter().map(|&i| batch.weight(i)))?;
        let chosen = memory::collect(members.iter().copied())?;
        Ok(Self { label: batch.labels[members[0]], x: *batch.x, chosen, weights })
    }
}
