//! What a gallery remembers of how its models are to be trained.

use crate::data::{Lineage, is_default};
use crate::settings::{Asked, Settings};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Recipe {
    /// The settings of the model that the gallery was started from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settings: Option<Settings>,
    /// Whether that model was calibrated.
    #[serde(default, skip_serializing_if = "is_default")]
    pub calibrate: bool,
    /// Whether its landmarks were rounded, as a small model's are.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rounded: bool,
    /// A gallery remembers this one setting even if it was not started from a model.
    #[serde(default, skip_serializing_if = "is_default")]
    pub boost_rare: bool,
    /// Whether the caller left the scaling unset, so that training from kept samples may choose it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub free_scaling: bool,
}

impl Recipe {
    /// The settings to train with: those `given`, and the remembered ones in place of the defaults.
    /// Sizes that the library chose for the first model are chosen again. `span` gives the most
    /// dimensions that a class of so many samples can span, and `largest` is the largest class now.
    pub fn asked(
        &self,
        given: &Asked,
        lineage: &Lineage,
        span: impl Fn(usize) -> usize,
        largest: usize,
    ) -> Asked {
        let given =
            Asked { boost_rare: given.boost_rare.or(self.boost_rare.then_some(true)), ..*given };
        let Some(earlier) = &self.settings else { return given };
        let mut asked = given.or(earlier);
        if lineage.free_atoms {
            asked.atoms = given.atoms;
        }
        if lineage.free_offset {
            asked.rare_offset = given.rare_offset;
        }
        if lineage.free_rank && given.rank.is_none() {
            // A search may have dropped codes that the first model did not need. Classes that have
            // grown since have codes that it never tried, so add those. Under a size budget the
            // rank is left unset, for the budget to choose.
            let atoms = |count| asked.settings(span(count)).atoms;
            let grown = atoms(largest).saturating_sub(atoms(lineage.largest_class));
            let searched =
                earlier.rank > 0 && earlier.max_bytes == 0 && asked.settings(0).max_bytes == 0;
            asked.rank =
                (searched && given.atoms.is_none()).then(|| earlier.rank.saturating_add(grown));
        }
        asked
    }

    /// The settings to tune with: those `given`, and the remembered ones that no search chooses.
    pub fn unsearched(&self, given: &Asked) -> Asked {
        let Asked { atoms, tau, lambda, gamma, rank, rare_offset, .. } = *given;
        let remembered = self.asked(given, &Lineage::default(), |count| count, 0);
        // A search stops its folds early unless the tolerance is set, so the default stays unset.
        let default = Asked::default().settings(0).tolerance;
        let tolerance = given.tolerance.or(remembered.tolerance.filter(|&own| own != default));
        Asked { atoms, tau, lambda, gamma, rank, rare_offset, tolerance, ..remembered }
    }
}
