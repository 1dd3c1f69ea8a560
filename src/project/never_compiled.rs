//! Code that HIP never compiles, where it takes more than one file to see that. It is translated, but not reported.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Graph, Node};
use crate::diagnostic::{Code, Locator};
use crate::lex::encoding;
use crate::preprocess::State;
use crate::translate::project_macros::{Definition, key};
use crate::translate::{Context, Liveness, Role};

pub fn drop_findings(graph: &mut Graph, context: &Context) {
    let known = known_macros(graph);
    let nodes = graph.nodes.par_iter_mut().zip(known).filter(|(_, known)| !known.is_empty());
    nodes.for_each(|(node, known)| _ = decide_again(node, &known, context));

    // A header that nothing includes may be for other projects, and so counts as compiled.
    let facts = || graph.nodes.iter().flat_map(|node| &node.facts);
    let behind_dead_arms = graph.with_included(facts().flat_map(|facts| facts.dead_includes.iter().copied()));
    let is_start = |&number: &usize| graph.nodes[number].role != Role::Header || !behind_dead_arms.contains(&number);
    let compiled = graph.with_included((0..graph.nodes.len()).filter(is_start));
    behind_dead_arms.difference(&compiled).for_each(|&number| graph.nodes[number].findings.clear());
}

/// All the definitions of one macro.
#[derive(Default)]
struct Definitions {
    /// What the live ones say together. `None` if there are not even dead ones.
    agreed: Option<Definition>,
    /// The positions of the files with live ones.
    files: Vec<usize>,
}

impl Definitions {
    fn add(&mut self, position: usize, definition: Definition) {
        self.agreed = match (self.agreed, definition) {
            (None | Some(Definition::Dead), _) => Some(definition),
            (Some(agreed), _) if definition == agreed || definition == Definition::Dead => Some(agreed),
            _ => Some(Definition::Doubtful),
        };
        if definition != Definition::Dead && self.files.last() != Some(&position) {
            self.files.push(position);
        }
    }
}

/// For each file, what the rest of the project says of the macros that it tests.
fn known_macros(graph: &Graph) -> Vec<Vec<(Vec<u8>, State)>> {
    let tested = |node: &'_ Node| {
        node.facts.iter().flat_map(|facts| &facts.project_macros.tested).cloned().collect::<FxHashSet<_>>()
    };
    let tested: Vec<_> = graph.nodes.iter().map(tested).collect();
    let mut definitions: FxHashMap<_, _> =
        tested.iter().flatten().map(|name| (key(name), Definitions::default())).collect();
    if definitions.is_empty() {
        return Vec::new();
    }
    let reach = graph.reach();
    for (position, &number) in reach.files().iter().enumerate() {
        for (name, definition) in graph.nodes[number].facts.iter().flat_map(|facts| &facts.project_macros.defined) {
            definitions.get_mut(name).into_iter().for_each(|all| all.add(position, *definition));
        }
    }
    let known = |(number, names): (usize, FxHashSet<Vec<u8>>)| {
        let included = std::cell::LazyCell::new(|| reach.from(graph.and_forced([number])));
        let state = |name: &[u8]| {
            let all = definitions.get(&key(name))?;
            match all.agreed? {
                Definition::Dead => Some(State::Undefined),
                Definition::Certain(value) => {
                    included.among(&all.files).any(|at| reach.files()[at] != number).then_some(State::Defined(value))
                }
                Definition::Doubtful => None,
            }
        };
        names.into_iter().filter_map(|name| state(&name).map(|state| (name, state))).collect()
    };
    tested.into_iter().enumerate().map(known).collect()
}

/// `None` if the file has changed meanwhile. Its findings then stand.
fn decide_again(node: &mut Node, known: &[(Vec<u8>, State)], context: &Context) -> Option<()> {
    let original = node.read_again()?;
    let bytes = encoding::narrowed(&original);
    let liveness = Liveness::of(context, &bytes, node.role, known);
    let facts = node.facts.as_mut()?;
    facts.dead_includes.extend(facts.edges.extract_if(.., |edge| !liveness.is_live(edge.at)).map(|edge| edge.file));
    node.findings.retain_mut(|finding| {
        let (is_about_file, code) = (finding.places.is_empty(), finding.code);
        finding.places.retain(|place| match code {
            Code::UnportedPtx | Code::SlowEmulation => liveness.is_on_device(place.range.start),
            _ => liveness.is_live(place.range.start),
        });
        if let Some(first) =
            finding.places.first_mut().filter(|first| first.excerpt.is_empty() && first.range.end <= bytes.len())
        {
            *first = Locator::new(&bytes, liveness.start).place(first.range.clone(), true);
        }
        is_about_file || !finding.places.is_empty()
    });
    Some(())
}
