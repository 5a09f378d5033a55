//! Which of a model's sizes the caller asked for, and which the library chose.
//!
//! A model that is trained on three samples a class gets three atoms, and three landmarks for each
//! class. A gallery that starts from it must know that nobody asked for so few, or its models would
//! stay that small however many samples were enrolled.

use crate::settings::{Asked, Kernel, Settings};
use serde::{Deserialize, Serialize};

/// The default describes a model from a file of format 1 or 2, whose settings count as asked for.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Lineage {
    /// Whether the library chose the number of atoms.
    #[serde(skip_serializing_if = "is_default")]
    pub free_atoms: bool,
    /// Whether the library chose the number of principal codes.
    #[serde(skip_serializing_if = "is_default")]
    pub free_rank: bool,
    /// Whether the library chose the offset for classes of unequal size.
    #[serde(skip_serializing_if = "is_default")]
    pub free_offset: bool,
    /// That offset, and a checksum of the settings and the class sizes that it was fitted for.
    #[serde(skip_serializing_if = "is_default")]
    pub fitted_offset: Option<(f64, u32)>,
    /// The number of samples in the largest class.
    #[serde(skip_serializing_if = "is_default")]
    pub largest_class: usize,
    /// The limit on the number of landmarks. It is set only if every sample fitted within it.
    #[serde(skip_serializing_if = "is_default")]
    pub landmark_limit: Option<usize>,
    /// The number of landmarks that the kernel had at first, if a gallery has dropped any since.
    #[serde(skip_serializing_if = "is_default")]
    pub first_landmarks: Option<usize>,
    /// The model's final settings. This is set only in options that were taken from a model.
    #[serde(skip)]
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Outcome {
    pub settings: Settings,
    pub calibrated: bool,
}

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A checksum of all that the best offset depends on, apart from the samples' values.
fn occasion(asked: &Asked, sizes: &[f64]) -> u32 {
    let (map, Settings { tau, lambda, gamma, rank, max_bytes, .. }) =
        (&asked.map, asked.settings(0));
    let width = (map.kernel() != Kernel::Linear).then(|| map.width());
    let map = (map.standardize(), map.normalize(), map.bias(), map.kernel(), width);
    let sizes = Vec::from_iter(sizes.iter().map(|&size| size as f32));
    let all = (map, [tau, lambda, gamma], rank, max_bytes, asked.balanced(), sizes);
    crc32fast::hash(format!("{all:?}").as_bytes())
}

impl Lineage {
    /// Records the offset that the library fitted for these settings and class sizes.
    pub fn record_offset(&mut self, asked: &Asked, sizes: &[f64]) {
        let fitted = asked.rare_offset.filter(|_| self.free_offset);
        self.fitted_offset = fitted.map(|offset| (offset, occasion(asked, sizes)));
    }

    /// The offset that an earlier model got, if it had these settings and class sizes.
    pub fn earlier_offset(&self, asked: &Asked, sizes: &[f64]) -> Option<f64> {
        self.fitted_offset
            .filter(|earlier| earlier.1 == occasion(asked, sizes))
            .map(|earlier| earlier.0)
    }

    /// Whether these settings came from a model, and still hold an offset that the library chose.
    pub fn has_chosen_offset(&self, asked: &Asked) -> bool {
        self.free_offset
            && self.outcome.is_some_and(|own| own.settings.rare_offset == asked.rare_offset)
    }

    /// Records which sizes `asked` leaves to the library. Options that were taken from a model have
    /// every size set. Such a size is still free if the library chose it and it has not been changed.
    pub fn under(self, asked: &Asked) -> Self {
        let earlier = self.outcome.map(|outcome| outcome.settings);
        let free = |now: Option<usize>, was_free: bool, came_to: Option<usize>| {
            now.is_none() || (was_free && now == came_to)
        };
        Self {
            free_atoms: free(asked.atoms, self.free_atoms, earlier.map(|s| s.atoms)),
            free_rank: free(asked.rank, self.free_rank, earlier.map(|s| s.rank)),
            free_offset: self.has_chosen_offset(asked),
            outcome: None,
            ..self
        }
    }
}
