//! Equal rows: copies of one sample, or separate samples that happen to have the same features?
//!
//! A photo that is in the data twice is one sample, and will not come again. The rows of a small
//! table of categories are separate samples, and new ones will equal them too.

use super::{batch::Batch, samples::Samples};
use crate::{error::Result, job::Job};

/// The most rows on which the chance that two rows are equal is measured.
const PROBES: usize = 2000;
/// Equal rows are put down to chance if they are at most this many times as common as they would
/// be if the two halves of a row were independent.
const CHANCE: f64 = 3.0;
/// They are copies if they are this many times as common as that.
const BEYOND_HALVES: f64 = 30.0;
/// They are also copies if they are this many times as common as under independent features.
const BEYOND_FEATURES: f64 = 1000.0;
/// Data looks like a table of categories if its average row occurs this often.
const OFTEN: usize = 8;
/// Such data is in doubt, even if its rows look like copies, up to this many distinct rows.
const FEW_KINDS: usize = 64;

/// What the equal rows of a batch are.
pub struct EqualRows {
    /// Whether they are separate samples.
    pub by_chance: bool,
    /// Whether that is in doubt, and concerns enough rows to matter.
    pub unclear: bool,
}

impl EqualRows {
    /// `prints` are the fingerprints of the batch's samples, or of some of them.
    pub fn of(batch: &Batch, prints: &[u64], job: Job) -> Result<Self> {
        let repeats = tallies(prints.to_vec());
        let rows: usize = repeats.iter().sum();
        if rows == repeats.len() {
            return Ok(Self { by_chance: false, unclear: false });
        }
        let (probes, p) = (batch.drawn(PROBES, 0)?, batch.x.n_features());
        let equal_in = |features| equal_pairs(&batch.x.features(features), &probes, job);
        let observed = equal_in(0..p)?;

        // Two rows are equal if both their halves are. Taking only the halves as independent allows for
        // features that depend on their neighbours, as one-hot columns do.
        let by_halves = equal_in(0..p / 2)? * equal_in(p / 2..p)?;
        let mut few_values = observed > 0.0 && observed <= BEYOND_HALVES * by_halves;
        // The halves prove nothing if one is nearly constant, so the single features are asked too,
        // as in (34).
        let (mut by_features, mut next) = (1.0, 0);
        while few_values && next < p {
            by_features *= equal_in(next..next + 1)?;
            (few_values, next) = (observed <= BEYOND_FEATURES * by_features, next + 1);
        }
        if few_values && observed <= CHANCE * by_halves {
            return Ok(Self { by_chance: true, unclear: false });
        }
        let often = rows >= OFTEN * repeats.len();
        let matters = 4 * repeats.iter().filter(|&&count| count > 1).sum::<usize>() >= rows;
        let unclear = if few_values { matters } else { often && repeats.len() <= FEW_KINDS };
        Ok(Self { by_chance: few_values && often, unclear })
    }
}

/// The fraction of the pairs of chosen rows that are equal.
fn equal_pairs(x: &Samples, chosen: &[usize], job: Job) -> Result<f64> {
    if x.n_features() == 0 {
        return Ok(1.0);
    }
    let pairs = |count: usize| (count * (count - 1)) as f64;
    let equal: f64 = tallies(x.fingerprints(chosen, job)?).into_iter().map(pairs).sum();
    Ok(equal / pairs(chosen.len()))
}

/// How often each distinct value occurs.
fn tallies(mut values: Vec<u64>) -> Vec<usize> {
    values.sort_unstable();
    values.chunk_by(u64::eq).map(<[u64]>::len).collect()
}
