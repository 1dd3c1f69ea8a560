//! A list of names and hashes that only grows, so that it holds whenever its writer is killed.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::sync::OnceLock;

use crate::error::{Error, IoContext, Result};

/// The one in the private folder, of what a run is about to write. After a kill the next run knows those files for ours.
pub const NAME: &str = "journal";
/// The hash of a file that is being made.
pub const BEGUN: u64 = 0;

/// Records are `\0`, a format digit, 16 hex digits of the hash, and the name. One that was cut short matches no file.
pub struct Journal {
    path: PathBuf,
    file: OnceLock<std::io::Result<File>>,
    /// Whether it tells of anything but temporary files that are gone when this is dropped.
    is_needed: bool,
}

impl Journal {
    pub fn at(path: PathBuf) -> Self {
        Self { is_needed: path.exists(), path, file: OnceLock::new() }
    }

    pub fn read(&self) -> Vec<(String, u64)> {
        let record = |bytes: &[u8]| {
            let (hash, name) = str::from_utf8(bytes.strip_prefix(b"1")?).ok()?.split_at_checked(16)?;
            Some((name.to_owned(), u64::from_str_radix(hash, 16).ok()?))
        };
        fs::read(&self.path).unwrap_or_default().split(|&byte| byte == 0).filter_map(record).collect()
    }

    pub fn text<'a>(files: impl IntoIterator<Item = (&'a str, u64)>) -> Vec<u8> {
        let mut records = Vec::new();
        files.into_iter().for_each(|(name, hash)| _ = write!(records, "\x001{hash:016x}{name}"));
        records
    }

    pub fn add<'a>(&self, files: impl IntoIterator<Item = (&'a str, u64)>) -> Result<()> {
        let opened = self.file.get_or_init(|| File::options().create(true).append(true).open(&self.path));
        let mut file = opened.as_ref().map_err(|cause| Error::io("write", &self.path, cause))?;
        file.write_all(&Self::text(files)).context("write", &self.path)
    }

    pub fn keep(&mut self) {
        self.is_needed = true;
    }

    pub fn clear(&mut self) {
        self.file.take();
        let _ = fs::remove_file(&self.path);
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if !self.is_needed && self.file.get().is_some() {
            self.clear();
        }
    }
}
