//! `dpl train`.

use super::training_set::{TrainingSet, Way};
use super::{limits::Limits, settings::Settings};
use crate::schema::{Flags, Purpose, Wanted, switch};
use crate::source::{Kind, Source};
use crate::store;
use crate::terminal::{self, counted};
use anyhow::{Context, Result, ensure};
use dpl::{Model, Options, Statistics};
use std::collections::{BTreeMap, btree_map::Entry};
use std::path::PathBuf;

/// Train a model on labelled samples, or on a gallery
///
/// It chooses the scaling, --lambda, --gamma and --rare-offset on held-out samples, and `dpl info`
/// shows what it chose. The model is linear unless you give --kernel or --tune.
///
/// A gallery that was started --like a model trains with that model's settings, except for those
/// given here, and is calibrated if that model was.
#[derive(clap::Args)]
pub struct Train {
    /// The samples and their labels, or a gallery
    data: PathBuf,
    /// Where to save the model. An old model is replaced only once the new one is complete
    model: PathBuf,
    /// Search more settings, kernels included, by cross-validation, and calibrate
    ///
    /// A setting with one value stays fixed. One with a list, as in --lambda 0.001,0.01, is tried
    /// at each value.
    #[arg(long, conflicts_with_all = ["stream", "like"])]
    tune: bool,
    /// In tuning, try exactly the combinations of the lists given, and vary nothing else
    #[arg(long, requires = "tune")]
    grid_only: bool,
    /// Calibrate on held-out samples, which predict's --probabilities and --reject need
    #[arg(long, value_name = "on|off", value_parser = switch, conflicts_with = "stream")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "on")]
    calibrate: Option<bool>,
    /// Read DATA a batch at a time, in memory that does not grow with its length
    ///
    /// A kernel, --standardize and --bias auto depend on the samples, so they must be measured
    /// beforehand: give --like or --landmark-samples. Once a class has over 1,000 samples, nothing
    /// is chosen, and settings that neither a flag nor --like gives are the paper's.
    #[arg(long)]
    stream: bool,
    /// Text of your own to keep in the model, such as the encoder's name. `dpl info` shows it
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    flags: Flags,
}

impl Train {
    pub fn run(&self, limits: &Limits) -> Result<()> {
        store::check_target(&self.model)?;
        let (source, bare) = (Source::open(&self.data)?, limits.on(Options::default()));
        let (model, on) = match source.kind {
            Kind::Stored => (self.on_gallery(source, &bare)?, "a gallery".into()),
            _ => self.on_samples(source, limits)?,
        };
        store::save(&self.model, &bare, |path, options| model.save_with(path, options))?;
        let (features, classes) = (model.n_features(), model.labels().len());
        let accuracy = model.search().and_then(|search| search.candidates[search.chosen].accuracy);
        terminal::confirm(format!(
            "Trained on {on}: {}, {}{}",
            counted(features, "feature"),
            counted(classes, "class"),
            accuracy.map_or(String::new(), |a| format!(", {:.2}% in cross-validation", 100.0 * a))
        ));
        Ok(())
    }

    /// Sets what only `train` has flags for.
    fn apply(&self, options: &mut Options) -> Result<()> {
        self.calibrate.map(|on| options.set_calibrate(on));
        self.note.as_ref().map(|note| options.set_metadata("note", note)).transpose()?;
        options.set_grid_only(self.grid_only);
        Ok(())
    }

    fn on_samples(&self, source: Source, limits: &Limits) -> Result<(Model, String)> {
        let way = match (self.tune, self.stream) {
            (true, _) => Way::Tuning,
            (_, true) => Way::Streaming,
            _ => Way::Whole,
        };
        let mut set = TrainingSet::open(source, &self.flags, (&self.settings, limits), way)?;
        // --like passes on a model's settings, but not that it was calibrated.
        self.apply(set.options.set_calibrate(false))?;
        let model = if self.stream { streamed(&mut set)? } else { self.whole(&mut set)? };
        set.warn(model.report().warnings());
        Ok((model, counted(set.data.count, "sample")))
    }

    fn whole(&self, set: &mut TrainingSet) -> Result<Model> {
        let (batch, codes) = set.all()?;
        let (x, labels, options) =
            (batch.samples()?, batch.coded(&codes), terminal::showing(&set.options));
        let model = match self.tune {
            true => dpl::tune(&x, &labels, None, None, &options),
            false => dpl::train(&x, &labels, &options),
        };
        model.with_context(|| format!("cannot train on {}", set.data.name))
    }

    fn on_gallery(&self, source: Source, limits: &Options) -> Result<Model> {
        let Settings { like, landmark_samples, .. } = &self.settings;
        ensure!(
            like.is_none() && landmark_samples.is_none(),
            "--like and --landmark-samples need samples, and not a gallery. To carry a gallery over to a model's settings: dpl enrol NEW_GALLERY GALLERY --like MODEL"
        );
        let (name, mut options) = (source.name.clone(), terminal::showing(limits));
        self.flags.refuse(&format!("{name} is a gallery"))?;
        self.settings.apply(&mut options, self.tune)?;
        self.apply(&mut options)?;
        let gallery = store::gallery(source, limits)?;
        let grouped = Wanted::like(&gallery, Purpose::Learn).schema.has_groups();
        let model = if self.tune { gallery.tune(&options) } else { gallery.into_model(&options) };
        let model = model.with_context(|| format!("cannot train on {name}"))?;
        if grouped && model.temperature().is_some() {
            terminal::warn(format!(
                "{name} does not keep the samples' groups, so they were not held out together. The score may be too good, and --reject too strict: use dpl calibrate on samples of other groups"
            ));
        }
        model.report().warnings().for_each(terminal::warn_of);
        Ok(model)
    }
}

/// Trains a batch at a time, by gathering the samples in a gallery.
fn streamed(set: &mut TrainingSet) -> Result<Model> {
    let mut gallery = Statistics::new(&set.options)
        .context("--stream cannot measure the samples first: give --like or --landmark-samples")?;
    let cannot = format!("cannot train on {}", set.data.name);
    // Only the last label tells whether all are numbers. Until then each class goes by its position
    // among the file's labels, counted from above any labels that --like has brought.
    let first = gallery.unused_label()?;
    while let Some(batch) = set.data.batch(0)? {
        let labels = Vec::from_iter(batch.labels.iter().map(|&at| first.wrapping_add(at as i64)));
        gallery.add(&batch.samples()?, &labels, None, &set.options).context(cannot.clone())?;
    }
    let codes = set.encode()?;
    let position = |label: i64| label.wrapping_sub(first) as usize;
    // Several spellings, such as 7 and +7, may turn out to be one class.
    let mut firsts = BTreeMap::new();
    for label in Vec::from_iter(gallery.labels()) {
        match firsts.entry(codes[position(label)]) {
            Entry::Vacant(entry) => _ = entry.insert(label),
            Entry::Occupied(entry) => {
                gallery.merge_classes_with(*entry.get(), label, &set.options)?
            }
        }
    }
    let labels = Vec::from_iter(gallery.labels().map(|label| codes[position(label)]));
    gallery.relabel(&labels, set.options.legend())?;
    gallery.into_model(&terminal::showing(&set.options)).context(cannot)
}
