//! Residuals of samples that a model did not see, and calibration from them.

mod calibrate;
mod closed;
mod cross;
mod estimator;
mod folds;
mod members;
mod scores;

pub use calibrate::{calibrate, train, train_weighted};
pub use closed::speaks_for;
pub use cross::cross_validate;
pub use estimator::Estimator;
pub use folds::Folds;
pub use scores::{HeldOut, Scores};
