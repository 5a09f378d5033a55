//! Changing a gallery, which is a file of the library's class statistics, and its classes.

use crate::classes::Classes;
use crate::labels::whole;
use crate::store::{self, Stored};
use crate::terminal::{self, counted};
use anyhow::{Context, Result, ensure};
use dpl::Statistics;
use std::path::{Path, PathBuf};

/// Give a class of a gallery a new name
///
/// Its id stays. If the gallery's labels were numbers, they all become names.
#[derive(clap::Args)]
pub struct Rename {
    /// The gallery
    gallery: PathBuf,
    /// The class
    label: String,
    /// Its new name, which is not a whole number
    name: String,
}

/// Make one class of two in a gallery
#[derive(clap::Args)]
pub struct Merge {
    /// The gallery
    gallery: PathBuf,
    /// The class that goes
    label: String,
    /// The class that takes its samples, and keeps its own name and id
    #[arg(long, value_name = "LABEL")]
    into: String,
}

/// Saves the gallery only if all of `work` succeeds, and prints what it says that it did.
pub fn change(
    path: &Path,
    open: impl FnOnce(&Path) -> Result<Statistics>,
    work: impl FnOnce(&mut Statistics) -> Result<String>,
) -> Result<()> {
    let _lock = store::lock(path)?;
    let mut gallery = open(path)?;
    let done = work(&mut gallery).with_context(|| format!("{} is unchanged", path.display()))?;
    store::uninterrupted(|| gallery.save(path))?;
    terminal::say(format!(
        "{done}: {} has {}",
        path.display(),
        counted(gallery.labels().len(), "class")
    ))
}

pub fn load(path: &Path) -> Result<Statistics> {
    Stored::load(path)?.gallery(path)
}

/// A class's id. A gallery that is like a model knows its classes before any is enrolled.
pub fn id(gallery: &Statistics, label: &str) -> Result<i64> {
    let classes = Classes::of_gallery(gallery);
    let number = whole(label).filter(|_| !classes.are_names());
    let id = classes.find(label).or(gallery.label_of(label)).or(number);
    id.with_context(|| format!("there is no class {label:?}"))
}

impl Rename {
    pub fn run(&self) -> Result<()> {
        let name = self.name.trim();
        ensure!(
            !name.is_empty() && whole(name).is_none(),
            "{name:?} is not a name: a whole number is a class's id, which never changes"
        );
        change(&self.gallery, load, |gallery| {
            gallery.set_name(id(gallery, &self.label)?, name)?;
            Ok(format!("Renamed {:?} to {name:?}", self.label))
        })
    }
}

impl Merge {
    pub fn run(&self) -> Result<()> {
        change(&self.gallery, load, |gallery| {
            gallery.merge_classes(id(gallery, &self.into)?, id(gallery, &self.label)?)?;
            Ok(format!("Merged {:?} into {:?}", self.label, self.into))
        })
    }
}
