//! Warnings about models that trained without an error, but that the user should not trust.

use serde::{Deserialize, Serialize};
use std::ffi::{CStr, CString};
use std::{collections::BTreeSet, fmt, sync::OnceLock};

/// The fraction of samples that a size budget may cost without a warning.
pub const ACCEPTABLE_LOSS: f64 = 0.02;
/// A class is rare if another has this many times its weight.
const RARE: f64 = 10.0;

/// Something that is wrong with a model, its score or its calibration. The text, which `Display`
/// gives, names the cause and a cure. The most serious come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Warning {
    /// The classes look alike after scaling.
    Alike,
    /// The samples are tiny beside γ.
    Faint,
    /// The kernel vanishes between any two samples.
    Narrow,
    /// Training tried every scaling, and none tells the classes apart.
    NeedsSearch,
    /// A search tried every scaling and kernel, and none tells the classes apart.
    Inseparable,
    /// The size budget costs much accuracy.
    SmallBudget,
    /// A rare class is seldom or never predicted.
    Imbalanced,
    /// Many samples are equal or nearly equal, and only groups could say whether they are copies.
    UnclearCopies,
    /// The calibration has too few samples to reject anything at a threshold of 0.05.
    FewSamples,
    /// The model was calibrated on samples that it was trained on.
    SeenSamples,
    /// A gallery that should give calibrated models could not calibrate this one.
    Uncalibrated,
}

impl Warning {
    /// Judges a model by each class's total weight and its recall.
    pub(crate) fn from_recalls(classes: &[(f64, f64)]) -> Option<Self> {
        let heaviest = classes.iter().fold(0.0, |most: f64, class| most.max(class.0));
        let is_rare = |class: &&(f64, f64)| RARE * class.0 <= heaviest;
        // Whether the mean recall is less than a quarter of the way from guessing to perfect.
        let near_chance = |recalls: Vec<f64>| {
            let count = recalls.len() as f64;
            count > 1.0 && recalls.iter().sum::<f64>() < 0.25 * count + 0.75
        };
        let recalls = |rare_too: bool| {
            classes.iter().filter(|class| rare_too || !is_rare(class)).map(|c| c.1).collect()
        };
        // Rare classes are the cause only if the model does tell the common ones apart.
        let lost =
            classes.iter().filter(is_rare).any(|class| class.1 < 0.1 || near_chance(recalls(true)));
        if lost && !near_chance(recalls(false)) {
            return Some(Self::Imbalanced);
        }
        near_chance(recalls(true)).then_some(Self::Alike)
    }

    /// Whether the warning comes from the recall of each class, which held-out samples measure
    /// better than training samples do.
    pub(crate) fn is_about_recall(self) -> bool {
        matches!(self, Self::Alike | Self::NeedsSearch | Self::Inseparable | Self::Imbalanced)
    }

    /// The texts of some warnings, a line each. C callers may keep the result for ever, so each
    /// combination is put together only once.
    pub(crate) fn lines(warnings: impl Iterator<Item = Self>) -> &'static CStr {
        const COMBINATIONS: usize = 2 << Warning::Uncalibrated as usize;
        static JOINED: [OnceLock<CString>; COMBINATIONS] =
            [const { OnceLock::new() }; COMBINATIONS];
        let all = BTreeSet::from_iter(warnings);
        if all.len() < 2 {
            return all.first().map_or(c"", |only| only.text());
        }
        let texts = Vec::from_iter(all.iter().map(|warning| warning.text().to_bytes()));
        let combination: usize = all.iter().map(|&warning| 1 << warning as usize).sum();
        JOINED[combination].get_or_init(|| CString::new(texts.join(&b'\n')).unwrap_or_default())
    }

    /// Whether calibrating the model again makes the warning obsolete.
    pub(crate) fn is_about_calibration(self) -> bool {
        matches!(
            self,
            Self::UnclearCopies | Self::FewSamples | Self::SeenSamples | Self::Uncalibrated
        )
    }

    pub(crate) fn text(self) -> &'static CStr {
        match self {
            Self::Alike => c"the model cannot tell its own training classes apart: leave tau, lambda, gamma and the scaling unset so that they are chosen, or try a kernel, with samples_per_landmark 1 if the classes have very few samples",
            Self::Faint => c"the model cannot tell its own training classes apart, because the samples or their weights are tiny beside gamma: turn on normalize or standardize, or lower gamma",
            Self::Narrow => c"the model cannot tell its own training classes apart, because the kernel vanishes between samples: raise width",
            Self::Imbalanced => c"the model seldom or never predicts a class that has far fewer samples than others: add samples of it, set its recall, or turn on balanced or boost_rare",
            Self::SmallBudget => c"the model is much less accurate than it would be without its size budget: raise max_bytes",
            Self::NeedsSearch => c"the model can hardly tell the classes of held-out samples apart, under any scaling that training tried: tune it, which also tries kernels and their widths, or check that each label belongs to its sample",
            Self::Inseparable => c"the model can hardly tell the classes of held-out samples apart, under any scaling or kernel that the search tried: check that each label belongs to its sample, or add samples or features",
            Self::UnclearCopies => c"many samples are equal or nearly equal, and the score and the calibration depend on whether new samples will repeat them: set groups, with one value for each clip or source, or a different value for every sample if they are independent",
            Self::FewSamples => c"the model was calibrated on fewer than 19 samples, so no familiarity can be as low as 0.05, and its probabilities are rough: calibrate on more samples, such as a few hundred",
            Self::SeenSamples => c"the model was calibrated on samples that it was trained on, so it will be overconfident and reject too many known samples: calibrate on other samples, or train with the calibrate option",
            Self::Uncalibrated => c"the gallery should give calibrated models, but this one is not calibrated, because the gallery has become a stream or too few samples can be held out: calibrate it on samples that were not enrolled",
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text().to_string_lossy())
    }
}
