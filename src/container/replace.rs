//! Replacing a file atomically, so that a failure or a kill leaves the old one whole.

use std::ffi::OsStr;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, thread};

/// A temporary file is named by this prefix, six random letters or digits, and this suffix.
const PREFIX: &str = ".dpl-";
const SUFFIX: &str = ".tmp";

fn is_temporary(name: &OsStr) -> bool {
    let random = name.to_str().and_then(|name| name.strip_prefix(PREFIX)?.strip_suffix(SUFFIX));
    random.is_some_and(|text| text.len() == 6 && text.bytes().all(|b| b.is_ascii_alphanumeric()))
}

/// Has `write` fill a temporary file beside `path`, flushes it to disk, and renames it into place.
pub fn replace(path: &Path, write: impl FnOnce(&mut fs::File) -> io::Result<()>) -> io::Result<()> {
    let target = follow_links(path)?;
    let old = fs::metadata(&target).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("it is not a regular file"));
    }
    // Renaming asks only the folder's permission, so the file's own must be checked here.
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    if target.file_name().is_some_and(is_temporary) {
        return Err(io::Error::other(
            "its name is that of a temporary file, which the next save would delete",
        ));
    }
    let folder = target.parent().unwrap_or(&target);
    remove_abandoned(folder);
    let create = |path: &Path| fs::File::create_new(path);
    let mut file =
        tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).make_in(folder, create)?;
    // The lock tells other saves that this file is in use. The system releases it if we are killed.
    _ = file.as_file().try_lock();
    #[cfg(unix)]
    if let Some(old) = old {
        inherit(file.as_file(), &old, &target)?;
    }
    write(file.as_file_mut())?;
    flush(file.as_file())?;
    // A lock on Windows would keep readers out of the new file, so there it ends before the rename.
    let (file, mut temporary) = file.into_parts();
    let _locked = cfg!(unix).then_some(file);
    rename(&temporary, &target).map(|()| temporary.disable_cleanup(true))
}

/// The file that `path` leads to, whether or not it exists yet. Replacing that file leaves the
/// symbolic links on the way to it in place.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..40 {
        let Ok(link) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(link);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

/// Gives the new file the owner, group, permissions and access control list of the old one.
#[cfg(unix)]
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
fn inherit(file: &fs::File, old: &fs::Metadata, path: &Path) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    // Only root may give a file away. Any member of the old group may at least keep the group.
    _ = fchown(file, None, Some(old.gid()));
    // Only if they differ: FAT and some shares give all files one mode, and refuse to set it.
    if file.metadata()?.permissions() != old.permissions() {
        file.set_permissions(old.permissions())?;
    }
    #[cfg(target_os = "linux")]
    {
        let (name, mut list) = ("system.posix_acl_access", vec![0; 1 << 12]);
        if let Ok(len) = rustix::fs::getxattr(path, name, &mut list[..]) {
            _ = rustix::fs::fsetxattr(file, name, &list[..len], rustix::fs::XattrFlags::empty());
        }
    }
    _ = fchown(file, Some(old.uid()), None);
    Ok(())
}

/// Deletes the temporary files that killed saves have left in a folder. Each is a copy of a model
/// or a gallery, and so may hold a class that has since been forgotten.
fn remove_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if is_temporary(&entry.file_name())
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && is_abandoned(&entry.path()).unwrap_or(false)
        {
            _ = fs::remove_file(entry.path());
        }
    }
}

/// Whether a file begins as ours do, and no save is writing it. A save locks its file before it
/// writes the first byte. An empty file may be about to be locked, so it must also be a minute old.
fn is_abandoned(path: &Path) -> io::Result<bool> {
    const START: &[u8] = br#"{"__metadata__":{"libdpl":"#;
    let (mut file, mut start) = (fs::File::open(path)?, [0; 8 + START.len()]);
    let facts = file.metadata()?;
    let idle = facts.modified()?.elapsed().unwrap_or_default() > Duration::from_secs(60);
    if facts.len() == 0 {
        return Ok(idle && file.try_lock_shared().is_ok());
    }
    file.read_exact(&mut start)?;
    // On Windows a save holds no lock while it renames, which takes at most seconds.
    Ok(start.ends_with(START) && (cfg!(unix) || idle) && file.try_lock_shared().is_ok())
}

/// On macOS `sync_all` asks the drive itself to flush, which network shares refuse. Plain `fsync`
/// is then the most that can be had, and some file systems lack that too.
fn flush(file: &fs::File) -> io::Result<()> {
    let flushed = file.sync_all();
    #[cfg(unix)]
    let flushed = {
        let refusals = [libc::ENOTSUP, libc::EOPNOTSUPP, libc::ENOTTY, libc::EINVAL].map(Some);
        let refused = |error: &io::Error| refusals.contains(&error.raw_os_error());
        match flushed {
            Err(error) if refused(&error) => match rustix::fs::fsync(file).map_err(Into::into) {
                Err(error) if refused(&error) => Ok(()),
                plain => plain,
            },
            full => full,
        }
    };
    flushed
}

/// Windows replaces an open file only on some file systems, and only if the reader allows it. Most
/// readers, such as virus scanners, soon let go. tempfile's `persist` never replaces an open file.
fn rename(from: &Path, to: &Path) -> io::Result<()> {
    const IN_USE: [Option<i32>; 2] = [Some(5), Some(32)]; // Access denied; sharing violation.
    let start = Instant::now();
    loop {
        match fs::rename(from, to) {
            Err(error) if cfg!(windows) && IN_USE.contains(&error.raw_os_error()) => {
                if start.elapsed() > Duration::from_secs(2) {
                    let cause = format!("it is in use: {error}");
                    return Err(io::Error::new(error.kind(), cause));
                }
                thread::sleep(Duration::from_millis(10));
            }
            done => return done,
        }
    }
}
