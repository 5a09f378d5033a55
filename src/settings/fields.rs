//! Combining settings by name. They go through their JSON form, so a new one needs no code here.

use super::{Asked, Bias, MAX_DEGREE, Mapping, Settings};
use serde::Serialize;
use serde_json::{Map, Value};

/// The name and value of each setting that is set.
fn fields(settings: &impl Serialize) -> Map<String, Value> {
    let Ok(Value::Object(mut fields)) = serde_json::to_value(settings) else { return Map::new() };
    fields.retain(|_, value| !value.is_null());
    fields
}

impl Asked {
    fn from_fields(fields: Map<String, Value>) -> Self {
        serde_json::from_value(fields.into()).expect("settings read back as they were written")
    }

    /// A model's settings, with every one set.
    pub fn of(settings: &Settings, map: Mapping) -> Self {
        Self { map, ..Self::from_fields(fields(settings)) }
    }

    /// These settings, with those of `under` in place of any that are unset.
    pub fn over(&self, under: &Self) -> Self {
        Self::from_fields(fields(under).into_iter().chain(fields(self)).collect())
    }

    /// Only the settings that differ from those of `earlier`.
    pub fn changed_from(&self, earlier: &Self) -> Self {
        let (mut now, earlier) = (fields(self), fields(earlier));
        now.retain(|name, value| earlier.get(name) != Some(value));
        Self::from_fields(now)
    }

    /// The same settings, with those of these names unset.
    pub fn without<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut rest = fields(self);
        names.into_iter().for_each(|name| _ = rest.remove(name));
        Self::from_fields(rest)
    }

    /// The names of the settings that are set.
    pub fn names(&self) -> Vec<String> {
        fields(self).into_iter().map(|(name, _)| name).collect()
    }

    /// Whether settings that were read from a file are in the ranges that the setters allow.
    pub fn is_sound(&self) -> bool {
        let map = &self.map;
        self.settings(0).is_sound()
            && map.width() > 0.0
            && map.landmarks().min(map.samples_per_landmark()) > 0
            && map.degree.is_none_or(|degree| (1..=MAX_DEGREE).contains(&degree))
            && !matches!(map.bias, Some(Bias::Value(value)) if value <= 0.0)
    }
}
