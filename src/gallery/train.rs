//! Training from a gallery, which is ordinary training on its samples, and from a stream.

use super::{agreement::check_agreement, handle::Statistics, offset::fitted_offset};
use crate::data::{Legend, too_few_classes};
use crate::error::{Error, Result};
use crate::job::{Call, Stage};
use crate::model::{Extras, Model, Warning, class_offsets};
use crate::options::{Chosen, Options, Recipe};
use crate::settings::{Asked, Mapping};
use crate::statistics::Stream;
use crate::train::{admit_classes, on_summary};
use crate::tune::{train_weighted, tune};

impl Statistics {
    /// Trains on all the samples, with the options' settings and then those that the gallery
    /// remembers. What the library chose for the model that the gallery was started from is chosen
    /// again, by tuning if it was tuned, unless the samples have hardly changed since.
    ///
    /// A stream keeps the choices that it made when it became one, and cannot be calibrated.
    pub fn train(&self, options: &Options) -> Result<Model> {
        self.check_two_classes()?;
        if let Some(stream) = self.stream() {
            return self.train_stream(stream, options);
        }
        let (table, x) = (&self.held.table, self.held.table.samples(self.n_features())?);
        let mut recipe = self.held.recipe.with(&options.model, options.plan.calibrate);
        let choice =
            recipe.chosen.filter(|own| own.still_suits(table.labels.len(), table.sizes.len()));
        if choice.is_none() && recipe.tuned {
            match self.tune(options) {
                Err(Error::Data(_)) => {} // Too few samples can be held out.
                tuned => return tuned,
            }
        }
        recipe.chosen = choice;
        let asked = recipe.asked;
        if let Some(Chosen { settings, samples, .. }) = &mut recipe.chosen {
            // One newcomer can change the atoms, and the codes that a budget has room for.
            let enough = settings.rank.filter(|_| asked.max_bytes() == 0 && *samples > 0);
            (settings.atoms, settings.rank) = (asked.atoms, asked.rank.or(enough));
        }
        let train = |calibrate| {
            let mut options = self.options_for(recipe, options);
            options.plan.calibrate = Some(calibrate);
            train_weighted(&x, &table.labels, Some(&table.weights), &options)
        };
        match train(recipe.calibrate) {
            // Too few samples can be held out. The caller did not ask to calibrate, so only warn.
            Err(Error::Data(_)) if recipe.calibrate && options.plan.calibrate.is_none() => {
                train(false).map(uncalibrated)
            }
            trained => trained,
        }
    }

    /// [`crate::tune`] on all the samples. Everything that neither the options nor the gallery's
    /// caller asked for is chosen afresh. A stream cannot be tuned.
    pub fn tune(&self, options: &Options) -> Result<Model> {
        self.check_two_classes()?;
        self.check_samples("tuning")?;
        let (table, x) = (&self.held.table, self.held.table.samples(self.n_features())?);
        let recipe = Recipe { chosen: None, ..self.held.recipe }.with(&options.model, None);
        tune(&x, &table.labels, Some(&table.weights), None, &self.options_for(recipe, options))
    }

    /// The options that train on the gallery's samples by this recipe, within the caller's limits.
    fn options_for(&self, recipe: Recipe, given: &Options) -> Options {
        let own = Options::following(recipe);
        let mut plan = given.plan.clone();
        plan.groups = self.held.table.all_groups().or(plan.groups);
        plan.fits_offset |= own.plan.fits_offset;
        let landmarks = given.reference.clone().filter(|own| own.samples().is_some());
        let (reference, controls) =
            (landmarks.or(self.held.reference.clone()), given.controls.clone());
        Options { plan, controls, reference, legend: self.model_legend(given), ..own }
    }

    fn model_legend(&self, options: &Options) -> Legend {
        let mut legend = self.held.legend.only(|label| self.has_class(label));
        legend.metadata = options.legend.metadata.or(&legend.metadata);
        legend
    }

    fn train_stream(&self, stream: &Stream, options: &Options) -> Result<Model> {
        let (call, map) = (Call::new(&options.controls), &stream.embedding.map);
        check_agreement(&options.model.map, map)?;
        if options.plan.calibrate == Some(true) {
            self.check_samples("calibrating")?;
        } else if options.model.recall.is_some() {
            self.check_samples("setting a recall")?;
        }
        let given = Asked { map: Mapping::default(), ..options.model };
        let recipe = self.held.recipe.with(&given, options.plan.calibrate);
        // Codes that were enough for a few samples may not be for a stream, so it keeps them all.
        let Asked { atoms, rank, rare_offset, .. } = recipe.asked;
        let mut asked = Asked { atoms, rank, rare_offset, ..recipe.settings() };
        if !asked.is_exact() {
            asked = asked.over(&Asked { rare_offset: None, ..stream.chosen });
        }
        admit_classes(&stream.counts(), map.dimension(), &asked, &call)?;
        let summary = call.stage(Stage::Reading, |job| stream.summary(job))?;
        if recipe.fits_offset() && !class_offsets(1.0, &summary.weights).is_empty() {
            // The offset that was chosen holds only for the same weighing of the classes.
            let same = asked.balanced() == self.held.recipe.asked.balanced();
            asked.rare_offset = match stream.chosen.rare_offset.filter(|_| same) {
                None => call.stage(Stage::Searching, |job| fitted_offset(&summary, &asked, job))?,
                chosen => chosen,
            };
        }
        let (mut legend, weight) =
            (self.model_legend(options), summary.weights.iter().sum::<f64>());
        legend.origin = recipe.origin(weight as usize, &summary.weights);
        let extras = Extras { legend: &legend, searched: false };
        let model = on_summary(stream.embedding.clone(), summary, &asked, extras, &call)?;
        Ok(if recipe.calibrate { uncalibrated(model) } else { model })
    }

    fn check_two_classes(&self) -> Result<()> {
        match Vec::from_iter(self.labels().take(2))[..] {
            [only] if self.name(only).is_some() => Err(Error::Data(format!(
                "training needs at least two classes, but the gallery holds only 1 class ({})",
                self.held.legend.describe(only)
            ))),
            _ => too_few_classes(self.labels()),
        }
    }
}

fn uncalibrated(mut model: Model) -> Model {
    model.report.warn(Some(Warning::Uncalibrated));
    model
}
