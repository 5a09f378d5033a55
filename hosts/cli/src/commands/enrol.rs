//! The subcommands that put samples into a gallery and take them out.

use super::gallery::{change, id, load};
use crate::classes::Classes;
use crate::read::{Batch, Data, Flags, Kind, Source, Wanted};
use crate::store::{self, Stored};
use crate::terminal::{self, counted};
use anyhow::{Context, Result, ensure};
use dpl::{Options, Statistics};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Add samples to a gallery, and start it if it does not exist
///
/// A gallery holds what training needs of each class, so that one can join or leave without the
/// others' samples. `dpl train GALLERY MODEL` makes a model of it. A class keeps its id for life,
/// and a new name gets one that was never used. A small class's samples can be read back from the
/// file, so guard it as you guard them.
#[derive(clap::Args)]
pub struct Enrol {
    /// The gallery
    gallery: PathBuf,
    /// The samples and their labels, or another gallery
    data: PathBuf,
    /// Start the gallery with this model's settings, scaling, landmarks and ids
    ///
    /// It holds none of the model's samples until they are enrolled. Without this, a new gallery
    /// is linear.
    #[arg(long, value_name = "MODEL")]
    like: Option<PathBuf>,
    /// Give all the samples this label. In starting a gallery, every column is then a feature
    #[arg(long = "as", value_name = "LABEL", conflicts_with = "labels")]
    class: Option<String>,
    /// Count each sample this many times, which helps a newcomer with few
    #[arg(long, default_value_t = 1.0)]
    weight: f64,
    #[command(flatten)]
    flags: Flags,
}

/// Take classes or samples out of a gallery
///
/// A class's name, statistics and landmarks all go. Models that were trained before still hold
/// them: train again.
#[derive(clap::Args)]
pub struct Forget {
    /// The gallery
    gallery: PathBuf,
    /// The classes to forget
    #[arg(value_name = "LABEL", required_unless_present = "samples", conflicts_with = "samples")]
    classes: Vec<String>,
    /// Take out only these samples, labelled as they were enrolled
    #[arg(long, value_name = "DATA")]
    samples: Option<PathBuf>,
    /// All of those samples were enrolled with this label
    #[arg(long = "as", value_name = "LABEL", conflicts_with_all = ["labels", "classes"])]
    class: Option<String>,
    /// The weight that those samples were enrolled with
    #[arg(long, default_value_t = 1.0, conflicts_with = "classes")]
    weight: f64,
    #[command(flatten)]
    flags: Flags,
}

/// Samples with the gallery's features, under their own labels or all under `class`.
fn read(
    (source, path): (Source, &Path),
    flags: &Flags,
    gallery: &Statistics,
    class: Option<&str>,
) -> Result<(Data, Batch)> {
    let names = gallery.feature_names();
    let wanted =
        Wanted { unlabelled: class.is_some(), ..Wanted::like(gallery.n_features(), &names) };
    let mut data = Data::new(source, path, flags, wanted)?;
    let mut batch = data.all()?;
    if let Some(class) = class {
        batch.labels = vec![data.labels.note(class, || "--as".into())?; data.count];
    }
    data.labels.check(data.count).map(|()| (data, batch))
}

impl Enrol {
    pub fn run(&self, options: &Options) -> Result<()> {
        let open = |path: &Path| match &self.like {
            None if path.exists() => load(path),
            None => Ok(Statistics::new(options)?),
            Some(model) => {
                ensure!(
                    !path.exists(),
                    "{} exists, and --like only starts a gallery",
                    path.display()
                );
                Statistics::new(&store::model(model)?.options())
                    .with_context(|| format!("cannot start a gallery like {}", model.display()))
            }
        };
        change(&self.gallery, open, |gallery| self.add(gallery, terminal::showing(options)))
    }

    fn add(&self, gallery: &mut Statistics, mut options: Options) -> Result<String> {
        let source = Source::open(&self.data)?;
        if source.kind == Kind::Stored && self.class.is_none() {
            ensure!(self.weight == 1.0, "--weight needs samples, and not a gallery");
            gallery
                .merge_named(&Stored::new(source, &self.data)?.gallery(&self.data)?, &options)?;
            return Ok("Enrolled a gallery".into());
        }
        let (data, batch) =
            read((source, &self.data), &self.flags, gallery, self.class.as_deref())?;
        let coding = data.labels.encode(&Classes::of_gallery(gallery));
        options.set_legend(&coding.legend)?;
        if gallery.feature_names().is_empty() {
            options.set_feature_names(&data.shape.names)?;
        }
        let (labels, weights) = (coding.of(&batch.labels), vec![self.weight; data.count]);
        gallery.add_named(&batch.samples()?, &labels, Some(&weights), &options)?;
        Ok(format!("Enrolled {}", counted(data.count, "sample")))
    }
}

impl Forget {
    pub fn run(&self, options: &Options) -> Result<()> {
        change(&self.gallery, load, |gallery| {
            let Some(path) = &self.samples else {
                let ids = self.classes.iter().map(|label| id(gallery, label));
                let ids = ids.collect::<Result<BTreeSet<_>>>()?;
                ids.iter().try_for_each(|&id| gallery.drop_class(id))?;
                return Ok(format!("Forgot {}", counted(ids.len(), "class")));
            };
            let (data, batch) =
                read((Source::open(path)?, path), &self.flags, gallery, self.class.as_deref())?;
            let labels = data.labels.among(&Classes::of_gallery(gallery))?.of(&batch.labels);
            let (weights, options) = (vec![self.weight; data.count], terminal::showing(options));
            gallery.remove(&batch.samples()?, &labels, Some(&weights), &options)?;
            Ok(format!("Forgot {}", counted(data.count, "sample")))
        })
    }
}
