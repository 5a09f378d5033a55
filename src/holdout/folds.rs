//! Which samples are held out together, and in which fold.

use super::members::{Member, Members};
use super::{copies::Distinct, near::group_near_copies, runs::group_runs};
use crate::data::{Batch, Embedding, Scaling};
use crate::error::{Error, Result};
use crate::job::{Job, memory};
use crate::model::Warning;
use crate::settings::{Asked, Kernel, Plan};
use std::collections::HashSet;

/// The most samples that real folds score, by default.
pub const MOST_SCORED: usize = 2500;
/// With many classes they score fewer, so as to hold about this many residuals for each model.
const MOST_RESIDUALS: usize = 1 << 22;
/// Large data skips folds, but not so many that its score rests on fewer groups than this.
const FEWEST_GROUPS: usize = 30;
/// Classes of up to this many groups are too small to lose one while the other classes lose none.
const SMALL_CLASS: usize = 16;

/// How the samples of a batch are held out.
pub struct Folds {
    /// Every distinct sample.
    pub all: Members,
    /// For each sample of the batch, the position of its first copy.
    pub first_copy: Vec<usize>,
    /// For each sample of the batch, its group.
    group_of: Vec<usize>,
    /// The samples that are scored by training a model without their fold.
    pub scored: Split,
    pub count: usize,
    /// Whether the caller gave each sample's fold.
    pub given: bool,
    /// Whether the caller asked for folds in any way, so that the closed form may not replace them.
    pub required: bool,
    /// The caller's limit on the samples that are held out.
    pub most: Option<usize>,
    /// The label of a class that is held out whole.
    whole_class: Option<i64>,
    /// Set if the data leaves it unclear which samples are copies.
    pub warning: Option<Warning>,
    /// The length of an average run, if the rows are in time order.
    pub run_length: Option<usize>,
}

/// Samples to hold out, a fold at a time.
#[derive(Clone)]
pub struct Split {
    pub held: Members,
    /// For each sample of the batch, the fold that does not train on it, if there is one.
    pub fold_of: Vec<Option<usize>>,
    /// Whether it has the folds of `Folds::scored`, or some of them.
    pub(super) is_scored: bool,
    /// Whether there is one fold, and no landmark of the final model is made from its samples. Then
    /// the fold and the final model can share their feature map.
    pub shares_landmarks: bool,
}

impl Split {
    fn new(held: Members, group_of: &[usize]) -> Result<Self> {
        let mut of_group = memory::collect(group_of.iter().map(|_| None))?;
        held.all.iter().for_each(|member| of_group[member.group] = Some(member.fold));
        let fold_of = memory::collect(group_of.iter().map(|&group| of_group[group]))?;
        Ok(Self { held, fold_of, is_scored: false, shares_landmarks: false })
    }

    /// Its first folds: as few as hold `enough` samples.
    pub fn first_folds(&self, enough: usize) -> Self {
        let mut folds = Vec::from_iter(self.held.all.iter().map(|member| member.fold));
        folds.sort_unstable();
        let last = folds[enough.min(folds.len()) - 1];
        Self { held: self.held.filter(|_, _, member| member.fold <= last), ..self.clone() }
    }
}

