//! `dpl train`.

use super::recall::WantedRecall;
use super::streaming;
use super::training_set::{TrainingMode, TrainingSet};
use super::{limits::Limits, settings::SettingFlags};
use crate::schema::{ClassNames, Flags, SampleBatch, switch};
use crate::source::{FileKind, Input, InputOrigin};
use crate::store;
use crate::terminal::{self, counted};
use anyhow::{Context, Result, ensure};
use dpl::{Model, Options};
use std::path::PathBuf;

/// Train a model on labelled samples, or on a gallery
///
/// It chooses the scaling, --lambda, --gamma and --rare-offset on held-out samples, and `dpl info`
/// shows what it chose. The model is linear unless you give --kernel or --tune.
///
/// Training on a gallery is training on its samples, with the settings that it was started with and
/// any that are given here.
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
    /// Learn what ordinary samples are like, with no labels. predict --reject then finds the others
    ///
    /// Every column is a feature, but for one that --label names, or a last one that is called
    /// label, class or target, or that holds the same word throughout. The class takes that name.
    #[arg(long, conflicts_with_all = ["tune", "stream", "recall"])]
    one_class: bool,
    /// Catch this fraction of one class, as in defect=0.95, at the cost of more false alarms
    ///
    /// It is measured on held-out samples, and the model keeps to it in every host. `dpl info` shows
    /// each class's recall at that point.
    #[arg(long, value_name = "LABEL=X", value_parser = WantedRecall::parse, allow_hyphen_values = true)]
    recall: Option<WantedRecall>,
    /// Read DATA a batch at a time, in memory that does not grow with its length
    ///
    /// A file is read twice, and the settings are chosen on samples that are drawn from all of it.
    /// From a pipe they are chosen on the first samples, which should therefore be of every class.
    #[arg(long, conflicts_with = "recall")]
    stream: bool,
    /// Text of your own to keep in the model, such as the encoder's name. `dpl info` shows it
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    #[command(flatten)]
    settings: SettingFlags,
    #[command(flatten)]
    flags: Flags,
}

impl Train {
    pub fn run(&self, limits: &Limits) -> Result<()> {
        store::check_target(&self.model)?;
        let (source, bare) = (Input::open(&self.data)?, limits.on(Options::default()));
        let (model, on) = match source.kind {
            FileKind::Stored => (self.on_gallery(source, &bare)?, "a gallery".into()),
            _ => self.on_samples(source, limits)?,
        };
        store::save(&self.model, &bare, |path, options| model.save_with(path, options))?;
        let (features, classes) = (model.n_features(), model.labels().len());
        let (features, classes) = (counted(features, "feature"), counted(classes, "class"));
        let scores = held_out_scores(&model).unwrap_or_default();
        terminal::confirm(format!("Trained on {on}: {features}, {classes}{scores}"));
        Ok(())
    }

    /// Sets what only `train` has flags for.
    fn apply(&self, options: &mut Options) -> Result<()> {
        self.calibrate.map(|on| options.set_calibrate(on));
        self.note.as_ref().map(|note| options.set_metadata("note", note)).transpose()?;
        options.set_grid_only(self.grid_only);
        Ok(())
    }

    fn on_samples(&self, source: Input, limits: &Limits) -> Result<(Model, String)> {
        let mode = match (self.tune, self.stream) {
            (true, _) => TrainingMode::Tuning,
            (_, true) => TrainingMode::Streaming,
            _ if self.one_class => TrainingMode::OneClass,
            _ => TrainingMode::Whole,
        };
        let origin = source.origin.clone();
        let mut set = TrainingSet::open(source, &self.flags, (&self.settings, limits), mode)?;
        // --like passes on a model's settings, but not that it was calibrated.
        self.apply(set.options.set_calibrate(self.one_class))?;
        set.recall = self.recall.clone().or(set.recall);
        let model =
            if self.stream { self.streamed(&mut set, &origin)? } else { self.whole(&mut set)? };
        set.warn(model.report().warnings());
        Ok((model, counted(set.data.count, "sample")))
    }

