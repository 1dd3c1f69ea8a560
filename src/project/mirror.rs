//! The main job: SRC mirrored under OUT.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Mode, Unit};
use crate::config::Settings;
use crate::diagnostic::{Code, FileFindings, Finding};
use crate::error::{Error, Result};
use crate::mappings::compat;
use crate::output::{Entry, FolderKind, IncludeDir, Manifest, Output, Stamp, Watched, Written};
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

    let done = super::translate(settings, &context, Mode::Mirror, &|translation| {
        output.write(translation.output, translation.text)
    })?;
    let written = done.files.iter().filter(|(.., written)| written.changed).count();
    let mut mirror =
        Mirror { manifest: Manifest::default(), units: done.units, findings: done.findings, written, removed: 0 };
    let watch = || {
        done.inputs.into_iter().for_each(|(path, stamp)| watched.input(&path, stamp));
        done.files.iter().for_each(|(_, name, written)| output.watch(name, written, &mut watched));
    };
    mirror.manifest.files = rayon::join(|| entries(&done.files, out), watch).0;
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
    std::mem::forget(done.files);
    Ok(mirror)
}

fn entries(files: &[(PathBuf, String, Written)], out: &Canonical) -> Vec<Entry> {
    // The last file's folder, and the way to it from OUT.
    let mut folder = ("".to_owned(), String::new());
    let entry = |(source, name, written): &(PathBuf, String, Written)| {
        let path = source.to_string_lossy();
        let (parent, last) = path.split_at(path.rfind(std::path::is_separator).map_or(0, |slash| slash + 1));
        if parent != folder.0 {
            let way = spelled_from(source, out);
            folder = (parent.to_owned(), way.strip_suffix(last).unwrap_or(&way).to_owned());
        }
        Entry { source: [&folder.1, last].concat(), output: name.clone(), hash: format!("{:016x}", written.hash) }
    };
    files.iter().map(entry).collect()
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
