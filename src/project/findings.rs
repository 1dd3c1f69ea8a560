//! The findings that take more than one file to see.

use rustc_hash::{FxHashMap, FxHashSet};

use super::certainty::Fault;
use super::graph::Graph;
use super::tree::File;
use super::{Unit, Warps};
use crate::config::Warp;
use crate::diagnostic::{Code, FileFindings, Finding};
use crate::translate::{Native, Role};

/// Each unit's node and its warps.
pub fn units(graph: &Graph, native: impl Fn(usize) -> Native) -> Vec<(usize, Unit)> {
    let unit = |(number, node): (usize, &super::graph::Node)| {
        let closure = graph.closure_of(node.facts.as_ref()?, |edge| Some(edge.file));
        let warps = match native(number) {
            _ if !closure.needs.depend_on_warps() => Warps::Unused,
            Native::No => Warps::Lanes32,
            _ => Warps::Native,
        };
        let relies = closure.relies.through(closure.needs);
        Some((number, Unit { output: node.file.output(), role: node.role, warps, relies }))
    };
    graph.nodes.iter().enumerate().filter(|(_, node)| node.role != Role::Header).filter_map(unit).collect()
}

pub fn explain_warps(graph: &mut Graph, units: &[(usize, Unit)], warp: Warp) {
    let with = |warps| units.iter().filter(move |(_, unit)| unit.warps == warps).map(|(number, _)| *number);
    if warp != Warp::Native {
        // Code for the host compiler, or in HIP already, was not written with CUDA's warps in mind.
        let wide = graph.with_included(with(Warps::Native).filter(|&number| graph.nodes[number].role == Role::Cuda));
        for (_, node) in graph.nodes.iter_mut().enumerate().filter(|(number, _)| !wide.contains(number)) {
            node.findings.retain(|finding| !finding.code.needs_wide_warps());
        }
    }
    if warp != Warp::Auto || with(Warps::Native).next().is_none() {
        return;
    }
    for number in with(Warps::Native) {
        if let Some(finding) = why_native(graph, number) {
            graph.nodes[number].findings.push(finding);
        }
    }
    let (native, emulated) = (graph.with_included(with(Warps::Native)), graph.with_included(with(Warps::Lanes32)));
    let uses_warps =
        |&number: &usize| graph.nodes[number].facts.as_ref().is_some_and(|facts| facts.needs.depend_on_warps());
    let mut mixed: Vec<_> =
        native.intersection(&emulated).copied().filter(uses_warps).map(|number| (number, true)).collect();
    mixed.extend(
        with(Warps::Lanes32).filter(|&number| graph.nodes[number].role == Role::Host).map(|number| (number, false)),
    );
    if mixed.is_empty() {
        mixed.extend(with(Warps::Lanes32).take(1).map(|number| (number, false)));
    }
    let example = |warps| with(warps).next().map(|number| graph.nodes[number].file.name.clone()).unwrap_or_default();
    let (one, other) = (example(Warps::Native), example(Warps::Lanes32));
    for (number, is_shared) in mixed {
        let message = match is_shared {
            true => format!(
                "this file's warp code is shared by units with native warps (such as {one}) and with 32 lanes (such as {other})"
            ),
            false => format!("this unit has 32-lane warps, while others (such as {one}) have native ones"),
        };
        let help =
            "that is only wrong if they exchange warp sizes, masks or layouts; then pass --warp 32 or --warp native";
        graph.nodes[number].findings.push(Finding::new(Code::MixedWarps, "mixed warps", message, help));
    }
}

fn why_native(graph: &Graph, number: usize) -> Option<Finding> {
    let (origin, rocm_macros) = graph.closure_of(graph.nodes[number].facts.as_ref()?, |edge| Some(edge.file)).width?;
    let holder = &graph.nodes[origin.unwrap_or(number)];
    let width = holder.facts.as_ref()?.width.as_ref().filter(|width| !width.is_silenced)?;
    let when =
        if rocm_macros.is_empty() { String::new() } else { format!(" where {} is defined", rocm_macros.join(" or ")) };
    let place = format!("{}:{}", holder.file.name, width.place.line);
    let message = format!("this unit keeps native warps{when}, because at {place} {}", width.why);
    let help = "pass --warp 32 if its code assumes 32 lanes all the same";
    let mut finding = Finding::new(Code::NativeWarps, &*holder.file.name, message, help);
    finding.places.extend(origin.is_none().then(|| width.place.clone()));
    Some(finding)
}

/// A file in the include graph.
pub struct GraphFile {
    pub path: String,
    /// A unit in SRC.
    pub is_unit: bool,
    /// The errors that fail it. Their files are places in the list of these files.
    pub faults: Vec<Fault>,
}

pub fn include_graph(graph: &Graph, units: &[usize], mut faults: FxHashMap<usize, Vec<Fault>>) -> Vec<GraphFile> {
    let file = |(number, node): (usize, &super::graph::Node)| GraphFile {
        path: node.file.path().to_string_lossy().into_owned(),
        is_unit: units.binary_search(&number).is_ok(),
        faults: faults.remove(&number).unwrap_or_default(),
    };
    graph.nodes.iter().enumerate().map(file).collect()
}

/// Drops the findings of the names that the project supplies itself.
pub fn drop_declared(graph: &mut Graph) {
    let declared: FxHashSet<_> =
        graph.nodes.iter().flat_map(|node| &node.facts).flat_map(|facts| facts.declared.iter().cloned()).collect();
    for node in &mut graph.nodes {
        node.findings.retain(|finding| finding.code != Code::MissingName || !declared.contains(&finding.subject));
    }
}

/// Takes the nodes' findings.
pub fn collect(graph: &mut Graph, left_outside: &[File]) -> Vec<FileFindings> {
    let mut all = Vec::new();
    let mut add =
        |file: &File, findings| all.push(FileFindings { path: file.path().to_string_lossy().into_owned(), findings });
    for node in &mut graph.nodes {
        if !node.findings.is_empty() {
            add(&node.file, std::mem::take(&mut node.findings));
        }
    }
    let mut seen = FxHashSet::default();
    for file in left_outside.iter().filter(|file| seen.insert(file.key())) {
        let message = "this header is included, but lies outside SRC and so was left as it is";
        add(
            file,
            vec![Finding::new(Code::SkippedFile, "outside SRC", message, "name it as a SRC too, if it has CUDA code")],
        );
    }
    all
}
