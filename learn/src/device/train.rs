//! From samples to the bytes of a model's file.

use super::members::{Members, Samples};
use super::{choose::choose, linear, memory, one_class};
use alloc::vec::Vec;
use dpl_eval::Result;

/// Trains a small model on at most [`crate::MAX_SAMPLES`] samples, and returns the bytes of its file.
///
/// With a label for each sample, it chooses the scaling and the ridges of a linear model. With no
/// labels, it learns one class under the RBF kernel. The model is calibrated unless no class has two
/// different samples. `legend` is empty, or is the JSON that names the classes, on one line.
// Inlined into a caller that is optimised for speed, it would be optimised for speed too.
#[inline(never)]
pub fn train(samples: Samples, labels: &[i64], legend: &[u8]) -> Result<Vec<u8>> {
    file(samples, labels, legend).map_err(|error| *error)
}

fn file(samples: Samples, labels: &[i64], legend: &[u8]) -> memory::Result<Vec<u8>> {
    let members = Members::new(samples, labels)?;
    if labels.is_empty() {
        one_class::file(&members, legend)
    } else {
        linear::file(&members, &choose(&members)?, legend)
    }
}
