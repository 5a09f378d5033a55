//! The choices that options are made of, and the defaults that fill what was not set.

use super::Options;
use serde::{Deserialize, Serialize};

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
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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

/// The solver's settings that a model was trained with, named as in [`Options`].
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
}

impl Options {
    /// The settings for classes whose largest rank is `rank`.
    pub(crate) fn settings(&self, rank: usize) -> Settings {
        Settings {
            atoms: self.atoms.unwrap_or(rank.clamp(1, MOST_DEFAULT_ATOMS)),
            tau: self.tau.unwrap_or(0.05),
            lambda: self.lambda.unwrap_or(3e-3),
            gamma: self.gamma.unwrap_or(1e-4),
            solver: self.solver,
            max_iterations: self.max_iterations.unwrap_or(match self.solver {
                Solver::Optimal => 100,
                Solver::Paper => 20,
            }),
            tolerance: self.tolerance.unwrap_or(1e-6),
            change_tolerance: self.change_tolerance,
            seed: self.seed,
            balanced: self.balanced,
        }
    }

    pub(crate) fn normalizes(&self) -> bool {
        self.normalize.unwrap_or(true)
    }

    pub(crate) fn most_landmarks(&self) -> usize {
        let given = self.landmark_samples.as_ref().map(|given| given.ncols());
        given.or(self.landmarks).unwrap_or(3500)
    }
}