impl Folds {
    /// `given` is the caller's fold of each sample. Real folds score about `usual` samples, unless
    /// the plan says how many. The batch's values must have been checked.
    pub fn new(
        batch: &Batch,
        given: Option<&[i64]>,
        (asked, plan): (&Asked, &Plan),
        usual: usize,
        job: Job,
    ) -> Result<Self> {
        let named = given.map(|given| ("folds", given));
        let named = named.or(plan.groups.as_deref().map(|groups| ("groups", groups)));
        let numbers = named.map(|(name, values)| numbered(batch, name, values)).transpose()?;
        let Distinct { members: mut all, first_copy, by_chance, mut unclear } =
            Distinct::of(batch, numbers.as_deref(), asked.seed(), job)?;
        if named.is_none() && !by_chance {
            let scaling = Scaling::fit(&asked.map, Some(batch), job)?;
            unclear |= group_near_copies(batch.x, &scaling, &mut all, job)?;
        }
        let run_length = if named.is_none() { group_runs(batch.x, &mut all, job)? } else { None };
        all.balanced = asked.balanced();
        let mut group_of = memory::zeroed(first_copy.len())?;
        all.all.iter().for_each(|member| group_of[member.index] = member.group);
        (0..group_of.len()).for_each(|i| group_of[i] = group_of[first_copy[i]]);

        let (n, groups) = (all.all.len(), all.groups());
        let usual = usual.min((MOST_RESIDUALS / all.classes.len()).max(super::ENOUGH_HELD_OUT));
        let most = plan.search_samples.unwrap_or(if plan.grid_only { n } else { usual });
        // With more folds than a class has groups, each fold would weaken only some of the classes.
        let usual_count =
            Some(all.typical_groups()).filter(|count| (2..5).contains(count)).unwrap_or(5);
        let count = plan.folds.filter(|_| given.is_none()).unwrap_or(usual_count).min(groups.len());
        let count = if given.is_some() { groups.len() } else { count };
        // Each fold costs a training, so large data uses only as many as fill the quota.
        let scarce = if n <= 2 * MOST_SCORED { in_smallest_classes(&all) } else { n };
        let used =
            (most.saturating_mul(count) / n).max(FEWEST_GROUPS * count / groups.len().min(scarce));
        let whole_class = plan.whole_class;
        let used =
            if given.is_some() || whole_class.is_some() { count } else { used.clamp(1, count) };

        // A single fold takes no sample that a landmark is made from, if enough others are left.
        let may_have_kernel = asked.map.kernel != Some(Kernel::Linear);
        let apart = if used == 1 && may_have_kernel {
            unused_for_landmarks(batch, asked, (&all, &group_of), most)?
        } else {
            None
        };
        let shares_landmarks = apart.is_some();
        // Dealing the shuffled classes round the folds stratifies them, however small they are.
        let (dealt, hands) = apart.map_or((groups, count), |apart| (apart, 1));
        all.all.iter_mut().for_each(|member| member.fold = count);
        for (at, group) in dealt.iter().enumerate() {
            let fold = if given.is_some() { all.all[group[0]].group } else { at % hands };
            group.iter().for_each(|&j| all.all[j].fold = fold);
        }

        let held =
            all.filter(|_, _, member| member.fold < used).sampled(most, whole_class, asked.seed());
        let scored = Split { is_scored: true, shares_landmarks, ..Split::new(held, &group_of)? };
        check(&all, &scored, named.map(|named| named.0))?;
        let unclear = unclear && named.is_none() && run_length.is_none();
        let (given, warning) = (given.is_some(), unclear.then_some(Warning::UnclearCopies));
        let (required, most) =
            (given || plan.folds.is_some() || plan.grid_only, plan.search_samples);
        Ok(Self {
            all,
            first_copy,
            group_of,
            scored,
            count,
            given,
            required,
            most,
            whole_class,
            warning,
            run_length,
        })
    }

    /// Has the larger classes stand in for those with only one sample or group, which cannot be
    /// held out. Every class then counts the same. That is done if the caller balances the classes,
    /// or if at least half are so small, since their sizes then say how many samples were enrolled
    /// and not how often each class will come.
    pub fn with_stand_ins(mut self) -> Result<Self> {
        let all = &self.all;
        let is_larger =
            |k: usize| all.of_class(k).iter().any(|m| m.group != all.of_class(k)[0].group);
        let mut turns = 0..;
        let cuts = Vec::from_iter(
            (0..all.classes.len()).map(|k| if is_larger(k) { turns.next() } else { None }),
        );
        let singles = cuts.len() - turns.start;
        let held = self.scored.held.filter(|k, _, _| cuts[k].is_some());
        let wanted = if all.balanced { singles > 0 } else { 2 * singles >= cuts.len() };
        if wanted && !self.given && !held.all.is_empty() {
            let held = Members { cuts, balanced: true, ..held };
            self.scored = Split { is_scored: true, ..Split::new(held, &self.group_of)? };
        }
        Ok(self)
    }

    /// The batch's weights, with 0 for the samples that the model for one fold is not trained on.
    pub fn weights_without(&self, batch: &Batch, split: &Split, fold: usize) -> Result<Vec<f64>> {
        let trains = |i: usize| split.fold_of[i] != Some(fold);
        let only_group = |k: usize| {
            let first = self.all.of_class(k).iter().find(|member| trains(member.index));
            first.filter(|_| split.held.is_cut(k, fold)).map(|member| member.group)
        };
        let only = Vec::from_iter((0..split.held.cuts.len()).map(only_group));
        let uncut = |i: usize| {
            let k = self.all.labels.partition_point(|&label| label < batch.labels[i]);
            only.get(k).copied().flatten().is_none_or(|group| group == self.group_of[i])
        };
        batch.weights_where(|i| trains(i) && (only.is_empty() || uncut(i)))
    }

