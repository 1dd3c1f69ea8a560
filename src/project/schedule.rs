//! The order in which a project's files are translated: in parallel waves, with only the files in hand in memory.
//!
//! 1. Headers, until no new one turns up. They come first because how a unit starts depends on what it includes.
//! 2. Units. If they lead to new files, it goes on from 1.
//! 3. The few files that were put off, because they depend on more than was known when they were read.

use std::cmp::Reverse;
use std::mem::take;
use std::path::PathBuf;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::graph::Graph;
use super::names::Outputs;
use super::progress::Progress;
use super::tree::{File, Tree};
use super::visit::{Delivered, Included, Knowledge, Reading, Visit, Visitor};
use crate::error::{Error, Result};
use crate::translate::{Edge, Native, ProjectFacts, Role};

/// From this size on, a file that came last would keep the other threads waiting.
const LARGE: u64 = 128 << 10;
/// In a longer wave, asking for the sizes would cost more than that wait.
const SHORT_WAVE: usize = 2000;

pub struct Done<T> {
    pub graph: Graph,
    /// How many of the nodes, from the first on, are the files that were asked for.
    pub in_sources: usize,
    pub delivered: Vec<Delivered<T>>,
    /// Each node's warps.
    pub native: Vec<Native>,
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
    /// How many nodes the graph had when it was last settled.
    settled: usize,
    done: Done<T>,
}

/// Translates `files` and all that they include.
pub fn translate_all<T: Send>(visitor: &Visitor<T>, files: &[&File]) -> Result<Done<T>> {
    let progress = Progress::new(visitor.settings.quiet);
    let mut schedule = Schedule::new(visitor, files);
    while let Some(wave) = schedule.next_wave()? {
        let (graph, knowledge) = (&schedule.done.graph, schedule.knowledge);
        let visit =
            |number: usize| visitor.visit(graph, number, knowledge).inspect(|_| progress.advance(graph.nodes.len()));
        let size = |number: usize| {
            let metadata =
                (wave.len() <= SHORT_WAVE).then(|| graph.nodes[number].file.path().metadata().ok()).flatten();
            metadata.map_or(0, |it| it.len())
        };
        let visits = large_first(&wave, size, visit)?;
        wave.into_iter().zip(visits).for_each(|(number, visit)| schedule.record(number, visit));
    }
    Ok(schedule.done)
}

/// Gives the results in the wave's order, so that nodes' numbers never depend on timing. Small files are also visited
/// in that order, which keeps threads out of each other's folders.
fn large_first<R: Send>(
    wave: &[usize],
    size: impl Fn(usize) -> u64 + Sync,
    visit: impl Fn(usize) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let mut results: Vec<_> = wave.iter().map(|_| None).collect();
    let sized: Vec<_> = wave.par_iter().map(|&number| (size(number), number)).collect();
    let (mut large, small): (Vec<_>, Vec<_>) =
        sized.into_iter().zip(&mut results).partition(|((size, _), _)| *size >= LARGE);
    large.sort_by_key(|((size, _), _)| Reverse(*size));
    let fill = |((_, number), slot): ((u64, usize), &mut Option<R>)| visit(number).map(|result| *slot = Some(result));
    let (large, small) = rayon::join(
        || large.into_iter().par_bridge().try_for_each(fill),
        || small.into_par_iter().with_max_len(16).try_for_each(fill),
    );
    large.and(small).map(|()| results.into_iter().map(|slot| slot.expect("each was visited")).collect())
}

