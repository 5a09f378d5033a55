//! From samples to residuals, and the labels and probabilities that follow from them.

mod classify;
mod dictionaries;
mod import;
mod probability;
mod report;
mod residuals;
mod screen;
mod stored;
mod trained;
mod warning;

pub use dictionaries::{Dictionaries, Pair};
pub use probability::{first_least, softmax};
pub use report::{Candidate, Report, Search, Stop};
pub use trained::Model;
pub use warning::Warning;
