//! Tells translation what the targets need.

use std::path::PathBuf;

use super::command::tools::Tools;
use super::flags::{Flags, Language};
use super::spec::TargetSpec;
use super::spec::layers::Layers;
use crate::config::{Settings, source_path};
use crate::error::{Error, Result};
use crate::paths::Canonical;

/// Gives `settings` the sources, folders and macros of every target, and returns the options files that were read.
pub fn gather(settings: &mut Settings, targets: &[TargetSpec], layers: &Layers, tools: &Tools) -> Result<Vec<PathBuf>> {
    let (mut sets, mut files) = (Vec::new(), Vec::new());
    for target in targets {
        settings.sources.extend(target.sources.iter().cloned());
        let entries: Vec<_> = layers.entries(target).map(|entry| &entry.sources).collect();
        for (index, sources) in [&target.sources].into_iter().chain(entries.iter().copied()).enumerate() {
            let matching: Vec<_> = (1..=entries.len()).map(|entry| entry == index).collect();
            let (cuda, host) = (layers.compile(target, &matching, true)?, layers.compile(target, &matching, false)?);
            tools.architectures_for(&cuda)?;
            if cuda.language == Some(Language::Hip) && !sources.is_empty() {
                let is_host = |file: &PathBuf| matches!(Language::of(file), Some(Language::Cxx | Language::C));
                crate::project::use_threads(settings);
                let files = crate::project::files_in(sources, settings)?;
                settings.cuda_files.extend(files.into_iter().filter(is_host));
            }
            files.extend(cuda.files.iter().cloned());
            sets.push((cuda, host));
        }
    }
    let mut seen = rustc_hash::FxHashSet::default();
    settings.sources.retain(|source| seen.insert(source.clone()));
    if settings.sources.is_empty() {
        return Err(Error::new("no sources were given", "name them as SRC, or in the config's `sources`"));
    }
    adopt(settings, &sets.iter().flat_map(|(cuda, host)| [cuda, host]).collect::<Vec<_>>())?;
    // One translation serves every CUDA file, so it may rely only on the macros that all of them get.
    let shared = |list: fn(&Flags) -> &Vec<String>| {
        let all = sets.iter().take(1).flat_map(|(cuda, _)| list(cuda));
        all.filter(|item| sets.iter().all(|(cuda, _)| list(cuda).contains(item))).cloned().collect()
    };
    (settings.defines, settings.undefines) = (shared(|flags| &flags.defines), shared(|flags| &flags.undefines));
    Ok(files)
}

/// Makes translation follow includes as the compiler will under any of `sets`.
pub fn adopt(settings: &mut Settings, sets: &[&Flags]) -> Result<()> {
    settings.include_dirs.clear();
    let system = sets.iter().filter(|flags| flags.translates_system).flat_map(|flags| &flags.system_include_dirs);
    for folder in sets.iter().flat_map(|flags| &flags.include_dirs).chain(system).filter(|folder| folder.is_dir()) {
        let folder = Canonical::existing(folder).map_err(|cause| Error::io("read", folder, &cause))?;
        if !settings.include_dirs.contains(&folder) {
            settings.include_dirs.push(folder);
        }
    }
    for header in sets.iter().flat_map(|flags| &flags.pre_includes) {
        let found = settings.include_dirs.iter().map(|folder| folder.as_path().join(header)).chain([header.clone()]);
        if let Some(header) =
            found.filter(|path| path.is_absolute() && path.is_file()).map(|it| source_path(&it)).next()
        {
            let header = header?;
            if !settings.force_includes.contains(&header) {
                settings.force_includes.push(header);
            }
        }
    }
    Ok(())
}