impl<'a, T> Schedule<'a, T> {
    fn new(visitor: &Visitor<'a, T>, files: &[&File]) -> Self {
        let (settings, tree) = (visitor.settings, visitor.search.tree);
        let cuda_files = settings.cuda_files.iter().collect();
        let mut graph = Graph::default();
        graph.reserve(files.len());
        files.iter().for_each(|file| _ = graph.add(file, tree, &cuda_files));
        let forced = visitor.search.forced.iter().filter_map(|file| graph.number(file));
        graph.forced = forced
            .map(|file| Edge { file, at: 0, late: false, is_conditional: true, rocm_macros: Vec::new() })
            .collect();
        Self {
            tree,
            cuda_files,
            outputs: Outputs::new(settings, visitor.mode, files.len()),
            knowledge: Knowledge::Partial,
            headers: Vec::new(),
            units: Vec::new(),
            put_off: Vec::new(),
            settled: 0,
            done: Done {
                in_sources: graph.nodes.len(),
                graph,
                delivered: Vec::with_capacity(files.len()),
                native: Vec::new(),
                left_outside: Vec::new(),
                failures: Vec::new(),
            },
        }
    }

    /// The nodes to visit next, or `None` once all are translated.
    fn next_wave(&mut self) -> Result<Option<Vec<usize>>> {
        self.admit_new_nodes()?;
        if !self.headers.is_empty() {
            return Ok(Some(take(&mut self.headers)));
        }
        // Settling takes the whole graph, and a chain of units has a wave for each. So it waits until the graph has
        // doubled. Meanwhile a unit that includes anything newer is put off.
        let nodes = self.done.graph.nodes.len();
        if self.units.is_empty() || self.knowledge != Knowledge::Partial || nodes >= 2 * self.settled {
            self.done.graph.settle();
            self.settled = nodes;
        }
        if !self.units.is_empty() {
            return Ok(Some(take(&mut self.units)));
        }
        if self.put_off.is_empty() {
            return Ok(None);
        }
        let files = self.done.graph.nodes.iter().filter_map(|node| node.facts.as_deref());
        self.knowledge = Knowledge::Complete(ProjectFacts::of(files));
        Ok(Some(take(&mut self.put_off)))
    }

    /// Checks the output's name of each node that the graph has gained, and makes it wait for its wave.
    fn admit_new_nodes(&mut self) -> Result<()> {
        for (number, node) in self.done.graph.nodes.iter().enumerate().skip(self.done.native.len()) {
            self.outputs.claim(&self.done.graph, number)?;
            if node.role == Role::Header { &mut self.headers } else { &mut self.units }.push(number);
            self.done.native.push(Native::No);
        }
        Ok(())
    }

    fn record(&mut self, number: usize, visit: Visit<T>) {
        match visit {
            Visit::Translated(reading, delivered) => {
                self.learn(number, reading);
                self.done.delivered.push(delivered);
            }
            Visit::PutOff(reading) => {
                self.learn(number, reading);
                self.put_off.push(number);
            }
            Visit::Unreadable(failure) => {
                self.done.graph.nodes[number].facts = Some(Box::default());
                self.done.failures.push(failure);
            }
        }
    }

    /// Puts what a file holds into its node, and gives a node to each file that it includes.
    fn learn(
        &mut self,
        number: usize,
        Reading { mut facts, findings, included, left_outside, stamp, native }: Reading,
    ) {
        let graph = &mut self.done.graph;
        let node_of = |included| match included {
            Included::Node(number) => number,
            Included::New(file) => graph.add(&file, self.tree, &self.cuda_files),
        };
        let numbers: Vec<_> = included.into_iter().map(node_of).collect();
        facts.edges.iter_mut().for_each(|edge| edge.file = numbers[edge.file]);
        facts.dead_includes.iter_mut().for_each(|file| *file = numbers[*file]);
        let node = &mut graph.nodes[number];
        (node.facts, node.findings, node.stamp) = (Some(facts), findings, stamp);
        self.done.native[number] = native;
        self.done.left_outside.extend(left_outside);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;

    #[test]
    fn large_files_go_first_and_results_keep_the_order_of_the_wave() {
        let (sizes, order) = ([1, LARGE, 2, 2 * LARGE], Mutex::new(Vec::new()));
        let visit = |number| {
            order.lock().unwrap().push(number);
            Ok(number)
        };
        let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let results = one_thread.install(|| large_first(&[0, 1, 2, 3], |number| sizes[number], visit)).unwrap();
        assert_eq!((results, order.into_inner().unwrap()), (vec![0, 1, 2, 3], vec![3, 1, 0, 2]));
    }
}
