//! Translates a project in waves, holding only a few files in memory. Headers come first, because how a unit starts
//! depends on what it includes. The few files that depend on more than is known when they are read are read again.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::graph::{self, Closure, Graph};
use super::progress::Progress;
use super::read::read_source;
use super::resolve::{FileResolver, Search};
use super::tree::File;
use super::{Ending, Twin, names};
use crate::config::Settings;
use crate::diagnostic::Finding;
use crate::error::{Error, Result};
use crate::lex::encoding;
use crate::mappings::compat;
use crate::output::Stamp;
use crate::paths::{between, spelled_from};
use crate::translate::{self, Context, Edge, Facts, Inherited, Input, Native, Role};

pub struct Run<'a, T> {
    pub settings: &'a Settings,
    pub context: &'a Context,
    pub search: &'a Search<'a>,
    pub ending: Ending,
    pub sink: &'a (dyn Fn(&Twin) -> Result<T> + Sync),
}

pub struct Done<T> {
    pub graph: Graph,
    /// For each node: what the sink said, and a unit's warps. `None` if it could not be read.
    pub twins: Vec<Option<(T, Native)>>,
    pub left_outside: Vec<File>,
    pub failures: Vec<Error>,
}

struct Visit<T> {
    facts: Facts,
    findings: Vec<Finding>,
    found: Vec<File>,
    left_outside: Vec<File>,
    stamp: Stamp,
    twin: Option<(T, Native)>,
}

