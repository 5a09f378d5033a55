//! From the caller's samples and labels to what training reads.

mod agreement;
mod batch;
mod element;
mod embedding;
mod feature_names;
mod features;
mod kernel;
mod landmarks;
mod legend;
mod ownership;
mod samples;
mod scaling;
mod standardizer;
mod stored;
mod strays;
mod summary;
mod table;

pub use batch::{Batch, ascending_order, too_few_classes};
pub use element::Element;
pub use embedding::{Embedding, Reference, with_source};
pub use feature_names::FeatureNames;
pub use features::{FeatureMap, Inputs};
pub use kernel::KernelFunction;
pub use legend::Legend;
pub use ownership::Narrowing;
pub(crate) use ownership::PARALLEL;
pub use samples::{Samples, extent};
pub use scaling::Scaling;
pub use stored::MapHeader;
pub use strays::typical_size;
pub use summary::Summary;