    fn whole(&self, set: &mut TrainingSet) -> Result<Model> {
        let (batch, codes) = if self.one_class { (set.one_class()?, vec![]) } else { set.all()? };
        let batch =
            SampleBatch { labels: if self.one_class { vec![] } else { batch.labels }, ..batch };
        let (x, labels, options) =
            (batch.samples()?, batch.coded(&codes), terminal::showing(&set.options));
        let model = match self.tune {
            true => dpl::tune(&x, &labels, None, None, &options),
            false => dpl::train(&x, &labels, &options),
        };
        model.with_context(|| format!("cannot train on {}", set.data.name))
    }

    fn streamed(&self, set: &mut TrainingSet, origin: &InputOrigin) -> Result<Model> {
        let model = match origin {
            InputOrigin::File(path)
                if self.flags.labels.as_ref().is_none_or(|file| file.is_file()) =>
            {
                streaming::from_file(set, |set| set.reopen(Input::open(path)?, &self.flags))
            }
            _ => streaming::from_pipe(set, self.settings.leaves_choices()),
        };
        model.with_context(|| format!("cannot train on {}", set.data.name))
    }

    fn on_gallery(&self, source: Input, limits: &Options) -> Result<Model> {
        let SettingFlags { like, landmark_samples, .. } = &self.settings;
        ensure!(
            like.is_none() && landmark_samples.is_none(),
            "--like and --landmark-samples need samples, and not a gallery. To carry a gallery over to a model's settings: dpl enrol NEW_GALLERY GALLERY --like MODEL"
        );
        ensure!(!self.one_class, "--one-class needs samples, and not a gallery");
        let (name, mut options) = (source.name.clone(), terminal::showing(limits));
        self.flags.refuse(&format!("{name} is a gallery"))?;
        ensure!(!self.stream, "{name} is a gallery, so --stream can have no effect");
        self.settings.apply(&mut options, self.tune)?;
        self.apply(&mut options)?;
        let gallery = store::gallery(source, limits)?;
        let classes = ClassNames::of(&gallery);
        self.recall.iter().try_for_each(|r| r.set(&mut options, |text| classes.find(text)))?;
        let model = if self.tune { gallery.tune(&options) } else { gallery.train(&options) };
        let model = model.with_context(|| format!("cannot train on {name}"))?;
        model.report().warnings().for_each(terminal::warn_of);
        Ok(model)
    }
}

/// A class whose recall is this far below the accuracy is named beside it.
const FAR_BELOW: f64 = 0.1;

/// What held-out samples said of a model that was tuned or given an operating point.
fn held_out_scores(model: &Model) -> Option<String> {
    let (classes, recalls) = (ClassNames::of(model), &model.report().recalls);
    let known =
        classes.labels.iter().zip(recalls).filter_map(|(&label, &r)| Some((label, f64::from(r?))));
    let shown = |(label, recall): (i64, f64)| {
        format!("{:.2}% of {:?}", 100.0 * recall, classes.text(label))
    };
    if let Some(asked) = model.settings().recall {
        // The search's accuracy is that of another operating point, so it is not shown.
        let (own, others): (Vec<_>, Vec<_>) = known.partition(|pair| pair.0 == asked.label);
        let (own, lowest) =
            (shown(*own.first()?), others.into_iter().min_by(|a, b| a.1.total_cmp(&b.1))?);
        let least = if classes.labels.len() > 2 { "at the lowest " } else { "" };
        return Some(format!(", with a held-out recall of {own}, and {least}{}", shown(lowest)));
    }
    let accuracy = model.search().and_then(|search| search.candidates[search.chosen].accuracy)?;
    let lowest =
        known.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|low| low.1 < accuracy - FAR_BELOW);
    let but = lowest.map_or(String::new(), |low| format!(", but a recall of only {}", shown(low)));
    Some(format!(", {:.2}% in cross-validation{but}", 100.0 * accuracy))
}
