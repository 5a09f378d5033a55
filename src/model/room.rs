//! How many codes and landmarks fit a size budget. It is known before training, so that real folds
//! can try the very model that training will make.

use super::{calibration::Calibration, trained::Model};
use crate::container::Document;
use crate::data::{FeatureMap, Legend, MapHeader, Scaling};
use crate::error::{Error, Result};
use crate::settings::{Asked, Kernel};

/// The most that a file's index of tensors, its settings and its report can take.
const HEADER_BYTES: usize = 1750;
/// What a kernel adds to that.
const KERNEL_BYTES: usize = 220;
/// What filling gaps adds to it.
const FILL_BYTES: usize = 90;
/// The most that a file spends on the winner's row of a search, and on its samples' hashes.
const RECORD_BYTES: usize = 850;
/// Every budget leaves room for this many held-out samples, so that the model can be calibrated.
const FEWEST_TYPICALITIES: usize = 100;
/// The rounds of training that there is room to record, unless training turns out to take more.
const USUAL_ROUNDS: usize = 8;
/// The codes that a kernel model gives up landmarks for, if no samples can be held out to choose
/// the number. On most data, this many classify within a point of all.
const USUAL_CODES: usize = 4;

/// The most that an operating point adds to a file: each class's offset and recall, and their
/// entries in the header.
fn recall_bytes(classes: usize) -> usize {
    12 * classes + 250
}

/// What a model's file will hold beside the model itself, and so counts against its budget.
#[derive(Clone, Copy)]
pub struct Extras<'a> {
    /// The names of the classes and features. The model gets this legend.
    pub legend: &'a Legend,
    /// Whether the file will have the winner's row of a search.
    pub searched: bool,
}

/// What a small model keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SmallSize {
    /// The principal codes of each class.
    pub codes: usize,
    /// The precision of the codes' rows and of the landmarks: 8, 16, 32 or 64.
    pub bits: u32,
    /// 0 for a linear model.
    pub landmarks: usize,
}

/// The sizes of the small models under one feature map. They are upper bounds. They leave room for
/// a calibration and a search whether or not there is one, so that the winning settings of a search
/// train the same model again.
pub struct Room {
    budget: u64,
    /// The bytes that do not depend on what is kept.
    fixed: usize,
    classes: usize,
    /// The length of a scaled sample.
    len: usize,
    /// The landmarks that there are to keep, or 0 for a linear model.
    pub landmarks: usize,
    /// The rounds in the history of convergence.
    pub rounds: usize,
}

impl Room {
    /// The room for classes of these total weights.
    pub fn new(
        (asked, landmarks): (&Asked, usize),
        (n_features, sizes): (usize, &[f64]),
        legend: &Legend,
    ) -> Result<Self> {
        let bare = FeatureMap::linear(n_features, Scaling::default());
        // How the settings were come by must not change what fits.
        let mut legend = legend.clone();
        legend.origin = Default::default();
        let mut names = Document::new("model", &MapHeader::new(&bare, &legend))?;
        legend.write(&mut names);

        let (map, budget) = (&asked.map, asked.max_bytes());
        let (classes, len, kernel) = (sizes.len(), map.scaled_len(n_features), map.kernel());
        let vectors = 2 * usize::from(map.standardize()) + usize::from(kernel == Kernel::Rbf);
        let filling = if map.fill_missing() { 8 * n_features + FILL_BYTES } else { 0 };
        // Each class has a label. Those of unequal size also have an offset and a scale.
        let of_classes = if super::class_offsets(1.0, sizes).is_empty() { 8 } else { 20 };
        // The calibration gets a twentieth of the bytes of one 8-bit code in every class, but at
        // most what 2,500 typicalities take.
        let calibration =
            (classes.saturating_mul(n_features) / 10).clamp(4 * FEWEST_TYPICALITIES, 10_000);
        let (header, landmarks) = match kernel {
            Kernel::Linear => (HEADER_BYTES, 0),
            _ => (HEADER_BYTES + KERNEL_BYTES, landmarks),
        };
        let numbers = of_classes * classes + 8 * vectors * len + filling + calibration;
        let numbers = numbers + asked.recall.map_or(0, |_| recall_bytes(classes));
        let fixed = names.finish()?.size() + header + RECORD_BYTES + numbers;
        Ok(Self { budget, fixed, classes, len, landmarks, rounds: USUAL_ROUNDS })
    }

