//! Temporary folders that go when the process does, Ctrl-C included.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use crate::error::{IoContext, Result};

static ALL: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub struct Scratch {
    path: PathBuf,
    /// Tells a folder that is in use from one that a killed run left.
    _lock: Option<fs::File>,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        Self::make(|| random("hipify-rs-"))
    }

    /// One of this name, unless another process has that.
    pub fn named(name: &str) -> Result<Self> {
        Self::make(|| take(std::env::temp_dir().join(name)).map_or_else(|| random(name), Ok))
    }

    fn make(create: impl FnOnce() -> Result<Self>) -> Result<Self> {
        static WATCH: Once = Once::new();
        WATCH.call_once(|| super::signals::before_ending(remove_all));
        let mut all = all();
        create().inspect(|scratch| all.push(scratch.path.clone()))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Gives the file's path.
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<PathBuf> {
        let file = self.path.join(name);
        fs::write(&file, bytes).context("write", &file).and(Ok(file))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut all = all();
        let _ = fs::remove_dir_all(&self.path);
        all.retain(|path| *path != self.path);
    }
}

fn all() -> MutexGuard<'static, Vec<PathBuf>> {
    ALL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The list stays locked, so that no other thread makes another folder or ends the process first.
fn remove_all() {
    let all = all();
    for path in all.iter() {
        // Another thread may still be writing there, which a new name stops.
        let aside = path.with_extension(std::process::id().to_string());
        let path = fs::rename(path, &aside).map_or(path, |()| &aside);
        let _ = fs::remove_dir_all(path);
    }
    std::mem::forget(all);
}

fn random(prefix: &str) -> Result<Scratch> {
    let folder =
        tempfile::Builder::new().prefix(prefix).tempdir().context("create a folder in", std::env::temp_dir())?;
    Ok(Scratch { path: folder.keep(), _lock: None })
}

/// It also takes over, and empties, one that a killed run of this user's left.
#[cfg(unix)]
fn take(path: PathBuf) -> Option<Scratch> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};
    let _ = fs::DirBuilder::new().mode(0o700).create(&path);
    let user = rustix::process::geteuid().as_raw();
    fs::symlink_metadata(&path).ok().filter(|it| it.is_dir() && it.uid() == user && it.mode() & 0o022 == 0)?;
    let lock = fs::File::open(&path).ok().filter(|it| it.try_lock().is_ok() && super::is_still(it, &path))?;
    for entry in fs::read_dir(&path).ok()? {
        let entry = entry.ok()?.path();
        fs::remove_file(&entry).or_else(|_| fs::remove_dir_all(&entry)).ok()?;
    }
    Some(Scratch { path, _lock: Some(lock) })
}

#[cfg(not(unix))]
fn take(path: PathBuf) -> Option<Scratch> {
    fs::create_dir(&path).ok().map(|()| Scratch { path, _lock: None })
}
