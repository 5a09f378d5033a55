//! The two things that a `dpl_stats` can hold: a table of samples, or a stream of class summaries.

mod class;
mod holdings;
mod matching;
mod scatter;
mod stored;
mod stream;
mod table;

pub use holdings::Holdings;
pub use stored::{check_stored, read_stream, read_table};
pub use stream::Stream;
pub use table::SampleTable;
