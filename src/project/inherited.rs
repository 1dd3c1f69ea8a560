//! What a unit's prologue gets from the files that it includes.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::graph::{Closure, Graph};
use super::reach::{Reach, Reached};
use crate::config::Warp;
use crate::mappings::Header;
use crate::translate::{Facts, Inherited, Native, Role};

/// The files that define ROCm macros or make settings, by their positions in `reach`.
pub struct Definers {
    reach: Reach,
    of_macro: FxHashMap<String, Vec<usize>>,
    of_setting: BTreeMap<String, Vec<usize>>,
    of_any_setting: Vec<usize>,
}

impl Definers {
    fn of(graph: &Graph) -> Self {
        let (mut of_macro, mut of_setting) = (FxHashMap::<_, Vec<_>>::default(), BTreeMap::<_, Vec<_>>::new());
        let (reach, mut of_any_setting) = (graph.reach(), Vec::new());
        for (position, &number) in reach.files().iter().enumerate() {
            let Some(facts) = &graph.nodes[number].facts else { continue };
            facts.defined_rocm_macros.iter().for_each(|name| of_macro.entry(name.clone()).or_default().push(position));
            facts.settings.iter().for_each(|(_, lines)| of_setting.entry(lines.clone()).or_default().push(position));
            of_any_setting.extend((!facts.settings.is_empty()).then_some(position));
        }
        Self { reach, of_macro, of_setting, of_any_setting }
    }

    /// Sorted. It goes through the settings or through the files that make them, whichever are fewer.
    fn settings(&self, graph: &Graph, included: &Reached) -> Vec<String> {
        if self.of_setting.len() <= included.count(&self.of_any_setting) {
            let made = self.of_setting.iter().filter(|(_, files)| included.among(files).next().is_some());
            return made.map(|(lines, _)| lines.clone()).collect();
        }
        let files = included.among(&self.of_any_setting).flat_map(|at| &graph.nodes[self.reach.files()[at]].facts);
        let made: BTreeSet<_> = files.flat_map(|facts| &facts.settings).map(|(_, lines)| lines).collect();
        made.into_iter().cloned().collect()
    }
}

/// `direct` has the nodes that the unit includes itself.
pub fn inherited(
    graph: &Graph,
    closure: &Closure,
    (role, own): (Role, &Facts),
    warp: Warp,
    direct: impl Iterator<Item = usize>,
) -> Inherited {
    let definers = || graph.definers.get_or_init(|| Definers::of(graph));
    let included = std::cell::LazyCell::new(|| definers().reach.from(graph.and_forced(direct)));
    let is_defined = |name: &String| {
        own.defined_rocm_macros.contains(name)
            || definers().of_macro.get(name).is_some_and(|files| included.among(files).next().is_some())
    };
    let native = match (warp, &closure.width) {
        _ if !closure.needs.depend_on_warps() => Native::No,
        (Warp::Lanes32, _) | (Warp::Auto, None) => Native::No,
        (Warp::Auto, Some((_, rocm_macros))) if !rocm_macros.is_empty() && !rocm_macros.iter().any(is_defined) => {
            Native::With(rocm_macros.clone())
        }
        _ => Native::Yes,
    };
    let settings =
        if closure.has_settings && role == Role::Host { definers().settings(graph, &included) } else { Vec::new() };
    let (relies, vectors) = (closure.relies, closure.vectors.through(closure.needs));
    let mut needs = closure.hoisted;
    // HIP's class must be hidden before the first of its headers.
    if closure.needs.includes(Header::OwnTexture) {
        needs |= Header::OwnTexture.into();
    }
    Inherited { needs, native, relies, vectors, settings, is_forced: false, bounded: Vec::new() }
}
