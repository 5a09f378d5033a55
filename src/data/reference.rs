//! A reference is a source for the feature map other than the training samples: landmarks that the
//! caller gave, or the map of an earlier model or of a gallery.

use super::{batch::Batch, features::FeatureMap, samples::Samples};
use crate::error::Result;
use crate::job::memory;
use crate::linalg::{Cholesky, Matrix};
use crate::settings::Mapping;
use std::sync::Arc;

pub enum Reference {
    /// The caller's landmarks, as columns. The scaling is measured on them too.
    Samples(Matrix),
    /// A model's map, which is used as long as its settings are the ones asked for.
    Fitted(FeatureMap),
    /// A gallery's map, ready for training on the gallery's samples.
    Embedded { map: FeatureMap, whitening: Option<Arc<Cholesky>> },
}

impl Reference {
    pub fn samples(&self) -> Option<&Matrix> {
        if let Self::Samples(samples) = self { Some(samples) } else { None }
    }

    pub fn map(&self) -> Option<&FeatureMap> {
        match self {
            Self::Samples(_) => None,
            Self::Fitted(map) | Self::Embedded { map, .. } => Some(map),
        }
    }

    /// The map, if it is one that these settings would use.
    pub fn fitted(&self, asked: &Mapping) -> Option<&FeatureMap> {
        self.map().filter(|map| map.mapping() == *asked)
    }
}

/// Calls `work` with the samples that scales are measured on: the reference's, or else the batch.
pub fn with_source<T>(
    reference: Option<&Reference>,
    batch: Option<&Batch>,
    work: impl FnOnce(Option<&Batch>) -> Result<T>,
) -> Result<T> {
    let Some(x) = reference.and_then(Reference::samples).map(Samples::columns) else {
        return work(batch);
    };
    work(Some(&Batch::new(&x, &memory::zeroed(x.n_samples())?, None)?))
}
