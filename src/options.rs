//! What the caller asks for. Every value is checked as it is set.

mod naming;
mod recipe;

pub use recipe::{Chosen, Recipe};

use crate::data::{FeatureNames, Legend, Limit, Reference, Samples};
use crate::error::{Error, Result};
use crate::job::{Call, Controls, Stage, memory};
use crate::linalg::zeros;
use crate::settings::{Asked, Axis, Bias, Kernel, MAX_DEGREE, MAX_OFFSET, Plan, Recall, Solver};
use std::{mem::discriminant, ops::ControlFlow, sync::Arc};

/// Settings for training, and the threads, memory and progress callback of any call.
/// `docs/settings.md` gives the defaults and advice.
#[derive(Clone, Default)]
pub struct Options {
    pub(crate) model: Asked,
    pub(crate) plan: Plan,
    pub(crate) controls: Controls,
    pub(crate) reference: Option<Arc<Reference>>,
    pub(crate) legend: Legend,
    /// How the model that these options were taken from was made.
    pub(crate) earlier: Option<Arc<Recipe>>,
    pub(crate) keep_bytes: Option<u64>,
}

fn require<T: std::fmt::Debug>(valid: bool, name: &'static str, value: T, rule: &str) -> Result<T> {
    if valid { Ok(value) } else { Err(Error::setting(name, value, rule)) }
}

fn positive(name: &'static str, value: f64) -> Result<f64> {
    require(value > 0.0 && value.is_finite(), name, value, "finite and above 0")
}

fn non_negative(name: &'static str, value: f64) -> Result<f64> {
    require(value >= 0.0 && value.is_finite(), name, value, "finite and at least 0")
}

fn at_least(least: usize, name: &'static str, value: usize) -> Result<usize> {
    require(value >= least, name, value, &format!("at least {least}"))
}

fn valid_bias(bias: Bias) -> Result<Bias> {
    match bias {
        Bias::Value(value) if positive("bias", value).is_err() => {
            Err(Error::setting("bias", value, "finite and above 0, 0 for none, or automatic"))
        }
        _ => Ok(bias),
    }
}

/// Defines setters. The first form checks its argument before storing it, and the second does not.
macro_rules! setters {
    ($(#[$doc:meta] $name:ident($($part:ident).*; $field:ident: $type:ty) = $checked:expr;)*) => {$(
        #[$doc]
        pub fn $name(&mut self, $field: $type) -> Result<&mut Self> {
            self$(.$part)*.$field = $checked?.into();
            Ok(self)
        }
    )*};
    ($(#[$doc:meta] $name:ident($($part:ident).*; $field:ident: $type:ty);)*) => {$(
        #[$doc]
        pub fn $name(&mut self, $field: $type) -> &mut Self {
            self$(.$part)*.$field = $field.into();
            self
        }
    )*};
}

impl Options {
    setters! {
        /// Atoms in each class.
        set_atoms(model; atoms: usize) = at_least(1, "atoms", atoms);
        /// τ of equation (6), which ties the codes to the analysis dictionary.
        set_tau(model; tau: f64) = positive("tau", tau);
        /// λ of equation (6), which keeps a class's dictionary from responding to other classes.
        set_lambda(model; lambda: f64) = non_negative("lambda", lambda);
        /// γ of equation (6), the ridge penalty on the analysis dictionary.
        set_gamma(model; gamma: f64) = positive("gamma", gamma);
        /// The most rounds that the solver runs.
        set_max_iterations(model; max_iterations: usize) =
            at_least(1, "max_iterations", max_iterations);
        /// Stop when a round lowers the energy by at most this fraction. 0 is off.
        set_tolerance(model; tolerance: f64) = non_negative("tolerance", tolerance);
        /// Stop when a round's ‖ΔP‖ + ‖ΔD‖ + ‖ΔA‖ is at most this. 0 is off.
        set_change_tolerance(model; change_tolerance: f64) =
            non_negative("change_tolerance", change_tolerance);
        /// A constant feature, appended before normalising.
        set_bias(model.map; bias: Bias) = valid_bias(bias);
        /// The kernel's width, relative to the spread of the data.
        set_width(model.map; width: f64) = positive("width", width);
        /// The polynomial kernel's degree.
        set_degree(model.map; degree: usize) =
            require((1..=MAX_DEGREE).contains(&degree), "degree", degree, "from 1 to 32");
        /// The offset o of equation (24), which favours small classes. Unset, it is fitted.
        set_rare_offset(model; rare_offset: f64) =
            require(rare_offset.abs() <= MAX_OFFSET, "rare_offset", rare_offset, "from -1 to 1");
        /// The fewest samples that each landmark is the mean of. With 1, landmarks are samples.
        set_samples_per_landmark(model.map; samples_per_landmark: usize) =
            at_least(1, "samples_per_landmark", samples_per_landmark);
        /// The most landmarks that a kernel makes from the samples.
        set_landmarks(model.map; landmarks: usize) = at_least(1, "landmarks", landmarks);
        /// The number of folds that a search draws.
        set_folds(plan; folds: usize) = at_least(2, "folds", folds);
        /// The most samples that a search cross-validates.
        set_search_samples(plan; search_samples: usize) =
            at_least(4, "search_samples", search_samples);
    }

