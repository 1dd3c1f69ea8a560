//! A whole tree: the include graph and the outputs' names. Writing, diffing and checking are one pipeline with
//! different modes.

mod copies;
mod findings;
mod foreign;
mod graph;
mod in_place;
mod mirror;
mod names;
mod progress;
mod read;
mod resolve;
mod schedule;
mod single;
mod tree;
mod unreached;
mod visit;
mod walk;

use std::path::{Path, PathBuf};

pub use findings::GraphFile;
pub use in_place::in_place;
pub use mirror::{Mirror, mirror};
use rayon::prelude::*;
pub use read::{read_source, read_within_limit};
use serde::{Deserialize, Serialize};
pub use single::single;

use crate::config::Settings;
use crate::diagnostic::FileFindings;
use crate::error::{Error, Result};
use crate::mappings::Needs;
use crate::output::{FolderKind, Stamp};
use crate::paths::Canonical;
use crate::translate::{Context, Native, Relies, Role};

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
    /// Each `-I` folder that exists, and its mirror.
    pub include_dirs: Vec<(Canonical, FolderKind, String)>,
    /// The compatibility headers that the translations include, directly or not.
    pub compat: Needs,
    /// Sorted by path.
    pub findings: Vec<FileFindings>,
    /// The include graph, for [`Mode::Report`] alone.
    pub include_graph: Vec<GraphFile>,
    /// All that was read or looked for.
    pub inputs: Vec<(PathBuf, Stamp)>,
}

/// Sizes the pool that all parallel work uses. Only the first call counts.
pub fn use_threads(settings: &Settings) {
    let threads = settings.jobs.unwrap_or(usize::MAX).min(crate::host::cpus());
    let _ = rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global();
}

/// Translates the sources and all that they include, and hands each translation to `sink`, from several threads.
pub fn translate<T: Send>(
    settings: &Settings,
    context: &Context,
    mode: Mode,
    sink: &(dyn Fn(&Translation) -> Result<T> + Sync),
) -> Result<Translated<T>> {
    use_threads(settings);
    let (tree, mut found) = walk::walk(settings, mode != Mode::InPlace)?;
    // A file's own name comes before any link to it.
    let mut files: Vec<_> = found.files.iter().chain(found.aliases.iter().map(|alias| &alias.target)).collect();
    files.sort_by_key(|file| (file.is_link, &file.folder.mirror, &file.name));
    let search = resolve::Search::new(settings, &tree, &found.files, mode != Mode::InPlace);
    let mut done = schedule::translate_all(&visit::Visitor { settings, context, search: &search, mode, sink }, &files)?;
    found.failures.append(&mut done.failures);
    combined(found.failures)?;

    let graph = &mut done.graph;
    let native = |number: usize| done.delivered[number].as_ref().map_or(Native::No, |it| it.native.clone());
    let mut units = findings::units(graph, native);
    findings::explain_warps(graph, &units, context.target.warp);
    let in_sources = files.iter().filter_map(|file| graph.number(file)).max().map_or(0, |last| last + 1);
    units.retain(|(number, _)| *number < in_sources);
    copies::fold(graph, tree.root.as_path());
    unreached::drop_findings(graph, context);
    let include_graph = if mode == Mode::Report { findings::include_graph(graph, &units) } else { Vec::new() };
    found.warnings.extend(findings::collect(graph, &done.left_outside));
    found.warnings.sort_by(|a, b| a.path.cmp(&b.path));

    let facts = graph.nodes.iter().flat_map(|node| &node.facts);
    let compat = facts.fold(Needs::NONE, |all, facts| all | facts.needs | facts.named).closure();
    let inputs = || {
        let folders = tree.listed().into_iter().map(|folder| (folder.path.as_path().to_owned(), folder.stamp));
        let links = found.dangling.into_iter().map(|link| (link, Stamp::MISSING));
        folders.chain(links).chain(graph.nodes.iter().map(|node| (node.file.path(), node.stamp))).collect()
    };
    let file = |(node, delivered): (&graph::Node, Option<visit::Delivered<T>>)| {
        Some((node.file.path(), node.file.output(), delivered?.result))
    };
    let (mut files, inputs) =
        rayon::join(|| graph.nodes.iter().zip(done.delivered).filter_map(file).collect::<Vec<_>>(), inputs);
    for alias in found.aliases {
        let text = visit::forwarding(&alias.output, &alias.target.output());
        let said = sink(&Translation {
            source: &alias.source,
            output: &alias.output,
            original: &text,
            text: &text,
            is_forward: true,
        })?;
        files.push((alias.source, alias.output, said));
    }
    files.par_sort_by(|a, b| a.1.cmp(&b.1));
    let mut units: Vec<_> = units.into_iter().map(|(_, unit)| unit).collect();
    units.sort_by(|a, b| a.output.cmp(&b.output));

    let existing = search.include_dirs.iter().filter(|(folder, _)| folder.stamp != Stamp::MISSING);
    let include_dirs =
        existing.map(|(folder, kind)| (folder.path.clone(), *kind, folder.mirror.trim_end_matches('/').to_owned()));
    let include_dirs = include_dirs.collect();
    let root = tree.root.clone();
    // A process translates once, and freeing takes a twentieth of the time. Only a huge tree's memory is worth that.
    let spent = (done.graph, tree, found.files);
    if files.len() > 20_000 {
        rayon::spawn(move || drop(spent));
    } else {
        std::mem::forget(spent);
    }
    Ok(Translated { root, files, units, include_dirs, compat, findings: found.warnings, include_graph, inputs })
}

fn combined(mut failures: Vec<Error>) -> Result<()> {
    failures.sort_by(|a, b| a.message.cmp(&b.message));
    let Some(first) = failures.first() else { return Ok(()) };
    let mut lines: Vec<_> = failures.iter().take(10).map(|failure| failure.message.clone()).collect();
    lines.extend((failures.len() > 10).then(|| format!("and {} more", failures.len() - 10)));
    Err(Error::new(lines.join("\n  "), first.help.clone()))
}
