//! The candidates that have been scored, and which of them wins.

use crate::data::{Batch, Reference};
use crate::holdout::Scores;
use crate::model::{Candidate, SmallSize};
use crate::settings::{Asked, Bias, Kernel, Mapping, Settings};
use std::cmp::Ordering;

/// A candidate, and its scores in full.
#[derive(Clone)]
pub struct Row {
    pub candidate: Candidate,
    /// `None` if it could not be factored.
    pub scores: Option<Scores>,
    /// What its model keeps, if that is a small one.
    pub kept: Option<SmallSize>,
    /// Whether it was scored as the first codes of another row's model.
    pub truncated: bool,
}

impl Row {
    pub fn new(c: Candidate, scores: Option<Scores>) -> Self {
        let of = |score: fn(&Scores) -> f64| scores.as_ref().map(score).filter(|x| x.is_finite());
        let candidate = Candidate {
            rare_offset: of(|s| s.offset).unwrap_or(0.0),
            accuracy: of(|s| s.accuracy),
            accuracy_spread: scores.as_ref().filter(|_| !c.estimate).and_then(Scores::spread),
            mean_recall: of(|s| s.mean_recall),
            log_loss: of(|s| s.log_loss),
            brier: of(|s| s.brier),
            ..c
        };
        Self {
            candidate,
            scores: scores.filter(|s| s.brier.is_finite()),
            kept: None,
            truncated: false,
        }
    }

    pub fn brier(&self) -> f64 {
        self.candidate.brier.unwrap_or(f64::INFINITY)
    }

    pub fn improves_on(&self, other: &Self) -> bool {
        self.is_ahead(other, Scores::improves_on)
    }

    pub fn clearly_beats(&self, other: &Self) -> bool {
        self.is_ahead(other, Scores::clearly_beats)
    }

    /// A candidate that cannot be factored is behind any that can, and any with a stronger ridge.
    fn is_ahead(&self, other: &Self, compare: fn(&Scores, &Scores) -> bool) -> bool {
        match (&self.scores, &other.scores) {
            (Some(own), Some(other)) => compare(own, other),
            (None, None) => self.candidate.gamma > other.candidate.gamma,
            (own, _) => own.is_some(),
        }
    }
}

/// The first row with the least Brier score, among those that are not truncated. There is one.
pub fn best(rows: &[Row]) -> &Row {
    let whole = rows.iter().filter(|row| !row.truncated);
    whole
        .reduce(|best, row| if row.brier() < best.brier() - 1e-12 { row } else { best })
        .unwrap_or(&rows[0])
}

/// What the size of a candidate's model depends on.
#[derive(Clone, Copy)]
pub struct Shape {
    pub features: usize,
    pub classes: usize,
    /// The samples in the largest class.
    pub largest: usize,
    /// The landmarks that a kernel gets unless a candidate has fewer.
    pub landmarks: usize,
    /// Whether those are the caller's, and not made from the samples.
    pub given: bool,
}

impl Shape {
    pub fn new(asked: &Asked, batch: &Batch, reference: Option<&Reference>) -> Self {
        let (map, counts) = (&asked.map, Vec::from_iter(batch.counts().into_values()));
        let given = reference.and_then(Reference::samples).map(|x| x.ncols());
        // Classes that are too small for a mean of their own share theirs.
        let each = map.samples_per_landmark();
        let leftovers: usize = counts.iter().filter(|&&count| count < each).sum();
        let means = counts.iter().map(|count| count / each).sum::<usize>() + leftovers / each;
        Self {
            features: batch.x.n_features(),
            classes: counts.len(),
            largest: counts.iter().copied().max().unwrap_or(0),
            landmarks: given.unwrap_or(map.landmarks().min(means).max(1)),
            given: given.is_some(),
        }
    }

    /// The length of a mapped sample.
    pub fn dimension(&self, c: &Candidate) -> usize {
        match (c.kernel, c.landmarks) {
            (Kernel::Linear, _) => self.features + usize::from(c.bias > 0.0),
            (_, 0) => self.landmarks,
            (_, landmarks) => landmarks.min(self.landmarks),
        }
    }

