//! What an old file says about which of its settings the library chose.

use crate::{container::Parsed, data::Origin, error::Result};
use serde::Deserialize;

#[derive(Deserialize)]
struct Header {
    #[serde(default)]
    lineage: Lineage,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Lineage {
    free_atoms: bool,
    free_rank: bool,
    /// It is set only if there was room for a landmark from every sample.
    landmark_limit: Option<usize>,
}

/// `None` for a file of today's format. The settings that a search chose count as asked for,
/// because these formats do not tell them from the caller's.
pub fn origin(file: &Parsed) -> Result<Option<Origin>> {
    if file.version > 3 {
        return Ok(None);
    }
    let Lineage { free_atoms, free_rank, landmark_limit } = file.header::<Header>()?.lineage;
    let unset = [free_atoms.then_some("atoms"), free_rank.then_some("rank")];
    let count = file.len_of("landmark_samples", 0).or_else(|_| file.len_of("landmarks", 0)).ok();
    Ok(Some(Origin {
        unset: Vec::from_iter(unset.into_iter().flatten()).join(" "),
        landmarks: landmark_limit.or(count).filter(|&count| count > 0),
        ..Origin::default()
    }))
}
