//! What the caller asked for, kept apart from what the library chose.
//!
//! A model of two classes may need only one code, and a model of three samples a class gets three
//! atoms. A gallery that starts from such a model must know that nobody asked for so few.

use super::Options;
use crate::data::{Origin, is_default};
use crate::settings::{Asked, Axis, Bias, Mapping, Recall};
use serde::{Deserialize, Serialize};

/// The settings that the library may choose, and those whose defaults follow from them.
const CHOOSABLE: &str = "atoms tau lambda gamma rank rare_offset tolerance standardize normalize bias kernel width \
    landmarks";
/// A choice still suits a gallery whose samples and classes have changed by at most this fraction.
/// The values that a search tries are several times apart, so it would seldom notice less.
const SLIGHT: f64 = 0.25;

/// How to train more models like an earlier one.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Recipe {
    pub asked: Asked,
    /// Whether what is unset is chosen by tuning, and not by plain training.
    #[serde(skip_serializing_if = "is_default")]
    pub tuned: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub calibrate: bool,
    /// Whether the earlier model's samples came with groups.
    #[serde(skip_serializing_if = "is_default")]
    pub grouped: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chosen: Option<Chosen>,
}

/// All the settings of an earlier model, and the size of the data that they were chosen for. If
/// that is not known, it is 0, and only tuning replaces them.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Chosen {
    pub settings: Asked,
    pub samples: usize,
    pub classes: usize,
    pub imbalance: f32,
    /// The samples that a gallery has forgotten since.
    pub forgotten: usize,
}

fn imbalance(sizes: &[f64]) -> f32 {
    let (least, most) =
        sizes.iter().fold((f64::MAX, 0.0), |(a, b), &size| (size.min(a), size.max(b)));
    (most / least).min(f32::MAX.into()) as f32
}

impl Chosen {
    pub fn still_suits(&self, samples: usize, classes: usize) -> bool {
        let added = samples.saturating_add(self.forgotten).abs_diff(self.samples);
        let slight = |change: usize, of: usize| change as f64 <= SLIGHT * of as f64;
        self.samples == 0
            || slight(added.saturating_add(self.forgotten), self.samples)
                && slight(classes.abs_diff(self.classes), self.classes)
    }
}

impl Recipe {
    /// The recipe of a model that ended up with these `settings`.
    pub fn of(settings: Asked, origin: &Origin, calibrate: bool) -> Self {
        let &Origin { tuned, grouped, samples, classes, imbalance, .. } = origin;
        let mut asked = settings.without(origin.unset.split(' '));
        asked.map.bias = origin.automatic_bias.then_some(Bias::Auto).or(asked.map.bias);
        let chosen = Some(Chosen { settings, samples, classes, imbalance, forgotten: 0 });
        Self { asked, tuned, calibrate, grouped, chosen }
    }

    /// What a model that is trained by this recipe, on classes of these `sizes`, records of it.
    pub fn origin(&self, samples: usize, sizes: &[f64]) -> Origin {
        let (set, chosen) = (self.asked.names(), self.chosen);
        let names = CHOOSABLE.split(' ');
        let unset = Vec::from_iter(names.filter(|name| !set.iter().any(|set| set == name)));
        // Reused settings keep the size of the data that they were first chosen for. Otherwise many
        // small changes would never add up to a new choice.
        let (samples, classes) = chosen.map_or((samples, sizes.len()), |c| (c.samples, c.classes));
        Origin {
            unset: unset.join(" "),
            automatic_bias: self.asked.map.bias == Some(Bias::Auto),
            landmarks: self.settings().map.landmarks,
            tuned: self.tuned,
            grouped: self.grouped,
            samples,
            classes,
            imbalance: imbalance(sizes),
        }
    }

    /// The recipe with more settings from the caller. A choice holds only for its own scaling and kernel.
    pub fn with(mut self, given: &Asked, calibrate: Option<bool>) -> Self {
        self.asked = given.over(&self.asked);
        self.calibrate = calibrate.unwrap_or(self.calibrate);
        self.chosen = self.chosen.and_then(|chosen| {
            let mut settings = given.over(&chosen.settings);
            if settings.balanced() != chosen.settings.balanced() {
                settings.rare_offset = self.asked.rare_offset;
            }
            let shape = |map: Mapping| {
                (map.standardize, map.normalize, map.bias, map.kernel, map.width, map.degree)
            };
            let holds = chosen.samples == 0 || shape(settings.map) == shape(chosen.settings.map);
            holds.then_some(Chosen { settings, ..chosen })
        });
        self
    }

