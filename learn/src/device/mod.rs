//! Training on a few samples, in little code and memory.
//!
//! The samples are never copied. They are read again whenever they are needed, so the memory is a
//! few matrices of their inner products, and the model's file. Every sum is taken in a fixed order,
//! so the file is the same on every processor.
//!
//! The steps are not inlined, so that their frames are not all on the stack at once. Nor are the
//! small loops, so that each is in the code only once.

mod choose;
mod file;
mod held_out;
mod linear;
mod members;
mod memory;
mod one_class;
mod plain;
mod points;
mod scores;
mod train;

pub use members::{MAX_SAMPLES, Samples};
pub use train::train;
