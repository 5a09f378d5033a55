//! Dropping a class, so that nothing is left of it.

use super::{class::Class, gathered::Statistics};
use crate::data::Narrowing;
use crate::error::{Error, Result};
use crate::job::{Call, Controls, Job};
use crate::linalg::{Block, Dense, Pivoted};
use std::collections::BTreeMap;

impl Statistics {
    /// Forgets a class, its name, and the landmarks that were its samples. Its label is retired.
    pub fn drop_class(&mut self, label: i64) -> Result<()> {
        self.check_known(label)?;
        self.replace(BTreeMap::new(), &[label], Call::new(&Controls::default()).job())
    }

    /// Puts `changed` classes in place and drops those that are `gone`, or on failure does nothing.
    pub(super) fn replace(
        &mut self,
        changed: BTreeMap<i64, Class>,
        gone: &[i64],
        job: Job,
    ) -> Result<()> {
        let legend =
            gone.iter().try_fold(self.legend.clone(), |legend, &label| legend.without(label))?;
        let sources = &self.embedding.map.sources;
        let stays = |&j: &usize| sources[j].owner.is_none_or(|owner| !gone.contains(&owner));
        let kept = Vec::from_iter((0..sources.len()).filter(stays));
        if kept.is_empty() && !sources.is_empty() {
            return Err(Error::Data(
                "every landmark of the kernel is a sample of the class to be dropped: make new statistics with other landmarks".into(),
            ));
        }
        let rest = self.classes.iter().filter(|(label, _)| !gone.contains(label));
        let rest = rest.map(|(label, class)| (label, changed.get(label).unwrap_or(class)));
        if let Some(narrowed) = self.narrowed(&kept, rest, job)? {
            *self = narrowed;
        } else {
            self.classes.retain(|label, _| !gone.contains(label));
            self.classes.extend(changed);
        }
        self.legend = legend;
        Ok(())
    }

    /// Statistics of `classes` as if the `kept` landmarks had been the only ones all along. `None`
    /// if they were.
    pub(super) fn narrowed<'a>(
        &self,
        kept: &[usize],
        classes: impl Iterator<Item = (&'a i64, &'a Class)>,
        job: Job,
    ) -> Result<Option<Self>> {
        let Some(narrowing) = self.embedding.keeping(kept, job)? else { return Ok(None) };
        let (large, small): (Vec<_>, Vec<_>) = classes.partition(|class| class.1.scatter.is_some());
        let (p, mut classes) = (self.embedding.map.dimension(), BTreeMap::new());
        for (&label, class) in large {
            classes.insert(label, narrowed_scatter(class, &narrowing, job)?);
        }

        // One product for all the small classes, since each alone would be all memory traffic.
        let mut old = Block::zeros(p, small.iter().map(|class| class.1.count(p)).sum(), job)?;
        let values = small.iter().flat_map(|class| &class.1.samples);
        old.iter_mut().zip(values).for_each(|(out, value)| *out = *value);
        let (new, mut first) = (narrowing.apply(old.v(), job)?, 0);
        drop(old);
        for (&label, class) in small {
            let own = new.v().subcols(first, class.count(p));
            first += own.ncols();
            classes.insert(label, Class::of(class.weight, own, own.ncols() > kept.len(), job)?);
        }
        let (embedding, legend) = (narrowing.embedding, self.legend.clone());
        Ok(Some(Self { embedding, classes, legend, settings: self.settings }))
    }
}

/// Goes through a root of the scatter, so that rounding cannot make the result indefinite.
fn narrowed_scatter(class: &Class, narrowing: &Narrowing, job: Job) -> Result<Class> {
    let scatter = class.total_scatter(job)?.expect("a large class has a scatter");
    let noise = f64::EPSILON * scatter.diagonal().fold(0.0, f64::max);
    let root = narrowing.apply(Pivoted::new(scatter, noise, job)?.root.v(), job)?;
    Class::of(class.weight, root.v(), true, job)
}
