//! The order in which a project's files are translated: in parallel waves, with only the files in hand in memory.
//!
//! 1. Headers, until no new one turns up. They come first because how a unit starts depends on what it includes.
//! 2. Units. If they lead to new files, it goes on from 1.
//! 3. The few files that were put off, because they depend on more than was known when they were read.

use std::mem::take;
use std::path::PathBuf;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::graph::Graph;
use super::names::Outputs;
use super::progress::Progress;
use super::tree::{File, Tree};
use super::visit::{Delivered, Knowledge, Reading, Visit, Visitor};
use crate::error::{Error, Result};
use crate::translate::{self, Edge, Facts, Role};

pub struct Done<T> {
    pub graph: Graph,
    /// For each node. `None` if it could not be read.
    pub delivered: Vec<Option<Delivered<T>>>,
    pub left_outside: Vec<File>,
    pub failures: Vec<Error>,
}

struct Schedule<'a, T> {
    tree: &'a Tree,
    cuda_files: FxHashSet<&'a PathBuf>,
    outputs: Outputs<'a>,
    knowledge: Knowledge,
    /// The nodes that wait for a wave.
    headers: Vec<usize>,
    units: Vec<usize>,
    put_off: Vec<usize>,
    done: Done<T>,
}

/// Translates `files` and all that they include.
pub fn translate_all<T: Send>(visitor: &Visitor<T>, files: &[&File]) -> Result<Done<T>> {
    let progress = Progress::new(visitor.settings.quiet);
    let mut schedule = Schedule::new(visitor, files);
    while let Some(wave) = schedule.next_wave()? {
        let (graph, knowledge) = (&schedule.done.graph, schedule.knowledge);
        let visit =
            |&number: &usize| visitor.visit(graph, number, knowledge).inspect(|_| progress.advance(graph.nodes.len()));
        let visits = wave.par_iter().with_max_len(16).map(visit).collect::<Result<Vec<_>>>()?;
        wave.into_iter().zip(visits).for_each(|(number, visit)| schedule.record(number, visit));
    }
    Ok(schedule.done)
}

impl<'a, T> Schedule<'a, T> {
    fn new(visitor: &Visitor<'a, T>, files: &[&File]) -> Self {
        let (settings, tree) = (visitor.settings, visitor.search.tree);
        let cuda_files = settings.cuda_files.iter().collect();
        let mut graph = Graph::default();
        graph.nodes.reserve(2 * files.len());
        files.iter().for_each(|file| _ = graph.add(file, tree, &cuda_files));
        let forced = settings.force_includes.iter().filter_map(|path| graph.number(&tree.file_at(path)?));
        graph.forced = forced.map(|file| Edge { file, at: 0, late: false, switches: Vec::new() }).collect();
        Self {
            tree,
            cuda_files,
            outputs: Outputs::new(settings, visitor.mode),
            knowledge: Knowledge::Partial,
            headers: Vec::new(),
            units: Vec::new(),
            put_off: Vec::new(),
            done: Done { graph, delivered: Vec::new(), left_outside: Vec::new(), failures: Vec::new() },
        }
    }

    /// The nodes to visit next, or `None` once all are translated.
    fn next_wave(&mut self) -> Result<Option<Vec<usize>>> {
        self.admit_new_nodes()?;
        if !self.headers.is_empty() {
            return Ok(Some(take(&mut self.headers)));
        }
        self.done.graph.settle();
        if !self.units.is_empty() {
            return Ok(Some(take(&mut self.units)));
        }
        if self.put_off.is_empty() {
            return Ok(None);
        }
        let takers = self.done.graph.nodes.iter().flat_map(|node| &node.facts).flat_map(|facts| &facts.result_takers);
        self.knowledge = Knowledge::Complete { distinct_results: translate::tells_results_apart(takers) };
        Ok(Some(take(&mut self.put_off)))
    }

    /// Checks the output's name of each node that the graph has gained, and makes it wait for its wave.
    fn admit_new_nodes(&mut self) -> Result<()> {
        for (number, node) in self.done.graph.nodes.iter().enumerate().skip(self.done.delivered.len()) {
            self.outputs.claim(&node.file)?;
            if node.role == Role::Header { &mut self.headers } else { &mut self.units }.push(number);
            self.done.delivered.push(None);
        }
        Ok(())
    }

    fn record(&mut self, number: usize, visit: Visit<T>) {
        match visit {
            Visit::Translated(reading, delivered) => {
                self.learn(number, reading);
                self.done.delivered[number] = Some(delivered);
            }
            Visit::PutOff(reading) => {
                self.learn(number, reading);
                self.put_off.push(number);
            }
            Visit::Unreadable(failure) => {
                self.done.graph.nodes[number].facts = Some(Facts::default());
                self.done.failures.push(failure);
            }
        }
    }

    /// Puts what a file holds into its node, and gives a node to each file that it includes.
    fn learn(&mut self, number: usize, Reading { mut facts, findings, included, left_outside, stamp }: Reading) {
        let graph = &mut self.done.graph;
        let numbers: Vec<_> = included.iter().map(|file| graph.add(file, self.tree, &self.cuda_files)).collect();
        facts.edges.iter_mut().for_each(|edge| edge.file = numbers[edge.file]);
        facts.dead_includes.iter_mut().for_each(|file| *file = numbers[*file]);
        let node = &mut graph.nodes[number];
        (node.facts, node.findings, node.stamp) = (Some(facts), findings, stamp);
        self.done.left_outside.extend(left_outside);
    }
}
