//! A file to train on, and the options to train with. `train` and `suspects` both start here.

use super::recall::WantedRecall;
use super::{limits::Limits, settings::SettingFlags};
use crate::schema::{
    Categories, Data, FileFacts, Flags, Purpose, SampleBatch, Schema, Wanted, value,
};
use crate::terminal::listed;
use crate::{source::Input, store, terminal};
use anyhow::{Result, ensure};
use dpl::{Model, Options, Warning};
use std::collections::BTreeSet;

pub struct TrainingSet {
    pub data: Data,
    pub options: Options,
    /// Whether the user has been told that the labels may not be classes.
    doubted: bool,
    like: Option<Model>,
    /// The operating point, which can be set only once the labels are known.
    pub recall: Option<WantedRecall>,
}

/// How the file will be trained on.
#[derive(Clone, Copy, PartialEq)]
pub enum TrainingMode {
    Whole,
    Streaming,
    Tuning,
    OneClass,
}

/// Opens a file to train on. A model that it is to be `like` says what its columns are, but nothing
/// that the model's own samples held is passed on: not their categories' values, nor their means.
fn read(source: Input, flags: &Flags, like: Option<&Model>, mode: TrainingMode) -> Result<Data> {
    let mut wanted = like.map(|like| Wanted::like(like, Purpose::Learn)).unwrap_or_default();
    wanted.schema.means.clear();
    let (streaming, one_class) = (mode == TrainingMode::Streaming, mode == TrainingMode::OneClass);
    let unlabelled = one_class && like.is_some() && flags.label.is_none() && flags.labels.is_none();
    let categories = Categories::Found;
    Data::open(
        source,
        flags,
        Wanted { streaming, grouped: true, one_class, unlabelled, categories, ..wanted },
    )
}

impl TrainingSet {
    pub fn open(
        source: Input,
        flags: &Flags,
        (settings, limits): (&SettingFlags, &Limits),
        mode: TrainingMode,
    ) -> Result<Self> {
        let bare = limits.on(Options::default());
        let like = settings.like.as_deref().map(|path| store::model(path, &bare)).transpose()?;
        let mut options = limits.on(like.as_ref().map(Model::options).unwrap_or_default());
        settings.apply(&mut options, mode == TrainingMode::Tuning)?;
        let data = read(source, flags, like.as_ref(), mode)?;
        let FileFacts { features, names, .. } = &data.facts;
        if let Some(like) = &like
            && (like.n_features() != *features
                || (!names.is_empty() && like.feature_names() != *names))
        {
            options.forget_features();
        }
        if !names.is_empty() {
            options.set_feature_names(names)?;
        }
        if data.schema.missing.is_some() {
            options.set_fill_missing(true);
        }
        options.set_metadata(Schema::KEY, &data.schema.text())?;
        if let Some(path) = &settings.landmark_samples {
            let wanted = Wanted {
                features: Some(data.facts.features).filter(|&features| features > 0),
                names: data.facts.names.iter().map(String::as_str).collect(),
                schema: data.schema.clone(),
                unlabelled: true,
                categories: Categories::Fixed,
                ..Wanted::default()
            };
            let landmarks = Data::open(
                Input::open(path)?,
                &Flags { labels: None, keep: Vec::new(), ..flags.clone() },
                wanted,
            )?
            .all()?;
            options.set_landmark_samples(&landmarks.samples()?)?;
        }
        Ok(Self {
            data,
            options,
            doubted: false,
            recall: like.as_ref().and_then(WantedRecall::of),
            like,
        })
    }

    /// Opens the same file again, to be read a batch at a time.
    pub fn reopen(&self, source: Input, flags: &Flags) -> Result<Data> {
        read(source, flags, self.like.as_ref(), TrainingMode::Streaming)
    }

    /// The library's label for each distinct label of the file. Call it once all have been read.
    pub fn encode(&mut self) -> Result<Vec<i64>> {
        self.doubted = self.data.labels.warn_if_not_classes();
        self.data.labels.warn_of_odd_names(None, self.data.facts.assumed_headerless);
        let codes = self.data.labels.encode(&mut self.options, None)?;
        ensure!(
            codes.iter().any(|&code| code != codes[0]),
            "{}: training needs at least two classes, but every label is {:?}. To learn what such samples are like, give --one-class",
            self.data.labels.all[0].place,
            self.data.labels.all[0].text
        );
        let find = |text: &str| Some(codes[self.data.labels.position(text)?]);
        self.recall.iter().try_for_each(|recall| recall.set(&mut self.options, find))?;
        Ok(codes)
    }

    /// Reads every sample, and returns them with the result of `encode`. Their groups go into the
    /// options.
    pub fn all(&mut self) -> Result<(SampleBatch, Vec<i64>)> {
        let batch = self.data.all()?;
        self.options.set_groups(&batch.groups);
        Ok((batch, self.encode()?))
    }

    /// Reads every sample of one class. If they have a label, the class takes its name.
    pub fn one_class(&mut self) -> Result<SampleBatch> {
        let batch = self.data.all()?;
        self.options.set_groups(&batch.groups);
        let names =
            BTreeSet::from_iter(self.data.labels.all.iter().map(|label| value(&label.text)));
        let names = Vec::from_iter(names);
        ensure!(
            names.len() < 2,
            "{} has the labels {}, but --one-class learns from ordinary samples alone. Take out the others, or give that column to --ignore",
            self.data.name,
            listed(&names)
        );
        names
            .first()
            .filter(|name| *name != "0")
            .map(|name| self.options.set_name(0, name))
            .transpose()?;
        Ok(batch)
    }

    /// Passes on the library's warnings. If the labels are in doubt, those that judge the model by
    /// them would mislead.
    pub fn warn(&self, warnings: impl IntoIterator<Item = Warning>) {
        use Warning::{Alike, Imbalanced, Inseparable, NeedsSearch};
        let misleads = |warning| {
            self.doubted && matches!(warning, Alike | NeedsSearch | Inseparable | Imbalanced)
        };
        warnings.into_iter().filter(|&warning| !misleads(warning)).for_each(terminal::warn_of);
    }
}
