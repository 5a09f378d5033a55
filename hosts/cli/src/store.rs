//! Loading and saving models and galleries, so that nothing is lost.

use crate::read::{Kind, Source};
use anyhow::{Context, Result, bail, ensure};
use dpl::{Error, Fault, Model, Statistics};
use signal_hook::consts::{SIGINT, SIGTERM};
use std::sync::{Arc, atomic::AtomicUsize, atomic::Ordering::SeqCst};
use std::{fs, path::Path, path::PathBuf};

pub enum Stored {
    Model(Box<Model>),
    Gallery(Box<Statistics>),
}

impl Stored {
    pub fn load(path: &Path) -> Result<Self> {
        Self::new(Source::open(path)?, path)
    }

    /// From `path`, which is already open.
    pub fn new(mut source: Source, path: &Path) -> Result<Self> {
        ensure!(source.kind == Kind::Stored, "{} is not a model or a gallery", source.name);
        let piped = source.size.is_none().then(|| source.whole()).transpose()?;
        let piped = piped.as_deref();
        let stored = match piped.map_or_else(|| Model::load(path), Model::from_bytes) {
            Err(Error::Format { fault: Fault::Foreign, .. }) => piped
                .map_or_else(|| Statistics::load(path), Statistics::from_bytes)
                .map(|gallery| Self::Gallery(gallery.into())),
            model => model.map(|model| Self::Model(model.into())),
        };
        stored.context(source.name)
    }

    pub fn gallery(self, path: &Path) -> Result<Statistics> {
        match self {
            Self::Gallery(gallery) => Ok(*gallery),
            Self::Model(_) => bail!(
                "{0} is a model, and not a gallery. Start one with: dpl enrol GALLERY DATA --like {0}",
                path.display()
            ),
        }
    }
}

pub fn model(path: &Path) -> Result<Model> {
    match Stored::load(path)? {
        Stored::Model(model) => Ok(*model),
        Stored::Gallery(_) => {
            bail!("{0} is a gallery. Make a model of it with: dpl train {0} MODEL", path.display())
        }
    }
}

/// The folder that a file is to be saved in.
fn folder(path: &Path) -> Result<PathBuf> {
    ensure!(path != Path::new("-"), "a model or a gallery is saved to a file, and not to -");
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().filter(|folder| folder.is_dir());
    Ok(folder.with_context(|| format!("cannot write {}: no such folder", path.display()))?.into())
}

/// Refuses, before any work, to put a model where it cannot go or where something else is.
pub fn check_target(path: &Path) -> Result<()> {
    folder(path)?;
    let Ok(old) = fs::metadata(path) else { return Ok(()) };
    ensure!(old.is_file(), "cannot write {}: it is not a regular file", path.display());
    let model = Source::open(path).is_ok_and(|old| old.kind == Kind::Stored)
        && !matches!(Model::load(path), Err(Error::Format { fault: Fault::Foreign, .. }));
    ensure!(model || old.len() == 0, "{} is not a model, so it is not replaced", path.display());
    Ok(())
}

/// Keeps other runs from changing a gallery until it is dropped. Saving replaces the file, so the
/// lock is on its folder, where the system allows one.
pub fn lock(gallery: &Path) -> Result<Option<fs::File>> {
    Ok(fs::File::open(folder(gallery)?).ok().filter(|folder| folder.lock().is_ok()))
}

/// The library's saves are atomic. Holding Ctrl-C back also leaves no temporary file behind.
pub fn uninterrupted(save: impl FnOnce() -> dpl::Result<()>) -> Result<()> {
    let caught = Arc::new(AtomicUsize::new(0));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_usize(signal, caught.clone(), signal as usize)?;
    }
    save()?;
    if let signal @ 1.. = caught.load(SeqCst) {
        signal_hook::low_level::emulate_default_handler(signal as i32)?;
    }
    Ok(())
}
