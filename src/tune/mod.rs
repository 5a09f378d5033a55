//! The one way from samples to a model:
//!
//! who is held out together → choose what the caller left unset → solve → shrink → calibrate
//!
//! `train` and `tune` differ only in what they may choose. Both start with the closed form on a few
//! hundred samples (`shortlist`). Tuning then tries its finalists on real folds (`finals`).

mod choose;
mod finals;
mod grid;
mod one_class;
mod plain;
mod plain_budget;
mod residuals;
mod search;
mod search_budget;
mod shortlist;
mod shrink;
mod space;
mod table;
mod verdict;

pub use choose::Chooser;
pub use plain::{train, train_weighted};
pub use residuals::{for_each_held_out, held_out_residuals, held_out_residuals_into};
pub use search::tune;
