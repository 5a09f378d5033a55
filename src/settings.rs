//! The settings of a model and of a search, as plain values, and the defaults for those not set.

mod fields;

use crate::error::{Error, Result};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub const MAX_DEGREE: usize = 32;
/// The largest offset for classes of unequal size. At 1, a class that is e times the size of another
/// already loses all that it could explain of a sample.
pub const MAX_OFFSET: f64 = 1.0;
/// The default limit on a kernel's landmarks.
pub const MOST_LANDMARKS: usize = 3500;
const MOST_DEFAULT_ATOMS: usize = 50;

/// How each class's problem is solved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Solver {
    /// Deterministic, with a certificate when the atoms cover every class's rank.
    #[default]
    Optimal,
    /// The paper's Algorithm 1, from a seeded random start.
    Paper,
}

/// The inner product that samples are compared by, simplest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kernel {
    /// The paper's method.
    #[default]
    Linear,
    /// ((ws + x·y) / (ws + s))^degree, for width w and mean squared length s.
    Polynomial,
    /// exp(−‖x − y‖² / ws), for width w and mean squared distance s.
    Rbf,
}

/// A constant feature, which lets linear DPL tell y from −y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Bias {
    /// No such feature.
    #[default]
    None,
    /// The samples' root mean square length.
    Auto,
    /// This value, which is above 0.
    Value(f64),
}

/// An operating point: the fraction of one class's samples that a model must give its label.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Recall {
    /// The class's label.
    pub label: i64,
    /// Above 0 and below 1.
    pub fraction: f64,
}

impl Recall {
    /// How many of `count` held-out samples must be caught, for a new one to be caught with this
    /// chance (39). That takes more than there are, if they are too few.
    pub(crate) fn needed_of(self, count: usize) -> Result<usize> {
        let Self { label, fraction } = self;
        // 0.9 / (1 − 0.9) must be 9, however 0.9 was rounded.
        let up = |number: f64| (number * (1.0 - 1e-12)).ceil() as usize;
        let least = up(fraction / (1.0 - fraction)).max(2);
        if count < least {
            return Err(Error::Data(format!(
                "a recall of {fraction} takes at least {least} distinct samples of the class with label {label} that can be held out, but there are {count}: add samples, or ask for less"
            )));
        }
        Ok(up((count + 1) as f64 * fraction).min(count))
    }

    pub(crate) fn no_class(self) -> Error {
        Error::setting("the label of recall", self.label, "that of one of the classes")
    }
}

/// The solver's settings that a model was trained with, named as in [`crate::Options`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Settings {
    pub atoms: usize,
    pub tau: f64,
    pub lambda: f64,
    pub gamma: f64,
    pub solver: Solver,
    pub max_iterations: usize,
    pub tolerance: f64,
    pub change_tolerance: f64,
    pub seed: u32,
    pub balanced: bool,
    /// The principal codes kept in each class, or 0 if the model has all its atoms.
    #[serde(default)]
    pub rank: usize,
    #[serde(default)]
    pub boost_rare: bool,
    /// The offset o of (24) for classes of unequal size, if one was given or fitted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rare_offset: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recall: Option<Recall>,
    /// The most bytes that the model's file may take, or 0 for no limit.
    #[serde(default)]
    pub max_bytes: u64,
}

impl Settings {
    /// Whether settings that were read from a file are in the ranges that the setters allow.
    pub(crate) fn is_sound(&self) -> bool {
        self.atoms.min(self.max_iterations) > 0
            && self.tau.min(self.gamma) > 0.0
            && self.lambda.min(self.tolerance).min(self.change_tolerance) >= 0.0
            && self.rare_offset.is_none_or(|offset| offset.abs() <= MAX_OFFSET)
            && self.recall.is_none_or(|recall| recall.fraction > 0.0 && recall.fraction < 1.0)
    }
}

/// The model settings that the caller set. `None` takes the default, or is left to a search.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Asked {
    pub atoms: Option<usize>,
    pub tau: Option<f64>,
    pub lambda: Option<f64>,
    pub gamma: Option<f64>,
    pub solver: Option<Solver>,
    pub max_iterations: Option<usize>,
    pub tolerance: Option<f64>,
    pub change_tolerance: Option<f64>,
    pub seed: Option<u32>,
    pub balanced: Option<bool>,
    pub rank: Option<usize>,
    pub boost_rare: Option<bool>,
    pub rare_offset: Option<f64>,
    pub recall: Option<Recall>,
    pub max_bytes: Option<u64>,
    #[serde(flatten)]
    pub map: Mapping,
}

/// The settings that shape the feature map. A stream cannot change these.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Mapping {
    pub fill_missing: Option<bool>,
    pub standardize: Option<bool>,
    pub normalize: Option<bool>,
    pub bias: Option<Bias>,
    pub kernel: Option<Kernel>,
    pub width: Option<f64>,
    pub degree: Option<usize>,
    pub landmarks: Option<usize>,
    pub samples_per_landmark: Option<usize>,
}

