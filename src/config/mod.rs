//! Flags and TOML to validated settings.

mod file;
mod options;
mod selection;
pub mod torch;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub use file::File;
pub use options::{Options, cuda_arch};
pub use selection::Selection;

use crate::error::{Error, Result};
use crate::paths::Canonical;
use crate::version::Version;

/// The target when no ROCm is installed and none is named.
pub const NEWEST_ROCM: Version = Version::new(7, 2);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default, clap::ValueEnum)]
pub enum Warp {
    /// 32 lanes, unless the unit picks its own width for ROCm
    #[default]
    Auto,
    /// Each 32 lanes are a warp, as in CUDA
    #[value(name = "32")]
    Lanes32,
    /// A warp is the GPU's whole wavefront
    Native,
}

/// The generation of torch's hipify that made the ROCm torch's own headers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, clap::ValueEnum)]
pub enum TorchHipify {
    #[value(name = "1")]
    V1,
    #[value(name = "2")]
    V2,
}

/// What the translation is for.
#[derive(Debug, Clone, Copy, Hash)]
pub struct Target {
    pub rocm: Version,
    pub torch: Option<TorchHipify>,
    pub warp: Warp,
    /// The NVIDIA GPU that guards choose for: 80 is `sm_80`.
    pub cuda_arch: u16,
    pub cuda_version: Version,
}

impl Default for Target {
    fn default() -> Self {
        Self { rocm: NEWEST_ROCM, torch: None, warp: Warp::Auto, cuda_arch: 80, cuda_version: Version::new(12, 4) }
    }
}

/// How a translation names the translations that it includes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub enum Spelling {
    /// As the source does, wherever that holds with the mirrors of the `-I` folders.
    #[default]
    AsWritten,
    /// By the way from its own folder, so that it needs no `-I`.
    Relative,
    /// For a caller that places the files itself: the source's path and the name as written, between three [`MARK`]s.
    Marked,
}

pub const MARK: &str = "\0hipify\0";

#[derive(Debug, Clone, Default)]
pub struct Settings {
    /// Files and folders, as [`source_path`] spells them.
    pub sources: Vec<PathBuf>,
    pub output: Option<Canonical>,
    pub include_dirs: Vec<Canonical>,
    /// Sources that are CUDA whatever their names, as [`source_path`] spells them.
    pub cuda_files: Vec<PathBuf>,
    /// Headers that the compiler is told to include first, as [`source_path`] spells them.
    pub force_includes: Vec<PathBuf>,
    pub selection: Selection,
    pub maps: Vec<Canonical>,
    /// `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    pub undefines: Vec<String>,
    pub target: Target,
    pub spelling: Spelling,
    pub jobs: Option<usize>,
    pub force: bool,
    pub strict: bool,
    pub quiet: bool,
    pub file: Option<File>,
}

impl Settings {
    /// Flags that give the same translation when run in `base`, whatever config file is there.
    pub fn to_args(&self, base: &Canonical) -> Vec<OsString> {
        let path = |path: &Path| crate::paths::spelled_from(path, base);
        let Target { rocm, torch, warp, cuda_arch, cuda_version } = self.target;
        let mut args = vec!["--no-config".to_owned()];
        let mut flag = |name: &str, value: &dyn std::fmt::Display| args.push(format!("--{name}={value}"));
        self.output.iter().for_each(|folder| flag("output", &folder.spelled_from(base)));
        self.include_dirs.iter().for_each(|folder| flag("include-dir", &folder.spelled_from(base)));
        self.cuda_files.iter().for_each(|file| flag("cuda-file", &path(file)));
        self.force_includes.iter().for_each(|file| flag("force-include", &path(file)));
        self.selection.include.iter().for_each(|glob| flag("include", glob));
        self.selection.exclude.iter().for_each(|glob| flag("exclude", glob));
        self.maps.iter().for_each(|file| flag("map", &file.spelled_from(base)));
        self.defines.iter().for_each(|name| flag("define", name));
        self.undefines.iter().for_each(|name| flag("undefine", name));
        torch.iter().for_each(|generation| flag("torch-hipify", &value_name(generation)));
        flag("rocm", &rocm);
        flag("warp", &value_name(&warp));
        flag("cuda-arch", &cuda_arch);
        flag("cuda-version", &cuda_version);
        args.push("--".to_owned());
        args.extend(self.sources.iter().map(|source| path(source)));
        args.into_iter().map(OsString::from).collect()
    }

    /// The config and the maps.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.file.iter().map(|file| file.path.as_path()).chain(self.maps.iter().map(Canonical::as_path))
    }

    pub fn required_sources(&self) -> Result<&[PathBuf]> {
        let missing =
            || Error::new("no sources were given", "name a folder or a file, or set `sources` in hipify.toml");
        (!self.sources.is_empty()).then_some(&self.sources[..]).ok_or_else(missing)
    }

    pub fn required_output(&self) -> Result<&Canonical> {
        let missing = || Error::new("no output folder was given", "pass -o OUT, or set `output` in hipify.toml");
        self.output.as_ref().ok_or_else(missing)
    }
}

fn value_name(value: &impl clap::ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

/// A folder's canonical path. For a file only its folder is made canonical, because a link keeps its place.
pub fn source_path(path: &Path) -> Result<PathBuf> {
    let failed = |cause| Error::io("read", path, &cause);
    let whole = Canonical::existing(path).map_err(failed)?;
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) if !whole.as_path().is_dir() && path.is_symlink() => {
            Ok(Canonical::existing(Path::new(".").join(parent)).map_err(failed)?.as_path().join(name))
        }
        _ => Ok(whole.as_path().to_owned()),
    }
}
