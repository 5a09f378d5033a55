//! The two ways in which a model keeps its dictionary pairs.

use super::{dictionaries::Dictionaries, screen::Screen};
use crate::error::{Error, Result};
use crate::{job::Job, linalg::View};
use std::sync::OnceLock;

#[allow(clippy::large_enum_variant)] // A model has one, on the heap.
pub enum Pairs {
    /// The screen is built when labels are first asked for.
    Full(Dictionaries, OnceLock<Screen>),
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

    /// `shared` lets it start threads.
    pub fn screen(&self, shared: bool, job: Job) -> Result<&Screen> {
        match self {
            Self::Compact(screen) => Ok(screen),
            Self::Full(dictionaries, screen) => match screen.get() {
                Some(screen) => Ok(screen),
                None => Screen::of(dictionaries, shared, job).map(|new| screen.get_or_init(|| new)),
            },
        }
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
