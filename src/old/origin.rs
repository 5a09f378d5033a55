//! What an old file says about which of its settings the library chose.

use crate::data::{KernelFunction, Origin};
use crate::{container::Parsed, error::Result, settings::Kernel};
use serde::Deserialize;

#[derive(Deserialize)]
struct Header {
    #[serde(default)]
    lineage: Lineage,
    normalize: bool,
    kernel: Option<KernelFunction>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Lineage {
    free_atoms: bool,
    free_rank: bool,
    /// It is set only if there was room for a landmark from every sample.
    landmark_limit: Option<usize>,
}

/// `None` for a file of today's format. These formats do not tell a search's settings from the
/// caller's, so those that a search can choose are kept as a choice that only tuning replaces.
pub fn origin(file: &Parsed) -> Result<Option<Origin>> {
    if file.version > 3 {
        return Ok(None);
    }
    let Header { lineage, normalize, kernel } = file.header()?;
    let Lineage { free_atoms, free_rank, landmark_limit } = lineage;
    // Only standardised samples under RBF go without unit length unless the caller says so.
    let rbf = kernel.is_some_and(|own| own.kind == Kernel::Rbf);
    let usual = normalize != (rbf && file.has::<f64>("center"));
    let searched = "lambda gamma standardize bias kernel width";
    let unset = [
        Some(searched),
        free_atoms.then_some("atoms"),
        free_rank.then_some("rank"),
        usual.then_some("normalize"),
    ];
    let count = file.len_of("landmark_samples", 0).or_else(|_| file.len_of("landmarks", 0)).ok();
    Ok(Some(Origin {
        unset: Vec::from_iter(unset.into_iter().flatten()).join(" "),
        landmarks: landmark_limit.or(count).filter(|&count| count > 0),
        ..Origin::default()
    }))
}
