//! The distinct samples of a batch, and subsets of them that keep the proportions of its classes.

use crate::data::even_cap;
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

/// Thinning leaves whole classes out rather than cut every class below this many samples.
const FEWEST_IN_A_CLASS: usize = 20;
/// This many members stand for a class that is wanted whole. They measure a recall of 0.9999.
const MOST_OF_A_WHOLE_CLASS: usize = 20_000;

/// One distinct sample. It stands for its exact copies too.
#[derive(Clone, Copy)]
pub struct Member {
    /// Its position in the batch.
    pub index: usize,
    /// A random number that follows from its values, so that draws do not depend on the rows' order.
    pub ticket: u64,
    /// The total weight that the caller gave it and its copies.
    pub weight: f64,
    /// Members with the same group are always held out together.
    pub group: usize,
    pub fold: usize,
    /// Whether all its features are zero.
    pub blank: bool,
}

#[derive(Clone)]
pub struct Members {
    /// Class after class, and in the order of their tickets within each class.
    pub all: Vec<Member>,
    /// Each class's range in `all`. Every class of the batch has one, though it may be empty.
    pub classes: Vec<Range<usize>>,
    pub labels: Vec<i64>,
    /// Each class's total weight, and its number of distinct samples, in the whole batch.
    pub totals: Vec<[f64; 2]>,
    /// Whether the classes count equally, whatever their totals.
    pub balanced: bool,
    /// Empty, unless larger classes stand in for those that have only one sample, which cannot be
    /// held out. Then each larger class has a number, and is cut to one sample in every other fold.
    pub cuts: Vec<Option<usize>>,
}

