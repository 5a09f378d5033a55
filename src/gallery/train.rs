//! Training from a gallery. While it keeps all its samples, that is ordinary training on them.

use super::offset::fitted_offset;
use crate::data::{Embedding, Legend, Reference, too_few_classes};
use crate::error::{Error, Result};
use crate::job::{Call, Stage};
use crate::model::{Extras, Model, Warning, class_offsets};
use crate::settings::{Asked, Bias, Mapping};
use crate::train::{admit_classes, on_summary};
use crate::{options::Options, statistics::Statistics, tune::train_weighted};
use std::{borrow::Borrow, sync::Arc};

impl Statistics {
    /// Trains the model that [`crate::train_weighted`] would give on all the samples added. If a
    /// class is held only as a scatter, τ, λ and γ are not chosen, but default to the paper's.
    /// Settings that `options` leave unset are those that the gallery remembers, `calibrate`
    /// included. Asking to calibrate is an error if a class is held only as a scatter.
    pub fn train(&self, options: &Options) -> Result<Model> {
        Self::solve(self, options)
    }

    /// `train` that frees the gallery as soon as it has read it, and so needs less memory.
    pub fn into_model(self, options: &Options) -> Result<Model> {
        Self::solve(self, options)
    }

    fn solve(held: impl Borrow<Self>, options: &Options) -> Result<Model> {
        let (gallery, call) = (held.borrow(), Call::new(&options.controls));
        gallery.check_two_classes()?;
        gallery.check_agreement(&options.model.map)?;
        let mapped = gallery.first_mapped();
        if let Some(label) = mapped.filter(|_| options.plan.calibrate == Some(true)) {
            return Err(gallery.not_kept("calibrating", label));
        }
        let (counts, mut asked) = (gallery.counts(), gallery.asked(options));
        admit_classes(&counts, gallery.embedding.map.dimension().max(1), &asked, &call)?;
        let embedding = gallery.training_embedding(call.job())?;
        let fits_offset = asked.rare_offset.is_none()
            && (gallery.legend.lineage.free_offset || asked.boost_rare == Some(true));
        let mut legend = gallery.model_legend(&embedding, options);
        legend.lineage.free_offset = fits_offset;
        let remembered = gallery.recipe.calibrate && options.plan.calibrate.is_none();
        let uncalibrated = |mut model: Model| {
            model.report.warn(remembered.then_some(Warning::Uncalibrated));
            model
        };

        if mapped.is_some() {
            let summary = call.stage(Stage::Reading, move |job| held.borrow().summary(job))?;
            if fits_offset && !class_offsets(1.0, &summary.weights).is_empty() {
                asked.rare_offset =
                    call.stage(Stage::Searching, |job| fitted_offset(&summary, &asked, job))?;
            }
            let extras = Extras { legend: &legend, searched: false };
            return on_summary(embedding, summary, &asked, extras, &call).map(uncalibrated);
        }
        let (pool, Embedding { map, whitening }) = (gallery.pool(call.job())?, embedding);
        let free_scaling = gallery.chooses_scaling();
        drop((held, call));
        let (fixed, given) = (map.mapping(), asked.map);
        asked.map = match free_scaling {
            true => Mapping { standardize: given.standardize, bias: given.bias, ..fixed },
            false => fixed,
        };
        let reference = (!free_scaling).then(|| Arc::new(Reference::Embedded { map, whitening }));
        let mut options = Options { model: asked, reference, legend, ..options.clone() };
        options.plan.fits_offset = fits_offset;
        options.plan.calibrate = options.plan.calibrate.or(Some(remembered));
        let train = |options: &Options| {
            train_weighted(&pool.samples()?, &pool.labels, pool.weights(), options)
        };
        match train(&options) {
            // Too few samples can be held out. The caller did not ask to calibrate, so only warn.
            Err(Error::Data(_)) if remembered => {
                options.plan.calibrate = Some(false);
                train(&options).map(uncalibrated)
            }
            trained => trained,
        }
    }

    /// The options' settings, with those that the gallery remembers in place of the defaults.
    fn asked(&self, options: &Options) -> Asked {
        let map = &self.embedding.map;
        let span = |count: usize| if self.grows() { count } else { count.min(map.dimension()) };
        self.recipe.asked(&options.model, &self.legend.lineage, span, self.largest_class())
    }

    fn largest_class(&self) -> usize {
        self.counts().into_iter().max().unwrap_or(0)
    }

    /// The legend of a model that is trained under this embedding.
    fn model_legend(&self, embedding: &Embedding, options: &Options) -> Legend {
        let (mut legend, map) = (self.legend.clone(), &embedding.map);
        legend.metadata = options.legend.metadata.or(&legend.metadata);
        let (lineage, unset) = (&mut legend.lineage, self.recipe.settings.is_none());
        lineage.free_atoms = options.model.atoms.is_none() && (lineage.free_atoms || unset);
        lineage.free_rank = options.model.rank.is_none() && (lineage.free_rank || unset);
        lineage.largest_class = self.largest_class();
        // Newcomers' landmarks count among the first ones of any gallery that starts from this model.
        let places = map.sources.iter().map(|source| source.place as usize + 1).max();
        lineage.first_landmarks = lineage.first_landmarks.max(places);
        legend
    }

    pub(super) fn check_two_classes(&self) -> Result<()> {
        match Vec::from_iter(self.labels().take(2))[..] {
            [only] if self.name(only).is_some() => Err(Error::Data(format!(
                "training needs at least two classes, but the gallery holds only 1 class ({})",
                self.legend.describe(only)
            ))),
            _ => too_few_classes(self.labels()),
        }
    }

    /// Whether each training may standardise and add a bias. A scatter cannot be scaled again.
    fn chooses_scaling(&self) -> bool {
        self.recipe.free_scaling && self.first_mapped().is_none()
    }

    /// Options must not contradict what was fixed when the gallery was made.
    fn check_agreement(&self, asked: &Mapping) -> Result<()> {
        fn same<T: PartialEq + std::fmt::Debug>(
            name: &'static str,
            asked: Option<T>,
            held: Option<T>,
        ) -> Result<()> {
            match (asked, held) {
                (Some(asked), Some(held)) if asked != held => {
                    Err(Error::setting(name, asked, format!("{held:?}, as in the gallery")))
                }
                _ => Ok(()),
            }
        }
        let held = self.embedding.map.mapping();
        let automatic = asked.bias == Some(Bias::Auto) && held.bias != Some(Bias::None);
        if !self.chooses_scaling() {
            same("standardize", asked.standardize, held.standardize)?;
            same("bias", asked.bias, held.bias.filter(|_| !automatic))?;
        }
        same("normalize", asked.normalize, held.normalize)?;
        same("kernel", asked.kernel, held.kernel)?;
        same("width", asked.width, held.width)?;
        same("degree", asked.degree, held.degree)?;
        // In a gallery of format 3 that grows, the samples themselves become landmarks.
        let each = held.samples_per_landmark.or(self.grows().then_some(1));
        same("samples_per_landmark", asked.samples_per_landmark, each)
    }
}
