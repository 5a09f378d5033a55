//! Scores and the calibration, from one model's held-out residuals.

use super::likelihood::{Observation, fit};
use super::members::{Member, Members};
use crate::error::Result;
use crate::job::Job;
use crate::linalg::{Block, dot};
use crate::model::{ACCEPTABLE_LOSS, BLANK, Calibration, Warning, class_offsets};
use crate::model::{first_least, softmax, typicality};

/// The fraction of a Brier score that is too little to choose between two models by.
const SLIGHT_FRACTION: f64 = 0.01;
/// A difference of Brier scores that never matters. It is the cost of one more confident mistake in
/// about 700 samples.
const NEGLIGIBLE: f64 = 0.003;

/// The residuals of samples under models that were not trained on them.
pub struct HeldOut<'a> {
    pub members: &'a Members,
    /// A column for each member. Infinite for a class that was left with no training sample.
    pub residuals: Block,
    /// Each member's κ(y, y).
    pub squared_lengths: Vec<f64>,
    /// Whether the residuals come from the closed form.
    pub estimate: bool,
}

/// What a calibration is made from.
#[derive(Clone)]
pub struct Evidence {
    pub temperature: f64,
    /// Each class's scale in (36), or none.
    pub scales: Vec<f32>,
    /// Each member's typicality, and how much it counts.
    pub typicalities: Vec<(f32, f64)>,
    /// What each typicality is made of, as fractions of the sample: how much its best class leaves
    /// unexplained, and how much the other classes explain in all. Last comes the factor that the
    /// scales give it. NaN for a sample of zeros.
    pub fits: Vec<[f32; 3]>,
}

/// Weighted means over the members.
#[derive(Clone)]
pub struct Scores {
    /// The offset for classes of unequal size that the scores were taken with.
    pub offset: f64,
    /// What an operating point added to each class's offset, or nothing.
    pub shifts: Vec<f64>,
    /// Whether they come from the closed form.
    pub estimate: bool,
    pub accuracy: f64,
    pub mean_recall: f64,
    /// Each class's recall, if any of its members could be judged.
    pub recalls: Vec<Option<f32>>,
    /// The accuracy on each fold up to the last that was scored.
    pub folds: Vec<Option<f64>>,
    pub log_loss: f64,
    pub brier: f64,
    pub evidence: Evidence,
    pub warning: Option<Warning>,
    /// Each member's fraction of the weight, its Brier score, and 1 if it got the right class.
    each: Vec<[f32; 3]>,
}

impl<'a> HeldOut<'a> {
    pub fn new(members: &'a Members, job: Job) -> Result<Self> {
        let mut residuals = Block::zeros(members.classes.len(), members.all.len(), job)?;
        residuals.fill(f64::INFINITY);
        Ok(Self {
            members,
            residuals,
            squared_lengths: vec![0.0; members.all.len()],
            estimate: false,
        })
    }

    /// Each member's residuals and class.
    pub(super) fn rows(&self) -> impl Iterator<Item = (&[f64], usize)> + Clone {
        self.residuals.chunks(self.residuals.rows).zip(self.members.iter().map(|(k, _)| k))
    }

    /// The weights, with 0 for each member whose class was unknown to the model that judged it.
    fn of_known(&self, weights: &[f64]) -> Vec<f64> {
        let weighed = self.rows().zip(weights);
        weighed.map(|((r, k), &weight)| if r[k].is_finite() { weight } else { 0.0 }).collect()
    }

    /// The classes' offsets (24) in the even folds, and in the odd ones.
    fn offsets(&self, offset: f64) -> [Vec<f64>; 2] {
        [0, 1].map(|fold| class_offsets(offset, &self.members.sizes_without(fold)))
    }

    /// The temperature, and the best multiple of `offsets`, for members of these weights.
    fn fit(&self, offsets: &[Vec<f64>; 2], weights: Vec<f64>) -> (f64, f64) {
        let samples = self.rows().zip(&self.squared_lengths).zip(&self.members.all);
        let samples = samples.map(|(((residuals, class), &squared_length), member)| Observation {
            residuals,
            class,
            squared_length,
            offsets: &offsets[member.fold % 2],
        });
        fit(&Vec::from_iter(samples), weights)
    }

