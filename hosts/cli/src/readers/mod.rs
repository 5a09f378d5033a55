//! One reader for each format, from bytes to rows of cells or numbers. They know nothing of models
//! and read no flags, although an error may suggest one. `schema` decides what the rows mean.

pub mod arff;
pub mod array;
pub mod header;
pub mod label_file;
pub mod layout;
pub mod libsvm;
pub mod lines;
pub mod mat;
pub mod npy;
pub mod npz;
pub mod number;
pub mod records;
