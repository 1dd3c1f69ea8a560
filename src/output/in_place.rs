//! `--in-place`: a source gives way to its translation, and stays as a backup.

use std::fs;
use std::path::{Path, PathBuf};

use super::atomic;
use crate::error::{IoContext, Result};

/// `target` is `source`, or the `.hip` name of a `.cu` file. No earlier backup is overwritten.
pub fn replace_source(source: &Path, target: &Path, original: &[u8], text: &[u8]) -> Result<()> {
    let permissions = fs::metadata(source).context("read", source)?.permissions();
    let numbered = |number: u32| {
        let mut name = source.as_os_str().to_owned();
        name.push(if number == 0 { ".prehip".to_owned() } else { format!(".prehip.{number}") });
        PathBuf::from(name)
    };
    let serves =
        |path: &PathBuf| fs::symlink_metadata(path).is_err() || fs::read(path).is_ok_and(|held| held == original);
    if let Some(backup) = (0..).map(numbered).find(serves) {
        atomic::write_if_changed(&backup, original)?;
        fs::set_permissions(&backup, permissions.clone()).context("write", &backup)?;
    }
    atomic::write(target, text)?;
    fs::set_permissions(target, permissions).context("write", target)?;
    if target == source { Ok(()) } else { fs::remove_file(source).context("remove", source) }
}
