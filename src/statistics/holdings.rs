//! All that a gallery's file holds.

use super::{stream::Stream, table::SampleTable};
use crate::data::{Legend, Reference};
use crate::options::Recipe;
use std::{collections::BTreeMap, sync::Arc};

/// The limit on a gallery's samples, unless the caller sets another.
const KEEP_BYTES: u64 = 256 << 20;

#[derive(Default)]
pub struct Holdings {
    /// 0 until the first batch.
    pub n_features: usize,
    /// A stream has samples only if it came from an old file, in which some classes kept theirs. They
    /// are in its summaries too, and are kept only to be read.
    pub table: SampleTable,
    pub stream: Option<Stream>,
    pub recipe: Recipe,
    pub reference: Option<Arc<Reference>>,
    pub keep_bytes: Option<u64>,
    pub legend: Legend,
}

impl Holdings {
    /// The total weight of each class.
    pub fn sizes(&self) -> &BTreeMap<i64, f64> {
        self.stream.as_ref().map_or(&self.table.sizes, |stream| &stream.sizes)
    }

    /// The most bytes of samples to keep, in a call whose options may have a limit of their own.
    pub fn limit(&self, given: Option<u64>) -> u64 {
        given.or(self.keep_bytes).unwrap_or(KEEP_BYTES)
    }
}
