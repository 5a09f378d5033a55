//! Which samples a search uses, and which of them are held out together.

use crate::data::Batch;
use crate::error::{Error, Result};
use crate::job::memory;
use crate::settings::{Asked, Plan};
use std::ops::Range;

// The default effort. The work grows with the cube of the samples, and of those in a class.
const MOST_SAMPLES: usize = 2500;
const MOST_IN_A_CLASS: usize = 500;
/// Sooner than thin classes below this, leave some out.
const FEWEST_IN_A_CLASS: usize = 8;

pub struct Folds {
    /// Positions in the batch, class after class. The other lists follow this order.
    pub members: Vec<usize>,
    pub weights: Vec<f64>,
    /// From 0 to `count`.
    pub fold: Vec<usize>,
    pub classes: Vec<Range<usize>>,
    pub count: usize,
}

impl Folds {
    pub fn new(batch: &Batch, given: Option<&[i64]>, asked: &Asked, plan: &Plan) -> Result<Self> {
        given.map_or(Ok(()), |given| batch.check_count("folds", given.len()))?;
        let (mut order, mut rng) = (batch.by_class()?, fastrand::Rng::with_seed(asked.seed.into()));
        let mut classes =
            memory::collect(order.chunk_by_mut(|&a, &b| batch.labels[a] == batch.labels[b]))?;
        classes.iter_mut().for_each(|class| rng.shuffle(class));

        let budget = plan.search_samples.unwrap_or(MOST_SAMPLES);
        let total = |classes: &[&mut [usize]], cap: usize| {
            classes.iter().map(|class| class.len().min(cap)).sum::<usize>()
        };
        if total(&classes, FEWEST_IN_A_CLASS) > budget {
            rng.shuffle(&mut classes);
            classes.truncate((budget / FEWEST_IN_A_CLASS).max(2));
            classes.sort_by_key(|class| batch.labels[class[0]]);
        }
        let largest = classes.iter().map(|class| class.len()).max().unwrap_or(0);
        let caps = 1..=largest.min(plan.search_samples.unwrap_or(MOST_IN_A_CLASS));
        let cap = caps.take_while(|&cap| total(&classes, cap) <= budget).last().unwrap_or(1);

        // A thinned class keeps its share of the weight, and the mean weight stays as it was.
        let weight = |class: &[usize]| class.iter().map(|&i| batch.weight(i)).sum::<f64>();
        let whole: f64 = classes.iter().map(|class| weight(class)).sum();
        let kept: f64 = classes.iter().map(|class| weight(&class[..class.len().min(cap)])).sum();
        let mut folds = Self {
            members: Vec::new(),
            weights: Vec::new(),
            fold: Vec::new(),
            classes: Vec::new(),
            count: 0,
        };
        for class in &classes {
            let share =
                if asked.balanced { 1.0 / classes.len() as f64 } else { weight(class) / whole };
            let (members, start) = (&class[..class.len().min(cap)], folds.members.len());
            let factor = share * kept / weight(members);
            folds.members.extend_from_slice(members);
            folds.weights.extend(members.iter().map(|&i| batch.weight(i) * factor));
            folds.classes.push(start..folds.members.len());
        }

        // Dealing the shuffled classes round the folds stratifies them, however small they are.
        let dealt = plan.folds.unwrap_or(5);
        let name = |(position, &i): (usize, &usize)| {
            given.map_or((position % dealt) as i64, |given| given[i])
        };
        let names: Vec<i64> = folds.members.iter().enumerate().map(name).collect();
        let mut distinct = names.clone();
        distinct.sort_unstable();
        distinct.dedup();
        if let [only] = distinct[..] {
            return Err(Error::Data(format!(
                "cross-validation needs at least two folds, but folds holds only {only}"
            )));
        }
        folds.fold =
            names.iter().map(|name| distinct.partition_point(|other| other < name)).collect();
        folds.count = distinct.len();
        Ok(folds)
    }
}
