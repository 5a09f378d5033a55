//! The two ways in which a model keeps its dictionary pairs.

use super::{dictionaries::Dictionaries, screen::Screen};
use crate::error::{Error, Result};
use crate::{job::Job, linalg::View};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A screen that is built when labels are first asked for, and by one thread only.
#[derive(Default)]
pub struct LazyScreen {
    built: OnceLock<Screen>,
    building: AtomicBool,
}

#[allow(clippy::large_enum_variant)] // A model has one, on the heap.
pub enum Pairs {
    Full(Dictionaries, LazyScreen),
    /// The screen alone. Its numbers are the model, and arithmetic on them is still in f64.
    Compact(Screen),
}

impl Pairs {
    pub fn dictionaries(&self) -> Result<&Dictionaries> {
        let lost =
            "a compact model only classifies: keep the full model for its dictionaries and codes";
        if let Self::Full(dictionaries, _) = self {
            Ok(dictionaries)
        } else {
            Err(Error::Unsupported(lost))
        }
    }

    /// `None` until it has been built.
    pub fn screen(&self) -> Option<&Screen> {
        match self {
            Self::Compact(screen) => Some(screen),
            Self::Full(_, screen) => screen.built.get(),
        }
    }

    /// Builds the screen, unless another call is doing so: waiting could hang a callback or a forked
    /// child, and labels can do without. `shared` lets it start threads.
    pub fn build_screen(&self, shared: bool, job: Job) -> Result<()> {
        let Self::Full(dictionaries, LazyScreen { built, building }) = self else { return Ok(()) };
        if built.get().is_some() || Screen::is_futile(dictionaries) || building.swap(true, Relaxed)
        {
            return Ok(());
        }
        let screen = Screen::of(dictionaries, shared, job);
        screen.map(|new| drop(built.set(new))).inspect_err(|_| building.store(false, Relaxed))
    }

    /// r_k − ‖y‖² for each column y.
    pub fn excess(&self, k: usize, y: View, job: Job) -> Result<Vec<f64>> {
        match self {
            Self::Full(dictionaries, _) => dictionaries.excess(k, y, job),
            Self::Compact(screen) => screen.wide_excess(k, y),
        }
    }

    /// `excess` for one sample, rounded the same way whichever samples it came with.
    pub fn excess_alone(&self, k: usize, y: &[f64]) -> f64 {
        match self {
            Self::Full(dictionaries, _) => dictionaries.excess_alone(k, y),
            Self::Compact(screen) => screen.wide_excess_alone(k, y),
        }
    }
}
