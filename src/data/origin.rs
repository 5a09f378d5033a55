//! What a model records of how its settings were come by.

use serde::{Deserialize, Serialize};

/// The default says that the caller set everything.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// The names of the settings that the caller left to the library, with spaces between them.
    #[serde(skip_serializing_if = "is_default")]
    pub unset: String,
    /// Whether the caller asked for the bias to be measured.
    #[serde(skip_serializing_if = "is_default")]
    pub automatic_bias: bool,
    /// The limit on the landmarks, if the caller or a search set one.
    #[serde(skip_serializing_if = "is_default")]
    pub landmarks: Option<usize>,
    /// Whether a search chose what was unset, and whether the samples came with groups.
    #[serde(skip_serializing_if = "is_default")]
    pub tuned: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub grouped: bool,
    /// The size of the data that the settings were chosen for, or 0 if it is not known.
    pub samples: usize,
    pub classes: usize,
    /// The weight of the largest class over that of the smallest, which the offset was fitted for.
    pub imbalance: f32,
}

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
