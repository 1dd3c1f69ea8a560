//! Which files of a unit say what, to decide on the launch bounds that they have marked. A header is read for that
//! only once, and only if a unit that includes it has such a mark.

use std::sync::{PoisonError, RwLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Graph, Node};
use super::reach::Reach;
use crate::lex::encoding;
use crate::translate::Facts;
use crate::translate::bounds::{self, Key};

/// Each costs every unit that includes it some work and a line, so more would make that quadratic.
const MOST_FROM_HEADERS: usize = 256;

#[derive(Default)]
pub struct Mentions(RwLock<Index>);

/// Positions depend on the threads' timing, so no answer may show them.
#[derive(Default)]
struct Index {
    reach: Reach,
    /// The positions of the files that have each key.
    files: FxHashMap<Key, Vec<usize>>,
}

/// A unit whose includes have all been read.
pub struct Unit<'a> {
    pub bytes: &'a [u8],
    pub facts: &'a Facts,
    /// The nodes that it includes itself, or is made to.
    pub direct: Vec<usize>,
    /// The build's `-D` flags.
    pub defines: &'a [String],
}

impl Mentions {
    /// The kernels whose marks hold in this unit, sorted.
    pub fn bounded_kernels(&self, graph: &Graph, unit: &Unit) -> Vec<String> {
        self.complete(graph, &unit.direct);
        let mut own = FxHashMap::<_, usize>::default();
        let flags = bounds::vocabulary(unit.defines.join(" ").as_bytes(), &Facts::default());
        bounds::vocabulary(unit.bytes, unit.facts)
            .into_iter()
            .chain(flags)
            .for_each(|key| *own.entry(key).or_default() += 1);

        let index = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let included = index.reach.from(unit.direct.iter().copied());
        let having = |key| index.files.get(&key).map_or(&[][..], Vec::as_slice);
        let count = |key| included.count(having(key)) + own.get(&key).unwrap_or(&0);
        if !bounds::is_closed(&count) {
            return Vec::new();
        }
        let headers =
            included.among(having(Key::CANDIDATES)).flat_map(|at| &graph.nodes[index.reach.files()[at]].facts);
        let mut candidates: Vec<_> = headers.flat_map(|facts| &facts.candidates).take(MOST_FROM_HEADERS + 1).collect();
        if candidates.len() > MOST_FROM_HEADERS {
            candidates.clear();
        }
        candidates.extend(&unit.facts.candidates);
        let mut names: Vec<_> =
            candidates.into_iter().filter(|it| it.holds(&count)).map(|it| it.name.clone()).collect();
        names.sort_unstable();
        names
    }

    /// Reads the files that `starts` lead to, as far as no earlier unit has, and gives them positions.
    fn complete(&self, graph: &Graph, starts: &[usize]) {
        let includes = |number: usize| graph.nodes[number].facts.iter().flat_map(|it| &it.edges).map(|edge| edge.file);
        let is_placed = |number| self.0.read().unwrap_or_else(PoisonError::into_inner).reach.position(number).is_some();
        let (mut waiting, mut seen, mut read) = (starts.to_vec(), FxHashSet::default(), FxHashMap::default());
        while let Some(number) = waiting.pop() {
            if seen.insert(number) && !is_placed(number) {
                read.insert(number, keys_of(&graph.nodes[number]));
                waiting.extend(includes(number));
            }
        }
        if read.is_empty() {
            return;
        }
        let Index { reach, files } = &mut *self.0.write().unwrap_or_else(PoisonError::into_inner);
        let placed = reach.files().len();
        reach.extend(starts.iter().copied(), includes);
        for (position, number) in reach.files().iter().enumerate().skip(placed) {
            read[number].iter().for_each(|&key| files.entry(key).or_default().push(position));
        }
    }
}

/// A file that has changed since its translation may say anything.
fn keys_of(node: &Node) -> Vec<Key> {
    match node.read_again().zip(node.facts.as_deref()) {
        Some((bytes, facts)) => bounds::vocabulary(&encoding::narrowed(&bytes), facts),
        None => vec![Key::HIDDEN_CODE],
    }
}
