//! `OUT/hipify.json`. Its paths are relative to OUT, with forward slashes.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::PRIVATE;
use super::journal::{self, Journal};
use crate::error::{Error, IoContext, Result};
use crate::lex::encoding;

pub const MANIFEST: &str = "hipify.json";
const FORMAT: u32 = 1;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    pub files: Vec<Entry>,
    pub include_dirs: Vec<IncludeDir>,
    /// What else we wrote, by name, with its hash: the compatibility headers, and outputs that we could not remove.
    pub support: std::collections::BTreeMap<String, String>,
    /// The outputs that were there already with the right text, and stay the user's. Sorted.
    #[serde(default)]
    pub found: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entry {
    pub source: String,
    pub output: String,
    /// XXH3 of the output as we wrote it.
    pub hash: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FolderKind {
    Project,
    /// The CUDA toolkit's, which a HIP build drops.
    Cuda,
    /// The system's, ROCm's, Python's, torch's or one in OUT. It is its own mirror.
    Foreign,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct IncludeDir {
    pub source: String,
    pub mirror: String,
    pub kind: FolderKind,
}

impl Default for Manifest {
    fn default() -> Self {
        Self {
            format: FORMAT,
            files: Vec::new(),
            include_dirs: Vec::new(),
            support: Default::default(),
            found: Vec::new(),
        }
    }
}

impl Manifest {
    /// A folder without one has an empty one.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST);
        match fs::metadata(&path).map(|found| found.is_file()) {
            Err(_) => Ok(Self::default()),
            Ok(true) => Self::parse(&fs::read(&path).context("read", &path)?, &path),
            Ok(false) => Err(Error::io("write", &path, &ErrorKind::AlreadyExists.into())),
        }
    }

    fn parse(bytes: &[u8], path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Stamp {
            format: u32,
        }
        let text = encoding::text(bytes);
        let cause = match serde_json::from_str::<Self>(&text) {
            Ok(manifest) if manifest.format == FORMAT => return Ok(manifest),
            Ok(_) => "its format is unknown".to_owned(),
            Err(cause) => cause.to_string(),
        };
        Err(match serde_json::from_str::<Stamp>(&text) {
            Ok(Stamp { format }) if format > FORMAT => Error::new(
                format!("{} has format {format}, and this hipify-rs reads format {FORMAT}", path.display()),
                "upgrade hipify-rs, or choose another output folder",
            ),
            _ => Error::new(
                format!("{} is not a manifest that hipify-rs wrote: {cause}", path.display()),
                "move it away, choose another output folder, or pass --force to overwrite it",
            ),
        })
    }

    pub(super) fn hashes(&self) -> impl Iterator<Item = (&str, u64)> {
        let all = self.files.iter().map(|entry| (&entry.output, &entry.hash)).chain(&self.support);
        all.filter_map(|(name, hash)| Some((&name[..], u64::from_str_radix(hash, 16).ok()?)))
    }

    pub(super) fn ours(&self) -> impl Iterator<Item = (&str, u64)> {
        self.hashes().filter(|(name, _)| self.found.binary_search_by(|found| found[..].cmp(name)).is_err())
    }
}

/// The files that tell what earlier runs wrote into a folder.
pub fn records_in(folder: &Path) -> [PathBuf; 2] {
    [folder.join(MANIFEST), folder.join(PRIVATE).join(journal::NAME)]
}

/// What those files name.
pub fn outputs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let [_, journal] = records_in(folder);
    let (manifest, interrupted) = (Manifest::read(folder)?, Journal::at(journal).read());
    let interrupted = interrupted.iter().filter(|(_, hash)| *hash != journal::BEGUN).map(|(name, _)| &name[..]);
    Ok(manifest.ours().map(|(name, _)| name).chain(interrupted).map(|name| folder.join(name)).collect())
}
