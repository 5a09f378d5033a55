//! `dpl enrol`.

use super::gallery::{change, read_samples};
use super::limits::Limits;
use crate::schema::{Classes, Data, Flags, Purpose, Schema, Wanted, switch};
use crate::source::{Kind, Source};
use crate::store;
use crate::terminal::{self, counted};
use anyhow::{Context, Result, ensure};
use dpl::{Options, Statistics};
use std::path::PathBuf;

/// Add samples to a gallery, and start it if it does not exist
///
/// A gallery keeps each class's samples, so that a class can join or leave without anyone having to
/// find the others' samples again. `dpl train GALLERY MODEL` makes a model of it. The samples can
/// be read back from the file, so guard it as you guard them.
#[derive(clap::Args)]
pub struct Enrol {
    /// The gallery
    gallery: PathBuf,
    /// The samples and their labels, or another gallery
    data: PathBuf,
    /// Start the gallery with this model's settings, scaling, landmarks, names and schema
    ///
    /// It holds none of the model's samples until they are enrolled. Without this, a new gallery
    /// is linear.
    #[arg(long, value_name = "MODEL")]
    like: Option<PathBuf>,
    /// Give all the samples this label. In starting a gallery, every column is then a feature
    #[arg(long = "as", value_name = "LABEL", conflicts_with = "labels")]
    class: Option<String>,
    /// Count each sample this many times. To help a newcomer with few samples, see --boost-rare
    #[arg(long, default_value_t = 1.0)]
    weight: f64,
    /// Start the gallery so that its models favour classes with few samples, such as newcomers
    #[arg(long, value_name = "on|off", value_parser = switch)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "on")]
    boost_rare: Option<bool>,
    /// Text of your own to keep in the gallery and its models. `dpl info` shows it
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    #[command(flatten)]
    flags: Flags,
}

impl Enrol {
    pub fn run(&self, limits: &Limits) -> Result<()> {
        let bare = limits.on(Options::default());
        let work = |gallery: &mut Statistics| {
            self.note.as_ref().map(|note| gallery.set_metadata("note", note)).transpose()?;
            let (source, options) = (Source::open(&self.data)?, terminal::showing(&bare));
            if source.kind == Kind::Stored && self.class.is_none() {
                ensure!(self.weight == 1.0, "--weight needs samples, and not a gallery");
                self.flags.refuse(&format!("{} is a gallery", source.name))?;
                gallery.merge_named(&store::gallery(source, &bare)?, &options)?;
                return Ok("Enrolled a gallery".into());
            }
            self.add(source, gallery, options)
        };
        change(&self.gallery, &bare, || self.start(limits), work)
    }

    /// Starts a new gallery, or returns `None` if the file exists.
    fn start(&self, limits: &Limits) -> Result<Option<Statistics>> {
        let name = self.gallery.display();
        if self.gallery.exists() {
            ensure!(self.like.is_none(), "{name} exists, and --like only starts a gallery");
            ensure!(
                self.boost_rare.is_none(),
                "{name} exists, and --boost-rare only starts a gallery. Give it to dpl train instead"
            );
            return Ok(None);
        }
        let bare = limits.on(Options::default());
        let like = self.like.as_ref().map(|path| store::model(path, &bare)).transpose()?;
        let mut options = like.map_or(bare, |model| limits.on(model.options()));
        self.boost_rare.map(|on| options.set_boost_rare(on));
        Ok(Some(Statistics::new(&options).with_context(|| format!("cannot start {name}"))?))
    }

    fn add(
        &self,
        source: Source,
        gallery: &mut Statistics,
        mut options: Options,
    ) -> Result<String> {
        let (data, batch) = read_samples(source, &self.flags, gallery, self.class.as_deref())?;
        self.doubt(&data, gallery);
        let codes = data.labels.encode(&mut options, Some(&Classes::of(gallery)))?;
        if gallery.feature_names().is_empty() {
            options.set_feature_names(&data.shape.names)?;
        }
        let schema = self.schema(&data, gallery);
        let (labels, weights) = (batch.coded(&codes), vec![self.weight; data.count]);
        gallery.add_named(&batch.samples()?, &labels, Some(&weights), &options)?;
        schema.map(|schema| gallery.set_metadata(Schema::KEY, &schema.text())).transpose()?;
        Ok(format!("Enrolled {}", counted(data.count, "sample")))
    }

    /// The schema for the gallery to remember, if this file changes it. The first file decides it.
    /// A later file adds only the means, which `forget --samples` needs to find those samples
    /// again.
    fn schema(&self, data: &Data, gallery: &Statistics) -> Option<Schema> {
        if gallery.n_features() == 0 {
            return Some(data.schema.clone());
        }
        let old = Wanted::like(gallery, Purpose::Learn).schema;
        let (missing, means) = (data.schema.missing, data.schema.means.clone());
        (old.means.is_empty() && !means.is_empty()).then_some(Schema { missing, means, ..old })
    }

    fn doubt(&self, data: &Data, gallery: &Statistics) {
        data.labels.doubt_classes();
        data.labels.doubt_names(Some(&Classes::of(gallery)), data.shape.assumed_headerless);
        if self.flags.group.is_some() {
            terminal::warn(
                "a gallery does not keep groups, so --group only leaves that column out",
            );
        }
        if gallery.n_features() == 0
            && self.class.is_some()
            && data.shape.features == 1
            && data.count > 1
        {
            terminal::warn(format!(
                "{} is read as {} samples of 1 feature. If it is one sample, save it as one row",
                data.name, data.count
            ));
        }
    }
}