    /// The temperature and the offset that suit members of these weights. If no member of a
    /// smallest class could be judged, then penalising those classes would seem free, so it is not
    /// allowed.
    fn best_offset(&self, weights: &[f64]) -> (f64, f64) {
        let offsets = self.offsets(1.0);
        let is_small =
            |(k, member): (usize, &Member)| offsets[member.fold % 2].get(k) == Some(&0.0);
        let witnessed =
            self.members.iter().zip(weights).any(|(own, &weight)| weight > 0.0 && is_small(own));
        match self.fit(&offsets, weights.to_vec()) {
            (_, offset) if offset < 0.0 && !witnessed => {
                self.fit(&self.offsets(0.0), weights.to_vec())
            }
            fitted => fitted,
        }
    }

    /// Adds the classes' offsets to the residuals.
    pub fn with_offset(self, offset: f64) -> Self {
        let [even, odd] = self.offsets(offset);
        self.shifted([&even, &odd])
    }

    /// Adds these offsets in the even folds, and these in the odd ones.
    pub fn shifted(mut self, offsets: [&[f64]; 2]) -> Self {
        let classes = self.residuals.rows;
        let samples = self.residuals.chunks_mut(classes).zip(&self.squared_lengths);
        for ((residuals, yy), member) in samples.zip(&self.members.all) {
            let offsets = offsets[member.fold % 2];
            residuals.iter_mut().zip(offsets).for_each(|(r, offset)| *r += offset * yy);
        }
        self
    }

    pub fn evidence(&self) -> Evidence {
        let frequencies = self.of_known(&self.members.frequencies());
        self.evidence_at(self.fit(&self.offsets(0.0), frequencies.clone()).0, frequencies)
    }

    fn evidence_at(&self, temperature: f64, frequencies: Vec<f64>) -> Evidence {
        let (scales, mut typicalities, mut fits) =
            (self.fair_scales(&frequencies), Vec::new(), Vec::new());
        let samples = self.rows().zip(&self.squared_lengths).zip(&self.members.all);
        for ((((r, _), &yy), member), frequency) in samples.zip(frequencies) {
            let (least, explained) = (r[first_least(r)] / yy, |r: &f64| (1.0 - r / yy).max(0.0));
            let others = r.iter().map(explained).sum::<f64>() - (1.0 - least).max(0.0);
            let [plain, own] = [&[][..], &scales].map(|scales| typicality(r, yy, scales));
            let gain = if plain > 0.0 { own / plain } else { 1.0 };
            typicalities.push((if member.blank { BLANK } else { own }, frequency));
            fits.push(if member.blank {
                [f32::NAN; 3]
            } else {
                [least as f32, others as f32, gain]
            });
        }
        Evidence { temperature, scales, typicalities, fits }
    }

    /// The scores with this offset, or else with the best one. A member whose class was unknown
    /// counts as wrong, and is left out of the other scores.
    pub fn scores(self, offset: Option<f64>) -> Scores {
        let (members, weights) = (self.members, self.members.weights());
        let [known, frequencies] = [&weights, &members.frequencies()].map(|all| self.of_known(all));
        let fitted = offset.is_none().then(|| self.best_offset(&known));
        let offset = offset.or(fitted.map(|fitted| fitted.1)).unwrap_or(0.0);
        let held = self.with_offset(offset);
        // The offset heeds the caller's weights, and the calibration does not.
        let evidence = match fitted.filter(|_| known == frequencies) {
            Some((temperature, _)) => held.evidence_at(temperature, frequencies),
            None => held.evidence(),
        };
        let mut p = vec![0.0; held.residuals.rows];
        let judge = |(r, k): (&[f64], usize)| {
            p.copy_from_slice(r);
            softmax(&mut p, evidence.temperature);
            let brier = dot(&p, &p) + 1.0 - 2.0 * p[k];
            let right = f64::from(first_least(r) == k);
            if r[k].is_finite() { (right, brier, -p[k].ln()) } else { (0.0, 0.0, 0.0) }
        };
        let (right, brier, loss): (Vec<_>, Vec<_>, Vec<_>) = held.rows().map(judge).collect();

        let recall = |own: &std::ops::Range<usize>| {
            let own = || own.clone();
            (weights[own()].iter().sum::<f64>(), mean(&right[own()], &known[own()]))
        };
        let mut recalls = Vec::from_iter(members.classes.iter().map(recall));
        let of_classes = recalls.iter().map(|c| (!c.1.is_nan()).then_some(c.1 as f32)).collect();
        recalls.retain(|class| class.0 > 0.0);
        let sum: f64 = recalls.iter().map(|class| class.1.max(0.0)).sum();
        let mean_recall = sum / recalls.len() as f64;
        // A class that could never be recalled says nothing, unless it is the only other one.
        if recalls.iter().filter(|class| !class.1.is_nan()).count() > 1 {
            recalls.retain(|class| !class.1.is_nan());
        }
        recalls.iter_mut().for_each(|class| class.1 = class.1.max(0.0));
        let total: f64 = known.iter().sum();
        let each =
            (0..known.len()).map(|j| [known[j] / total, brier[j], right[j]].map(|x| x as f32));
        Scores {
            offset,
            estimate: held.estimate,
            accuracy: mean(&right, &weights),
            mean_recall,
            recalls: of_classes,
            shifts: Vec::new(),
            folds: fold_accuracies(members, &right, &weights),
            log_loss: mean(&loss, &known),
            brier: mean(&brier, &known),
            evidence,
            warning: Warning::from_recalls(&recalls),
            each: each.collect(),
        }
    }
}