    /// The members for the closed form to hold out: whole groups, and about `usual` samples unless
    /// the caller said how many, besides any class that is held out whole.
    pub fn for_closed_form(&self, usual: usize, seed: u32) -> Members {
        let most = self.most.unwrap_or(usual);
        let (mut groups, mut count) = (HashSet::new(), 0);
        let mut sizes = vec![0; self.group_of.len()];
        self.all.all.iter().for_each(|member| sizes[member.group] += 1);
        let mut some = self.all.sampled(most, None, seed).all;
        fastrand::Rng::with_seed(seed.into()).shuffle(&mut some);
        for member in some {
            if (count < most || groups.len() < FEWEST_GROUPS) && groups.insert(member.group) {
                count += sizes[member.group];
            }
        }
        groups.extend(self.all.sampled(0, self.whole_class, seed).all.iter().map(|m| m.group));
        self.all.filter(|_, _, member| groups.contains(&member.group))
    }

    /// The blocks in which a search has the closed form leave out `members`.
    ///
    /// A small class that loses one sample is at a disadvantage against the others, which biases
    /// the score and the choice of settings. So where classes are small, a block takes one group of
    /// each.
    pub fn blocks(&self, members: &Members) -> Vec<Vec<usize>> {
        let groups = members.groups();
        let typical = members.typical_groups();
        if self.given || !(2..=SMALL_CLASS).contains(&typical) {
            return groups;
        }
        (0..typical)
            .map(|first| groups[first..].iter().step_by(typical).flatten().copied().collect())
            .collect()
    }

    /// A split that holds out the members `held`, each in the fold that it names.
    pub fn split(&self, held: Members) -> Result<Split> {
        Split::new(held, &self.group_of)
    }
}

/// The members of the classes that are less than twice as large as the smallest. The offset for
/// unequal classes rests on those.
fn in_smallest_classes(all: &Members) -> usize {
    let counts = all.classes.iter().map(|own| own.len());
    let least = counts.clone().min().unwrap_or(1);
    counts.filter(|&count| count < 2 * least).sum()
}

/// The groups that no landmark is made from, if every class has its share of `most` members there.
fn unused_for_landmarks(
    batch: &Batch,
    asked: &Asked,
    (all, group_of): (&Members, &[usize]),
    most: usize,
) -> Result<Option<Vec<Vec<usize>>>> {
    let mut used = vec![false; group_of.len()];
    Embedding::ingredients(batch, asked)?.into_iter().for_each(|i| used[group_of[i]] = true);
    let enough = |k: usize| {
        let (own, share) = (all.of_class(k), most.div_ceil(all.classes.len()));
        own.len() >= 5 * share && own.iter().filter(|member| !used[member.group]).count() >= share
    };
    let groups = || all.groups().into_iter().filter(|group| !used[all.all[group[0]].group]);
    Ok((0..all.classes.len()).all(enough).then(|| groups().collect()))
}

/// The caller's folds or groups, numbered from 0.
fn numbered(batch: &Batch, name: &str, values: &[i64]) -> Result<Vec<usize>> {
    batch.check_count(name, values.len())?;
    let mut sorted = memory::collect(batch.present().map(|i| values[i]))?;
    sorted.sort_unstable();
    sorted.dedup();
    if let [only] = sorted[..] {
        return Err(Error::Data(format!(
            "cross-validation needs at least two {name}, but {name} holds only {only}"
        )));
    }
    memory::collect(values.iter().map(|value| sorted.partition_point(|other| other < value)))
}

/// Refuses a split that can score nothing. A held-out sample can be scored only if its fold's model
/// knows its class, and another class if there are several.
fn check(all: &Members, split: &Split, named: Option<&str>) -> Result<()> {
    let known = |k: usize, fold: usize| {
        all.of_class(k).iter().any(|member| split.fold_of[member.index] != Some(fold))
    };
    let can_be_scored = |(k, member): (usize, &Member)| {
        let mut others = (0..all.classes.len()).filter(|&other| other != k);
        known(k, member.fold)
            && (all.classes.len() == 1 || others.any(|other| known(other, member.fold)))
    };
    if split.held.iter().any(can_be_scored) {
        return Ok(());
    }
    let cause = match named {
        Some(_) => {
            "each class lies in a single fold, as when the groups are the labels: give groups that cut across the classes, or several for each class"
        }
        None => {
            "the classes have only one distinct sample each: add samples, or train without holding any out"
        }
    };
    Err(Error::Data(format!("no held-out sample can be scored, because {cause}")))
}
