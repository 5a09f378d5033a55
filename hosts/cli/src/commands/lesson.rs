//! A file to learn from, and the options to learn with.

use crate::read::{Data, Flags, Source, Wanted};
use crate::settings::{Limits, Settings};
use crate::store;
use anyhow::Result;
use dpl::{Model, Options};
use std::path::Path;

pub struct Lesson {
    pub data: Data,
    pub options: Options,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Whole,
    Streaming,
    Tuning,
}

impl Lesson {
    pub fn open(
        (source, path): (Source, &Path),
        flags: &Flags,
        (settings, limits): (&Settings, &Limits),
        way: Way,
    ) -> Result<Self> {
        let like = settings.like.as_deref().map(store::model).transpose()?;
        let mut options = limits.on(like.as_ref().map(Model::options).unwrap_or_default());
        settings.apply(&mut options, way == Way::Tuning)?;
        let names = like.as_ref().map(Model::feature_names).unwrap_or_default();
        let wanted = Wanted::like(like.as_ref().map_or(0, Model::n_features), &names);
        let data =
            Data::new(source, path, flags, Wanted { streaming: way == Way::Streaming, ..wanted })?;

        // The classes are the file's own.
        options.set_legend("")?;
        if names.is_empty() {
            options.set_feature_names(&data.shape.names)?;
        }
        if let Some(path) = &settings.landmark_samples {
            let names = Vec::from_iter(data.shape.names.iter().map(String::as_str));
            let wanted = Wanted { unlabelled: true, ..Wanted::like(data.shape.features, &names) };
            options.set_landmark_samples(&Data::open(path, flags, wanted)?.all()?.samples()?)?;
        }
        Ok(Self { data, options })
    }
}
