//! Galleries and streams, which collect samples over many calls and train models at any time.
//!
//! A gallery is its samples: training from it is training on them, and forgetting is deleting them.
//! When they pass `keep_bytes` it becomes a stream, which holds only a summary of each class.

mod add;
mod agreement;
mod features;
mod files;
mod forget;
mod handle;
mod merge;
mod names;
mod nearest;
mod offset;
mod reduce;
mod train;

pub use handle::Statistics;
