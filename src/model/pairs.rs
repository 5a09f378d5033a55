//! The two ways in which a model keeps its dictionary pairs.

use super::dictionaries::Dictionaries;
use super::small::Small;
use super::{screen::Screen, singles::Singles};
use crate::data::Inputs;
use crate::error::{Error, Result};
use crate::job::Job;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// For fewer samples than this, a small model rules classes out faster by itself.
pub const FEW: usize = 4;

/// A full model's copy in single precision. It is only a cache: it is built when labels are first
/// asked for, by one thread, and labels are the same without it.
#[derive(Default)]
pub struct Cache {
    built: OnceLock<Singles>,
    building: AtomicBool,
}

#[allow(clippy::large_enum_variant)] // A model has one, on the heap.
pub enum Pairs {
    Full(Dictionaries, Cache),
    Small(Arc<Small>),
}

impl Pairs {
    pub fn dictionaries(&self) -> Result<&Dictionaries> {
        match self {
            Self::Full(dictionaries, _) => Ok(dictionaries),
            Self::Small(_) => Err(Error::Unsupported(
                "a compact model only classifies, and so does one with a size budget: keep a full model for its dictionaries and codes",
            )),
        }
    }

    pub fn small(&self) -> Option<&Small> {
        if let Self::Small(small) = self { Some(small) } else { None }
    }

    /// The products that a class takes of a sample with each of its two dictionaries.
    pub fn depth(&self) -> usize {
        match self {
            Self::Full(dictionaries, _) => dictionaries.atoms,
            Self::Small(small) => small.pairs().codes(),
        }
    }

    /// Each class's offset (24), or none if they are all 0.
    pub fn offsets(&self) -> &[f64] {
        match self {
            Self::Full(dictionaries, _) => &dictionaries.offsets,
            Self::Small(small) => small.pairs().class_offsets(),
        }
    }

    /// The screen for `count` samples, if there are numbers to make it from. A small model's is set
    /// up anew for each call, which a few samples do not repay.
    pub fn screen(&self, linear: bool, count: usize) -> Result<Option<Screen<'_>>> {
        match self {
            Self::Full(_, cache) => Ok(cache.built.get().map(Singles::screen)),
            Self::Small(small)
                if count >= FEW || linear && small.pairs().as_singles().is_some() =>
            {
                Screen::of_small(small.pairs(), linear)
            }
            Self::Small(_) => Ok(None),
        }
    }

    /// Builds the cache, unless there is no memory for it, or another call is building it: waiting
    /// could hang a callback or a forked child. `shared` lets it start threads.
    pub fn build_cache(&self, linear: bool, shared: bool, job: Job) -> Result<()> {
        let Self::Full(dictionaries, Cache { built, building }) = self else { return Ok(()) };
        if built.get().is_some()
            || Singles::would_rule_out_nothing(dictionaries)
            || building.swap(true, Relaxed)
        {
            return Ok(());
        }
        let result = Singles::of(dictionaries, linear, shared, job).map(|new| drop(built.set(new)));
        building.store(result.is_ok(), Relaxed);
        match result {
            Err(Error::MemoryLimit { .. } | Error::OutOfMemory { .. }) => Ok(()),
            other => other,
        }
    }

    /// The residuals of some classes, sample after sample.
    pub fn residuals(
        &self,
        classes: Range<usize>,
        inputs: &Inputs,
        out: &mut [f64],
        job: Job,
    ) -> Result<()> {
        match self {
            Self::Full(all, _) => all.residuals(classes, &[all.atoms], inputs, out, job),
            Self::Small(small) => Ok(small.pairs().residuals(
                classes,
                (inputs.values, &inputs.squared_lengths),
                out,
            )?),
        }
    }
}
