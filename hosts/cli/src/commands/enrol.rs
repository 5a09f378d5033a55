//! `dpl enrol`.

use super::gallery::{change, read_samples};
use super::limits::Limits;
use crate::schema::{
    Categories, ClassNames, Data, Flags, Purpose, Schema, Wanted, recoding, switch,
};
use crate::source::{FileKind, Input};
use crate::store;
use crate::terminal::{self, counted};
use anyhow::{Result, ensure};
use dpl::{Options, Statistics};
use std::path::PathBuf;

/// Add samples to a gallery, and start it if it does not exist
///
/// A gallery keeps each class's samples, so that a class can join or leave without anyone having to
/// find the others' samples again. `dpl train GALLERY MODEL` makes a model of it. The samples can
/// be read back from the file, so guard it as you guard them.
///
/// It keeps their groups too. A group's name means the same in every file that is enrolled.
#[derive(clap::Args)]
pub struct Enrol {
    /// The gallery
    gallery: PathBuf,
    /// The samples and their labels, or another gallery
    data: PathBuf,
    /// Start the gallery with this model's settings, and read DATA as it does
    ///
    /// The model's landmarks, classes and categories' values are not passed on. Without this, a new
    /// gallery is linear.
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
            let (source, mut options) = (Input::open(&self.data)?, terminal::showing(&bare));
            options.set_keep_bytes(u64::MAX);
            if source.kind == FileKind::Stored && self.class.is_none() {
                ensure!(self.weight == 1.0, "--weight needs samples, and not a gallery");
                self.flags.refuse(&format!("{} is a gallery", source.name))?;
                let mut other = store::gallery(source, &bare)?;
                recoding::align(gallery, &mut other, &options)?;
                gallery.merge_named(&other, &options)?;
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
        let mut options = like.as_ref().map_or(bare, |model| limits.on(model.options()));
        self.boost_rare.map(|on| options.set_boost_rare(on));
        let mut gallery = Statistics::new(options.set_keep_bytes(u64::MAX))?;
        if let Some(like) = like {
            // A kernel model passes on no scaling, and so no number of features.
            if gallery.n_features() == 0 {
                gallery.map_features(
                    like.n_features(),
                    &like.feature_names(),
                    |_, _| (),
                    &options,
                )?;
            }
            let schema = Schema { means: Vec::new(), ..Wanted::like(&like, Purpose::Learn).schema };
            gallery.set_metadata(Schema::KEY, &schema.text())?;
        }
        Ok(Some(gallery))
    }

    fn add(&self, source: Input, gallery: &mut Statistics, mut options: Options) -> Result<String> {
        let categories = match gallery.labels().len() {
            _ if gallery.is_stream() => Categories::Fixed,
            0 => Categories::Found,
            _ => Categories::Extended,
        };
        let wanted = Wanted { categories, grouped: true, ..Wanted::like(gallery, Purpose::Learn) };
        let (data, batch) = read_samples(source, &self.flags, wanted, self.class.as_deref())?;
        self.warn_of_slips(&data, gallery);
        recoding::recode(gallery, &data.facts.inputs, &options)?;
        let codes = data.labels.encode(&mut options, Some(&ClassNames::of(gallery)))?;
        if gallery.feature_names().is_empty() {
            options.set_feature_names(&data.facts.names)?;
        }
        if data.schema.missing.is_some() && data.schema.means.is_empty() {
            options.set_fill_missing(true);
        }
        // The first file decides the schema. A later one may add only what to do about gaps.
        let old = Wanted::like(gallery, Purpose::Learn).schema;
        let later = Schema { missing: old.missing.or(data.schema.missing), ..old };
        let schema = if gallery.n_features() == 0 { &data.schema } else { &later };
        let (labels, weights) = (batch.coded(&codes), vec![self.weight; data.count]);
        gallery.add_named(
            &batch.samples()?,
            &labels,
            Some(&weights),
            options.set_groups(&batch.groups),
        )?;
        gallery.set_metadata(Schema::KEY, &schema.text())?;
        Ok(format!("Enrolled {}", counted(data.count, "sample")))
    }

    fn warn_of_slips(&self, data: &Data, gallery: &Statistics) {
        data.labels.warn_if_not_classes();
        data.labels
            .warn_of_odd_names(Some(&ClassNames::of(gallery)), data.facts.assumed_headerless);
        if gallery.n_features() == 0
            && self.class.is_some()
            && data.facts.features == 1
            && data.count > 1
        {
            terminal::warn(format!(
                "{} is read as {} samples of 1 feature. If it is one sample, save it as one row",
                data.name, data.count
            ));
        }
    }
}
