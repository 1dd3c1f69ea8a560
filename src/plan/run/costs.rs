//! The memory that each step of a build will need, going by its history.

use rustc_hash::FxHashMap;

use super::history::Record;
use super::jobs::Cost;
use crate::plan::flags::Language;
use crate::plan::graph::{Graph, Unit};

pub fn of_steps(graph: &Graph, history: &FxHashMap<String, Record>, torch: bool) -> Vec<Cost> {
    // A step that was killed needed more than it had reached.
    let known =
        |output: &str| history.get(output).and_then(|it| Some(Cost::measured(it.peak? << u8::from(it.out_of_memory))));
    let mut costs = Vec::new();
    for target in &graph.targets {
        let heaviest = target.units.iter().filter_map(|unit| known(&unit.object)).max();
        let cost = |unit: &Unit| {
            let like_the_others = heaviest.map_or(0, |cost| cost.bytes);
            let assumed = Cost::assumed(unit.language, torch);
            known(&unit.object).unwrap_or(Cost { bytes: assumed.bytes.max(like_the_others), ..assumed })
        };
        costs.extend(target.units.iter().map(cost));
        // The link of a lone target runs alone.
        let linked = target.linked.iter().filter(|_| graph.targets.len() > 1);
        costs.extend(linked.map(|linked| known(&linked.output).unwrap_or(Cost::assumed(Language::Cxx, false))));
    }
    costs
}
