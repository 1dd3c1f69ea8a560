//! What to build: the `[build]` table and the `[[target]]` array of the config, and the flags that say the same.

use std::num::NonZeroUsize;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::jobs::Bytes;
use crate::error::{Error, Result};
use crate::paths::is_reserved_on_windows;

/// Choices for the whole build.
#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Building")]
pub struct Choices {
    /// A GPU to compile for, such as gfx942 [default: PYTORCH_ROCM_ARCH, then this machine's]
    #[arg(long, value_name = "GFX")]
    pub arch: Vec<String>,
    /// The ROCm to build with [default: ROCM_PATH, then a search]
    #[arg(long, value_name = "DIR")]
    pub rocm_path: Option<PathBuf>,
    /// A command to put before each compile, such as sccache or ccache
    #[arg(long, value_name = "COMMAND")]
    pub launcher: Option<String>,
    #[command(flatten)]
    pub machine: Machine,
    #[arg(skip)]
    pub cxx: Option<String>,
    #[arg(skip)]
    pub cc: Option<String>,
    #[arg(skip)]
    #[serde(default)]
    pub appended: Option<Appended>,
    /// The GPUs to simulate, or none for a real build. Unset, the environment decides.
    #[arg(skip)]
    #[serde(default)]
    pub simulate: Option<Vec<String>>,
}

/// What hipcc's variables add to each compile and link.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Appended {
    pub compile: Vec<String>,
    pub link: Vec<String>,
}

/// What to take the machine for.
#[derive(Debug, Clone, Copy, Default, clap::Args, Serialize, Deserialize)]
pub struct Machine {
    /// The memory that the jobs share, such as 24G [default: what is available]
    #[arg(long, value_name = "SIZE")]
    pub memory: Option<Bytes>,
    /// The CPUs that the jobs share [default: those that this process may use]
    #[arg(long, value_name = "N")]
    pub cpus: Option<NonZeroUsize>,
}

impl Choices {
    /// These, with `weaker` where they say nothing.
    pub fn or(self, weaker: Self) -> Self {
        Self {
            arch: if self.arch.is_empty() { weaker.arch } else { self.arch },
            rocm_path: self.rocm_path.or(weaker.rocm_path),
            launcher: self.launcher.or(weaker.launcher),
            machine: Machine {
                memory: self.machine.memory.or(weaker.machine.memory),
                cpus: self.machine.cpus.or(weaker.machine.cpus),
            },
            cxx: self.cxx.or(weaker.cxx),
            cc: self.cc.or(weaker.cc),
            appended: self.appended.or(weaker.appended),
            simulate: self.simulate.or(weaker.simulate),
        }
    }
}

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

/// The name of a link's output, with forward slashes, once it is known to stay inside OUT.
pub fn output_name(name: &str, kind: Kind, windows: bool) -> Result<String> {
    let name = if windows { name.replace('\\', "/") } else { name.to_owned() };
    let parts: Option<Vec<_>> = Path::new(&name)
        .components()
        .filter(|part| *part != Component::CurDir)
        .map(|part| if let Component::Normal(part) = part { part.to_str() } else { None })
        .collect();
    let Some(parts) = parts.filter(|parts| !(parts.is_empty() || windows && name.contains(':'))) else {
        return Err(Error::new(
            format!("cannot link `{name}`: the file is made in OUT"),
            "give a name such as libkernels.so",
        ));
    };
    if windows && parts.iter().any(|part| is_reserved_on_windows(part)) {
        return Err(Error::new(format!("cannot link `{name}`: Windows reserves that name"), "choose another"));
    }
    let lacks_suffix = windows && kind == Kind::Program && !name.to_lowercase().ends_with(".exe");
    Ok(parts.join("/") + if lacks_suffix { ".exe" } else { "" })
}
