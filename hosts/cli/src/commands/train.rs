//! `dpl train`.

use super::lesson::{Lesson, Way};
use crate::classes::Classes;
use crate::read::{Flags, Kind, Source};
use crate::settings::{Limits, Settings};
use crate::store::{self, Stored};
use crate::terminal::{self, counted};
use anyhow::{Context, Result, ensure};
use dpl::{Model, Options, Statistics};
use std::collections::{BTreeMap, btree_map::Entry};
use std::path::PathBuf;

/// Train a model on labelled samples, or on a gallery
///
/// The defaults suit images. Tables need --standardize, and centred data --bias auto; --tune tries
/// both. A gallery that was started --like a model trains with that model's settings, except for
/// those given here.
#[derive(clap::Args)]
pub struct Train {
    /// The samples and their labels, or a gallery
    data: PathBuf,
    /// Where to save the model. An old model stays whole until the new one is
    model: PathBuf,
    /// Choose the settings by cross-validation, and calibrate
    ///
    /// A setting with one value stays fixed. One with a list, as in --lambda 0.001,0.01, is tried
    /// at each.
    #[arg(long, conflicts_with_all = ["stream", "like"])]
    tune: bool,
    /// Calibrate on held-out samples, for predict's --probabilities and --reject
    #[arg(long, conflicts_with = "stream")]
    calibrate: bool,
    /// Read DATA a part at a time, in memory that does not grow with its length
    ///
    /// A kernel, --standardize and --bias auto must be measured beforehand, by --like or
    /// --landmark-samples.
    #[arg(long)]
    stream: bool,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    flags: Flags,
}

impl Train {
    pub fn run(&self, limits: &Limits) -> Result<()> {
        store::check_target(&self.model)?;
        let source = Source::open(&self.data)?;
        let (model, on) = if source.kind == Kind::Stored {
            (self.on_gallery(source, limits)?, "a gallery".into())
        } else {
            let way = match (self.tune, self.stream) {
                (true, _) => Way::Tuning,
                (_, true) => Way::Streaming,
                _ => Way::Whole,
            };
            let mut lesson =
                Lesson::open((source, &self.data), &self.flags, (&self.settings, limits), way)?;
            let model = if self.stream { streamed(&mut lesson)? } else { self.whole(&mut lesson)? };
            (model, counted(lesson.data.count, "sample"))
        };
        model.report().warning.inspect(|warning| terminal::warn(warning));
        store::uninterrupted(|| model.save(&self.model))?;
        let (features, classes) = (model.n_features(), model.labels().len());
        let accuracy = model.search().and_then(|search| search.candidates[search.chosen].accuracy);
        terminal::say(format!(
            "Trained on {on}: {}, {}{}",
            counted(features, "feature"),
            counted(classes, "class"),
            accuracy.map_or(String::new(), |a| format!(", {:.2}% in cross-validation", 100.0 * a))
        ))
    }

    fn whole(&self, Lesson { data, options }: &mut Lesson) -> Result<Model> {
        let batch = data.all()?;
        data.labels.check(data.count)?;
        let coding = data.labels.encode(&Classes::default());
        options.set_legend(&coding.legend)?.set_calibrate(self.calibrate);
        let (x, labels, options) =
            (batch.samples()?, coding.of(&batch.labels), terminal::showing(options));
        let model = match self.tune {
            true => dpl::tune(&x, &labels, None, None, &options),
            false => dpl::train(&x, &labels, &options),
        };
        model.with_context(|| format!("cannot train on {}", data.name))
    }

    fn on_gallery(&self, source: Source, limits: &Limits) -> Result<Model> {
        let Settings { like, landmark_samples, .. } = &self.settings;
        ensure!(
            !self.tune && !self.calibrate && like.is_none() && landmark_samples.is_none(),
            "--tune, --calibrate, --like and --landmark-samples need samples, and not a gallery. To calibrate afterwards, see dpl calibrate"
        );
        let mut options = limits.on(Options::default());
        self.settings.apply(&mut options, false)?;
        let gallery = Stored::new(source, &self.data)?.gallery(&self.data)?;
        let model = gallery.into_model(&terminal::showing(&options));
        model.with_context(|| format!("cannot train on {}", self.data.display()))
    }
}

fn streamed(Lesson { data, options }: &mut Lesson) -> Result<Model> {
    let mut gathered = Statistics::new(options)
        .context("--stream cannot measure the samples first: give --like or --landmark-samples")?;
    let cannot = format!("cannot train on {}", data.name);
    // Only the last label tells whether all are numbers, so until then they go by position.
    while let Some(batch) = data.part(0, true)? {
        data.labels.check(data.count)?;
        let positions = Vec::from_iter(batch.labels.iter().map(|&position| position as i64));
        gathered.add(&batch.samples()?, &positions, None, options).context(cannot.clone())?;
    }
    data.refuse_empty()?;
    let coding = data.labels.encode(&Classes::default());
    let mut firsts = BTreeMap::new();
    for position in Vec::from_iter(gathered.labels()) {
        match firsts.entry(coding.ids[position as usize]) {
            Entry::Vacant(first) => _ = first.insert(position),
            Entry::Occupied(first) => gathered.merge_classes(*first.get(), position)?,
        }
    }
    let ids = Vec::from_iter(gathered.labels().map(|position| coding.ids[position as usize]));
    gathered.relabel(&ids, &coding.legend)?;
    gathered.into_model(&terminal::showing(options)).context(cannot)
}