impl<T: Send> Run<'_, T> {
    pub fn all(&self, files: &[&File]) -> Result<Done<T>> {
        let (tree, cuda_files) = (self.search.tree, self.settings.cuda_files.iter().collect::<FxHashSet<&PathBuf>>());
        let mut done =
            Done { graph: Graph::default(), twins: Vec::new(), left_outside: Vec::new(), failures: Vec::new() };
        done.graph.nodes.reserve(2 * files.len());
        files.iter().for_each(|file| _ = done.graph.add(file, tree, &cuda_files));
        let forced = self.settings.force_includes.iter().filter_map(|path| done.graph.number(&tree.file_at(path)?));
        done.graph.forced = forced.map(|file| Edge { file, at: 0, late: false, switches: Vec::new() }).collect();

        let progress = Progress::new(self.settings.quiet);
        let mut outputs = names::Outputs::new(self.settings, self.ending);
        let (mut seen, mut units, mut put_off) = (0, Vec::new(), Vec::new());
        // `None` until all files have been read.
        let mut distinct_results = None;
        loop {
            let new = seen..done.graph.nodes.len();
            seen = new.end;
            done.graph.nodes[new.clone()].iter().try_for_each(|node| outputs.claim(&node.file))?;
            let (mut wave, new_units): (Vec<_>, Vec<_>) =
                new.partition(|&number| done.graph.nodes[number].role == Role::Header);
            units.extend(new_units);
            if wave.is_empty() {
                done.graph.settle();
                wave = std::mem::take(&mut units);
            }
            if wave.is_empty() {
                let takers =
                    done.graph.nodes.iter().flat_map(|node| &node.facts).flat_map(|facts| &facts.result_takers);
                distinct_results = Some(translate::tells_results_apart(takers));
                wave = std::mem::take(&mut put_off);
            }
            if wave.is_empty() {
                return Ok(done);
            }
            let graph = &done.graph;
            let visit = |&number: &usize| {
                self.visit(graph, number, distinct_results).inspect(|_| progress.advance(graph.nodes.len()))
            };
            let visits = wave.par_iter().with_max_len(16).map(visit).collect::<Result<Vec<_>>>()?;
            done.twins.resize_with(seen, || None);
            for (number, visit) in wave.into_iter().zip(visits) {
                let mut visit = visit.unwrap_or_else(|failure| {
                    done.failures.push(failure);
                    let (facts, findings, found, left_outside) = Default::default();
                    Visit { facts, findings, found, left_outside, stamp: Stamp::MISSING, twin: None }
                });
                if visit.twin.is_none() && visit.stamp != Stamp::MISSING {
                    put_off.push(number);
                }
                let found: Vec<_> = visit.found.iter().map(|file| done.graph.add(file, tree, &cuda_files)).collect();
                visit.facts.edges.iter_mut().for_each(|edge| edge.file = found[edge.file]);
                visit.facts.dead_includes.iter_mut().for_each(|file| *file = found[*file]);
                let node = &mut done.graph.nodes[number];
                (node.facts, node.findings, node.stamp) = (Some(visit.facts), visit.findings, visit.stamp);
                done.twins[number] = visit.twin;
                done.left_outside.append(&mut visit.left_outside);
            }
        }
    }

    /// The outer error ends the run. The inner one is a source that could not be read.
    fn visit(&self, graph: &Graph, number: usize, distinct_results: Option<bool>) -> Result<Result<Visit<T>>> {
        let node = &graph.nodes[number];
        let (source, output) = (node.file.path(), node.file.output());
        let (original, stamp) = match read_source(&source) {
            Ok(read) => read,
            Err(failure) => return Ok(Err(failure)),
        };
        let bytes = encoding::narrowed(&original);
        let compat_folder = between(&output, &[compat::FOLDER, "/"].concat());
        let input = Input {
            bytes: &bytes,
            role: node.role,
            compat_folder: Some(compat_folder.trim_end_matches('/')),
            distinct_results: distinct_results == Some(true),
        };
        let first_name =
            node.first_name.filter(|_| node.role == Role::Header).map(|first| (first, &graph.nodes[first].file));
        let (found, left_outside) = Default::default();
        let same_as = first_name.map(|(_, first)| &first.folder);
        let mut resolver =
            FileResolver { search: self.search, file: &node.file, rewrites: true, found, left_outside, same_as };
        let mut draft = translate::analyse(self.context, &input, &mut resolver);
        let FileResolver { mut found, left_outside, same_as, .. } = resolver;

        let mut inherited =
            Some(Inherited::default()).filter(|_| distinct_results.is_some() || !draft.facts.uses_driver_results);
        let forward = first_name.filter(|_| same_as.is_some()).map(|(_, first)| {
            let edge = Edge { file: 0, at: 0, late: false, switches: Vec::new() };
            (draft.facts, draft.findings, found) =
                (Facts { edges: vec![edge], ..Facts::default() }, Vec::new(), vec![first.clone()]);
            inherited = Some(Inherited::default());
            forwarding(&output, &first.output())
        });
        if node.role != Role::Header && inherited.is_some() {
            let node_of = |edge: &Edge| graph.number(&found[edge.file]);
            let closure = graph.closure_of(&draft.facts, node_of);
            inherited = (!closure.incomplete || distinct_results.is_some())
                .then(|| self.inherited(graph, &closure, &draft.facts, &node_of));
        }
        let twin = inherited.map(|inherited| {
            let is_forward = forward.is_some();
            let text = forward.map_or_else(
                || draft.text(&input, &inherited, || self.origin(&source), &self.context.target),
                Cow::Owned,
            );
            let twin = Twin { source: &source, output: &output, original: &original, text: &text, is_forward };
            Ok(((self.sink)(&twin)?, inherited.native))
        });
        let twin = twin.transpose()?;
        Ok(Ok(Visit { facts: draft.facts, findings: draft.findings, found, left_outside, stamp, twin }))
    }

    fn inherited(
        &self,
        graph: &Graph,
        closure: &Closure,
        facts: &Facts,
        node_of: &dyn Fn(&Edge) -> Option<usize>,
    ) -> Inherited {
        graph::inherited(closure, self.context.target.warp, |switches| {
            let included = graph.reachable(facts.edges.iter().filter_map(node_of));
            let mut all = included.into_iter().flat_map(|number| &graph.nodes[number].facts).chain([facts]);
            all.any(|facts| facts.defined_switches.iter().any(|name| switches.contains(name)))
        })
    }

    fn origin(&self, source: &Path) -> Option<String> {
        self.settings.output.as_ref().filter(|_| self.ending == Ending::Mirror).map(|out| spelled_from(source, out))
    }
}

/// The twin of a further name of a file. Two copies would defeat `#pragma once`.
pub fn forwarding(output: &str, first: &str) -> Vec<u8> {
    format!("#include \"{}\"\n", between(output, first)).into_bytes()
}
