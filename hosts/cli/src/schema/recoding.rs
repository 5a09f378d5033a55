//! Keeping a gallery's categories in step with its samples: a value has a feature for just as long
//! as some sample has that value.

use super::categories::{extend, feature_names};
use super::remembered::{Column, Schema};
use super::wanted::{Purpose, Wanted};
use crate::terminal;
use anyhow::Result;
use dpl::{Options, Statistics};
use std::collections::HashMap;

/// A gallery's numbers, categories and vectors.
pub fn inputs_of(gallery: &Statistics) -> Vec<Column> {
    Wanted::like(gallery, Purpose::Learn).inputs()
}

/// Whether two lists of inputs are the same but for their categories' values.
pub fn are_alike(ours: &[Column], theirs: &[Column]) -> bool {
    let alike = |(a, b): (&Column, &Column)| {
        a.name == b.name && (a.role == b.role || a.role.values().and(b.role.values()).is_some())
    };
    ours.len() == theirs.len() && ours.iter().zip(theirs).all(alike)
}

/// Gives a gallery's categories the values that they have in `inputs`, if those are its own inputs.
pub fn recode(gallery: &mut Statistics, inputs: &[Column], options: &Options) -> Result<()> {
    let (old, mut schema) = (inputs_of(gallery), Wanted::like(gallery, Purpose::Learn).schema);
    if !are_alike(&old, inputs) || old.iter().zip(inputs).all(|(a, b)| a.role == b.role) {
        return Ok(());
    }
    // For each new feature, the old one that it copies, and the first of its input's old ones, which
    // tells whether there is a gap.
    let (mut sources, mut start) = (Vec::new(), 0);
    for (old, new) in old.iter().zip(inputs) {
        let own = start..start + old.role.features();
        match old.role.values().zip(new.role.values()) {
            Some((old, new)) => {
                let places: HashMap<_, _> = old.iter().zip(own.clone()).collect();
                sources.extend(
                    new.iter().map(|value| (places.get(value).copied(), own.clone().next())),
                );
            }
            None => sources.extend(own.clone().map(|j| (Some(j), None))),
        }
        start = own.end;
    }
    let map = |old: &[f64], new: &mut [f64]| {
        for (value, (copied, first)) in new.iter_mut().zip(&sources) {
            let gap = first.filter(|&j| old[j].is_nan());
            *value = copied.or(gap).map_or(0.0, |j| old[j]);
        }
    };
    gallery.map_features(sources.len(), &feature_names(inputs), map, options)?;
    if !schema.means.is_empty() {
        map(&std::mem::replace(&mut schema.means, vec![0.0; sources.len()]), &mut schema.means);
    }
    let listed = schema.columns.iter_mut().filter_map(|column| column.role.values_mut());
    listed
        .zip(inputs.iter().filter_map(|input| input.role.values()))
        .for_each(|(a, b)| a.clone_from(b));
    Ok(gallery.set_metadata(Schema::KEY, &schema.text())?)
}

/// Gives two galleries the same features, so that they can be merged.
pub fn align(ours: &mut Statistics, theirs: &mut Statistics, options: &Options) -> Result<()> {
    let (mut inputs, own) = (inputs_of(theirs), inputs_of(ours));
    if ours.labels().len() > 0 && are_alike(&own, &inputs) {
        let more = std::mem::replace(&mut inputs, own);
        for (input, more) in inputs.iter_mut().zip(more) {
            if let Some((all, more)) = input.role.values_mut().zip(more.role.values()) {
                extend(all, more.clone());
            }
        }
    }
    recode(ours, &inputs, options).and_then(|()| recode(theirs, &inputs, options))
}

/// Takes out of a gallery's categories the values that none of its samples has.
pub fn prune(gallery: &mut Statistics, options: &Options) -> Result<()> {
    let mut inputs = inputs_of(gallery);
    if inputs.iter().all(|input| input.role.values().is_none()) {
        return Ok(());
    }
    if gallery.is_stream() {
        terminal::warn(
            "a stream cannot tell which class had a category's value, so it keeps them all",
        );
        return Ok(());
    }
    let mut used = vec![false; gallery.n_features()];
    for label in gallery.labels() {
        for sample in gallery.samples(label)?.column_iter() {
            used.iter_mut().zip(&sample).for_each(|(used, &value)| *used |= value == 1.0);
        }
    }
    let mut used = used.into_iter();
    for input in &mut inputs {
        let mut own = Vec::from_iter(used.by_ref().take(input.role.features())).into_iter();
        if let Some(values) = input.role.values_mut() {
            values.retain(|_| own.next() == Some(true));
        }
    }
    recode(gallery, &inputs, options)
}
