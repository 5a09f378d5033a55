//! From the caller's samples to class statistics.

mod accumulate;
mod batch;
mod class;
mod features;
mod kernel;
mod samples;
mod scaling;
mod statistics;
mod stored;

pub use batch::{Batch, ascending_order, too_few_classes};
pub use class::Class;
pub use features::{FeatureMap, Inputs};
pub use kernel::KernelFunction;
pub use samples::{Element, Samples, extent};
pub use scaling::Scaling;
pub use statistics::Statistics;
pub use stored::MapHeader;