fn mean(values: &[f64], weights: &[f64]) -> f64 {
    let present = values.iter().zip(weights).filter(|(_, w)| **w > 0.0);
    present.map(|(value, w)| value * w).sum::<f64>() / weights.iter().sum::<f64>()
}

fn fold_accuracies(members: &Members, right: &[f64], weights: &[f64]) -> Vec<Option<f64>> {
    let mut sums = vec![[0.0; 2]; members.all.iter().map(|m| m.fold + 1).max().unwrap_or(0)];
    for ((member, right), weight) in members.all.iter().zip(right).zip(weights) {
        let [part, whole] = &mut sums[member.fold];
        (*part, *whole) = (*part + weight * right, *whole + weight);
    }
    sums.into_iter().map(|[part, whole]| (whole > 0.0).then(|| part / whole)).collect()
}

impl Evidence {
    pub fn calibration(&self) -> Calibration {
        Calibration::new(self.temperature, self.scales.clone(), self.typicalities.clone())
    }
}

impl Scores {
    /// The standard deviation of the folds' accuracies, if there are several.
    pub fn spread(&self) -> Option<f64> {
        let accuracies = || self.folds.iter().flatten();
        let count = accuracies().count() as f64;
        let centre = accuracies().sum::<f64>() / count;
        let variance = accuracies().map(|own| (own - centre).powi(2)).sum::<f64>() / count;
        (count > 1.0).then(|| variance.sqrt())
    }

    /// How far one of the values in `each` exceeds that of `other` on the same members, on average,
    /// and the standard error of that.
    fn excess(&self, other: &Self, value: usize) -> (f64, f64) {
        let pairs = self.each.iter().zip(&other.each);
        let gaps = pairs.map(|(a, b)| (f64::from(a[0]), f64::from(a[value] - b[value])));
        let mean: f64 = gaps.clone().map(|(weight, gap)| weight * gap).sum();
        (mean, gaps.map(|(weight, gap)| (weight * (gap - mean)).powi(2)).sum::<f64>().sqrt())
    }

    /// Whether the Brier score is as good as that of `best`, on the same members, within noise:
    /// the standard error of the difference. On few samples that would excuse a real loss, so it
    /// is capped.
    pub fn matches(&self, best: &Self) -> bool {
        let noise = self.excess(best, 1).1.min(SLIGHT_FRACTION * best.brier);
        self.brier - best.brier <= noise.max(NEGLIGIBLE)
    }

    /// Whether the Brier score is lower than that of `other` by more than a slight fraction.
    pub fn improves_on(&self, other: &Self) -> bool {
        self.brier < (1.0 - SLIGHT_FRACTION) * other.brier - 1e-5
    }

    /// Whether it is also lower by more than the standard error of the difference.
    pub fn clearly_beats(&self, other: &Self) -> bool {
        let (gain, error) = other.excess(self, 1);
        self.improves_on(other) && gain > error
    }

    /// Whether this model, which is smaller than `full`, is surely as good. An apparent gain counts
    /// for nothing, because on few samples the best of many sizes always shows one.
    pub fn can_replace(&self, full: &Self) -> bool {
        let (excess, error) = self.excess(full, 1);
        excess.max(0.0) + error <= NEGLIGIBLE
    }

    /// The warning, if this budgeted model is clearly less accurate than the `full` one.
    pub fn budget_warning(&self, full: &Self) -> Option<Warning> {
        let (loss, error) = full.excess(self, 2);
        (loss > ACCEPTABLE_LOSS.max(error)).then_some(Warning::SmallBudget)
    }
}
