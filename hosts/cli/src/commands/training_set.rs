//! A file to train on, and the options to train with. `train` and `suspects` both start here.

use super::{limits::Limits, settings::Settings};
use crate::schema::{Batch, Categories, Data, Flags, Purpose, Schema, Wanted};
use crate::{source::Source, store, terminal};
use anyhow::Result;
use dpl::{Model, Options, Warning};

pub struct TrainingSet {
    pub data: Data,
    pub options: Options,
    /// Whether the user has been told that the labels may not be classes.
    doubted: bool,
}

/// How the file will be trained on.
#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Whole,
    Streaming,
    Tuning,
}

impl TrainingSet {
    pub fn open(
        source: Source,
        flags: &Flags,
        (settings, limits): (&Settings, &Limits),
        way: Way,
    ) -> Result<Self> {
        let bare = limits.on(Options::default());
        let like = settings.like.as_deref().map(|path| store::model(path, &bare)).transpose()?;
        let mut options = limits.on(like.as_ref().map(Model::options).unwrap_or_default());
        settings.apply(&mut options, way == Way::Tuning)?;
        let wanted =
            like.as_ref().map(|like| Wanted::like(like, Purpose::Learn)).unwrap_or_default();
        let (streaming, unnamed) = (way == Way::Streaming, wanted.names.is_empty());
        let data = Data::open(source, flags, Wanted { streaming, grouped: !streaming, ..wanted })?;
        if unnamed {
            options.set_feature_names(&data.shape.names)?;
        }
        options.set_metadata(Schema::KEY, &data.schema.text())?;
        if let Some(path) = &settings.landmark_samples {
            let wanted = Wanted {
                features: Some(data.shape.features).filter(|&features| features > 0),
                names: data.shape.names.iter().map(String::as_str).collect(),
                schema: data.schema.clone(),
                unlabelled: true,
                categories: Categories::Fixed,
                ..Wanted::default()
            };
            let landmarks = Data::open(Source::open(path)?, flags, wanted)?.all()?;
            options.set_landmark_samples(&landmarks.samples()?)?;
        }
        Ok(Self { data, options, doubted: false })
    }

    /// The library's label for each distinct label of the file. Call it once all have been read.
    pub fn encode(&mut self) -> Result<Vec<i64>> {
        self.doubted = self.data.labels.doubt_classes();
        self.data.labels.doubt_names(None, self.data.shape.assumed_headerless);
        self.data.labels.encode(&mut self.options, None)
    }

    /// Reads every sample, and returns them with the result of `encode`. Their groups go into the
    /// options.
    pub fn all(&mut self) -> Result<(Batch, Vec<i64>)> {
        let batch = self.data.all()?;
        self.options.set_groups(&batch.groups);
        Ok((batch, self.encode()?))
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
