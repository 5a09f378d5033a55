//! Residuals of samples that a model did not see, and calibration from them.

mod closed;
mod cross;
mod folds;
mod members;
mod scores;

pub use closed::{Estimator, speaks_for};
pub use cross::cross_validate;
pub use folds::Folds;
pub use scores::{HeldOut, Scores};