    setters! {
        /// Which solver trains.
        set_solver(model; solver: Solver);
        /// The seed of Algorithm 1's start, the landmarks and the folds.
        set_seed(model; seed: u32);
        /// Whether every class gets the same total weight.
        set_balanced(model; balanced: bool);
        /// Whether classes with few samples are favoured, so that they are not overlooked.
        set_boost_rare(model; boost_rare: bool);
        /// The principal codes that each class keeps. 0 keeps all the atoms.
        set_rank(model; rank: usize);
        /// The most bytes that the model's file may take. 0 is no limit.
        set_max_bytes(model; max_bytes: u64);
        /// Whether NaN stands for a gap, which takes the feature's mean in the training samples.
        set_fill_missing(model.map; fill_missing: bool);
        /// Whether each feature is centred and divided by its spread.
        set_standardize(model.map; standardize: bool);
        /// Whether samples are scaled to unit length.
        set_normalize(model.map; normalize: bool);
        /// The kernel.
        set_kernel(model.map; kernel: Kernel);
        /// Whether training also calibrates the model, from held-out residuals.
        set_calibrate(plan; calibrate: bool);
        /// Whether a search tries only the grids that were set, each combination on real folds.
        set_grid_only(plan; grid_only: bool);
        /// The most bytes of samples that a gallery keeps. Beyond that it becomes a stream.
        set_keep_bytes(; keep_bytes: u64);
        /// The most threads a call uses. 0 is every core that the process may use.
        set_threads(controls; threads: usize);
        /// The most bytes a call may need. 0 is what the process can get.
        set_memory_limit(controls; memory_limit: usize);
    }

    /// An operating point: the fraction of the samples of one class that must get its label. The
    /// class's offset is set from held-out samples. A second call replaces the first.
    pub fn set_recall(&mut self, label: i64, recall: f64) -> Result<&mut Self> {
        let fraction =
            require(recall > 0.0 && recall < 1.0, "recall", recall, "above 0 and below 1")?;
        self.model.recall = Some(Recall { label, fraction });
        Ok(self)
    }

    /// Use a copy of these samples as the kernel's landmarks. They may have gaps if
    /// `fill_missing` is on already.
    pub fn set_landmark_samples(&mut self, x: &Samples) -> Result<&mut Self> {
        let (n, p) = (at_least(1, "the number of landmarks", x.n_samples())?, x.n_features());
        if p == 0 {
            return Err(Error::Data("landmarks has 0 features".into()));
        }
        let call = Call::new(&self.controls);
        call.admit(n as f64 * (p as f64 + 1.0), 0.0)?;
        let limit = Limit { largest: f64::MAX, gaps: self.model.map.fill_missing() };
        x.check("landmarks", limit, call.job().uncancellable())?;
        let mut copy = zeros(p, n)?;
        x.gather(&memory::collect(0..n)?, copy.as_mut_slice(), p);
        self.reference = Some(Arc::new(Reference::Samples(copy)));
        Ok(self)
    }

    /// Text that says what the labels stand for, kept in models and galleries.
    pub fn set_legend(&mut self, legend: &str) -> Result<&mut Self> {
        self.legend = self.legend.with_text(legend)?;
        Ok(self)
    }

    /// The name of a class, which goes into the legend. "" takes it away.
    pub fn set_name(&mut self, label: i64, name: &str) -> Result<&mut Self> {
        self.legend.set_name(label, name, |_| false).map(|()| self)
    }

    /// The name of each feature, or none. Models and galleries keep them, and refuse samples that
    /// come with others.
    pub fn set_feature_names(&mut self, names: &[impl AsRef<str>]) -> Result<&mut Self> {
        self.legend.features = FeatureNames::new(names)?;
        Ok(self)
    }

    /// The group of each sample, such as its video clip or its patient. Wherever samples are held
    /// out, those of one group are held out together. A gallery keeps the groups of each batch. An empty list removes the groups.
    pub fn set_groups(&mut self, groups: &[i64]) -> &mut Self {
        self.plan.groups = (!groups.is_empty()).then(|| groups.into());
        self
    }

    /// The values that a search tries for one setting.
    pub fn set_grid(&mut self, axis: Axis) -> Result<&mut Self> {
        let all = |values: &[f64], name, check: fn(&'static str, f64) -> Result<f64>| {
            values.iter().try_for_each(|&value| check(name, value).map(drop))
        };
        match &axis {
            Axis::Tau(values) => all(values, "tau", positive)?,
            Axis::Lambda(values) => all(values, "lambda", non_negative)?,
            Axis::Gamma(values) => all(values, "gamma", positive)?,
            Axis::Width(values) => all(values, "width", positive)?,
            Axis::Bias(values) => values.iter().try_for_each(|&bias| valid_bias(bias).map(drop))?,
            Axis::Atoms(_) | Axis::Kernel(_) | Axis::Standardize(_) => {}
        }
        self.plan.grid.retain(|old| discriminant(old) != discriminant(&axis));
        self.plan.grid.push(axis);
        Ok(self)
    }

    /// Called on the calling thread with the stage and the fraction of it done. `Break` cancels.
    pub fn set_progress(
        &mut self,
        progress: impl Fn(Stage, f64) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> &mut Self {
        self.controls.progress = Some(Arc::new(progress));
        self
    }

    /// Removes the progress callback.
    pub fn clear_progress(&mut self) -> &mut Self {
        self.controls.progress = None;
        self
    }
}
