//! Choosing settings: the closed form shortlists, and real models on real folds decide.

mod grid;
mod search;
mod settle;
mod shortlist;
mod table;

pub use search::tune;
