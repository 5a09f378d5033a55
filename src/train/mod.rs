//! Training: classes → one shared factorisation → a small problem for each class → a model.

mod assemble;
mod budget;
mod calls;
mod classes;
mod codes;
mod diagnose;
mod equalize;
mod optimal;
mod paper;
mod principal;
mod probes;
mod problem;
mod response;
mod rounds;
mod span;
mod subset;
mod system;

pub use calls::{admit, admit_classes, on_batch, on_summary};
pub use classes::ClassSpans;
