//! The files of a run, and what each takes on from those that it includes.

use std::collections::hash_map::Entry;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::inherited::Definers;
use super::mentions::Mentions;
use super::reach::Reach;
use super::read::read_source;
use super::tree::{File, Tree};
use crate::diagnostic::Finding;
use crate::mappings::Needs;
use crate::output::Stamp;
use crate::paths::Canonical;
use crate::translate::{Edge, Facts, Relies, Role, VectorSigns};

pub struct Node {
    pub file: File,
    pub role: Role,
    /// The node with this file's first name, if this is a further one.
    pub first_name: Option<usize>,
    /// Once it has been read. Its edges hold node numbers.
    pub facts: Option<Box<Facts>>,
    pub findings: Vec<Finding>,
    pub stamp: Stamp,
    pub closure: Closure,
}

impl Node {
    /// Its bytes, unless they have changed since its translation.
    pub fn read_again(&self) -> Option<Vec<u8>> {
        read_source(&self.file.path()).ok().filter(|(_, stamp)| *stamp == self.stamp).map(|(bytes, _)| bytes)
    }
}

/// What holds for a file together with all that it includes.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Closure {
    /// Whether some of it has not been read yet.
    pub incomplete: bool,
    pub needs: Needs,
    /// What files that are included late need.
    pub hoisted: Needs,
    pub relies: Relies,
    pub vectors: VectorSigns,
    pub has_settings: bool,
    pub has_candidates: bool,
    /// The node that picks its own warp width (none for the file itself), and the ROCm macros that this depends on.
    pub width: Option<(Option<usize>, Vec<String>)>,
    /// The same for a node whose width nvcc sees too.
    shared_width: Option<Option<usize>>,
}

impl Closure {
    fn unread() -> Self {
        Self { incomplete: true, ..Self::default() }
    }

    fn own(facts: &Facts) -> Self {
        let width = facts.width.as_ref().filter(|it| !it.is_shared).map(|width| (None, width.rocm_macros.clone()));
        Self {
            incomplete: false,
            needs: facts.needs | facts.named.without(facts.supplied),
            hoisted: Needs::NONE,
            relies: facts.relies,
            vectors: facts.vectors,
            has_settings: !facts.settings.is_empty(),
            has_candidates: !facts.candidates.is_empty(),
            width,
            shared_width: facts.width.as_ref().filter(|it| it.is_shared).map(|_| None),
        }
    }

    /// Says whether that added anything.
    fn absorb(&mut self, edge: &Edge, node: usize, inner: &Self) -> bool {
        let state = |it: &Self| {
            let width = (it.width.as_ref().map(|it| it.1.len()), it.shared_width.is_some());
            (it.incomplete, it.needs, it.hoisted, it.relies, it.vectors, it.has_settings, it.has_candidates, width)
        };
        let before = state(self);
        self.relies |= inner.relies;
        self.vectors |= inner.vectors;
        self.has_settings |= inner.has_settings;
        self.has_candidates |= inner.has_candidates;
        self.incomplete |= inner.incomplete;
        self.needs |= inner.needs;
        self.hoisted |= if edge.late { inner.needs } else { inner.hoisted };
        let shared = inner.shared_width.map(|origin| origin.or(Some(node)));
        self.shared_width = self.shared_width.or(shared);
        let chosen = shared.filter(|_| edge.is_conditional).map(|origin| (origin, Vec::new()));
        if let Some((origin, rocm_macros)) = inner.width.as_ref().or(chosen.as_ref()) {
            let rocm_macros = if rocm_macros.is_empty() { &edge.rocm_macros } else { rocm_macros };
            match &mut self.width {
                Some((_, known)) if known.is_empty() => {}
                Some((_, known)) if !rocm_macros.is_empty() => {
                    known.extend(rocm_macros.iter().cloned());
                    known.sort_unstable();
                    known.dedup();
                }
                slot => *slot = Some((origin.or(Some(node)), rocm_macros.clone())),
            }
        }
        before != state(self)
    }
}

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    numbers: FxHashMap<(usize, Arc<str>), usize>,
    /// The first link to each file that had no node of its own then.
    linked: FxHashMap<Canonical, usize>,
    /// The edges that every unit has, for the headers that the compiler includes first.
    pub forced: Vec<Edge>,
    /// Made when a unit first asks, and as good as the closures are.
    pub definers: OnceLock<Definers>,
    pub mentions: Mentions,
}

impl Graph {
    pub fn reserve(&mut self, nodes: usize) {
        self.nodes.reserve(nodes);
        self.numbers.reserve(nodes);
    }

    pub fn number(&self, file: &File) -> Option<usize> {
        self.numbers.get(&file.key()).copied()
    }

