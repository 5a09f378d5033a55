//! `dpl forget`.

use super::gallery::{change, label, read_samples};
use crate::schema::{ClassNames, Flags, Purpose, Wanted, likeness, recoding};
use crate::source::Input;
use crate::terminal::{self, counted, listed};
use anyhow::Result;
use dpl::{Options, Statistics};
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

/// Take classes or samples out of a gallery
///
/// A class's name and samples are removed, and so is any value of a category that only they had.
/// Models that were trained earlier still hold them, so train again.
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
    /// Take only this much from the weight of each of those samples [default: all of it]
    #[arg(long, conflicts_with = "classes")]
    weight: Option<f64>,
    #[command(flatten)]
    flags: Flags,
}

impl Forget {
    pub fn run(&self, limits: &Options) -> Result<()> {
        let options = terminal::showing(limits);
        change(
            &self.gallery,
            limits,
            || Ok(None),
            |gallery| {
                let done = match &self.samples {
                    Some(path) => self.remove_samples(path, gallery, &options)?,
                    None => self.drop_classes(gallery, &options)?,
                };
                recoding::prune(gallery, &options).map(|()| done)
            },
        )
    }

    fn drop_classes(&self, gallery: &mut Statistics, options: &Options) -> Result<String> {
        self.flags.refuse("no --samples are read")?;
        let classes = ClassNames::of(gallery);
        let labels = self.classes.iter().map(|text| label(&classes, text));
        let labels = Vec::from_iter(labels.collect::<Result<BTreeSet<_>>>()?);
        gallery.drop_classes(&labels, options)?;

        // One person may have been enrolled under two spellings.
        let gone: HashSet<_> = self.classes.iter().map(|text| likeness(text)).collect();
        let names = gallery.labels().filter_map(|label| gallery.name(label));
        let twins =
            Vec::from_iter(names.filter(|name| name.len() > 1 && gone.contains(&likeness(name))));
        if !twins.is_empty() {
            terminal::warn(format!("classes with nearly the same name remain: {}", listed(&twins)));
        }
        Ok(format!("Forgot {}", counted(labels.len(), "class")))
    }

    fn remove_samples(
        &self,
        path: &Path,
        gallery: &mut Statistics,
        options: &Options,
    ) -> Result<String> {
        let (data, batch) = read_samples(
            Input::open(path)?,
            &self.flags,
            Wanted::like(gallery, Purpose::Learn),
            self.class.as_deref(),
        )?;
        let labels = batch.coded(&data.labels.among(&ClassNames::of(gallery))?);
        let total = |gallery: &Statistics| {
            gallery.labels().map(|l| gallery.n_samples(l)).sum::<dpl::Result<usize>>()
        };
        let (before, weights) =
            (total(gallery)?, self.weight.map(|weight| vec![weight; data.count]));
        gallery.remove(&batch.samples()?, &labels, weights.as_deref(), options)?;
        let gone = before - total(gallery)?;
        Ok(match data.count.saturating_sub(gone) {
            0 => format!("Forgot {}", counted(gone, "sample")),
            lighter => {
                format!("Forgot {}, and lowered the weight of {lighter}", counted(gone, "sample"))
            }
        })
    }
}
