//! Residuals of samples that a model did not see, and calibration from them.

mod calibrate;
mod closed;
mod cross;
mod estimator;
mod folds;
mod members;
mod residuals;
mod scores;
mod training;

pub use calibrate::{calibrate, train, train_weighted};
pub use closed::speaks_for;
pub use cross::cross_validate;
pub use estimator::Estimator;
pub use folds::Folds;
pub use residuals::{held_out_residuals, held_out_residuals_into};
pub use scores::{HeldOut, Scores};
