//! Samples with their labels and weights, checked against each other.

use super::samples::Samples;
use crate::error::{Error, Result};
use crate::job::memory;
use std::collections::BTreeMap;

/// The largest weight. Together with `Scaling`'s limit on values, it keeps every scatter far from
/// overflow.
const MAX_WEIGHT: f64 = 1e50;

#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub x: &'a Samples<'a>,
    pub labels: &'a [i64],
    weights: Option<&'a [f64]>,
    /// Whether the caller gave no labels, and so asks for a model of one class. `labels` are all 0.
    pub unlabelled: bool,
}

impl<'a> Batch<'a> {
    pub fn new(x: &'a Samples<'a>, labels: &'a [i64], weights: Option<&'a [f64]>) -> Result<Self> {
        let batch = Self { x, labels, weights, unlabelled: false };
        batch.check_count("labels", labels.len())?;
        if x.n_features() == 0 && x.n_samples() > 0 {
            return Err(Error::Data("x has 0 features, but at least 1 is needed".into()));
        }
        if let Some(weights) = weights {
            batch.check_count("weights", weights.len())?;
            if let Some(i) = weights.iter().position(|w| !(0.0..=MAX_WEIGHT).contains(w)) {
                let weight = weights[i];
                return Err(Error::Data(format!(
                    "weights[{i}] is {weight:?}, but weights must be from 0 to {MAX_WEIGHT:e}"
                )));
            }
        }
        Ok(batch)
    }

    /// `new`, where no labels stand for one class. Its labels are kept in `zeros`.
    pub fn or_one_class(
        x: &'a Samples<'a>,
        (labels, zeros): (&'a [i64], &'a mut Vec<i64>),
        weights: Option<&'a [f64]>,
    ) -> Result<Self> {
        if !labels.is_empty() {
            return Self::new(x, labels, weights);
        }
        *zeros = memory::zeroed(x.n_samples())?;
        Ok(Self { unlabelled: true, ..Self::new(x, zeros, weights)? })
    }

    /// The same samples with other weights, which must be valid.
    pub fn reweighted(self, weights: &'a [f64]) -> Self {
        Self { weights: Some(weights), ..self }
    }

    /// Checks that a list has one entry for each sample.
    pub fn check_count(&self, name: &str, count: usize) -> Result<()> {
        let (n, p) = (self.x.n_samples(), self.x.n_features());
        if count == n {
            return Ok(());
        }
        let hint = Samples::transposed_hint(count == p);
        Err(Error::Data(format!(
            "there are {count} {name}, but x has {n} samples of {p} features{hint}"
        )))
    }

    pub fn weight(&self, i: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[i])
    }

    /// The samples that have any weight.
    pub fn present(&self) -> impl Iterator<Item = usize> {
        (0..self.labels.len()).filter(|&i| self.weight(i) > 0.0)
    }

    /// At most `count` of the samples that have any weight, drawn with the seed.
    pub fn drawn(&self, count: usize, seed: u32) -> Result<Vec<usize>> {
        if self.present().count() <= count {
            return memory::collect(self.present());
        }
        let mut drawn = memory::collect(self.present())?;
        fastrand::Rng::with_seed(seed.into()).shuffle(&mut drawn);
        drawn.truncate(count);
        Ok(drawn)
    }

    /// The samples that have any weight, sorted by label and then by position.
    pub fn by_class(&self) -> Result<Vec<usize>> {
        let mut order = memory::collect(self.present())?;
        order.sort_unstable_by_key(|&i| (self.labels[i], i));
        Ok(order)
    }

    /// The weights, with 0 for the samples that are not kept.
    pub fn weights_where(&self, kept: impl Fn(usize) -> bool) -> Result<Vec<f64>> {
        memory::collect((0..self.labels.len()).map(|i| if kept(i) { self.weight(i) } else { 0.0 }))
    }

    /// The total weight of each class, in order of label.
    pub fn sizes(&self) -> Vec<f64> {
        let mut sizes = BTreeMap::<i64, f64>::new();
        self.present().for_each(|i| *sizes.entry(self.labels[i]).or_default() += self.weight(i));
        sizes.into_values().collect()
    }

    /// The number of samples with any weight in each class.
    pub fn counts(&self) -> BTreeMap<i64, usize> {
        let mut counts = BTreeMap::new();
        self.present().for_each(|i| *counts.entry(self.labels[i]).or_default() += 1);
        counts
    }
}

pub fn too_few_classes(mut labels: impl Iterator<Item = i64>) -> Result<()> {
    let found = match (labels.next(), labels.next()) {
        (Some(_), Some(_)) => return Ok(()),
        (Some(label), None) => format!(
            "only 1 class (label {label}): to learn what is ordinary from one class, train with no labels"
        ),
        (None, _) => "0 classes: there is no sample, or every weight is zero".into(),
    };
    Err(Error::Data(format!("training needs at least two classes, but the labels hold {found}")))
}

/// The positions of class labels in ascending order. They must be distinct.
pub fn ascending_order(labels: &[i64]) -> Result<Vec<usize>> {
    let mut order = memory::collect(0..labels.len())?;
    order.sort_unstable_by_key(|&k| (labels[k], k));
    match order.windows(2).find(|pair| labels[pair[0]] == labels[pair[1]]) {
        Some(&[a, b]) => Err(Error::Data(format!(
            "labels[{a}] and labels[{b}] are both {}, but must differ",
            labels[a]
        ))),
        _ => Ok(order),
    }
}

/// The largest number of samples that each class may give, if all together may give `most`. It is
/// at least 1.
pub fn even_cap(counts: impl IntoIterator<Item = usize>, most: usize) -> usize {
    let (mut counts, mut left) = (Vec::from_iter(counts), most);
    counts.sort_unstable();
    for (at, &count) in counts.iter().enumerate() {
        let share = left / (counts.len() - at);
        if count > share {
            return share.max(1);
        }
        left -= count;
    }
    usize::MAX
}
