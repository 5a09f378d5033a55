//! Class statistics. Scatters add, so they can be gathered in any order and in any place, and
//! taken apart again.

mod add;
mod class;
mod forget;
mod gathered;
mod merge;
mod remove;
mod stored;

pub use gathered::Statistics;
