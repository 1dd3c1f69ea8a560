//! Temporary folders that go when the process does, Ctrl-C included.

use std::fs;
use std::path::{Path, PathBuf};

use super::Temporaries;
use crate::error::{IoContext, Result};

pub struct Scratch {
    path: PathBuf,
    watched: Temporaries,
    /// Tells a folder that is in use from one that a killed run left.
    _lock: Option<fs::File>,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        random("hipify-rs-")
    }

    /// One of this name, unless another process has that.
    pub fn named(name: &str) -> Result<Self> {
        take(std::env::temp_dir().join(name)).map_or_else(|| random(name), Ok)
    }

    fn at(path: PathBuf, lock: Option<fs::File>) -> Self {
        let watched = Temporaries::default();
        watched.add(&path, || ());
        Self { path, watched, _lock: lock }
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
        self.watched.settle(|| drop(fs::remove_dir_all(&self.path)));
    }
}

fn random(prefix: &str) -> Result<Scratch> {
    let folder =
        tempfile::Builder::new().prefix(prefix).tempdir().context("create a folder in", std::env::temp_dir())?;
    Ok(Scratch::at(folder.keep(), None))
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
    Some(Scratch::at(path, Some(lock)))
}

#[cfg(not(unix))]
fn take(path: PathBuf) -> Option<Scratch> {
    fs::create_dir(&path).ok().map(|()| Scratch::at(path, None))
}
