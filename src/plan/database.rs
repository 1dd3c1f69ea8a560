//! Reads a `compile_commands.json`, so that `check` sees each source as its build does.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::base::Base;
use super::command::tools::is_msvc;
use super::flags::{Flags, Language, Reader};
use super::spec::layers;
use super::{inputs, quote};
use crate::config::{Settings, source_path};
use crate::error::{Error, IoContext, Result};
use crate::lex::encoding;
use crate::paths::{Canonical, spelled_from};
use crate::role::Role;

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

pub struct Database {
    /// One for each set of flags, with the sources that have it.
    pub compiles: Vec<Settings>,
    /// Sources that the build has yet to generate.
    pub missing: Vec<PathBuf>,
}

impl Database {
    /// `path` is the file or its folder. If `common` has sources, only the entries among them count.
    pub fn read(path: &Path, common: &Settings) -> Result<Self> {
        let path = if path.is_dir() { path.join("compile_commands.json") } else { path.to_owned() };
        let text = encoding::text(&std::fs::read(&path).context("read", &path)?);
        let bad = |cause: &dyn std::fmt::Display| {
            let help = "write it again, as with CMake's -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, Meson or `bear -- make`";
            Error::new(format!("{} is no compilation database: {cause}", path.display()), help)
        };
        let entries: Vec<Entry> = serde_json::from_str(&text).map_err(|cause| bad(&cause))?;
        let beside = std::path::absolute(&path).context("read", &path)?.with_file_name("");
        let here = Canonical::existing(".").context("read", "the working folder")?;
        let glob_base = common.file.as_ref().map_or(&here, |file| &file.folder);
        let (mut compiles, mut missing) = (Vec::<(Flags, Settings)>::new(), Vec::new());
        for entry in entries {
            let folder = beside.join(&entry.directory);
            let file = path_clean::clean(folder.join(&entry.file));
            let words = match (entry.arguments, entry.command) {
                (Some(words), _) => words,
                (None, Some(line)) => quote::split(&line, cfg!(windows)).map_err(|cause| bad(&cause))?,
                (None, None) => return Err(bad(&format_args!("the entry of {} has no command", file.display()))),
            };
            let found = source_path(&folder.join(&entry.file)).ok().filter(|found| found.is_file());
            let known = found.as_ref().unwrap_or(&file);
            let spelled = spelled_from(known, glob_base);
            let is_chosen = (common.sources.is_empty() || common.sources.iter().any(|top| known.starts_with(top)))
                && !common.selection.excludes(&[&spelled])
                && common.selection.includes(&[&spelled]);
            if !is_chosen {
                continue;
            }
            let (flags, is_cuda) = translation_flags(&words, &folder, common).map_err(|mut error| {
                error.message = format!("{}, in the entry of {}: {}", path.display(), file.display(), error.message);
                error
            })?;
            match found {
                _ if Role::of(&file).is_none() && !is_cuda => {}
                None => missing.push(file),
                Some(source) => {
                    if compiles.iter().all(|(known, _)| *known != flags) {
                        compiles.push((flags.clone(), settings_for(&flags, common)?));
                    }
                    for (_, settings) in compiles.iter_mut().filter(|(known, _)| *known == flags) {
                        settings.cuda_files.extend(is_cuda.then(|| source.clone()));
                        settings.sources.push(source.clone());
                    }
                }
            }
        }
        Ok(Self { compiles: compiles.into_iter().map(|(_, settings)| settings).collect(), missing })
    }
}

/// The flags that bear on translation, and whether they say that the file is CUDA.
fn translation_flags(words: &[String], folder: &Path, common: &Settings) -> Result<(Flags, bool)> {
    let (base, mut flags) = (Base::at(folder), layers::common(common));
    // A launcher may stand before the compiler.
    let program = &words[..words.iter().position(|word| word.starts_with('-')).unwrap_or(words.len())];
    let nvcc = program.iter().position(|word| Path::new(word).file_stem().is_some_and(|name| name == "nvcc"));
    let reader = Reader { base: &base, windows: cfg!(windows) || is_msvc(program) };
    match nvcc {
        Some(at) => _ = reader.nvcc(&[&["-forward-unknown-opts".into()], &words[at + 1..]].concat(), &mut flags)?,
        None => reader.host(words.get(1..).unwrap_or_default(), &mut flags),
    }
    let is_clangs_cuda = words.windows(2).any(|pair| pair == ["-x", "cuda"]) || words.iter().any(|it| it == "-xcuda");
    let is_cuda = flags.language == Some(Language::Hip) || is_clangs_cuda;
    let Flags { include_dirs, system_include_dirs, pre_includes, defines, undefines, .. } = flags;
    let translates_system = true;
    let kept = Flags {
        include_dirs,
        system_include_dirs,
        translates_system,
        pre_includes,
        defines,
        undefines,
        ..Flags::default()
    };
    Ok((kept, is_cuda))
}

fn settings_for(flags: &Flags, common: &Settings) -> Result<Settings> {
    let (defines, undefines) = (flags.defines.clone(), flags.undefines.clone());
    let mut settings = Settings { sources: Vec::new(), defines, undefines, ..common.clone() };
    inputs::adopt(&mut settings, &[flags])?;
    Ok(settings)
}
