//! A whole tree: the include graph and the outputs' names. Writing, diffing and checking are one pipeline with
//! different modes.

mod certainty;
mod findings;
mod foreign;
mod graph;
mod in_place;
mod inherited;
mod mentions;
mod mirror;
mod names;
mod never_compiled;
mod progress;
mod reach;
mod read;
mod resolve;
mod review;
mod schedule;
mod single;
mod summaries;
mod tree;
mod uses;
mod visit;
mod walk;

use std::path::{Path, PathBuf};

use findings::GraphFile;
pub use in_place::{finish_in_place, in_place};
pub use mirror::{Mirror, mirror, mirror_under};
pub use progress::progress_bar;
use rayon::prelude::*;
pub use read::{read_source, read_within_limit};
use serde::{Deserialize, Serialize};
pub use single::single;

use self::review::{Review, Reviewed};
use self::visit::Delivered;
use crate::config::Settings;
use crate::diagnostic::FileFindings;
use crate::error::{Error, Result};
use crate::mappings::Needs;
use crate::output::{FolderKind, Inputs, Sight, Stamp};
use crate::paths::Canonical;
use crate::translate::{Context, Relies, Role};

/// What the translations are for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// For OUT, with `#line`.
    Mirror,
    /// To take their sources' places.
    InPlace,
    /// Only to be looked at.
    Report,
}

/// One file's translation.
pub struct Translation<'a> {
    pub source: &'a Path,
    /// Relative to OUT.
    pub output: &'a str,
    pub original: &'a [u8],
    pub text: &'a [u8],
    /// The source is a further name of a file, and `text` only includes that one's translation.
    pub is_forward: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Warps {
    Unused,
    Lanes32,
    Native,
}

/// A compilation unit in SRC.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Unit {
    pub output: String,
    pub role: Role,
    pub warps: Warps,
    pub relies: Relies,
}

pub struct Translated<T> {
    pub root: Canonical,
    /// Each source, its output, and what the sink said. Sorted by output.
    pub files: Vec<(PathBuf, String, T)>,
    pub units: Vec<Unit>,
    /// The compatibility headers that the translations include, directly or not.
    pub compat: Needs,
    /// Sorted by path.
    pub findings: Vec<FileFindings>,
    /// The files that were read, for [`Mode::Report`] alone.
    pub include_graph: Vec<GraphFile>,
}

/// The part of [`Translated`] that needs no [`Review`].
struct Deliveries<T> {
    /// Sorted by output.
    files: Vec<Delivered<T>>,
    /// Each `-I` folder that exists, and its mirror.
    include_dirs: Vec<(Canonical, FolderKind, String)>,
    compat: Needs,
    /// What was looked at besides the sources.
    seen: Vec<(PathBuf, Sight)>,
    inputs: Inputs,
}

/// Sizes the pool that all parallel work uses. Only the first call counts.
pub fn use_threads(settings: &Settings) {
    let threads = settings.jobs.unwrap_or(usize::MAX).min(crate::host::cpus());
    let _ = rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global();
}

/// The C-family files in these sources, as translation finds them.
pub fn files_in(sources: &[PathBuf], settings: &Settings) -> Result<Vec<PathBuf>> {
    let whole = Settings { sources: sources.to_vec(), output: settings.output.clone(), ..Settings::default() };
    Ok(walk::walk(&whole, true)?.1.files.iter().map(tree::File::path).collect())
}

/// Translates the sources and all that they include, and hands each translation to `sink`, from several threads.
pub fn translate<T: Send>(
    settings: &Settings,
    context: &Context,
    mode: Mode,
    sink: &(dyn Fn(&Translation) -> Result<T> + Sync),
) -> Result<Translated<T>> {
    let (Deliveries { files, compat, .. }, review) = deliver(settings, context, mode, sink)?;
    let root = review.root.clone();
    let Reviewed { units, findings, include_graph } = review.run(context, mode);
    let files = files.into_iter().map(|file| (file.source, file.output, file.result)).collect();
    Ok(Translated { root, files, units, compat, findings, include_graph })
}

fn deliver<T: Send>(
    settings: &Settings,
    context: &Context,
    mode: Mode,
    sink: &(dyn Fn(&Translation) -> Result<T> + Sync),
) -> Result<(Deliveries<T>, Review)> {
    use_threads(settings);
    let (tree, mut found) = walk::walk(settings, mode != Mode::InPlace)?;
    // A file's own name comes before any link to it.
    let mut sources: Vec<_> = found.files.iter().chain(found.aliases.iter().map(|alias| &alias.target)).collect();
    sources.par_sort_by_key(|file| (file.is_link, &file.folder.mirror, &file.name));
    let search = resolve::Search::new(settings, &tree, &found.files, mode != Mode::InPlace);
    let visitor = visit::Visitor { settings, context, search: &search, mode, sink };
    let schedule::Done { graph, in_sources, delivered: mut files, native, left_outside, mut failures } =
        schedule::translate_all(&visitor, &sources)?;
    found.failures.append(&mut failures);
    combined(found.failures)?;

    for walk::Alias { source, output, target } in found.aliases {
        let text = visit::forwarding(&output, &target.output());
        let forward = Translation { source: &source, output: &output, original: &text, text: &text, is_forward: true };
        files.push(Delivered { result: sink(&forward)?, source, output, stamp: None });
    }
    files.par_sort_by(|a, b| a.output.cmp(&b.output));

    let facts = graph.nodes.iter().flat_map(|node| &node.facts);
    let compat = facts.fold(Needs::NONE, |all, facts| all | facts.needs | facts.named | facts.added).closure();
    let mut inputs = Inputs::default();
    if let Some(out) = settings.output.as_ref().filter(|_| mode == Mode::Mirror) {
        graph.nodes.iter().for_each(|node| inputs.add(out, &node.file.path(), node.file.is_link));
        settings.files().for_each(|file| inputs.add(out, file, true));
    }
    let existing = search.include_dirs.iter().filter(|(folder, _)| folder.stamp != Stamp::MISSING);
    let include_dirs =
        existing.map(|(folder, kind)| (folder.path.clone(), *kind, folder.mirror.trim_end_matches('/').to_owned()));
    let deliveries = Deliveries { files, include_dirs: include_dirs.collect(), compat, seen: tree.seen(), inputs };
    Ok((
        deliveries,
        Review { root: tree.root.clone(), graph, in_sources, native, left_outside, warnings: found.warnings },
    ))
}

fn combined(mut failures: Vec<Error>) -> Result<()> {
    failures.sort_by(|a, b| a.message.cmp(&b.message));
    let Some(first) = failures.first() else { return Ok(()) };
    let mut lines: Vec<_> = failures.iter().take(10).map(|failure| failure.message.clone()).collect();
    lines.extend((failures.len() > 10).then(|| format!("and {} more", failures.len() - 10)));
    Err(Error::new(lines.join("\n  "), first.help.clone()))
}
