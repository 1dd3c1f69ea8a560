//! The main job: SRC mirrored under OUT.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Ending, Unit};
use crate::config::Settings;
use crate::diagnostic::{Code, FileFindings, Finding};
use crate::error::{Error, Result};
use crate::mappings::compat;
use crate::output::{Entry, FolderKind, IncludeDir, Manifest, Output, Stamp, Watched};
use crate::paths::{Canonical, spelled_from, with_forward_slashes};
use crate::translate::Context;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Mirror {
    pub manifest: Manifest,
    pub units: Vec<Unit>,
    pub findings: Vec<FileFindings>,
    #[serde(skip)]
    pub written: usize,
    #[serde(skip)]
    pub removed: usize,
}

pub fn mirror(settings: &Settings) -> Result<Mirror> {
    let out = settings.required_output()?;
    if settings.required_sources()?.iter().any(|source| source == out.as_path()) {
        return Err(Error::new(
            format!("{out} is both SRC and OUT"),
            "choose an output folder of its own, or pass --in-place",
        ));
    }
    super::use_threads(settings);
    let mut output = Output::lock(out, settings.force)?;
    // The program itself is watched, which covers its version and its tables.
    let program = std::env::current_exe().ok();
    let fingerprint = BuildHasherDefault::<DefaultHasher>::new().hash_one((settings.to_args(out), out, &program));
    if let Some(mirror) = output.recall(fingerprint).filter(|_| !settings.force) {
        return Ok(mirror);
    }
    let mut watched = Watched::default();
    let beside_sources: Vec<PathBuf> =
        settings.maps.iter().map(|map| map.as_path().to_owned()).chain(program.clone()).collect();
    beside_sources.iter().for_each(|path| watched.input(path, Stamp::at(path)));
    let context = Context::new(settings)?;
    output.begin()?;

    let mut done = super::translate(settings, &context, Ending::Mirror, &|twin| output.write(twin.output, twin.text))?;
    done.inputs.iter().for_each(|(path, stamp)| watched.input(path, *stamp));
    let mut mirror =
        Mirror { manifest: Manifest::default(), units: done.units, findings: done.findings, written: 0, removed: 0 };
    let mut folder = (Path::new(""), String::new());
    for (source, name, written) in &mut done.files {
        let (name, source) = (std::mem::take(name), &*source);
        let parent = source.parent().unwrap_or(source);
        if parent.as_os_str() != folder.0.as_os_str() {
            folder = (parent, spelled_from(&parent.join("*"), out).trim_end_matches('*').to_owned());
        }
        output.watch(&name, written, &mut watched);
        mirror.written += usize::from(written.changed);
        mirror.manifest.files.push(Entry {
            source: [&folder.1[..], &source.file_name().unwrap_or_default().to_string_lossy()].concat(),
            output: name,
            hash: format!("{:016x}", written.hash),
        });
    }
    for (header, text) in done.compat.texts(&context.target) {
        let name = format!("{}/{header}", compat::FOLDER);
        let written = output.write(&name, text.as_bytes())?;
        output.watch(&name, &written, &mut watched);
        mirror.manifest.support.insert(name, format!("{:016x}", written.hash));
    }
    output.conflicts()?;
    for (folder, kind, name) in done.include_dirs {
        if kind == FolderKind::Project {
            output.make_folder(&name)?;
        }
        mirror.manifest.include_dirs.push(include_dir(&folder, kind, name, out));
    }

    output.publish(&mirror.manifest)?;
    let (removed, kept) = output.remove_stale(&mut mirror.manifest);
    mirror.removed = removed;
    mirror.findings.extend(kept.iter().map(|name| edited_by_hand(out, name)));
    let (committed, result) =
        rayon::join(|| output.commit(&mirror.manifest, &mut watched), || postcard::to_stdvec(&mirror));
    committed?;
    if let Some(result) = result.ok().filter(|_| kept.is_empty() && program.is_some()) {
        output.remember(fingerprint, watched, &result);
    }
    Ok(mirror)
}

/// An installation stays where it is when the project moves, so its path is absolute.
fn include_dir(folder: &Canonical, kind: FolderKind, mirror: String, out: &Canonical) -> IncludeDir {
    let moves = kind == FolderKind::Project || out.contains(folder);
    let source = if moves { folder.spelled_from(out) } else { with_forward_slashes(folder.as_path()) };
    let mirror = match kind {
        FolderKind::Project if mirror.is_empty() => ".".to_owned(),
        FolderKind::Project => mirror,
        _ => source.clone(),
    };
    IncludeDir { source, mirror, kind }
}

fn edited_by_hand(out: &Canonical, name: &str) -> FileFindings {
    let message = "its source is gone, but it was edited by hand and so was not removed";
    let finding = Finding::new(Code::SkippedFile, "stale output", message, "delete it, or pass --force");
    FileFindings { path: out.as_path().join(name).to_string_lossy().into_owned(), findings: vec![finding] }
}
