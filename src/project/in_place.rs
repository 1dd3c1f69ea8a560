//! `--in-place`: a one-time port. Nothing is written until everything is translated.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Mode, Translated, Translation, Unit, walk};
use crate::config::{Settings, source_path};
use crate::diagnostic::FileFindings;
use crate::error::{Error, Result};
use crate::mappings::{compat, flags};
use crate::output::port::{self, Change};
use crate::output::{Lock, digest};
use crate::paths::{Canonical, spelled_from};
use crate::translate::{Context, Role};

/// What there is to say of a port. A run that finishes another's says the same.
#[derive(Default, Serialize, Deserialize)]
pub struct Ported {
    pub files: usize,
    pub changed: usize,
    pub units: Vec<Unit>,
    pub findings: Vec<FileFindings>,
    /// What was asked for: the sources as their common parent sees them, and a digest of the flags.
    sources: Vec<String>,
    flags: u64,
    /// A digest of the files in its folders.
    listing: u64,
}

/// Gives the sources' common parent too.
pub fn in_place(settings: &Settings, flags: u64) -> Result<(Canonical, Ported)> {
    let context = Context::new(settings)?;
    let lock = Lock::take(&walk::rooted(settings)?.root)?;
    if let Some(source) = settings.sources.iter().find(|source| !source.starts_with(&lock.root)) {
        let message = format!("{} is on another drive than {}", source.display(), lock.root);
        return Err(Error::new(message, "port the sources of each drive in a run of their own"));
    }
    let keep = |&Translation { source, output, original, text, is_forward }: &Translation| {
        let target = source.with_file_name(output.rsplit('/').next().unwrap_or(output));
        let changes = !is_forward && (text != original || target != source);
        if changes && target != source && fs::symlink_metadata(&target).is_ok() {
            let message = format!("{} would become {}, which exists", source.display(), target.display());
            return Err(Error::new(message, "move that file away"));
        }
        Ok(changes.then(|| (target, original.to_vec(), text.to_vec())))
    };
    let Translated { root, files, units, compat, findings, .. } =
        super::translate(settings, &context, Mode::InPlace, &keep)?;

    let folder = root.as_path().join(compat::FOLDER);
    let headers = compat.texts(&context.target).map(|(name, text)| (folder.join(name), text));
    let has_cuda = units.iter().any(|unit| unit.role == Role::Cuda);
    let support = headers.chain(has_cuda.then(|| (root.as_path().join(flags::FILE), flags::text().into())));
    let support: Vec<_> = support.map(|(path, text)| (fs::read(&path).ok(), path, text)).collect();
    let mut changes = Vec::new();
    for (held, path, text) in support.iter().filter(|(held, _, text)| held.as_deref() != Some(text.as_bytes())) {
        let source = held.as_deref().map(|held| (path.as_path(), held));
        changes.push(Change { target: path.clone(), text: text.as_bytes(), source });
    }
    let support = changes.len();
    for (source, _, change) in &files {
        if let Some((target, original, text)) = change {
            changes.push(Change { target: target.clone(), text, source: Some((source, original)) });
        }
    }
    let sources = settings.sources.iter().map(|source| spelled_from(source, &root)).collect();
    let listing = listing(&settings.sources)?;
    let ported =
        Ported { files: files.len(), changed: changes.len() - support, units, findings, sources, flags, listing };
    port::apply(&lock, &changes, &ported)?;
    Ok((root, ported))
}

/// Finishes a port that was stopped in or above the `named` sources, some of which it may have renamed. Gives its
/// folder and report if it has thereby done all that is asked now.
pub fn finish_in_place(named: &[PathBuf], flags: u64) -> Result<Option<(Canonical, Ported)>> {
    let place = |path: &PathBuf| {
        let folder = || Canonical::planned(PathBuf::from(".").join(path.parent()?)).ok();
        if path.is_dir() { Canonical::existing(path).ok() } else { Some(folder()?.child(path.file_name()?)) }
    };
    let named: Vec<_> = named.iter().filter_map(place).collect();
    let mut above = named.iter().flat_map(|source| std::iter::successors(Some(source.clone()), Canonical::parent));
    let Some(root) = above.find(|folder| port::record_in(folder.as_path()).exists()) else { return Ok(None) };
    let Some(report) = port::resume(&Lock::take(&root)?)? else { return Ok(None) };
    let ported: Ported = serde_json::from_value(report).unwrap_or_default();
    let asked: Vec<_> = ported.sources.iter().map(|source| root.as_path().join(source)).collect();
    let is_covered = |source: &Canonical| asked.iter().any(|it| source.as_path().starts_with(it));
    // A shell leaves a pattern such as `*.cu` as it is once nothing matches.
    let is_done = ported.flags == flags && named.iter().all(|it| is_covered(it) || !it.as_path().exists());
    Ok((is_done && listing(&asked)? == ported.listing).then_some((root, ported)))
}

/// It is the same before a port and after.
fn listing(sources: &[PathBuf]) -> Result<u64> {
    let folders: Vec<_> = sources.iter().filter(|it| it.is_dir()).filter_map(|it| source_path(it).ok()).collect();
    let files = if folders.is_empty() { Vec::new() } else { super::files_in(&folders, &Settings::default())? };
    let mut names: Vec<_> = files.iter().filter_map(|file| file.file_stem()).collect();
    names.sort_unstable();
    Ok(digest(names))
}