    /// The most dimensions that a class can span.
    pub fn rank(&self, c: &Candidate) -> usize {
        self.largest.min(self.dimension(c))
    }

    /// The atoms that it trains.
    pub fn atoms(&self, c: &Candidate) -> usize {
        with(&Asked::default(), c).settings(self.rank(c)).atoms
    }

    /// The codes that it keeps in each class.
    pub fn codes(&self, c: &Candidate) -> usize {
        if c.rank > 0 { c.rank.min(self.atoms(c)) } else { self.atoms(c) }
    }

    /// The count of numbers in its model.
    fn size(&self, c: &Candidate) -> f64 {
        let landmark = if c.kernel == Kernel::Linear { 0 } else { self.features };
        self.dimension(c) as f64
            * (2.0 * self.classes as f64 * self.codes(c) as f64 + landmark as f64)
    }

    /// The smallest model whose scores are `as_good` as the best, and the better of two that size.
    pub fn winner<'a>(&self, rows: &'a [Row], as_good: fn(&Scores, &Scores) -> bool) -> &'a Row {
        let (best, size) = (best(rows), |row: &Row| self.size(&row.candidate));
        let order = |a: &&Row, b: &&Row| {
            size(a).total_cmp(&size(b)).then((a.brier() as f32).total_cmp(&(b.brier() as f32)))
        };
        let good = |row: &&Row| row.scores.iter().zip(&best.scores).any(|(a, b)| as_good(a, b));
        rows.iter().filter(good).min_by(order).unwrap_or(best)
    }
}

/// Simpler first: the plainer kernel and scaling, the wider kernel, fewer landmarks, the stronger
/// ridge, the weaker λ and τ, fewer atoms, and fewer codes. Neighbours in this order share the
/// most work.
pub fn simpler(a: &Candidate, b: &Candidate) -> Ordering {
    let key = |c: &Candidate| {
        let (landmarks, atoms) = (c.landmarks.wrapping_sub(1), c.atoms.wrapping_sub(1));
        let map = (c.kernel, c.standardize, c.bias, c.width.map(|width| -width), landmarks);
        (map, -c.gamma, c.lambda, c.tau, atoms, c.rank.wrapping_sub(1), c.estimate)
    };
    key(a).partial_cmp(&key(b)).unwrap_or(Ordering::Equal)
}

/// The settings that train a candidate, apart from its offset.
pub fn with(asked: &Asked, c: &Candidate) -> Asked {
    let map = Mapping {
        standardize: Some(c.standardize),
        bias: Some(match c.bias {
            0.0 => Bias::None,
            bias if bias.is_finite() => Bias::Value(bias),
            _ => Bias::Auto,
        }),
        kernel: Some(c.kernel),
        width: c.width,
        landmarks: Some(c.landmarks).filter(|&landmarks| landmarks > 0).or(asked.map.landmarks),
        ..asked.map
    };
    let atoms = Some(c.atoms).filter(|&atoms| atoms > 0);
    let rank = Some(c.rank).filter(|&rank| rank > 0);
    let [tau, lambda, gamma] = [c.tau, c.lambda, c.gamma].map(Some);
    Asked { map, atoms, rank, tau, lambda, gamma, ..*asked }
}

/// The candidate that these settings describe. A bias that is yet to be measured is infinite.
pub fn candidate_of(asked: &Asked, shape: &Shape) -> Candidate {
    let (map, Settings { tau, lambda, gamma, rank, .. }) = (&asked.map, asked.settings(0));
    let bias = match map.bias() {
        Bias::None => 0.0,
        Bias::Auto => f64::INFINITY,
        Bias::Value(value) => value,
    };
    let (standardize, kernel, atoms) = (map.standardize(), map.kernel(), asked.atoms.unwrap_or(0));
    let width = (kernel != Kernel::Linear).then(|| map.width());
    let landmarks = map.landmarks.filter(|_| width.is_some() && !shape.given).unwrap_or(0);
    Candidate {
        standardize,
        kernel,
        width,
        bias,
        atoms,
        landmarks,
        rank,
        tau,
        lambda,
        gamma,
        ..Candidate::default()
    }
}
