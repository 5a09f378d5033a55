//! Near copies, such as the frames of a video clip, or one photo saved at two precisions.
//!
//! They show as clusters within a class that are tight beside their distance from the rest of it.
//! Each such cluster becomes a group, so that no sample is held out while its twin trains.

use super::clusters::{Cluster, Tree, clusters};
use super::members::Members;
use crate::data::{Samples, Scaling};
use crate::error::{Error, Result};
use crate::job::{Job, memory};
use crate::linalg::{Dense, add_multiple, dot};

/// A larger class is cut into pieces of at most this size, so that the time stays linear.
const PIECE: usize = 512;
/// About how many samples of large data are clustered to see whether it has any near copies.
const SURVEYED: usize = 10_000;
/// The gaps that may mark copies, least first. A cluster's gap is its distance from the nearest
/// other sample, divided by the longest step that is needed to connect it.
const GAPS: [f64; 5] = [1.5, 2.0, 3.0, 5.0, 10.0];
/// A gap marks copies if this many times as many samples have it as would by chance.
const BEYOND_CHANCE: f64 = 1.75;
/// A cluster with more samples than this might be one style of its class, rather than copies.
const MOST_COPIES: usize = 8;
/// The gap that such a cluster needs, if samples have at least this many features, as images do.
const GAP_AMONG_MANY_FEATURES: (f64, usize) = (3.0, 16);
/// The gap that it needs among fewer features, where wide gaps are common.
const GAP_AMONG_FEW_FEATURES: f64 = 30.0;

/// Puts near copies into one group. Returns whether most samples are in clusters so large that
/// only the caller can say if they are copies.
pub fn group_near_copies(
    x: &Samples,
    scaling: &Scaling,
    members: &mut Members,
    job: Job,
) -> Result<bool> {
    let p = x.n_features();
    let flops = |samples: usize| {
        samples as f64 * members.largest_class().min(PIECE) as f64 * (p + 100) as f64
    };
    let pieces = job.map(flops(members.all.len()), 0..members.classes.len(), |k, job| {
        let indices = members.of_class(k).iter().map(|member| member.index).collect();
        cut(x, scaling, indices, job)
    })?;
    let pieces = Vec::from_iter(pieces.iter().flatten());
    let every = |step: usize| {
        let tree = |piece: &&Vec<usize>, job: Job| clusters(scaling.points(x, piece, job)?, job);
        let trees = job.map(flops(members.all.len() / step), pieces.iter().step_by(step), tree)?;
        Ok::<_, Error>(Forest {
            trees,
            large_gap: if p >= GAP_AMONG_MANY_FEATURES.1 {
                GAP_AMONG_MANY_FEATURES.0
            } else {
                GAP_AMONG_FEW_FEATURES
            },
        })
    };
    // Most large data has no near copies, which some of its pieces are enough to show.
    let step = members.all.len() / SURVEYED;
    if step > 1 {
        let some = every(step)?;
        if some.gap_of_copies().is_none() {
            return Ok(some.is_doubtful());
        }
    }

    let forest = every(1)?;
    let gap = forest.gap_of_copies().unwrap_or(GAPS[GAPS.len() - 1]);
    let mut group_of = memory::collect(0..x.n_samples())?;
    for (piece, tree) in pieces.iter().zip(&forest.trees) {
        let firsts = tree.outermost(&|cluster, all| forest.are_copies(cluster, all, gap));
        for (&index, first) in piece.iter().zip(firsts) {
            group_of[index] = first.map_or(index, |first| piece[first]);
        }
    }
    members.all.iter_mut().for_each(|member| member.group = group_of[member.index]);
    Ok(forest.is_doubtful())
}

/// The trees of clusters of some pieces.
struct Forest {
    trees: Vec<Tree>,
    /// The least gap that counts for a cluster of more than a few samples.
    large_gap: f64,
}

impl Forest {
    fn is_tight(&self, cluster: &Cluster, gap: f64) -> bool {
        cluster.gap >= if cluster.size <= MOST_COPIES { gap } else { gap.max(self.large_gap) }
    }

    /// Whether a cluster among `all` points is one of copies. Those have the gap, and leave enough
    /// of their class behind for it to be learnt without them.
    fn are_copies(&self, cluster: &Cluster, all: usize, gap: f64) -> bool {
        self.is_tight(cluster, gap) && cluster.size <= MOST_COPIES.max(all / 4).min(2 * all / 3)
    }

    /// The fraction of the samples that are in a cluster that `accept` takes.
    fn fraction_in(&self, accept: &dyn Fn(&Cluster, usize) -> bool) -> f64 {
        let all = self.trees.iter().flat_map(|tree| tree.outermost(accept));
        let (inside, count) =
            all.fold((0, 0usize), |(a, b), first| (a + usize::from(first.is_some()), b + 1));
        inside as f64 / count as f64
    }

    /// The gap that far more samples have than chance explains. Of points that are scattered
    /// in a plane, about 1 / gap² are in such a cluster, and fewer in more dimensions.
    fn gap_of_copies(&self) -> Option<f64> {
        let fraction = |gap| self.fraction_in(&|cluster, all| self.are_copies(cluster, all, gap));
        let least = GAPS.into_iter().find(|&gap| fraction(gap) >= BEYOND_CHANCE / (gap * gap))?;
        // A wider gap that finds the same samples does not also join distinct ones that are alike.
        let found = fraction(least);
        GAPS.into_iter().rfind(|&gap| fraction(gap) >= found)
    }

    /// Whether many samples are in tight clusters so large that they may be either clips or styles.
    fn is_doubtful(&self) -> bool {
        let doubtful = |c: &Cluster, all: usize| {
            self.is_tight(c, GAP_AMONG_MANY_FEATURES.0)
                && c.size > MOST_COPIES
                && c.size * c.size > all
                && 3 * c.size <= 2 * all
        };
        self.fraction_in(&doubtful) >= 1.0 / 3.0
    }
}

/// Halves a class until its pieces are small. Each cut is across the line between two of its
/// samples, along which near copies hardly differ, so it seldom parts them.
fn cut(x: &Samples, scaling: &Scaling, indices: Vec<usize>, job: Job) -> Result<Vec<Vec<usize>>> {
    let middle = indices.len() / 2;
    if indices.len() <= PIECE {
        return Ok(vec![indices]);
    }
    let ends = scaling.points(x, &[indices[0], indices[middle]], job)?;
    let (mut line, mut along) = (ends.col(0).to_vec(), Vec::new());
    add_multiple(&mut line, -1.0, ends.col(1));
    for chosen in indices.chunks(32) {
        job.poll()?;
        let points = scaling.points(x, chosen, job)?;
        along.extend(points.chunks(points.rows).map(|point| dot(point, &line)).zip(chosen));
    }
    along.select_nth_unstable_by(middle, |a, b| a.0.total_cmp(&b.0));
    let half = |half: &[(f64, &usize)]| cut(x, scaling, half.iter().map(|s| *s.1).collect(), job);
    Ok([half(&along[..middle])?, half(&along[middle..])?].concat())
}
