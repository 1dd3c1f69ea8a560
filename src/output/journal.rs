//! What a run is about to write. If it is killed, the next run knows those files for ours.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::sync::OnceLock;

use crate::error::{Error, IoContext, Result};

/// Records are `\0`, a format digit, 16 hex digits of the hash, and the name. One that was cut short matches no file.
pub struct Journal {
    path: PathBuf,
    file: OnceLock<std::io::Result<File>>,
}

impl Journal {
    pub fn at(path: PathBuf) -> Self {
        Self { path, file: OnceLock::new() }
    }

    pub fn read(&self) -> Vec<(String, u64)> {
        let record = |bytes: &[u8]| {
            let (hash, name) = str::from_utf8(bytes.strip_prefix(b"1")?).ok()?.split_at_checked(16)?;
            Some((name.to_owned(), u64::from_str_radix(hash, 16).ok()?))
        };
        fs::read(&self.path).unwrap_or_default().split(|&byte| byte == 0).filter_map(record).collect()
    }

    pub fn add<'a>(&self, files: impl IntoIterator<Item = (&'a str, u64)>) -> Result<()> {
        let mut records = Vec::new();
        files.into_iter().for_each(|(name, hash)| _ = write!(records, "\x001{hash:016x}{name}"));
        let opened = self.file.get_or_init(|| File::options().create(true).append(true).open(&self.path));
        let mut file = opened.as_ref().map_err(|cause| Error::io("write", &self.path, cause))?;
        file.write_all(&records).context("write", &self.path)
    }

    pub fn clear(&mut self) {
        self.file.take();
        let _ = fs::remove_file(&self.path);
    }
}
