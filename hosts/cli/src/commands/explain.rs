//! `dpl predict --explain`: the enrolled samples that a label rests on.

use crate::schema::{ClassNames, Purpose, SampleBatch, Wanted, recoding};
use crate::terminal;
use anyhow::{Result, ensure};
use dpl::{Model, Options, Samples, Statistics};
use std::collections::BTreeMap;

pub struct Explainer {
    gallery: Statistics,
    /// The number of enrolled samples to show.
    count: usize,
}

impl Explainer {
    pub fn new(
        mut gallery: Statistics,
        model: &Model,
        count: usize,
        options: &Options,
    ) -> Result<Self> {
        recoding::recode(&mut gallery, &Wanted::like(model, Purpose::Predict).inputs(), options)?;
        let (ours, theirs) = (model.n_features(), gallery.n_features());
        ensure!(ours == theirs, "the model has {ours} features, but the gallery has {theirs}");
        let (ours, theirs) = (model.feature_names(), gallery.feature_names());
        ensure!(
            ours.is_empty() || theirs.is_empty() || ours == theirs,
            "the model's features and the gallery's have different names"
        );
        Ok(Self { gallery, count })
    }

    pub fn header(&self) -> impl Iterator<Item = String> {
        (1..=self.count).flat_map(|k| [format!("nearest_{k}"), format!("distance_{k}")])
    }

    /// For each sample, the cells under the header. `labels` are the model's answers, and `classes`
    /// are the model's.
    pub fn cells(
        &self,
        batch: &SampleBatch,
        labels: &[i64],
        classes: &ClassNames,
        options: &Options,
    ) -> Result<Vec<Vec<String>>> {
        let (enrolled, p) = (ClassNames::of(&self.gallery), batch.features);
        let mut members: BTreeMap<i64, Vec<usize>> = BTreeMap::new();
        labels.iter().enumerate().for_each(|(i, &label)| members.entry(label).or_default().push(i));
        let mut cells = vec![Vec::new(); labels.len()];
        for (label, members) in members {
            let own = enrolled.find(&classes.value(label));
            let kept = own.map_or(Ok(0), |own| self.gallery.n_samples(own))?.min(self.count);
            let Some(own) = own.filter(|_| kept > 0) else {
                let name = classes.text(label);
                terminal::warn(format!(
                    "the gallery keeps no samples of {name:?} to explain it by"
                ));
                continue;
            };
            let values =
                Vec::from_iter(members.iter().flat_map(|i| &batch.values[i * p..][..p]).copied());
            let nearest = self.gallery.nearest(&Samples::rows(&values, p)?, own, kept, options)?;
            for (i, nearest) in members.into_iter().zip(nearest.chunks(kept)) {
                let pair = |&(at, distance): &(usize, f64)| {
                    [(at + 1).to_string(), format!("{distance:?}")]
                };
                cells[i].extend(nearest.iter().flat_map(pair));
            }
        }
        cells.iter_mut().for_each(|row| row.resize(2 * self.count, String::new()));
        Ok(cells)
    }
}
