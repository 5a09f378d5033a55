//! Finding, among a gallery's samples, those that the caller wants to take out.

use super::table::SampleTable;
use crate::data::{Batch, Rows};
use crate::error::Result;
use crate::job::{Job, memory};
use crate::linalg::{Block, Dense};

/// A value may differ from the one that was added by this fraction of the largest that its feature
/// has in the class, as it does after a trip through single precision or a text file.
const SAME: f64 = 1e-6;

impl SampleTable {
    /// The weight that each sample has left once those of `less` are taken out. Unless `weighted`,
    /// each takes out one sample, whatever its weight. If one is missing or too light here, the inner
    /// error gives its position in `less`.
    pub fn weights_without(
        &self,
        less: &Batch,
        weighted: bool,
        job: Job,
    ) -> Result<std::result::Result<Vec<f64>, usize>> {
        let (p, mut weights) =
            (less.x.n_features(), memory::collect(self.weights.iter().copied())?);
        let mut sample = memory::zeroed(p)?;
        for rows in Rows::of(less)? {
            let members = self.members(rows.label);
            let (mut held, mut slack) = (Block::zeros(p, members.len(), job)?, memory::zeroed(p)?);
            self.samples(p)?.gather(&members, &mut held, p);
            for (j, value) in held.iter().enumerate() {
                slack[j % p] = (SAME * value.abs()).max(slack[j % p]);
            }
            for (&i, &weight) in rows.chosen.iter().zip(&rows.weights) {
                job.poll()?;
                less.x.gather(&[i], &mut sample, p);
                let within = |at: usize, share: f64| {
                    let mut pairs = held.col(at).iter().zip(&sample).zip(&slack);
                    pairs.all(|((a, b), slack)| {
                        (a - b).abs() <= share * slack || a.is_nan() && b.is_nan()
                    })
                };
                let present = (0..members.len()).rev().filter(|&at| weights[members[at]] > 0.0);
                let mut copies = Vec::from_iter(present.filter(|&at| within(at, 1.0)));
                // The last exact copy of the same weight goes first, so that removing undoes adding.
                copies.sort_by_key(|&at| (!within(at, 0.0), weights[members[at]] != weight));
                let whole = copies.first().filter(|_| !weighted).map(|&at| weights[members[at]]);
                let mut owed = whole.unwrap_or(weight);
                for own in copies.into_iter().map(|at| members[at]) {
                    let taken = weights[own].min(owed);
                    (weights[own], owed) = (rest(weights[own], taken), rest(owed, taken));
                }
                if owed > 0.0 {
                    return Ok(Err(i));
                }
            }
        }
        Ok(Ok(weights))
    }
}

/// `weight` less `taken`, or 0 if the difference is only rounding. The tolerance allows for a weight
/// that was stored in single precision, but is capped so that removing a very heavy sample cannot
/// take an ordinary copy of it along.
fn rest(weight: f64, taken: f64) -> f64 {
    let noise = (SAME * taken).min(1e-3).max(1e-14 * taken);
    if weight - taken > noise { weight - taken } else { 0.0 }
}
