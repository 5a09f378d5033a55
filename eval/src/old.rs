//! What a file of an earlier format needs, to give the answers that it always gave.

use crate::views::BLANK;

/// The least typicality that a sample is to have, unless it is all zeros, beside these held-out ones.
///
/// Format 2 held 0 in place of every negative typicality, and format 3 read any calibration without
/// a negative one in that way. A file that is used in place cannot be rewritten, so its samples are
/// raised to 0 instead.
pub fn least_typicality(version: u64, mut held_out: impl Iterator<Item = f32>) -> f32 {
    if version < 4 && !held_out.any(|kept| kept > BLANK && kept < 0.0) { 0.0 } else { BLANK }
}
