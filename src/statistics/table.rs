//! A gallery's samples, as they were given and in the order in which they came.

use crate::data::{Batch, Samples};
use crate::error::Result;
use crate::job::{Job, memory};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The most values that are converted at a time.
const TOGETHER: usize = 1 << 13;
/// The bytes that a sample's label, weight and group take.
const BESIDE_VALUES: usize = 32;

/// The values, sample after sample. They are in single precision if that loses nothing.
pub enum SampleValues {
    Single(Vec<f32>),
    Double(Vec<f64>),
}

impl Default for SampleValues {
    fn default() -> Self {
        Self::Single(Vec::new())
    }
}

#[derive(Default)]
pub struct SampleTable {
    pub(super) values: SampleValues,
    pub labels: Vec<i64>,
    /// All are above 0.
    pub weights: Vec<f64>,
    pub groups: Vec<Option<i64>>,
    /// The total weight of each class.
    pub sizes: BTreeMap<i64, f64>,
}

fn is_single(value: &f64) -> bool {
    f64::from(*value as f32) == *value || value.is_nan()
}

impl SampleValues {
    /// Appends values. `more` counts them and those that are still to come.
    fn extend(&mut self, piece: &[f64], more: usize) -> Result<()> {
        match self {
            Self::Single(values)
                if piece.iter().fold(true, |all, value| all & is_single(value)) =>
            {
                memory::reserve(values, more)?;
                values.extend(piece.iter().map(|&value| value as f32));
            }
            Self::Single(values) => {
                *self = Self::Double(memory::collect(values.iter().map(|&value| value.into()))?);
                self.extend(piece, more)?;
            }
            Self::Double(values) => {
                memory::reserve(values, more)?;
                values.extend_from_slice(piece);
            }
        }
        Ok(())
    }
}

/// Keeps those rows of `width` values each whose positions pass a test.
fn retain_rows<T: Copy>(values: &mut Vec<T>, width: usize, keep: &dyn Fn(usize) -> bool) {
    let mut len = 0;
    for i in (0..values.len() / width.max(1)).filter(|&i| keep(i)) {
        values.copy_within(i * width..(i + 1) * width, len);
        len += width;
    }
    values.truncate(len);
}

impl SampleTable {
    /// The fewest bytes that a table of this batch would take.
    pub fn least_bytes(batch: &Batch) -> f64 {
        batch.present().count() as f64 * (4.0 * batch.x.n_features() as f64 + BESIDE_VALUES as f64)
    }

    pub fn bytes(&self) -> usize {
        let values = match &self.values {
            SampleValues::Single(values) => size_of_val(&values[..]),
            SampleValues::Double(values) => size_of_val(&values[..]),
        };
        values + BESIDE_VALUES * self.labels.len()
    }

    /// A view of the samples, which have `p` features.
    pub fn samples(&self, p: usize) -> Result<Samples<'_>> {
        match &self.values {
            SampleValues::Single(values) => Samples::rows(values, p.max(1)),
            SampleValues::Double(values) => Samples::rows(values, p.max(1)),
        }
    }

    /// `x` is what `samples` gave.
    pub fn batch<'a>(&'a self, x: &'a Samples<'a>) -> Result<Batch<'a>> {
        Batch::new(x, &self.labels, Some(&self.weights))
    }

    /// The positions of a class's samples.
    pub fn members(&self, label: i64) -> Vec<usize> {
        (0..self.labels.len()).filter(|&i| self.labels[i] == label).collect()
    }

    /// A group for every sample, if any has one. A sample that has none is a group by itself.
    pub fn all_groups(&self) -> Option<Arc<[i64]>> {
        let used = BTreeSet::from_iter(self.groups.iter().flatten().copied());
        let mut unused = (0..).filter(|group| !used.contains(group));
        let all = self.groups.iter().filter_map(|group| group.or_else(|| unused.next()));
        (!used.is_empty()).then(|| all.collect())
    }

    /// Copies in the samples that have any weight. If that fails, nothing has changed.
    pub fn append(
        &mut self,
        batch: &Batch,
        group: &dyn Fn(usize) -> Option<i64>,
        job: Job,
    ) -> Result<()> {
        let (chosen, p) = (memory::collect(batch.present())?, batch.x.n_features());
        memory::reserve(&mut self.labels, chosen.len())?;
        memory::reserve(&mut self.weights, chosen.len())?;
        memory::reserve(&mut self.groups, chosen.len())?;
        let (before, together) = (self.labels.len(), (TOGETHER / p.max(1)).max(1));
        let (mut buffer, mut left) = (memory::zeroed(together * p)?, chosen.len() * p);
        let copied = chosen.chunks(together).try_for_each(|chosen| {
            job.poll()?;
            let piece = &mut buffer[..chosen.len() * p];
            batch.x.gather(chosen, piece, p);
            self.values.extend(piece, left).map(|()| left -= piece.len())
        });
        copied.inspect_err(|_| self.retain(p, &|i| i < before))?;
        for i in chosen {
            self.labels.push(batch.labels[i]);
            self.weights.push(batch.weight(i));
            self.groups.push(group(i));
            *self.sizes.entry(batch.labels[i]).or_default() += batch.weight(i);
        }
        Ok(())
    }

    /// Deletes all but the samples whose positions pass a test. The table is then as it would be if
    /// the others had never been added.
    pub fn retain(&mut self, p: usize, keep: &dyn Fn(usize) -> bool) {
        match &mut self.values {
            SampleValues::Single(values) => retain_rows(values, p, keep),
            SampleValues::Double(values) => {
                retain_rows(values, p, keep);
                let narrow = || memory::collect(values.iter().map(|&value| value as f32));
                if let Some(Ok(narrow)) = values.iter().all(is_single).then(narrow) {
                    self.values = SampleValues::Single(narrow);
                }
            }
        }
        retain_rows(&mut self.labels, 1, keep);
        retain_rows(&mut self.weights, 1, keep);
        retain_rows(&mut self.groups, 1, keep);
        self.relabel(&|label| label);
    }

    /// Gives every sample the `new` label of its class.
    pub fn relabel(&mut self, new: &dyn Fn(i64) -> i64) {
        self.sizes.clear();
        for (label, weight) in self.labels.iter_mut().zip(&self.weights) {
            *label = new(*label);
            *self.sizes.entry(*label).or_default() += weight;
        }
    }
}
