//! The classes' offsets, which make up for unequal sizes and hold an operating point.

use super::{pairs::Pairs, small::SmallTensor, trained::Model};
use crate::{error::Result, job::Job};
use std::sync::Arc;

/// Each class's offset (24), for classes of these total weights, or none if they are all 0.
///
/// A small class explains too little of its own new samples, and a large one too much of every
/// sample. So a class's residual grows by `offset` · κ(y, y) for each factor of e in its size. The
/// offsets are shifted so that the least is 0, which keeps the bound (23) true.
pub fn class_offsets(offset: f64, sizes: &[f64]) -> Vec<f64> {
    if offset == 0.0 {
        return Vec::new();
    }
    let raw = sizes.iter().map(|size| offset * size.max(f64::MIN_POSITIVE).ln());
    let least = raw.clone().fold(f64::INFINITY, f64::min);
    let offsets = Vec::from_iter(raw.map(|own| own - least));
    // Equal weights that were added up in different orders differ in their last digits.
    if offsets.iter().all(|&own| own < 1e-9 * offset.abs()) { Vec::new() } else { offsets }
}

impl Model {
    /// Each class's offset (24), or none if they are all 0.
    pub(crate) fn offsets(&self) -> &[f64] {
        self.pairs.offsets()
    }

    /// The model with one of `shifts` added to each class's offset.
    pub(crate) fn shifted(&self, shifts: &[f64], job: Job) -> Result<Self> {
        let mut offsets = shifts.to_vec();
        offsets.iter_mut().zip(self.offsets()).for_each(|(new, old)| *new = (*new + old).max(0.0));
        match &*self.pairs {
            Pairs::Small(small) => self.with_tensors(SmallTensor::all_of(small)?, &offsets),
            Pairs::Full(all, _) => {
                let pairs = Pairs::Full(all.with_offsets(offsets, job)?, Default::default());
                Ok(Self { pairs: Arc::new(pairs), ..self.clone() })
            }
        }
    }
}
