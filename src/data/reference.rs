//! A reference is a source for the feature map other than the training samples: landmarks that the
//! caller gave, or the scaling of an earlier model.

use super::{batch::Batch, features::FeatureMap, samples::Samples};
use crate::error::Result;
use crate::job::memory;
use crate::linalg::Matrix;
use crate::settings::Mapping;

pub enum Reference {
    /// The caller's landmarks, as columns. The scaling is measured on them too.
    Samples(Matrix),
    /// A linear model's map, which is used as long as its settings are the ones asked for. A kernel
    /// model's is never passed on, because its landmarks were made from that model's samples.
    Fitted(FeatureMap),
}

impl Reference {
    pub fn n_features(&self) -> usize {
        match self {
            Self::Samples(samples) => samples.nrows(),
            Self::Fitted(map) => map.n_features,
        }
    }

    pub fn samples(&self) -> Option<&Matrix> {
        if let Self::Samples(samples) = self { Some(samples) } else { None }
    }

    pub fn map(&self) -> Option<&FeatureMap> {
        if let Self::Fitted(map) = self { Some(map) } else { None }
    }

    /// The map, if it is one that these settings would use.
    pub fn fitted(&self, asked: &Mapping) -> Option<&FeatureMap> {
        let unlimited = Mapping { landmarks: None, samples_per_landmark: None, ..*asked };
        self.map().filter(|map| map.mapping() == unlimited)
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