impl Members {
    /// The members as (class, member) pairs.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &Member)> + Clone {
        (0..self.classes.len()).flat_map(|k| self.of_class(k).iter().map(move |member| (k, member)))
    }

    pub fn of_class(&self, k: usize) -> &[Member] {
        &self.all[self.classes[k].clone()]
    }

    pub fn largest_class(&self) -> usize {
        self.classes.iter().map(Range::len).max().unwrap_or(0)
    }

    /// The members as a fraction of all the distinct samples of the classes that have any.
    pub fn fraction_of_classes(&self) -> f64 {
        let present = self.classes.iter().zip(&self.totals).filter(|(own, _)| !own.is_empty());
        self.all.len() as f64 / present.map(|(_, totals)| totals[1]).sum::<f64>()
    }

    /// Whether class k is cut to one sample in the model that is trained without this fold.
    pub fn is_cut(&self, k: usize, fold: usize) -> bool {
        self.cuts.get(k).copied().flatten().is_some_and(|turn| (turn + fold).is_multiple_of(2))
    }

    /// Each class's total weight in the whole batch.
    pub fn sizes(&self) -> Vec<f64> {
        self.totals.iter().map(|totals| totals[0]).collect()
    }

    /// `sizes`, as the model that is trained without this fold has them in proportion.
    pub fn sizes_without(&self, fold: usize) -> Vec<f64> {
        let size = |(k, &[weight, count]): (usize, &[f64; 2])| {
            if self.is_cut(k, fold) { weight / count } else { weight }
        };
        self.totals.iter().enumerate().map(size).collect()
    }

    /// Each member's weight before any balancing, which is what scalings are measured with.
    pub fn natural_weights(&self) -> Vec<f64> {
        Self { balanced: false, ..self.clone() }.weights()
    }

    /// Each member's weight in training and in scores.
    pub fn weights(&self) -> Vec<f64> {
        self.in_proportion(|member| member.weight, |[weight, _]| weight)
    }

    /// Each member's weight in a calibration. The caller's weights are left out, because they say
    /// how much a sample matters, and not how often one like it will come.
    pub fn frequencies(&self) -> Vec<f64> {
        self.in_proportion(|_| 1.0, |[_, count]| count)
    }

    /// `value` of each member, scaled by a factor for each class. The factors keep the sum, and
    /// give the classes the proportions that their `total`s have in the whole batch.
    fn in_proportion(&self, value: fn(&Member) -> f64, total: fn([f64; 2]) -> f64) -> Vec<f64> {
        let sums = (0..self.classes.len()).map(|k| self.of_class(k).iter().map(value).sum::<f64>());
        let sums = Vec::from_iter(sums);
        let wanted = |k: usize| if self.balanced { 1.0 } else { total(self.totals[k]) };
        let present = (0..sums.len()).filter(|&k| sums[k] > 0.0);
        let unit = sums.iter().sum::<f64>() / present.map(wanted).sum::<f64>();
        let mut weights = Vec::from_iter(
            self.iter().map(|(k, member)| value(member) * (wanted(k) * unit / sums[k])),
        );
        if !self.cuts.is_empty() {
            // The members of cut classes together weigh what the classes that they stand for do.
            let cut = Vec::from_iter(self.iter().map(|(k, m)| usize::from(self.is_cut(k, m.fold))));
            let (mut sums, mut classes) = ([0.0; 2], [0.0; 2]);
            weights.iter().zip(&cut).for_each(|(weight, &cut)| sums[cut] += weight);
            self.cuts.iter().for_each(|turn| classes[usize::from(turn.is_none())] += 1.0);
            weights
                .iter_mut()
                .zip(cut)
                .for_each(|(weight, cut)| *weight *= classes[cut] / sums[cut]);
        }
        weights
    }

    /// The members that `keep` accepts, given each one's class and its position in the class.
    pub fn filter(&self, keep: impl Fn(usize, usize, &Member) -> bool) -> Self {
        let (mut all, mut classes) = (Vec::new(), Vec::new());
        for k in 0..self.classes.len() {
            let (start, own) = (all.len(), self.of_class(k).iter().enumerate());
            all.extend(own.filter(|(at, member)| keep(k, *at, member)).map(|(_, member)| *member));
            classes.push(start..all.len());
        }
        let (labels, totals, cuts) = (self.labels.clone(), self.totals.clone(), self.cuts.clone());
        Self { all, classes, labels, totals, cuts, ..*self }
    }

    /// At most `most` members, taken evenly from the classes, and the rest of a `whole` class.
    pub fn sampled(&self, most: usize, whole: Option<i64>, seed: u32) -> Self {
        let mut turn = Vec::from_iter(0..self.classes.len());
        fastrand::Rng::with_seed(seed.into()).shuffle(&mut turn);
        // The classes take turns to give their next member.
        let mut order = Vec::new();
        for (own, &turn) in self.classes.iter().zip(&turn) {
            order.extend((0..own.len()).map(|at| (at, turn)));
        }
        let first_left = (most < order.len()).then(|| *order.select_nth_unstable(most).1);
        let wanted =
            |k: usize, at: usize| Some(self.labels[k]) == whole && at < MOST_OF_A_WHOLE_CLASS;
        self.filter(|k, at, _| wanted(k, at) || first_left.is_none_or(|left| (at, turn[k]) < left))
    }

    /// At most `most` members, for a model that is trained on them alone. Whole classes are left
    /// out rather than all being cut very short.
    pub fn thinned(&self, most: usize, seed: u32) -> Self {
        let (mut counts, mut total) = (vec![0; self.classes.len()], 0);
        for (at, k) in spread_over_sizes(&self.sizes(), seed).into_iter().enumerate() {
            let needed = self.classes[k].len().min(FEWEST_IN_A_CLASS);
            if at < 2 || total + needed <= most {
                (counts[k], total) = (self.classes[k].len(), total + needed);
            }
        }
        let cap = even_cap(counts.iter().copied(), most);
        self.filter(|k, at, _| at < counts[k].min(cap))
    }

    /// The positions of each group's members. The groups come in the order of their first members.
    pub fn groups(&self) -> Vec<Vec<usize>> {
        self.gathered(|member| member.group)
    }

    /// The number of groups in the class of the median member.
    pub fn typical_groups(&self) -> usize {
        let in_class =
            |k| HashSet::<usize>::from_iter(self.of_class(k).iter().map(|m| m.group)).len();
        let counts = Vec::from_iter((0..self.classes.len()).map(in_class));
        let mut counts = Vec::from_iter(self.iter().map(|(k, _)| counts[k]));
        *counts.select_nth_unstable(self.all.len() / 2).1
    }

    /// The positions of each fold's members.
    pub fn folds(&self) -> Vec<Vec<usize>> {
        self.gathered(|member| member.fold)
    }

    fn gathered(&self, key: fn(&Member) -> usize) -> Vec<Vec<usize>> {
        let (mut order, key) = (Vec::from_iter(0..self.all.len()), |j: usize| key(&self.all[j]));
        order.sort_by_key(|&j| key(j));
        let mut sets = Vec::from_iter(order.chunk_by(|&a, &b| key(a) == key(b)).map(<[_]>::to_vec));
        sets.sort_by_key(|set| set[0]);
        sets
    }

    /// The same members, with an empty class for each of these ascending labels that they lack.
    pub fn among(self, labels: &[i64]) -> Self {
        let class = |label| match self.labels.binary_search(label) {
            Ok(k) => (self.classes[k].clone(), self.totals[k]),
            Err(_) => (0..0, [0.0; 2]),
        };
        let (classes, totals) = labels.iter().map(class).unzip();
        Self { classes, totals, labels: labels.to_vec(), ..self }
    }
}

/// The classes in a random order whose beginning covers the whole range of their sizes, so that a
/// few newcomers among many classes are not missed. Each power of two in size takes its turn.
pub fn spread_over_sizes(sizes: &[f64], seed: u32) -> Vec<usize> {
    let (mut order, mut seen) = (Vec::from_iter(0..sizes.len()), BTreeMap::<i64, usize>::new());
    fastrand::Rng::with_seed(seed.into()).shuffle(&mut order);
    let largest = sizes.iter().copied().fold(0.0, f64::max);
    let turn = |k: usize| {
        let octave = (largest / sizes[k] * (1.0 + 1e-9)).log2() as i64;
        (*seen.entry(octave).and_modify(|turn| *turn += 1).or_default(), octave, k)
    };
    let mut turns = Vec::from_iter(order.into_iter().map(turn));
    turns.sort_unstable();
    turns.into_iter().map(|turn| turn.2).collect()
}
