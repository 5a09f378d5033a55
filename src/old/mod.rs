//! Files of formats 1 to 3, turned into today's types as they load. Nothing else asks for a file's
//! version. `docs/formats.md` describes what those formats hold.

mod gallery;
mod model;
mod origin;

pub use gallery::gallery;
pub use model::convert_calibration;
pub use origin::origin;
