//! Training and tuning models from a gallery.

mod offset;
mod train;
mod tune;
