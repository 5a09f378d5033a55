//! Loading, locking and saving models and galleries.

use crate::source::{FileKind, Input, InputOrigin};
use crate::terminal;
use anyhow::{Context, Result, bail, ensure};
use dpl::{Error, Fault, Model, Options, Statistics};
use signal_hook::consts::{SIGINT, SIGTERM};
use std::sync::{Arc, atomic::AtomicUsize, atomic::Ordering::SeqCst};
use std::{fs, io::ErrorKind, ops::ControlFlow, path::Path, path::PathBuf};

pub enum Stored {
    Model(Box<Model>),
    Gallery(Box<Statistics>),
}

impl Stored {
    pub fn read(mut source: Input, limits: &Options) -> Result<Self> {
        ensure!(source.kind == FileKind::Stored, "{} is not a model or a gallery", source.name);
        let stored = match source.origin.clone() {
            InputOrigin::File(path) if !source.compressed => {
                Self::either(Model::load_with(&path, limits), || {
                    Statistics::load_with(&path, limits)
                })
            }
            _ => {
                let bytes = source.whole()?;
                Self::either(Model::from_bytes(&bytes), || Statistics::from_bytes(&bytes))
            }
        };
        stored.context(source.name)
    }

    /// The model, or the gallery if the file turned out not to be a model.
    fn either(
        model: dpl::Result<Model>,
        gallery: impl FnOnce() -> dpl::Result<Statistics>,
    ) -> dpl::Result<Self> {
        match model {
            Err(Error::Format { fault: Fault::Foreign, .. }) => {
                Ok(Self::Gallery(gallery()?.into()))
            }
            model => Ok(Self::Model(model?.into())),
        }
    }
}

pub fn model(path: &Path, limits: &Options) -> Result<Model> {
    match Stored::read(Input::open(path)?, limits)? {
        Stored::Model(model) => Ok(*model),
        Stored::Gallery(_) => {
            bail!("{0} is a gallery. Make a model of it with: dpl train {0} MODEL", path.display())
        }
    }
}

pub fn gallery(source: Input, limits: &Options) -> Result<Statistics> {
    let name = source.name.clone();
    match Stored::read(source, limits)? {
        Stored::Gallery(gallery) => Ok(*gallery),
        Stored::Model(_) => bail!(
            "{name} is a model, and not a gallery. Start one with: dpl enrol GALLERY DATA --like {name}"
        ),
    }
}

/// The folder that a file would be saved in. Fails if it cannot be saved there, so that the user
/// hears of it before any work is done.
fn writable_folder(path: &Path) -> Result<PathBuf> {
    ensure!(path != Path::new("-"), "a model or a gallery is saved to a file, and not to -");
    let cannot = format!("cannot write {}", path.display());
    match fs::metadata(path) {
        Ok(old) if !old.is_file() => bail!("{cannot}: it is not a regular file"),
        Ok(old) => ensure!(!old.permissions().readonly(), "{cannot}: it is read-only"),
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => bail!("{cannot}: {error}"),
    }
    let slash = path.to_string_lossy().ends_with(std::path::is_separator);
    ensure!(!slash, "{cannot}: it names a folder, and not a file");
    // This ends, since a loop of links would have made `metadata` fail above.
    let mut target = std::path::absolute(path)?;
    while let Ok(link) = fs::read_link(&target) {
        target.set_file_name(link);
    }
    let folder = target.parent().filter(|folder| folder.is_dir());
    let folder = folder.with_context(|| format!("{cannot}: no such folder"))?;
    tempfile::tempfile_in(folder).map_err(|error| error.kind()).or_else(|cause| {
        bail!("{cannot}: no file can be made in the folder {}: {cause}", folder.display())
    })?;
    Ok(folder.into())
}

/// Checks, before any work, that a model can be saved here and would replace nothing but a model.
pub fn check_target(path: &Path) -> Result<()> {
    writable_folder(path)?;
    let Ok(old) = fs::metadata(path) else { return Ok(()) };
    let model = Input::open(path).is_ok_and(|old| old.kind == FileKind::Stored)
        && !matches!(Model::load(path), Err(Error::Format { fault: Fault::Foreign, .. }));
    ensure!(model || old.len() == 0, "{} is not a model, so it is not replaced", path.display());
    Ok(())
}

/// Keeps other runs from changing a gallery until the result is dropped. Saving replaces the file,
/// so the lock is on its folder, where the system allows one.
pub fn lock(gallery: &Path) -> Result<Option<fs::File>> {
    Ok(fs::File::open(writable_folder(gallery)?).ok().filter(|folder| folder.lock().is_ok()))
}

/// Runs one of the library's atomic saves. Ctrl-C cancels it, which leaves no temporary file. Once
/// the file has been replaced, Ctrl-C is too late and is ignored: a failing exit status always
/// means that nothing was changed.
pub fn save(
    path: &Path,
    limits: &Options,
    save_with: impl FnOnce(&Path, &Options) -> dpl::Result<()>,
) -> Result<()> {
    let caught = Arc::new(AtomicUsize::new(0));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_usize(signal, caught.clone(), signal as usize)?;
    }
    let (mut options, seen) = (limits.clone(), caught.clone());
    options.set_progress(move |_, _| match seen.load(SeqCst) {
        0 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    });
    let old = fs::metadata(path);
    match save_with(path, &options) {
        Err(Error::Cancelled) => {
            terminal::clear();
            Ok(signal_hook::low_level::emulate_default_handler(caught.load(SeqCst) as i32)?)
        }
        saved => Ok(saved.map(|()| old.iter().for_each(|old| warn_of_losses(path, old)))?),
    }
}

/// Warns if the new file lacks the old one's hard links, owner or group.
#[cfg(unix)]
fn warn_of_losses(path: &Path, old: &fs::Metadata) {
    use std::os::unix::fs::MetadataExt;
    let name = path.display();
    if old.nlink() > 1 {
        terminal::warn(format!("{name} had other hard links, which still hold the old contents"));
    }
    if fs::metadata(path).is_ok_and(|new| (new.uid(), new.gid()) != (old.uid(), old.gid())) {
        terminal::warn(format!("{name} could not keep its owner or group, and now has yours"));
    }
}

#[cfg(not(unix))]
fn warn_of_losses(_: &Path, _: &fs::Metadata) {}
