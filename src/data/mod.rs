//! From the caller's samples to class statistics.

mod agreement;
mod batch;
mod class;
mod features;
mod kernel;
mod landmarks;
mod legend;
mod samples;
mod scaling;
mod standardizer;
mod statistics;
mod stored;
mod strays;
mod summary;

pub use batch::{Batch, ascending_order, too_few_classes};
pub use features::{Embedding, FeatureMap, Inputs, with_source};
pub use kernel::KernelFunction;
pub use landmarks::Points;
pub use samples::{Element, Samples, extent};
pub use scaling::Scaling;
pub use statistics::Statistics;
pub use stored::MapHeader;
pub use strays::typical_size;
pub use summary::Summary;
