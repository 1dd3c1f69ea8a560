//! The flags that every command which translates shares.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::file::{File, Keys};
use super::{Selection, Settings, Target, TorchHipify, Warp, source_path};
use crate::error::{IoContext, Result};
use crate::paths::Canonical;
use crate::toolchain;
use crate::version::Version;

#[derive(Debug, Clone, Default, clap::Args)]
pub struct Options {
    /// Folders and files to translate
    #[arg(value_name = "SRC")]
    pub sources: Vec<PathBuf>,
    /// The folder to write to
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// Look for includes here, as the compiler does
    #[arg(short = 'I', long = "include-dir", value_name = "DIR")]
    pub include_dirs: Vec<PathBuf>,
    /// A macro that the build defines. It decides which arms are live; all are translated
    #[arg(short = 'D', long = "define", value_name = "NAME[=VALUE]")]
    pub defines: Vec<String>,
    /// A macro that the build does not define
    #[arg(short = 'U', long = "undefine", value_name = "NAME")]
    pub undefines: Vec<String>,
    /// Take only the files that match, and what they include
    #[arg(long, value_name = "GLOB")]
    pub include: Vec<String>,
    /// Leave out the files that match, unless another includes them
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<String>,
    /// The project's own mappings, in TOML or JSON
    #[arg(long = "map", value_name = "FILE")]
    pub maps: Vec<PathBuf>,
    /// The ROCm to translate for [default: the installed one, else the newest known]
    #[arg(long, value_name = "X.Y")]
    pub rocm: Option<Version>,
    /// The sources are a PyTorch extension
    #[arg(long)]
    pub torch: bool,
    /// As --torch, for a torch whose hipify has this major version [default: the installed torch's, else 2]
    #[arg(long, value_name = "N", hide_short_help = true)]
    pub torch_hipify: Option<TorchHipify>,
    /// How many lanes a warp has [default: auto]
    #[arg(long)]
    pub warp: Option<Warp>,
    /// The NVIDIA GPU that architecture guards choose for [default: 80]
    #[arg(long, value_name = "SM", value_parser = cuda_arch)]
    pub cuda_arch: Option<u16>,
    /// The CUDA toolkit that version guards choose for [default: 12.4]
    #[arg(long, value_name = "X.Y")]
    pub cuda_version: Option<Version>,
    /// Treat this source as CUDA whatever its name, as nvcc's `-x cu` does
    #[arg(long = "cuda-file", value_name = "FILE", hide_short_help = true)]
    pub cuda_files: Vec<PathBuf>,
    /// A header that the compiler is told to include first
    #[arg(long = "force-include", value_name = "FILE", hide_short_help = true)]
    pub force_includes: Vec<PathBuf>,
    /// How many jobs to run at once [default: the CPUs]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Overwrite and delete files in OUT that hipify-rs did not write, or that were edited since
    #[arg(long)]
    pub force: bool,
    /// Exit with 1 if there is an error or a warning to report
    #[arg(long)]
    pub strict: bool,
    /// Print only errors
    #[arg(short, long)]
    pub quiet: bool,
    /// The settings file [default: the nearest hipify.toml, or pyproject.toml with [tool.hipify-rs]]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Read no settings file
    #[arg(long, conflicts_with = "config")]
    pub no_config: bool,
}

impl Options {
    fn file(&self) -> Result<Option<File>> {
        match &self.config {
            Some(path) => File::read(path).map(Some),
            None if self.no_config => Ok(None),
            None => File::find(Canonical::existing(".").context("read", "the working folder")?.as_path()),
        }
    }

    /// The sources as the flags or the file name them, whether or not they exist.
    pub fn named_sources(&self) -> Result<Vec<PathBuf>> {
        match self.file()?.filter(|_| self.sources.is_empty()) {
            Some(file) => Ok(file.keys()?.sources.iter().map(|source| file.locate(source)).collect()),
            None => Ok(self.sources.clone()),
        }
    }

    /// Flags win over the file. Their lists come before the file's, except that SRC replaces `sources`.
    pub fn resolve(self) -> Result<Settings> {
        let (file, sources) = (self.file()?, self.sources);
        let keys = file.as_ref().map_or_else(|| Ok(Keys::default()), File::keys)?;
        let locate = |path: &PathBuf| file.as_ref().map_or_else(|| path.clone(), |file| file.locate(path));
        let joined = |flags: Vec<PathBuf>, keys: &[PathBuf]| [flags, keys.iter().map(locate).collect()].concat();
        let planned = |path: &Path| Canonical::planned(path).context("use", path);
        let spelled = |paths: &[PathBuf]| paths.iter().map(|path| source_path(path)).collect::<Result<Vec<_>>>();

        let sources = if sources.is_empty() { joined(Vec::new(), &keys.sources) } else { sources };
        let include_dirs = joined(self.include_dirs, &keys.include_dirs);
        let include_dirs = include_dirs.iter().map(|folder| planned(folder)).collect::<Result<Vec<_>>>()?;
        let maps = joined(self.maps, &keys.map);
        let torch = self.torch_hipify.or(keys.torch_hipify);
        let usual = Target::default();
        Ok(Settings {
            sources: spelled(&sources)?,
            output: self.output.or(keys.output.as_ref().map(locate)).as_deref().map(planned).transpose()?,
            cuda_files: spelled(&self.cuda_files)?,
            force_includes: spelled(&self.force_includes)?,
            selection: Selection::new([self.include, keys.include].concat(), [self.exclude, keys.exclude].concat())?,
            maps: maps.iter().map(|path| Canonical::existing(path).context("read", path)).collect::<Result<_>>()?,
            // Of two definitions the later wins.
            defines: [keys.defines, self.defines].concat(),
            undefines: [keys.undefines, self.undefines].concat(),
            target: Target {
                rocm: self
                    .rocm
                    .or(keys.rocm)
                    .map(Version::rocm_of_hip)
                    .or_else(toolchain::installed_version)
                    .unwrap_or(usual.rocm),
                torch: torch.or_else(|| (self.torch || keys.torch).then(|| super::torch::generation(&include_dirs))),
                warp: self.warp.or(keys.warp).unwrap_or(usual.warp),
                cuda_arch: self.cuda_arch.or(keys.cuda_arch).unwrap_or(usual.cuda_arch),
                cuda_version: self.cuda_version.or(keys.cuda_version).unwrap_or(usual.cuda_version),
            },
            include_dirs,
            spelling: Default::default(),
            jobs: self.jobs.or(keys.jobs).map(usize::from),
            force: self.force,
            strict: self.strict || keys.strict,
            quiet: self.quiet,
            file,
        })
    }
}

/// Reads `80`, `sm_80`, `8.0` or, as `__CUDA_ARCH__` has it, `800`.
pub fn cuda_arch(text: &str) -> std::result::Result<u16, String> {
    let digits = text.trim_start_matches("sm_").trim_start_matches("compute_").trim_end_matches(['a', 'f']);
    match digits.replace('.', "").parse() {
        Ok(arch @ 20..200) => Ok(arch),
        Ok(arch @ 200..2000) if arch % 10 == 0 => Ok(arch / 10),
        _ => Err(format!("`{text}` is not an architecture such as 80 or sm_80")),
    }
}
