//! What each column of a file is: the label, the group, a feature, a category or ignored. That is
//! decided once, when a model or a gallery is started, and stored with it as a [`Schema`].

mod arrays;
mod batch;
mod by_name;
mod by_position;
mod categories;
mod classes;
mod columns;
mod contents;
mod data;
mod flags;
mod given;
mod keys;
mod label_doubts;
mod labels;
mod open;
pub mod recoding;
mod remembered;
mod rows;
mod sparse;
mod survey;
mod table;
mod table_rows;
mod wanted;
mod words;

pub use batch::SampleBatch;
pub use classes::{ClassNames, Labelled, as_text};
pub use data::Data;
pub use flags::{Flags, one_of, switch};
pub use remembered::Schema;
pub use rows::FileFacts;
pub use wanted::{Categories, Purpose, Wanted};
pub use words::{likeness, value};
