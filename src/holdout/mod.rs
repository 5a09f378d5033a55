//! Residuals of samples that a model was not trained on, and the scores and calibration from them.
//!
//! `Folds` says which samples are held out together. Their residuals come from the `ClosedForm`
//! where it is as good as the model itself, and otherwise from real folds (`CrossValidator`).

mod algebra;
mod calibrate;
mod closed;
mod clusters;
mod complete;
mod copies;
mod cross;
mod excerpt;
mod fairness;
mod folds;
mod found;
mod likelihood;
mod members;
mod near;
mod operating;
mod residuals;
mod ridge;
mod runs;
mod scatters;
mod scores;
mod shortfall;
mod validate;
mod witnesses;

pub use calibrate::{ENOUGH_HELD_OUT, calibrate, too_few};
pub use closed::ClosedForm;
pub use cross::{CrossValidator, Trial};
pub use excerpt::Excerpt;
pub use folds::{Folds, MOST_SCORED, Split};
pub use members::Members;
pub use scores::Scores;
pub use witnesses::witnesses;
