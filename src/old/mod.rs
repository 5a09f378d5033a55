//! Files of formats 1 to 3, turned into today's types as they load. Nothing else asks for a file's
//! version. `docs/formats.md` describes what those formats hold.

mod gallery;
mod origin;

pub use gallery::gallery;
pub use origin::origin;
