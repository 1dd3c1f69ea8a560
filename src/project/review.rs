//! What can only be said once every file is translated. No translation depends on it, so it runs beside the last writes.

use super::graph::{Graph, Node};
use super::tree::File;
use super::{GraphFile, Mode, Unit, certainty, findings, never_compiled};
use crate::diagnostic::FileFindings;
use crate::paths::Canonical;
use crate::translate::{Context, Native};

pub struct Review {
    pub root: Canonical,
    pub graph: Graph,
    /// How many of the nodes, from the first on, lie in SRC.
    pub in_sources: usize,
    /// Each node's warps.
    pub native: Vec<Native>,
    pub left_outside: Vec<File>,
    /// The walk's.
    pub warnings: Vec<FileFindings>,
}

pub struct Reviewed {
    pub units: Vec<Unit>,
    pub findings: Vec<FileFindings>,
    pub include_graph: Vec<GraphFile>,
}

impl Review {
    pub fn run(self, context: &Context, mode: Mode) -> Reviewed {
        let Self { mut graph, in_sources, native, left_outside, warnings: mut findings, .. } = self;
        let mut units = findings::units(&graph, |number| native[number].clone());
        findings::explain_warps(&mut graph, &units, context.target.warp);
        units.retain(|(number, _)| *number < in_sources);
        never_compiled::drop_findings(&mut graph, context);
        findings::drop_declared(&mut graph);
        let numbers: Vec<_> = units.iter().map(|(number, _)| *number).collect();
        let unchanged = |_, node: &Node| node.read_again();
        let faults = certainty::settle(&mut graph, &numbers, context, &unchanged);
        let include_graph =
            if mode == Mode::Report { findings::include_graph(&graph, &numbers, faults) } else { Vec::new() };
        findings.extend(findings::collect(&mut graph, &left_outside));
        findings.sort_by(|a, b| a.path.cmp(&b.path));
        let mut units: Vec<_> = units.into_iter().map(|(_, unit)| unit).collect();
        units.sort_by(|a, b| a.output.cmp(&b.output));

        // A process translates once, and freeing takes a twentieth of the time. Only a huge tree's memory is worth that.
        if graph.nodes.len() > 20_000 {
            rayon::spawn(move || drop(graph));
        } else {
            std::mem::forget(graph);
        }
        Reviewed { units, findings, include_graph }
    }
}
