//! Changing a gallery safely, and the subcommands that rename and merge its classes.

use crate::readers::number::whole;
use crate::schema::{ClassNames, Data, Flags, SampleBatch, Wanted};
use crate::terminal::{self, counted};
use crate::{source::Input, store};
use anyhow::{Context, Result, ensure};
use dpl::{Options, Statistics};
use std::path::{Path, PathBuf};

/// Give a class of a gallery a new name
///
/// Its integer label stays. If the gallery's classes were numbers, they all become names.
#[derive(clap::Args)]
pub struct Rename {
    /// The gallery
    gallery: PathBuf,
    /// The class
    label: String,
    /// Its new name, which must not be a whole number
    name: String,
}

/// Make one class of two in a gallery
#[derive(clap::Args)]
pub struct Merge {
    /// The gallery
    gallery: PathBuf,
    /// The class that disappears
    label: String,
    /// The class that takes its samples, and keeps its own name and label
    #[arg(long, value_name = "LABEL")]
    into: String,
}

/// Locks a gallery, loads it or takes it from `start`, and saves it only if all of `work` succeeds.
/// `work` returns the sentence that reports what it did.
pub fn change(
    path: &Path,
    limits: &Options,
    start: impl FnOnce() -> Result<Option<Statistics>>,
    work: impl FnOnce(&mut Statistics) -> Result<String>,
) -> Result<()> {
    let _lock = store::lock(path)?;
    let mut gallery = match start()? {
        Some(gallery) => gallery,
        None => store::gallery(Input::open(path)?, limits)?,
    };
    let done = work(&mut gallery).with_context(|| format!("{} is unchanged", path.display()))?;
    store::save(path, limits, |path, options| gallery.save_with(path, options))?;
    let classes = counted(gallery.labels().len(), "class");
    terminal::confirm(format!("{done}: {} has {classes}", path.display()));
    Ok(())
}

/// Reads samples for a gallery. If `class` is given, it is the label of them all.
pub fn read_samples(
    source: Input,
    flags: &Flags,
    wanted: Wanted,
    class: Option<&str>,
) -> Result<(Data, SampleBatch)> {
    let wanted = Wanted { unlabelled: class.is_some(), ..wanted };
    let mut data = Data::open(source, flags, wanted)?;
    let mut batch = data.all()?;
    if let Some(class) = class {
        ensure!(!class.trim().is_empty(), "--as: the label is missing");
        batch.labels = vec![data.labels.note(class.trim(), "--as".into()); data.count];
    }
    Ok((data, batch))
}

/// The label of the class that the user names.
pub fn label(classes: &ClassNames, text: &str) -> Result<i64> {
    let number = whole(text.trim()).filter(|_| !classes.are_names());
    classes.label_of(text).or(number).with_context(|| format!("there is no class {text:?}"))
}

impl Rename {
    pub fn run(&self, limits: &Options) -> Result<()> {
        let name = self.name.trim();
        ensure!(
            !name.is_empty() && whole(name).is_none(),
            "{name:?} is not a name: a whole number is a class's label, which never changes"
        );
        change(
            &self.gallery,
            limits,
            || Ok(None),
            |gallery| {
                gallery.set_name(label(&ClassNames::of(gallery), &self.label)?, name)?;
                Ok(format!("Renamed {:?} to {name:?}", self.label))
            },
        )
    }
}

impl Merge {
    pub fn run(&self, limits: &Options) -> Result<()> {
        change(
            &self.gallery,
            limits,
            || Ok(None),
            |gallery| {
                let classes = ClassNames::of(gallery);
                let (into, from) = (label(&classes, &self.into)?, label(&classes, &self.label)?);
                gallery.merge_classes_with(into, from, &terminal::showing(limits))?;
                Ok(format!("Merged {:?} into {:?}", self.label, self.into))
            },
        )
    }
}