    /// The recipe for samples that may have gaps.
    pub fn filling(self) -> Self {
        let map = Mapping { fill_missing: Some(true), ..Mapping::default() };
        self.with(&Asked { map, ..Asked::default() }, None)
    }

    /// Makes an operating point follow its class to a `new` label, or go with it.
    pub fn relabel(&mut self, new: &dyn Fn(i64) -> Option<i64>) {
        let recall =
            self.asked.recall.and_then(|own| Some(Recall { label: new(own.label)?, ..own }));
        self.asked.recall = recall;
        self.chosen.iter_mut().for_each(|chosen| chosen.settings.recall = recall);
    }

    /// The settings that were chosen, or else those that were asked for.
    pub fn settings(&self) -> Asked {
        self.chosen.map_or(self.asked, |chosen| chosen.settings)
    }

    /// Whether the offset for classes of unequal size is the library's to fit.
    pub fn fits_offset(&self) -> bool {
        self.asked.fits_offset(self.tuned || !self.asked.is_exact())
    }
}

impl Options {
    /// Options that follow a recipe, and have every setting that it has chosen.
    pub(crate) fn following(recipe: Recipe) -> Self {
        let mut options =
            Self { model: recipe.settings(), earlier: Some(recipe.into()), ..Self::default() };
        options.plan.fits_offset = recipe.fits_offset();
        options
    }

    /// The settings for classes of these total weights. An offset that was fitted for an earlier
    /// model is left to be fitted again, unless its classes were just as unequal.
    #[inline(never)] // Recipes are large, and training is short of stack.
    pub(crate) fn settings_for(&self, sizes: &[f64]) -> Asked {
        let Some(earlier) = self.earlier.as_ref().and_then(|own| own.chosen) else {
            return self.model;
        };
        let holds = earlier.imbalance == imbalance(sizes)
            && earlier.settings.balanced() == self.model.balanced();
        Asked {
            rare_offset: if holds { self.model } else { self.recipe().asked }.rare_offset,
            ..self.model
        }
    }

    /// What the caller has asked for. Options that were taken from a model have every setting set,
    /// but only those that were asked of that model, or have been changed since, count.
    pub(crate) fn recipe(&self) -> Recipe {
        let earlier = self.earlier.as_deref().copied().unwrap_or_default();
        earlier.with(&self.model.changed_from(&earlier.settings()), self.plan.calibrate)
    }

    /// What a model that is tuned with these options records of them. No gallery keeps the caller's
    /// grids, so the values that won there count as asked for.
    pub(crate) fn tuned_origin(&self, mut origin: Origin, landmarks: Option<usize>) -> Origin {
        let listed = Vec::from_iter(self.plan.grid.iter().filter_map(|axis| match axis {
            Axis::Atoms(values) => values.first().map(|_| "atoms"),
            Axis::Tau(values) => values.first().map(|_| "tau"),
            Axis::Lambda(values) => values.first().map(|_| "lambda"),
            Axis::Gamma(values) => values.first().map(|_| "gamma"),
            Axis::Kernel(values) => values.first().map(|_| "kernel"),
            Axis::Width(values) => values.first().map(|_| "width"),
            Axis::Bias(values) => values.first().map(|_| "bias"),
            Axis::Standardize(values) => values.first().map(|_| "standardize"),
        }));
        let follows_sizes = |name: &str| ["atoms", "rank", "rare_offset"].contains(&name);
        let free =
            |name: &&str| !listed.contains(name) && (!self.plan.grid_only || follows_sizes(name));
        origin.unset = Vec::from_iter(origin.unset.split(' ').filter(free)).join(" ");
        Origin { tuned: !self.plan.grid_only, landmarks: landmarks.or(origin.landmarks), ..origin }
    }
}
