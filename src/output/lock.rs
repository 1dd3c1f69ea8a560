//! Runs into one folder take turns.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::Stdio;

use super::{MANIFEST, ownership};
use crate::error::{IoContext, Result};
use crate::host;
use crate::paths::Canonical;

/// The folder in OUT for the locks, the journal and the cache.
pub const PRIVATE: &str = ".hipify";
const TURN: &str = "lock";
const STEPS: &str = "steps";

/// A folder that this process has to itself.
pub struct Lock {
    pub root: Canonical,
    turn: File,
    /// Keeps out the steps of a ninja that somebody else started.
    steps: Option<File>,
    /// Last, because Windows removes a file only once it is closed.
    _private: RemovedIfEmpty,
}

struct RemovedIfEmpty(PathBuf);

impl Drop for RemovedIfEmpty {
    fn drop(&mut self) {
        let _ = fs::remove_dir(&self.0);
    }
}

impl Lock {
    /// Waits for any other run in this folder, and for the compiles and links that are under way there.
    pub fn take(root: &Canonical) -> Result<Self> {
        fs::create_dir_all(root).context("create", root)?;
        ownership::refuse_links(root, PRIVATE)?;
        let private = root.as_path().join(PRIVATE);
        let path = private.join(TURN);
        loop {
            fs::create_dir_all(&private).context("create", &private)?;
            let turn = match host::lock_file(&path) {
                Err(cause) if cause.kind() == ErrorKind::NotFound && !path.is_symlink() => continue,
                turn => turn.context("lock", &path)?,
            };
            // The run that we waited for may have cleared the file away.
            if host::is_still(&turn, &path) {
                let steps = private.join(STEPS);
                let steps = steps.exists().then(|| host::lock_file(&steps).context("lock", &steps)).transpose()?;
                return Ok(Self { root: root.clone(), turn, steps, _private: RemovedIfEmpty(private) });
            }
        }
    }

    pub fn private(&self, name: &str) -> PathBuf {
        self.root.as_path().join(PRIVATE).join(name)
    }

    /// Call it when the last file is written, and our own build starts.
    pub fn admit_steps(&self) {
        self.steps.iter().for_each(|steps| drop(steps.unlock()));
    }

    /// An empty input for a child. It keeps the turn, if this process is killed, until that child has ended.
    pub fn bequest(&self) -> Stdio {
        bequest(&self.turn)
    }
}

impl Drop for Lock {
    /// A folder that has not become an OUT is left as it was.
    fn drop(&mut self) {
        let private = self.root.as_path().join(PRIVATE);
        if !self.root.as_path().join(MANIFEST).exists() && fs::read_dir(&private).is_ok_and(|all| all.count() == 1) {
            let _ = fs::remove_file(private.join(TURN));
        }
        let _ = self.turn.unlock();
    }
}

/// A compile or link under way. Any number run at once, but none while a [`Lock`] is writing.
pub struct StepLock(Option<File>);

impl StepLock {
    pub fn take(root: &Canonical) -> Self {
        let private = root.as_path().join(PRIVATE);
        let file = fs::create_dir_all(&private).and_then(|()| host::open_lock(&private.join(STEPS)));
        Self(file.ok().filter(|file| file.lock_shared().is_ok()))
    }

    /// As [`Lock::bequest`].
    pub fn bequest(&self) -> Stdio {
        self.0.as_ref().map_or_else(Stdio::null, bequest)
    }
}

impl Drop for StepLock {
    fn drop(&mut self) {
        self.0.iter().for_each(|file| drop(file.unlock()));
    }
}

/// On Windows a lock ends with its process, and so do the children.
fn bequest(lock: &File) -> Stdio {
    lock.try_clone().ok().filter(|_| cfg!(unix)).map_or_else(Stdio::null, Stdio::from)
}
