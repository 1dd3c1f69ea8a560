//! What to build: the `[build]` table and the `[[target]]` array of the config, and the flags that say the same.

use std::num::NonZeroUsize;
use std::path::{Component, Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::jobs::Bytes;
use crate::config::source_path;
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
    pub rocm: bool,
    pub libraries: bool,
}

impl Default for Runpath {
    fn default() -> Self {
        Self { entries: Vec::new(), rocm: true, libraries: true }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Spec {
    pub choices: Choices,
    pub keys: CompileKeys,
    pub files: Vec<FileEntry>,
    pub targets: Vec<TargetSpec>,
}

impl Spec {
    /// The paths in `file` start at `base`, which is absolute.
    pub fn read(file: &Path, base: &Path, build: toml::Table, targets: Vec<toml::Table>) -> Result<Self> {
        let mut keys = Keys { file, base, table: build, name: "[build]".into(), known: Vec::new() };
        let choices = Choices {
            arch: keys.list("arch")?,
            rocm_path: keys.one::<PathBuf>("rocm-path")?.map(|path| base.join(path)),
            launcher: keys.command("launcher")?,
            machine: Machine { memory: keys.one("memory")?, cpus: keys.one("cpus")? },
            cxx: keys.command("cxx")?,
            cc: keys.command("cc")?,
        };
        let (shared, files) = (keys.compile()?, keys.files()?);
        keys.finish()?;
        let target = |(index, table)| {
            Keys { file, base, table, name: format!("[[target]] number {}", index + 1), known: Vec::new() }.target()
        };
        let targets = targets.into_iter().enumerate().map(target).collect::<Result<_>>()?;
        Ok(Self { choices, keys: shared, files, targets })
    }
}

/// The name of a link's output, with forward slashes, once it is known to stay inside OUT.
pub fn output_name(name: &str, kind: Kind, windows: bool) -> Result<String> {
    let name = if windows { name.replace('\\', "/") } else { name.to_owned() };
    let parts: Option<Vec<_>> = Path::new(&name)
        .components()
        .filter(|part| *part != Component::CurDir)
        .map(|part| if let Component::Normal(part) = part { part.to_str() } else { None })
        .collect();
    let Some(parts) = parts.filter(|parts| !parts.is_empty() && !(windows && name.contains(':'))) else {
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

/// One table of the config, whose keys are taken out one by one.
struct Keys<'a> {
    file: &'a Path,
    base: &'a Path,
    table: toml::Table,
    name: String,
    known: Vec<&'static str>,
}

impl Keys<'_> {
    fn target(mut self) -> Result<TargetSpec> {
        let target = TargetSpec {
            link: self.one("link")?,
            kind: self.one("kind")?,
            sources: self.paths("sources")?,
            keys: self.compile()?,
            files: self.files()?,
            needs: self.list("needs")?,
            objects: self.paths("objects")?,
            libraries: self.list("libraries")?,
            library_dirs: self.paths("library-dirs")?,
            link_flags: self.list("link-flags")?,
            runpath: Runpath {
                entries: self.list("runpath")?,
                rocm: self.one("rocm-runpath")?.unwrap_or(true),
                libraries: self.one("library-runpath")?.unwrap_or(true),
            },
            exports: self.list("exports")?,
            preload: self.list("preload")?,
        };
        self.finish().map(|()| target)
    }

    fn compile(&mut self) -> Result<CompileKeys> {
        Ok(CompileKeys {
            base: self.base.to_owned(),
            include_dirs: self.paths("include-dirs")?,
            system_include_dirs: self.paths("system-include-dirs")?,
            defines: self.list("defines")?,
            undefines: self.list("undefines")?,
            nvcc_flags: self.list("nvcc-flags")?,
            hip_flags: self.list("hip-flags")?,
            host_flags: self.list("host-flags")?,
        })
    }

    fn files(&mut self) -> Result<Vec<FileEntry>> {
        let tables = self.list("file")?;
        let entry = |table| {
            let name = format!("a `file` entry of {}", self.name);
            let mut keys = Keys { file: self.file, base: self.base, table, name, known: Vec::new() };
            let sources = keys.paths("sources")?.iter().map(|source| source_path(source)).collect::<Result<_>>()?;
            let entry = FileEntry { sources, keys: keys.compile()? };
            keys.finish()?;
            match entry.sources.is_empty() {
                true => Err(keys.error("`sources` is missing", "list the files that its flags are for")),
                false => Ok(entry),
            }
        };
        tables.into_iter().map(entry).collect()
    }

    fn one<T: DeserializeOwned>(&mut self, key: &'static str) -> Result<Option<T>> {
        self.known.push(key);
        let value = self.table.remove(key).map(toml::Value::try_into).transpose();
        value.map_err(|cause| self.error(&format!("`{key}`: {}", cause.message()), "correct the value"))
    }

    fn list<T: DeserializeOwned>(&mut self, key: &'static str) -> Result<Vec<T>> {
        Ok(self.one(key)?.unwrap_or_default())
    }

    fn paths(&mut self, key: &'static str) -> Result<Vec<PathBuf>> {
        Ok(self.list::<PathBuf>(key)?.iter().map(|path| self.base.join(path)).collect())
    }

    /// A command line, or the path of a program from the config's folder.
    fn command(&mut self, key: &'static str) -> Result<Option<String>> {
        let line = self.one::<String>(key)?;
        let beside = |line: &str| Some(self.base.join(line)).filter(|path| line.contains('/') && path.is_file());
        Ok(line.map(|line| beside(&line).map_or(line, |program| program.to_string_lossy().into_owned())))
    }

    fn finish(&self) -> Result<()> {
        match self.table.keys().next() {
            Some(key) => Err(self.error(&format!("unknown key `{key}`"), &format!("use {}", self.known.join(", ")))),
            None => Ok(()),
        }
    }

    fn error(&self, cause: &str, help: &str) -> Error {
        Error::new(format!("{}: in {}, {cause}", self.file.display(), self.name), help)
    }
}
