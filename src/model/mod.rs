//! From samples to residuals, and the labels, probabilities and familiarity that follow from them.

mod blocks;
mod calibration;
mod classify;
mod compact;
mod decide;
mod described;
mod dictionaries;
mod drift;
mod files;
mod import;
mod labels;
mod narrowed;
mod offsets;
mod pairs;
mod reconstruct;
mod report;
mod residuals;
mod room;
mod rounding;
mod screen;
mod singles;
mod small;
mod stored;
mod trained;
mod views;
mod warning;

pub(crate) use calibration::Calibration;
pub use decide::Decisions;
pub use dictionaries::{Dictionaries, Pair};
pub use offsets::class_offsets;
pub use report::{Candidate, Report, Search, Stop};
pub use room::{Extras, Room, SmallSize};
pub use trained::{Model, Witnesses};
pub use views::{BLANK, first_least, softmax, softmax_about, typicality};
pub use warning::{ACCEPTABLE_LOSS, Warning};
