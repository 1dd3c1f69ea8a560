//! A file is written beside its place and renamed into it, so that no reader sees half of one.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::error::{Error, IoContext, Result};

/// The name is fixed, so that the run after a killed one can clear it away. Whoever writes must hold a lock.
pub fn temporary(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    path.with_file_name(format!(".hipify-{:08x}.tmp", xxhash_rust::xxh3::xxh3_64(name) >> 16))
}

/// Whether a name is one that [`temporary`] gives.
pub fn is_temporary(name: &str) -> bool {
    name.starts_with(".hipify-") && name.ends_with(".tmp")
}

/// Removes what a killed run left for `path`, be it a file or a folder.
pub fn clear_temporary(path: &Path) {
    let temporary = temporary(path);
    let _ = fs::remove_file(&temporary).or_else(|_| fs::remove_dir_all(&temporary));
}

/// A new temporary file, in the place of any that a killed run left.
pub fn create(temporary: &Path) -> io::Result<File> {
    let create = || File::create_new(temporary);
    create().or_else(|cause| fs::remove_file(temporary).map_err(|_| cause).and_then(|()| create()))
}

/// Gives the new file's metadata.
pub fn write(path: &Path, bytes: &[u8]) -> Result<Metadata> {
    write_with(path, |file| file.write_all(bytes))
}

pub fn write_with(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<Metadata> {
    let temporary = temporary(path);
    let written = crate::host::uninterrupted(|| {
        let mut file = create(&temporary)?;
        fill(&mut file)?;
        let metadata = file.metadata()?;
        drop(file);
        rename(&temporary, path).map(|()| metadata)
    });
    written.map_err(|cause| {
        let _ = fs::remove_file(&temporary);
        Error::io("write", path, &cause)
    })
}

/// Says whether it wrote.
pub fn write_if_changed(path: &Path, bytes: &[u8]) -> Result<bool> {
    if path.is_file() && fs::read(path).context("read", path)? == bytes {
        clear_temporary(path);
        return Ok(false);
    }
    write(path, bytes).and(Ok(true))
}

/// On Windows a scanner or an editor may hold the file for a moment.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    let is_held = |cause: &io::Error| {
        cause.kind() == io::ErrorKind::PermissionDenied || cause.raw_os_error() == Some(SHARING_VIOLATION)
    };
    let mut pauses = [5, 20, 50, 125, 300, 500].into_iter();
    loop {
        match (fs::rename(from, to), pauses.next()) {
            (Err(cause), Some(pause)) if cfg!(windows) && is_held(&cause) => {
                std::thread::sleep(Duration::from_millis(pause));
            }
            (Err(cause), None) if is_held(&cause) => {
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, cause));
            }
            (result, _) => return result,
        }
    }
}