impl Asked {
    /// The settings for classes whose samples span at most `largest_span` dimensions.
    pub fn settings(&self, largest_span: usize) -> Settings {
        let solver = self.solver.unwrap_or_default();
        let rounds = if solver == Solver::Paper { 20 } else { 100 };
        Settings {
            atoms: self.atoms.unwrap_or(largest_span.clamp(1, MOST_DEFAULT_ATOMS)),
            tau: self.tau.unwrap_or(0.05),
            lambda: self.lambda.unwrap_or(3e-3),
            gamma: self.gamma.unwrap_or(1e-4),
            solver,
            max_iterations: self.max_iterations.unwrap_or(rounds),
            tolerance: self.tolerance.unwrap_or(1e-6),
            change_tolerance: self.change_tolerance.unwrap_or(0.0),
            seed: self.seed(),
            balanced: self.balanced.unwrap_or(false),
            rank: self.rank.unwrap_or(0),
            boost_rare: self.boost_rare.unwrap_or(false),
            rare_offset: self.rare_offset,
            recall: self.recall,
            max_bytes: self.max_bytes(),
        }
    }

    pub fn seed(&self) -> u32 {
        self.seed.unwrap_or(0)
    }

    /// The size budget, or 0 for none.
    pub fn max_bytes(&self) -> u64 {
        self.max_bytes.unwrap_or(0)
    }

    /// Whether the caller wants the paper's model with exactly these settings, so that training
    /// chooses nothing. Setting any weight of the energy (6), or the paper's solver, says so.
    pub fn is_exact(&self) -> bool {
        self.tau.or(self.lambda).or(self.gamma).is_some() || self.solver == Some(Solver::Paper)
    }

    /// Whether the offset for classes of unequal size is fitted: if it is unset, and the library
    /// `chooses` other settings or is to boost rare classes.
    pub fn fits_offset(&self, chooses: bool) -> bool {
        self.rare_offset.is_none() && (chooses || self.boost_rare == Some(true))
    }

    /// The settings to score held-out samples under, in which an unset offset asks for the best one.
    pub fn for_scoring(&self, fits_offset: bool) -> Self {
        let rare_offset = (!fits_offset).then_some(self.rare_offset.unwrap_or(0.0));
        Self { rare_offset, ..*self }
    }

    /// Whether training gives every class the same weight, which boosting rare classes implies.
    pub fn balanced(&self) -> bool {
        self.balanced.unwrap_or(false) || self.boost_rare.unwrap_or(false)
    }
}

impl Mapping {
    pub fn fill_missing(&self) -> bool {
        self.fill_missing.unwrap_or(false)
    }

    pub fn standardize(&self) -> bool {
        self.standardize.unwrap_or(false)
    }

    /// Whether samples are scaled to unit length. By default they are, except for standardised
    /// samples under RBF, whose distances it would distort.
    pub fn normalize(&self) -> bool {
        self.normalize.unwrap_or(!(self.standardize() && self.kernel() == Kernel::Rbf))
    }

    /// The bias. Standardised samples are centred, so by default they get one, except under RBF.
    pub fn bias(&self) -> Bias {
        let centered = self.standardize() && self.kernel() != Kernel::Rbf;
        self.bias.unwrap_or(if centered { Bias::Auto } else { Bias::None })
    }

    /// The length of a sample of this many features, once it has any bias.
    pub fn scaled_len(&self, n_features: usize) -> usize {
        n_features.saturating_add(usize::from(self.bias() != Bias::None))
    }

    pub fn kernel(&self) -> Kernel {
        self.kernel.unwrap_or_default()
    }

    pub fn width(&self) -> f64 {
        self.width.unwrap_or(1.0)
    }

    pub fn landmarks(&self) -> usize {
        self.landmarks.unwrap_or(MOST_LANDMARKS)
    }

    /// The fewest samples that a landmark is the mean of. With two, either could be worked out by
    /// someone who has the other.
    pub fn samples_per_landmark(&self) -> usize {
        self.samples_per_landmark.unwrap_or(3)
    }
}

/// The values to try for one setting. An empty list asks for the library's own.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs)] // Named after the setters of `Options`.
pub enum Axis {
    /// 0 stands for the default rule.
    Atoms(Vec<usize>),
    Tau(Vec<f64>),
    Lambda(Vec<f64>),
    Gamma(Vec<f64>),
    Kernel(Vec<Kernel>),
    Width(Vec<f64>),
    Bias(Vec<Bias>),
    Standardize(Vec<bool>),
}

/// How samples are held out, for a search or to calibrate.
#[derive(Clone, Default)]
pub struct Plan {
    /// At most one axis for each setting.
    pub grid: Vec<Axis>,
    /// The number of folds to draw.
    pub folds: Option<usize>,
    /// The most samples to hold out.
    pub search_samples: Option<usize>,
    /// Whether a search tries the caller's grid and nothing else.
    pub grid_only: bool,
    pub calibrate: Option<bool>,
    /// Whether an unset offset for classes of unequal size is fitted even if τ, λ or γ is set. It is
    /// when those were the library's own choice for an earlier model.
    pub fits_offset: bool,
    /// The label of a class that is held out whole, in every fold, however few others are.
    pub whole_class: Option<i64>,
    /// The caller's group of each sample. Samples of one group are held out together.
    pub groups: Option<Arc<[i64]>>,
}

impl Plan {
    /// Refuses to calibrate a model that is made from something other than samples.
    pub fn without_samples(&self, what: &str) -> Result<()> {
        let rule = || {
            format!(
                "off for {what}, which has no samples to hold out: call dpl_calibrate afterwards"
            )
        };
        match self.calibrate {
            Some(true) => Err(Error::setting("calibrate", true, rule())),
            _ => Ok(()),
        }
    }
}
