//! What the caller asks for. Every value is checked as it is set.

mod grid;
mod settings;

pub use grid::Axis;
pub(crate) use grid::Grid;
pub use settings::{Bias, Kernel, Settings, Solver};

use crate::{Error, Result, Samples, Stage};
use nalgebra::DMatrix;
use std::{ffi::CString, ops::ControlFlow, sync::Arc};

pub(crate) const MAX_DEGREE: usize = 32;
const MAX_LEGEND_BYTES: usize = 1 << 20;

type Progress = dyn Fn(Stage, f64) -> ControlFlow<()> + Send + Sync;

/// Settings for training, and the threads, memory and progress callback of any call.
/// `docs/settings.md` gives the defaults and advice.
#[derive(Clone, Default)]
pub struct Options {
    // `None` is "not set": the default when training, and free to vary in a search.
    pub(crate) atoms: Option<usize>,
    pub(crate) tau: Option<f64>,
    pub(crate) lambda: Option<f64>,
    pub(crate) gamma: Option<f64>,
    pub(crate) solver: Solver,
    pub(crate) max_iterations: Option<usize>,
    pub(crate) tolerance: Option<f64>,
    pub(crate) change_tolerance: f64,
    pub(crate) seed: u32,
    pub(crate) balanced: bool,
    pub(crate) normalize: Option<bool>,
    pub(crate) bias: Option<Bias>,
    pub(crate) kernel: Option<Kernel>,
    pub(crate) width: Option<f64>,
    pub(crate) degree: Option<usize>,
    pub(crate) landmarks: Option<usize>,
    pub(crate) landmark_samples: Option<Arc<DMatrix<f64>>>,
    pub(crate) grid: Grid,
    pub(crate) folds: Option<usize>,
    pub(crate) search_samples: Option<usize>,
    pub(crate) legend: CString,
    pub(crate) threads: usize,
    pub(crate) memory_limit: usize,
    pub(crate) progress: Option<Arc<Progress>>,
}

fn positive(name: &'static str, value: f64) -> Result<f64> {
    let valid = value > 0.0 && value.is_finite();
    if valid { Ok(value) } else { Err(Error::setting(name, value, "finite and above 0")) }
}

fn non_negative(name: &'static str, value: f64) -> Result<f64> {
    let valid = value >= 0.0 && value.is_finite();
    if valid { Ok(value) } else { Err(Error::setting(name, value, "finite and at least 0")) }
}

fn at_least(least: usize, name: &'static str, value: usize) -> Result<usize> {
    if value >= least {
        Ok(value)
    } else {
        Err(Error::setting(name, value, format!("at least {least}")))
    }
}

fn valid_bias(bias: Bias) -> Result<Bias> {
    match bias {
        Bias::Value(value) if positive("bias", value).is_err() => {
            Err(Error::setting("bias", value, "finite and above 0, 0 for none, or automatic"))
        }
        _ => Ok(bias),
    }
}

pub(crate) fn valid_legend(legend: &str) -> Result<CString> {
    let valid = CString::new(legend).ok().filter(|_| legend.len() <= MAX_LEGEND_BYTES);
    valid.ok_or_else(|| {
        Error::setting("the legend's length", legend.len(), "at most 1 MiB, without NUL")
    })
}

/// Defines a setter that stores its checked argument, or one that needs no check.
macro_rules! setters {
    ($(#[$doc:meta] $name:ident($field:ident: $type:ty) = $checked:expr;)*) => {$(
        #[$doc]
        pub fn $name(&mut self, $field: $type) -> Result<&mut Self> {
            self.$field = $checked?.into();
            Ok(self)
        }
    )*};
    ($(#[$doc:meta] $name:ident($field:ident: $type:ty);)*) => {$(
        #[$doc]
        pub fn $name(&mut self, $field: $type) -> &mut Self {
            self.$field = $field.into();
            self
        }
    )*};
}

impl Options {
    setters! {
        /// Atoms in each class.
        set_atoms(atoms: usize) = at_least(1, "atoms", atoms);
        /// τ of equation (6).
        set_tau(tau: f64) = positive("tau", tau);
        /// λ of equation (6).
        set_lambda(lambda: f64) = non_negative("lambda", lambda);
        /// γ of equation (6).
        set_gamma(gamma: f64) = positive("gamma", gamma);
        /// The round limit.
        set_max_iterations(max_iterations: usize) = at_least(1, "max_iterations", max_iterations);
        /// Stop when a round lowers the energy by at most this fraction. 0 is off.
        set_tolerance(tolerance: f64) = non_negative("tolerance", tolerance);
        /// Stop when a round's ‖ΔP‖ + ‖ΔD‖ + ‖ΔA‖ is at most this. 0 is off.
        set_change_tolerance(change_tolerance: f64) = non_negative("change_tolerance", change_tolerance);
        /// A constant feature, appended before normalising.
        set_bias(bias: Bias) = valid_bias(bias);
        /// The kernel's width, relative to the spread of the data.
        set_width(width: f64) = positive("width", width);
        /// The most landmarks that a kernel draws from the samples.
        set_landmarks(landmarks: usize) = at_least(1, "landmarks", landmarks);
        /// The number of folds that a search draws.
        set_folds(folds: usize) = at_least(2, "folds", folds);
        /// The most samples that a search cross-validates.
        set_search_samples(search_samples: usize) = at_least(4, "search_samples", search_samples);
        /// Text that says what the labels stand for, kept in models and statistics.
        set_legend(legend: &str) = valid_legend(legend);
    }

    setters! {
        /// Which solver trains.
        set_solver(solver: Solver);
        /// The seed of Algorithm 1's start, the landmarks and the folds.
        set_seed(seed: u32);
        /// Whether every class gets the same total weight.
        set_balanced(balanced: bool);
        /// Whether samples are scaled to unit length.
        set_normalize(normalize: bool);
        /// The kernel.
        set_kernel(kernel: Kernel);
        /// The most threads a call uses. 0 is every core that the process may use.
        set_threads(threads: usize);
        /// The most bytes a call may need. 0 is what the process can get.
        set_memory_limit(memory_limit: usize);
    }

    /// The polynomial kernel's degree.
    pub fn set_degree(&mut self, degree: usize) -> Result<&mut Self> {
        if !(1..=MAX_DEGREE).contains(&degree) {
            return Err(Error::setting("degree", degree, format!("from 1 to {MAX_DEGREE}")));
        }
        self.degree = Some(degree);
        Ok(self)
    }

    /// Use a copy of these samples as the kernel's landmarks.
    pub fn set_landmark_samples(&mut self, x: &Samples) -> Result<&mut Self> {
        at_least(1, "the number of landmarks", x.n_samples())?;
        self.landmark_samples = Some(Arc::new(x.to_columns("landmarks", self)?));
        Ok(self)
    }

    /// The values that a search tries for one setting.
    pub fn set_grid(&mut self, axis: Axis) -> Result<&mut Self> {
        self.grid.set(axis).map(|()| self)
    }

    /// Called on the calling thread with the stage and the fraction of it done. `Break` cancels.
    pub fn set_progress(
        &mut self,
        progress: impl Fn(Stage, f64) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> &mut Self {
        self.progress = Some(Arc::new(progress));
        self
    }

    /// Removes the progress callback.
    pub fn clear_progress(&mut self) -> &mut Self {
        self.progress = None;
        self
    }
}