    /// The precisions that can be had, from the least. A kernel model's rows are large and cancel,
    /// which 8 bits never survive.
    pub fn precisions(&self) -> &'static [u32] {
        let integer = self.landmarks == 0 && self.len <= dpl_eval::MAX_INTEGER_DIMENSION;
        &[8, 16, 32, 64][usize::from(!integer)..]
    }

    /// The size of the file of a model that keeps this.
    pub fn size(&self, kept: SmallSize) -> u64 {
        (self.fixed + 16 * self.rounds) as u64 + self.numbers(kept)
    }

    /// The bytes that depend on what is kept.
    fn numbers(&self, SmallSize { codes, bits, landmarks }: SmallSize) -> u64 {
        let [classes, len, codes, landmarks] =
            [self.classes, self.len, codes, landmarks].map(|n| n as u64);
        let (number, dimension) =
            (u64::from(bits / 8), if landmarks > 0 { landmarks } else { len });
        // Beside the numbers: for integers, scales and offsets, a direction and gains; else norms.
        let (of_row, of_landmark, once) = match bits {
            8 => (8, 0, 8 * dimension + 16),
            16 => (8, 4, 4 * dimension + 16),
            _ => (0, 0, 16 * classes),
        };
        let rows = 2 * classes * codes * (number * dimension + of_row);
        rows + landmarks * (number * len + of_landmark) + once
    }

    /// Whether the model with this many codes, all its landmarks and no rounding might fit.
    pub fn may_hold_whole(&self, codes: usize) -> bool {
        self.numbers(SmallSize { codes, bits: 64, landmarks: self.landmarks }) < self.budget
    }

    /// What a model of `atoms` atoms keeps, at the precision `bits`. Codes matter more than
    /// precision, so by default that is the least, unless all the codes fit at a higher one. A
    /// `rank` is kept, if need be, by giving up landmarks. `None` if nothing fits.
    pub fn plan(&self, atoms: usize, rank: Option<usize>, bits: Option<u32>) -> Option<SmallSize> {
        let rank = rank.filter(|&rank| rank > 0);
        let (most, landmarks) = (atoms.min(rank.unwrap_or(atoms)), self.landmarks);
        let holds_all = |&bits: &u32| self.codes(landmarks, bits) >= most;
        let highest = self.precisions().iter().copied().rfind(holds_all);
        let bits = bits.or(highest).unwrap_or(self.precisions()[0]);

        let (codes, wanted) = (self.codes(landmarks, bits), most.min(rank.unwrap_or(USUAL_CODES)));
        if codes >= wanted || landmarks == 0 {
            return (codes > 0).then_some(SmallSize { codes: codes.min(most), bits, landmarks });
        }
        (1..=wanted).rev().find_map(|codes| self.with_most_landmarks(codes, bits))
    }

    /// The most codes that fit beside this many landmarks. It may be 0.
    pub fn codes(&self, landmarks: usize, bits: u32) -> usize {
        self.most(|codes| SmallSize { codes, bits, landmarks }, 0)
    }

    /// This many codes and as many landmarks as fit beside them, unless those are too few to give
    /// so many codes.
    pub fn with_most_landmarks(&self, codes: usize, bits: u32) -> Option<SmallSize> {
        let landmarks =
            self.most(|landmarks| SmallSize { codes, bits, landmarks }, 1).min(self.landmarks);
        (landmarks >= self.fewest_landmarks().max(codes)).then_some(SmallSize {
            codes,
            bits,
            landmarks,
        })
    }

    /// The fewest landmarks worth keeping. With only one, every class would span the same line.
    pub fn fewest_landmarks(&self) -> usize {
        self.landmarks.min(2)
    }

    /// The largest count that fits, for a size that grows linearly from the count `from` on.
    fn most(&self, kept: impl Fn(usize) -> SmallSize, from: usize) -> usize {
        let (first, next) = (self.size(kept(from)), self.size(kept(from + 1)));
        let more = self.budget.checked_sub(first).map(|spare| spare / (next - first));
        more.map_or(0, |more| from.saturating_add(more.try_into().unwrap_or(usize::MAX)))
    }
}

impl Model {
    /// What the model keeps, if it is a small one.
    pub(crate) fn kept(&self) -> Option<SmallSize> {
        let codes = self.pairs.small()?.pairs().codes();
        Some(SmallSize { codes, bits: self.bits(), landmarks: self.n_landmarks() })
    }

    /// The size of the file once it has the extras and the smallest calibration.
    pub(crate) fn size_with(&self, extras: Extras) -> Result<u64> {
        // A third of the record is hashes. A calibration and its warnings need entries in the header.
        let record = if extras.searched { RECORD_BYTES } else { RECORD_BYTES / 3 };
        let record = record + self.settings.recall.map_or(0, |_| recall_bytes(self.labels.len()));
        Ok((self.document()?.size() + record + 260 + 4 * FEWEST_TYPICALITIES) as u64)
    }

    /// Gives the model a calibration. One with a size budget keeps only as many quantiles of the
    /// typicalities as its file has room for, so its search and warnings must have been set before.
    pub(crate) fn set_calibration(&mut self, calibration: Calibration) -> Result<()> {
        let count = calibration.typicalities.len();
        self.calibration = Some(calibration);
        if self.settings.max_bytes > 0 {
            let over = (self.document()?.size() as u64).saturating_sub(self.settings.max_bytes);
            let fitting = count.saturating_sub(over.div_ceil(4) as usize);
            if fitting < count.min(Calibration::FEWEST) {
                let rule = "larger, to leave room for this calibration: train again, and calibrate in training";
                return Err(Error::setting("max_bytes", self.settings.max_bytes, rule));
            }
            self.calibration.iter_mut().for_each(|calibration| calibration.thin(fitting));
        }
        Ok(())
    }
}
