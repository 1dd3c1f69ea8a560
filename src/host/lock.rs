//! Keeps two processes out of one folder.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use crate::error::{IoContext, Result};

/// A longer wait would look like a hang.
const SILENT_WAIT: Duration = Duration::from_secs(5);

/// Creates a folder, and waits until no other process works in it. The lock lasts as long as the file is open.
pub fn lock_folder(folder: &Path) -> Result<File> {
    fs::create_dir_all(folder).context("create", folder)?;
    let path = folder.join("lock");
    wait_for(&path, || ()).context("lock", &path)
}

/// Waits until no other process holds the file, and says so if that takes long.
pub fn lock_file(path: &Path) -> io::Result<File> {
    wait_for(path, || drop(writeln!(io::stderr(), "waiting for another run, which holds {}", path.display())))
}

pub fn open_lock(path: &Path) -> io::Result<File> {
    File::options().create(true).truncate(false).read(true).write(true).open(path)
}

fn wait_for(path: &Path, when_slow: impl FnOnce() + Send) -> io::Result<File> {
    let file = open_lock(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => std::thread::scope(|scope| {
            let (_waiting, ended) = channel::<()>();
            scope.spawn(move || (ended.recv_timeout(SILENT_WAIT) == Err(RecvTimeoutError::Timeout)).then(when_slow));
            loop {
                match file.lock() {
                    Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                    locked => break locked,
                }
            }
        })?,
        // Some network file systems have no locks, and one run at a time still works there.
        Ok(()) | Err(TryLockError::Error(_)) => {}
    }
    Ok(file)
}

/// Whether an open file still has this name.
pub fn is_still(file: &File, path: &Path) -> bool {
    let held = file.try_clone().and_then(same_file::Handle::from_file);
    match (held, same_file::Handle::from_path(path)) {
        (Ok(held), Ok(named)) => held == named,
        // A file system that cannot tell files apart.
        _ => path.exists(),
    }
}
