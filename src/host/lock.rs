//! Keeps two processes out of one folder.

use std::fs::{self, File};
use std::path::Path;

use crate::error::{IoContext, Result};

/// Creates a folder, and waits until no other process works in it. The lock lasts as long as the file is open.
pub fn lock_folder(folder: &Path) -> Result<File> {
    fs::create_dir_all(folder).context("create", folder)?;
    let path = folder.join("lock");
    let file = File::options().create(true).truncate(false).write(true).open(&path).context("create", &path)?;
    // Some network file systems have no locks.
    let _ = file.lock();
    Ok(file)
}
