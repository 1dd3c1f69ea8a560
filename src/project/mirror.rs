//! The main job: SRC mirrored under OUT.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::review::Reviewed;
use super::visit::Delivered;
use super::{Deliveries, Mode, Unit, walk};
use crate::config::{Settings, Target};
use crate::diagnostic::{Code, FileFindings, Finding};
use crate::error::{Error, Result};
use crate::mappings::{compat, flags};
use crate::output::{Entry, FolderKind, IncludeDir, Inputs, Lock, Manifest, Output, Stamp, Watched, Written, digest};
use crate::paths::{Canonical, spelled_from, with_forward_slashes};
use crate::translate::Context;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Mirror {
    pub manifest: Manifest,
    pub units: Vec<Unit>,
    pub findings: Vec<FileFindings>,
    pub inputs: Inputs,
    /// The folders that were listed, and the paths that were followed or found missing.
    pub looked_at: Vec<String>,
    /// Whether nothing had changed, so that this is the last run's result.
    #[serde(skip)]
    pub is_recalled: bool,
    #[serde(skip)]
    pub written: usize,
    #[serde(skip)]
    pub removed: usize,
}

pub fn mirror(settings: &Settings) -> Result<Mirror> {
    settings.required_sources()?;
    mirror_under(&Lock::take(settings.required_output()?)?, settings)
}

/// For a caller that has more to do in OUT before the next run may start.
pub fn mirror_under(lock: &Lock, settings: &Settings) -> Result<Mirror> {
    let out = &lock.root;
    if settings.required_sources()?.iter().any(|source| source == out.as_path()) {
        return Err(Error::new(
            format!("{out} is both SRC and OUT"),
            "choose an output folder of its own, or pass --in-place",
        ));
    }
    super::use_threads(settings);
    // The program itself is watched, which covers its version and its tables.
    let program = std::env::current_exe().ok();
    let fingerprint = digest((settings.to_args(out), settings.spelling, walk::glob_base(settings), out, &program));
    if let Some(mirror) = Output::recall(lock, fingerprint).filter(|_| !settings.force) {
        return Ok(Mirror { is_recalled: true, ..mirror });
    }
    let mut watched = Watched::default();
    let beside_sources: Vec<PathBuf> =
        settings.maps.iter().map(|map| map.as_path().to_owned()).chain(program.clone()).collect();
    beside_sources.iter().for_each(|path| watched.input(path, Stamp::at(path)));
    let context = Context::new(settings)?;
    let mut output = Output::begin(lock, settings.force)?;

    let (deliveries, review) = super::deliver(settings, &context, Mode::Mirror, &|translation| {
        output.write(translation.output, translation.text)
    })?;
    let (committed, Reviewed { units, findings, .. }) = rayon::join(
        || commit(&mut output, &deliveries, &context.target, out, &mut watched),
        || review.run(&context, Mode::Mirror),
    );
    let Committed { manifest, removed, kept } = committed?;
    let written = deliveries.files.iter().filter(|file| file.result.changed).count();
    let mut looked_at: Vec<_> = deliveries.seen.iter().map(|(path, _)| path.to_string_lossy().into_owned()).collect();
    looked_at.sort_unstable();
    let inputs = deliveries.inputs.clone();
    let mut mirror = Mirror { manifest, units, findings, inputs, looked_at, is_recalled: false, written, removed };
    mirror.findings.extend(kept.iter().map(|name| edited_by_hand(out, name)));
    if kept.is_empty() && program.is_some() {
        output.remember(fingerprint, watched, &mirror);
    }
    std::mem::forget(deliveries);
    Ok(mirror)
}

struct Committed {
    manifest: Manifest,
    /// How many stale outputs were removed, and which were not.
    removed: usize,
    kept: Vec<String>,
}

/// Adds what OUT needs besides the translations, and clears away what it no longer needs.
fn commit(
    output: &mut Output,
    done: &Deliveries<Written>,
    target: &Target,
    out: &Canonical,
    watched: &mut Watched,
) -> Result<Committed> {
    let watch = || {
        let size =
            |file: &Delivered<_>| file.source.as_os_str().len() + out.as_path().as_os_str().len() + file.output.len();
        watched.reserve(done.files.iter().map(size).sum::<usize>() * 5 / 4);
        done.seen.iter().for_each(|(path, sight)| watched.saw(path, sight));
        for file in &done.files {
            file.stamp.into_iter().for_each(|stamp| watched.input(&file.source, stamp));
            output.watch(&file.output, &file.result, watched);
        }
    };
    let mut manifest = Manifest::default();
    manifest.files = rayon::join(|| entries(&done.files, out), watch).0;
    let headers = done.compat.texts(target).map(|(header, text)| (format!("{}/{header}", compat::FOLDER), text));
    for (name, text) in headers.chain([(flags::FILE.to_owned(), flags::text().into())]) {
        let written = output.write(&name, text.as_bytes())?;
        output.watch(&name, &written, watched);
        manifest.support.insert(name, format!("{:016x}", written.hash));
    }
    for (folder, kind, name) in &done.include_dirs {
        if *kind == FolderKind::Project {
            output.make_folder(name)?;
        }
        manifest.include_dirs.push(include_dir(folder, *kind, name.clone(), out));
    }
    output.publish(&mut manifest, &done.inputs)?;
    let (removed, kept) = output.remove_stale(&mut manifest, &done.inputs);
    output.commit(&manifest, watched)?;
    Ok(Committed { manifest, removed, kept })
}

fn entries(files: &[Delivered<Written>], out: &Canonical) -> Vec<Entry> {
    // The last file's folder, and the way to it from OUT.
    let mut folder = ("".to_owned(), String::new());
    let entry = |Delivered { source, output, result, .. }: &Delivered<Written>| {
        let path = source.to_string_lossy();
        let (parent, last) = path.split_at(path.rfind(std::path::is_separator).map_or(0, |slash| slash + 1));
        if parent != folder.0 {
            let way = spelled_from(source, out);
            folder = (parent.to_owned(), way.strip_suffix(last).unwrap_or(&way).to_owned());
        }
        Entry { source: [&folder.1, last].concat(), output: output.clone(), hash: format!("{:016x}", result.hash) }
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
