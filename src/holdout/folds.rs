//! Which samples are held out together.

use super::members::{Member, Members};
use crate::data::Batch;
use crate::error::{Error, Result};
use crate::job::{Job, memory};
use crate::settings::{Asked, Plan};

// The default effort. The closed form's work grows with the cube of each.
const MOST_SAMPLES: usize = 2500;
const MOST_IN_A_CLASS: usize = 500;

pub struct Folds {
    /// The samples that real models are scored on.
    pub scored: Members,
    /// Those that the closed form works on.
    pub few: Members,
    /// For each sample of the batch, the fold that holds it out, if any does.
    pub fold_of: Vec<Option<usize>>,
    /// And the position of its first copy.
    pub original: Vec<usize>,
    pub count: usize,
    /// Whether the caller made them, so that even the closed form must hold out whole folds.
    pub given: bool,
    /// Whether the closed form has every sample, and the caller left it free to hold out one at a
    /// time. That is nearer to the final model than a fold, which lacks a fifth of the samples.
    pub singly: bool,
    /// The number of distinct samples in the batch, and the most in one class.
    pub distinct: (usize, usize),
}

impl Folds {
    pub fn new(
        batch: &Batch,
        given: Option<&[i64]>,
        asked: &Asked,
        plan: &Plan,
        job: Job,
    ) -> Result<Self> {
        let mut names = Vec::new();
        if let Some(given) = given {
            batch.check_count("folds", given.len())?;
            names = memory::collect(batch.present().map(|i| given[i]))?;
            names.sort_unstable();
            names.dedup();
        }
        if let [only] = names[..] {
            return Err(Error::Data(format!(
                "cross-validation needs at least two folds, but folds holds only {only}"
            )));
        }
        let group =
            |i: usize| given.map_or(0, |given| names.partition_point(|name| *name < given[i]));
        let (mut members, original) = Members::distinct(batch, group, asked.seed(), job)?;
        if asked.balanced() {
            members = members.select(|k| members.of_class(k).to_vec(), |_| 1.0);
        }

        let (n, most) = (members.all.len(), plan.search_samples.unwrap_or(MOST_SAMPLES));
        let count = if given.is_some() { names.len() } else { plan.folds.unwrap_or(5).min(n) };
        let mut needed = count;
        if given.is_none() {
            // Dealing the shuffled classes round the folds stratifies them, however small they are.
            members.all.iter_mut().zip(0..).for_each(|(member, at)| member.fold = at % count);
            // Each fold costs a training, so large data takes only those that fill the quota.
            needed = (most.saturating_mul(count) / n).clamp(1, count);
        }
        let in_use = |k| members.of_class(k).iter().filter(|m| m.fold < needed).copied().collect();
        let scored =
            members.select(in_use, |k| members.weight(k)).thinned(most, usize::MAX, asked.seed());
        let few =
            members.thinned(most, plan.search_samples.unwrap_or(MOST_IN_A_CLASS), asked.seed());

        let mut fold_of = memory::collect((0..original.len()).map(|i| given.map(|_| group(i))))?;
        scored.all.iter().for_each(|member| fold_of[member.index] = Some(member.fold));
        (0..original.len()).for_each(|i| fold_of[i] = fold_of[original[i]]);
        let distinct = (n, members.classes.iter().map(|class| class.len()).max().unwrap_or(0));
        let singly = given.is_none() && plan.folds.is_none() && few.all.len() == n;
        let folds = Self {
            singly,
            scored,
            few,
            fold_of,
            original,
            count,
            given: given.is_some(),
            distinct,
        };
        folds.check(&members).map(|()| folds)
    }

    /// A sample tells something only if its fold's model knows its class, and another.
    fn check(&self, members: &Members) -> Result<()> {
        let known = |k: usize, fold: usize| {
            members.of_class(k).iter().any(|m| self.fold_of[m.index] != Some(fold))
        };
        let tells = |(k, member): (usize, &Member)| {
            known(k, member.fold)
                && (0..members.classes.len()).any(|other| other != k && known(other, member.fold))
        };
        if self.scored.iter().any(tells) {
            return Ok(());
        }
        let cause = match self.given {
            true => {
                "each class lies in a single fold, as when the groups are the labels: give groups that cut across the classes"
            }
            false => {
                "the classes have only one distinct sample each: add samples, or train without holding any out"
            }
        };
        Err(Error::Data(format!("no held-out sample can be scored, because {cause}")))
    }
}
