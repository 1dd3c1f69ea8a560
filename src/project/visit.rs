//! One file's turn: it is read and analysed, and its translation goes to the sink if enough is known to finish it.

use std::path::{Path, PathBuf};

use super::graph::Graph;
use super::inherited::inherited;
use super::mentions;
use super::read::read_source;
use super::resolve::{FileResolver, Search};
use super::tree::File;
use super::{Mode, Translation};
use crate::config::Settings;
use crate::diagnostic::Finding;
use crate::error::{Error, Result};
use crate::lex::encoding;
use crate::mappings::compat;
use crate::output::Stamp;
use crate::paths::{between, spelled_from};
use crate::translate::{self, Context, Edge, Facts, Inherited, Input, Native, ProjectFacts, Role};

/// What all the visits of a run share.
pub struct Visitor<'a, T> {
    pub settings: &'a Settings,
    pub context: &'a Context,
    pub search: &'a Search<'a>,
    pub mode: Mode,
    pub sink: &'a (dyn Fn(&Translation) -> Result<T> + Sync),
}

/// How much is known of the project as a whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Knowledge {
    /// Some files have not been read.
    Partial,
    /// All have, so none is put off any more.
    Complete(ProjectFacts),
}

pub enum Visit<T> {
    Translated(Reading, Delivered<T>),
    /// Its translation depends on files that have not been read, so it needs another visit.
    PutOff(Reading),
    /// The run goes on, so that all such files are named at once.
    Unreadable(Error),
}

/// What a file holds.
pub struct Reading {
    /// Its edges hold places in `included`.
    pub facts: Box<Facts>,
    pub findings: Vec<Finding>,
    pub included: Vec<Included>,
    pub left_outside: Vec<File>,
    pub stamp: Stamp,
    /// A unit's warps.
    pub native: Native,
}

/// Visits look nodes up, because they run in parallel and the graph is changed by one thread.
pub enum Included {
    Node(usize),
    New(File),
}

impl Included {
    fn of(file: File, graph: &Graph) -> Self {
        graph.number(&file).map_or(Self::New(file), Self::Node)
    }

    fn node(&self) -> Option<usize> {
        if let Self::Node(number) = self { Some(*number) } else { None }
    }
}

/// What remains of a translation once the sink has had it.
pub struct Delivered<T> {
    pub source: PathBuf,
    pub output: String,
    /// `None` if the source was not read under this name.
    pub stamp: Option<Stamp>,
    /// What the sink returned.
    pub result: T,
}

impl<T> Visitor<'_, T> {
    /// An error is the sink's, and ends the run.
    pub fn visit(&self, graph: &Graph, number: usize, knowledge: Knowledge) -> Result<Visit<T>> {
        let node = &graph.nodes[number];
        let (source, output) = (node.file.path(), node.file.output());
        let (original, stamp) = match read_source(&source) {
            Ok(read) => read,
            Err(failure) => return Ok(Visit::Unreadable(failure)),
        };
        let bytes = encoding::narrowed(&original);
        let compat_folder = between(&output, &[compat::FOLDER, "/"].concat());
        let input = Input {
            bytes: &bytes,
            role: node.role,
            compat_folder: Some(compat_folder.trim_end_matches('/')),
            project: if let Knowledge::Complete(project) = knowledge { project } else { ProjectFacts::default() },
            is_regenerated: self.mode != Mode::InPlace,
        };
        let first_name = node.first_name.filter(|_| node.role == Role::Header).map(|first| &graph.nodes[first].file);
        let resolver = FileResolver::new(self.search, &node.file, true, first_name.map(|first| &first.folder));
        let (mut draft, resolver) = translate::analyse(self.context, &input, resolver);
        let FileResolver { found, left_outside, same_as, .. } = resolver;
        let forwards_to = first_name.filter(|_| same_as.is_some());
        let found = forwards_to.map_or(found, |first| vec![first.clone()]);
        let included: Vec<_> = found.into_iter().map(|file| Included::of(file, graph)).collect();

        let (text, native) = if let Some(first) = forwards_to {
            let edges = vec![Edge { file: 0, at: 0, late: false, is_conditional: false, rocm_macros: Vec::new() }];
            (draft.facts, draft.findings) = (Facts { edges, ..Facts::default() }, Vec::new());
            (Some(forwarding(&output, &first.output()).into()), Native::No)
        } else if let Some(inherited) = self.inherited(graph, number, (&bytes, &draft.facts), &included, knowledge) {
            (Some(draft.text(&input, &inherited, || self.origin(&source), &self.context.target)), inherited.native)
        } else {
            (None, Native::No)
        };
        let (facts, findings) = (Box::new(draft.facts), draft.findings);
        let reading = Reading { facts, findings, included, left_outside, stamp, native };
        let Some(text) = text else { return Ok(Visit::PutOff(reading)) };
        let is_forward = forwards_to.is_some();
        let result = (self.sink)(&Translation {
            source: &source,
            output: &output,
            original: &original,
            text: &text,
            is_forward,
        })?;
        Ok(Visit::Translated(reading, Delivered { source, output, stamp: Some(stamp), result }))
    }

    /// What a file takes on from the rest of the project, or `None` if it is too early to tell.
    fn inherited(
        &self,
        graph: &Graph,
        number: usize,
        (bytes, facts): (&[u8], &Facts),
        included: &[Included],
        knowledge: Knowledge,
    ) -> Option<Inherited> {
        if knowledge == Knowledge::Partial && facts.depend_on_project() {
            return None;
        }
        let role = graph.nodes[number].role;
        if role == Role::Header && graph.forced.iter().all(|edge| edge.file != number) {
            return Some(Inherited::default());
        }
        let node_of = |edge: &Edge| included[edge.file].node();
        let closure = graph.closure_of(facts, node_of);
        if knowledge == Knowledge::Partial && closure.incomplete {
            return None;
        }
        if role == Role::Header {
            return Some(Inherited { is_forced: true, vectors: closure.vectors, ..Inherited::default() });
        }
        let direct = facts.edges.iter().filter_map(node_of);
        let mut inherited = inherited(graph, &closure, (role, facts), self.context.target.warp, direct.clone());
        if closure.has_candidates && role == Role::Cuda {
            let (direct, defines) = (graph.and_forced(direct).collect(), &self.settings.defines);
            inherited.bounded =
                graph.mentions.bounded_kernels(graph, &mentions::Unit { bytes, facts, direct, defines });
        }
        Some(inherited)
    }

    fn origin(&self, source: &Path) -> Option<String> {
        self.settings.output.as_ref().filter(|_| self.mode == Mode::Mirror).map(|out| spelled_from(source, out))
    }
}

/// The translation of a further name of a file. Two copies would defeat `#pragma once`.
pub fn forwarding(output: &str, first: &str) -> Vec<u8> {
    format!("#include \"{}\"\n", between(output, first)).into_bytes()
}
