//! The record of how a model was trained and chosen.

use super::warning::Warning;
use crate::settings::Kernel;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Why training stopped. Each class stops on its own. If their reasons differ, the model reports
/// the one that is listed last here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stop {
    /// The model was built from dictionaries, not trained.
    #[default]
    Imported,
    /// The change in the variables fell to its tolerance (Remark 3).
    Change,
    /// The relative change of the energy fell to its tolerance.
    Energy,
    /// The round limit came first.
    RoundLimit,
}

/// How training converged.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The energy (6) after each round.
    pub energy: Vec<f64>,
    /// Each round's ‖ΔP‖ + ‖ΔD‖ + ‖ΔA‖.
    pub change: Vec<f64>,
    /// Why it stopped.
    pub stop: Stop,
    /// The certificate, if there is one. No dictionaries have an energy below this model's times
    /// 1 − gap.
    pub gap: Option<f64>,
    /// Set if the model, its score or its calibration should not be trusted. If there are several
    /// reasons, this is the most serious, and [`Self::warnings`] gives them all.
    pub warning: Option<Warning>,
    pub(crate) other_warnings: Vec<Warning>,
    /// Set if the rows were found to be in time order, so that runs of consecutive rows were held
    /// out together. It is the number of rows in an average run.
    pub run_length: Option<usize>,
    /// For each class, the fraction of its held-out samples that got its label, or `None` if none
    /// was held out. It is empty unless the model was tuned, calibrated or given a recall. The file
    /// of a model with a size budget keeps these only in the last case.
    pub recalls: Vec<Option<f32>>,
}

impl Report {
    /// Every warning, the most serious first.
    pub fn warnings(&self) -> impl Iterator<Item = Warning> {
        self.warning.into_iter().chain(self.other_warnings.iter().copied())
    }

    /// Adds some warnings, after removing those that they make obsolete.
    pub(crate) fn revise(
        &mut self,
        obsolete: impl Fn(Warning) -> bool,
        new: impl IntoIterator<Item = Warning>,
    ) {
        let all = BTreeSet::from_iter(self.warnings().filter(|&old| !obsolete(old)).chain(new));
        let mut all = all.into_iter();
        (self.warning, self.other_warnings) = (all.next(), all.collect());
    }

    pub(crate) fn warn(&mut self, new: impl IntoIterator<Item = Warning>) {
        self.revise(|_| false, new);
    }
}

/// Settings that were cross-validated, named as in [`crate::Options`], and their scores.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Candidate {
    #[serde(default)]
    pub standardize: bool,
    pub kernel: Kernel,
    pub width: Option<f64>,
    /// The constant feature's value, or 0 for none.
    pub bias: f64,
    /// The atoms in each class. 0 stands for the default.
    pub atoms: usize,
    /// The most landmarks. It is 0 for the default, or if they were given as samples.
    #[serde(default)]
    pub landmarks: usize,
    /// The principal codes kept in each class. 0 stands for all the atoms.
    #[serde(default)]
    pub rank: usize,
    pub tau: f64,
    pub lambda: f64,
    pub gamma: f64,
    /// The offset for classes of unequal size, which is fitted for each candidate.
    #[serde(default)]
    pub rare_offset: f64,
    /// The weighted accuracy on held-out samples. `None` if a system could not be factored.
    pub accuracy: Option<f64>,
    /// The standard deviation of the accuracy over the folds. `None` for an estimate, or if only
    /// one fold was used.
    #[serde(default)]
    pub accuracy_spread: Option<f64>,
    /// The mean over the classes of the fraction of their held-out samples that they got right.
    #[serde(default)]
    pub mean_recall: Option<f64>,
    /// The weighted log-loss on held-out samples, at the candidate's best temperature.
    pub log_loss: Option<f64>,
    /// The weighted Brier score: the squared error of the probabilities, which candidates are
    /// ranked by.
    pub brier: Option<f64>,
    /// Whether the scores come from the closed form (31), and not from real folds alone.
    #[serde(default)]
    pub estimate: bool,
}

/// The cross-validation that chose a model's settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Search {
    /// The table of scores, simplest candidate first.
    pub candidates: Vec<Candidate>,
    /// For each candidate, its accuracy on each fold, or `None` for a fold that was not scored.
    /// The list of an estimate is empty. The file of a model with a size budget keeps none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fold_accuracies: Vec<Vec<Option<f64>>>,
    /// The index of the winner: the smallest model that scores as well as the best, within noise.
    pub chosen: usize,
    /// The number of folds.
    pub folds: usize,
    /// The number of samples that were cross-validated.
    pub samples: usize,
    /// The temperature that turns residuals into probabilities: θ of equation (35).
    pub temperature: f64,
}
