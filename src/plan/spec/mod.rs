//! What to build: the `[build]` table and the `[[target]]` array of the config, and the flags that say the same.

mod choices;
pub mod keys;
pub mod layers;
pub mod size;
pub mod targets;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use self::choices::{Appended, Choices, Machine};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Shared,
    Static,
    Program,
}

impl Kind {
    pub fn of(name: &str) -> Self {
        let name = name.to_lowercase();
        match name.trim_end_matches(|c: char| c == '.' || c.is_ascii_digit()).rsplit_once('.') {
            Some((_, "so" | "dll" | "pyd")) => Self::Shared,
            Some((_, "a" | "lib")) => Self::Static,
            _ => Self::Program,
        }
    }
}

/// The keys that `[build]`, a target and a file entry share. Paths are absolute.
#[derive(Debug, Clone, Default)]
pub struct CompileKeys {
    /// Where the paths among the flags start.
    pub base: PathBuf,
    pub include_dirs: Vec<PathBuf>,
    pub system_include_dirs: Vec<PathBuf>,
    pub defines: Vec<String>,
    pub undefines: Vec<String>,
    pub nvcc_flags: Vec<String>,
    pub hip_flags: Vec<String>,
    pub host_flags: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct FileEntry {
    /// Files, or folders that stand for all below them.
    pub sources: Vec<PathBuf>,
    pub keys: CompileKeys,
}

#[derive(Debug, Clone, Default)]
pub struct TargetSpec {
    /// The output below OUT. With none, the sources are only compiled.
    pub link: Option<String>,
    pub kind: Option<Kind>,
    /// With none, those of the command line or of the config's top.
    pub sources: Vec<PathBuf>,
    pub keys: CompileKeys,
    pub files: Vec<FileEntry>,
    pub needs: Vec<String>,
    pub objects: Vec<PathBuf>,
    pub libraries: Vec<String>,
    pub library_dirs: Vec<PathBuf>,
    pub link_flags: Vec<String>,
    pub runpath: Runpath,
    pub exports: Vec<String>,
    pub preload: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Runpath {
    pub entries: Vec<String>,
    /// If neither the target nor `[build]` says, ROCm is in it.
    pub rocm: Option<bool>,
    pub libraries: bool,
}

impl Default for Runpath {
    fn default() -> Self {
        Self { entries: Vec::new(), rocm: None, libraries: true }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Spec {
    pub choices: Choices,
    pub rocm_runpath: Option<bool>,
    pub keys: CompileKeys,
    pub files: Vec<FileEntry>,
    pub targets: Vec<TargetSpec>,
}
