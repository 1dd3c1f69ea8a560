//! Reads the config's `[build]` table and its `[[target]]` array.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::{Choices, CompileKeys, FileEntry, Machine, Runpath, Spec, TargetSpec};
use crate::config::{Settings, source_path};
use crate::error::{Error, IoContext, Result};
use crate::toolchain::Rocm;

/// The parts of the config that building reads.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Sections {
    build: toml::Table,
    target: Vec<toml::Table>,
    rocm: Option<IgnoredAny>,
    pub torch_hipify: Option<IgnoredAny>,
}

impl Sections {
    pub fn read(settings: &Settings) -> Result<(Self, Spec)> {
        let Some(file) = &settings.file else { return Ok(Default::default()) };
        let mut sections: Self = file.parse()?;
        let (build, targets) = (std::mem::take(&mut sections.build), std::mem::take(&mut sections.target));
        let spec = Spec::read(&file.path, file.folder.as_path(), build, targets)?;
        Ok((sections, spec))
    }

    /// Translates for the ROCm that builds, unless the config names a release.
    pub fn aim_at(&self, rocm: Option<&Rocm>, settings: &mut Settings) {
        let installed = rocm.and_then(|rocm| rocm.version).filter(|_| self.rocm.is_none());
        settings.target.rocm = installed.unwrap_or(settings.target.rocm);
    }
}

/// The targets that the Python package wrote, as a JSON list. Their paths start at `base`.
pub fn generated_targets(file: &Path, base: &Path) -> Result<Vec<TargetSpec>> {
    let tables = serde_json::from_slice(&std::fs::read(file).context("read", file)?)
        .map_err(|cause| Error::new(format!("{}: {cause}", file.display()), "give each extension lists of strings"))?;
    Ok(Spec::read(file, base, toml::Table::new(), tables)?.targets)
}

impl Spec {
    /// The paths in `file` start at `base`, which is absolute.
    fn read(file: &Path, base: &Path, build: toml::Table, targets: Vec<toml::Table>) -> Result<Self> {
        let mut keys = Keys { file, base, table: build, name: "[build]".into(), known: Vec::new() };
        let choices = Choices {
            simulate: None,
            arch: keys.list("arch")?,
            rocm_path: keys.one::<PathBuf>("rocm-path")?.map(|path| base.join(path)),
            launcher: keys.command("launcher")?,
            machine: Machine { memory: keys.one("memory")?, cpus: keys.one("cpus")? },
            cxx: keys.command("cxx")?,
            cc: keys.command("cc")?,
            appended: None,
        };
        let rocm_runpath = keys.one("rocm-runpath")?;
        let (shared, files) = (keys.compile()?, keys.files()?);
        keys.finish()?;
        let target = |(index, table)| {
            Keys { file, base, table, name: format!("[[target]] number {}", index + 1), known: Vec::new() }.target()
        };
        let targets = targets.into_iter().enumerate().map(target).collect::<Result<_>>()?;
        Ok(Self { choices, rocm_runpath, keys: shared, files, targets })
    }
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
                rocm: self.one("rocm-runpath")?,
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