    /// The file's node, which is new unless it has one.
    pub fn add(&mut self, file: &File, tree: &Tree, cuda_files: &FxHashSet<&PathBuf>) -> usize {
        let number = self.nodes.len();
        match self.numbers.entry(file.key()) {
            Entry::Occupied(known) => return *known.get(),
            Entry::Vacant(slot) => slot.insert(number),
        };
        let first_name =
            (file.is_link || !self.linked.is_empty()).then(|| file.identity()).flatten().and_then(|identity| {
                let real = file
                    .is_link
                    .then(|| tree.file_at(identity.as_path()))
                    .flatten()
                    .and_then(|real| self.number(&real));
                real.or_else(|| {
                    if file.is_link {
                        Some(*self.linked.entry(identity).or_insert(number))
                    } else {
                        self.linked.get(&identity).copied()
                    }
                })
            });
        let is_cuda = !cuda_files.is_empty() && cuda_files.contains(&file.path());
        self.nodes.push(Node {
            file: file.clone(),
            role: if is_cuda { Role::Cuda } else { Role::of(&*file.name).unwrap_or(Role::Header) },
            first_name: first_name.filter(|&first| first != number),
            facts: None,
            findings: Vec::new(),
            stamp: Stamp::MISSING,
            closure: Closure::unread(),
        });
        number
    }

    /// Works out every node's closure from what has been read so far.
    pub fn settle(&mut self) {
        let mut includers = vec![Vec::new(); self.nodes.len()];
        let mut closures: Vec<_> =
            self.nodes.iter().map(|node| node.facts.as_deref().map_or_else(Closure::unread, Closure::own)).collect();
        for (number, node) in self.nodes.iter().enumerate() {
            node.facts.iter().flat_map(|facts| &facts.edges).for_each(|edge| includers[edge.file].push((number, edge)));
        }
        let mut changed: Vec<_> =
            (0..closures.len()).filter(|&number| closures[number] != Closure::default()).collect();
        while let Some(number) = changed.pop() {
            let inner = closures[number].clone();
            let grown = includers[number].iter().filter(|(outer, edge)| closures[*outer].absorb(edge, number, &inner));
            changed.extend(grown.map(|(outer, _)| *outer));
        }
        self.nodes.iter_mut().zip(closures).for_each(|(node, closure)| node.closure = closure);
        self.definers.take();
    }

    /// The closure of a unit whose edges lead to these nodes, or to files that have none yet.
    pub fn closure_of(&self, facts: &Facts, node_of: impl Fn(&Edge) -> Option<usize>) -> Closure {
        // The unit's translation knows its own signs, and weighs them apart.
        let mut closure = Closure { vectors: VectorSigns::default(), has_settings: false, ..Closure::own(facts) };
        let own = facts.edges.iter().map(|edge| (edge, node_of(edge)));
        for (edge, number) in own.chain(self.forced.iter().map(|edge| (edge, Some(edge.file)))) {
            match number {
                Some(number) => drop(closure.absorb(edge, number, &self.nodes[number].closure)),
                None => closure.incomplete = true,
            }
        }
        closure
    }

    /// For each node, those that include it.
    pub fn includers(&self) -> Vec<Vec<usize>> {
        let mut includers = vec![Vec::new(); self.nodes.len()];
        for (number, node) in self.nodes.iter().enumerate() {
            node.facts.iter().flat_map(|facts| &facts.edges).for_each(|edge| includers[edge.file].push(number));
        }
        includers
    }

    /// The nodes that lead to `start`, themselves included.
    pub fn with_includers(includers: &[Vec<usize>], start: impl Iterator<Item = usize>) -> FxHashSet<usize> {
        let mut waiting: Vec<_> = start.collect();
        let mut seen: FxHashSet<_> = waiting.iter().copied().collect();
        while let Some(number) = waiting.pop() {
            waiting.extend(includers[number].iter().filter(|&&outer| seen.insert(outer)));
        }
        seen
    }

    /// These nodes, after those that the compiler includes first.
    pub fn and_forced(&self, numbers: impl IntoIterator<Item = usize>) -> impl Iterator<Item = usize> {
        self.forced.iter().map(|edge| edge.file).chain(numbers)
    }

    /// For asking what each of many nodes leads to.
    pub fn reach(&self) -> Reach {
        let includes = |number: usize| self.nodes[number].facts.iter().flat_map(|it| &it.edges).map(|edge| edge.file);
        // Units go first, so that the headers of one get positions together.
        let units = (0..self.nodes.len()).filter(|&number| self.nodes[number].role != Role::Header);
        let mut reach = Reach::default();
        reach.extend(self.and_forced(units).chain(0..self.nodes.len()), includes);
        reach
    }

    /// The nodes that `start` leads to, themselves included. This walks through them all.
    pub fn with_included(&self, start: impl IntoIterator<Item = usize>) -> FxHashSet<usize> {
        let mut waiting: Vec<_> = self.and_forced(start).collect();
        let mut seen: FxHashSet<_> = waiting.iter().copied().collect();
        while let Some(number) = waiting.pop() {
            let edges = self.nodes[number].facts.iter().flat_map(|facts| &facts.edges);
            waiting.extend(edges.map(|edge| edge.file).filter(|&next| seen.insert(next)));
        }
        seen
    }
}
