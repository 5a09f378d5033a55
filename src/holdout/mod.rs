//! Residuals of samples that a model did not see, and calibration from them.

mod cross;
mod folds;
mod scores;

pub use cross::cross_validate;
pub use folds::Folds;
