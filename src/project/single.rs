//! One file to a self-contained translation.

use std::path::Path;

use super::graph::{Graph, Node};
use super::inherited::inherited;
use super::resolve::{FileResolver, Search};
use super::tree::{File, Tree};
use super::{certainty, findings, read_source};
use crate::config::Settings;
use crate::diagnostic::{Code, Finding};
use crate::error::{IoContext, Result};
use crate::lex::encoding;
use crate::paths::Canonical;
use crate::translate::{self, Context, Draft, Edge, Input, ProjectFacts, Role};

/// `path` says where its includes are looked for, and need not exist. They are read, but not translated.
pub fn single(
    settings: &Settings,
    context: &Context,
    path: &Path,
    original: &[u8],
    role: Role,
) -> Result<(Vec<u8>, Vec<Finding>)> {
    let folder = Canonical::existing(path.parent().unwrap_or(path)).context("read", path)?;
    let tree = Tree::new(folder.clone());
    let search = Search::new(settings, &tree, &[], true);
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut graph = Graph::default();
    graph.add(&File { folder: tree.folder(&folder), name: name.into(), is_link: false }, &tree, &Default::default());
    graph.nodes[0].role = role;

    let analyse = |graph: &mut Graph, number: usize, input: &Input| -> Draft {
        let file = graph.nodes[number].file.clone();
        let (mut draft, resolver) = translate::analyse(context, input, FileResolver::new(&search, &file, false, None));
        for edge in &mut draft.facts.edges {
            edge.file = graph.add(&resolver.found[edge.file], &tree, &Default::default());
        }
        draft
    };
    let bytes = encoding::narrowed(original);
    let mut input =
        Input { bytes: &bytes, role, compat_folder: None, project: ProjectFacts::default(), is_regenerated: false };
    let mut draft = analyse(&mut graph, 0, &input);
    input.project = ProjectFacts::of([&draft.facts].into_iter());
    if input.project.distinct_results {
        draft = analyse(&mut graph, 0, &input);
    }
    let (mut next, mut untranslated) = (1, Vec::new());
    while next < graph.nodes.len() {
        let header = read_source(&graph.nodes[next].file.path())?.0;
        let Draft { facts, edits, .. } =
            analyse(&mut graph, next, &Input { bytes: &encoding::narrowed(&header), role: Role::Header, ..input });
        untranslated.extend((!edits.is_empty()).then(|| graph.nodes[next].file.name.clone()));
        graph.nodes[next].facts = Some(Box::new(facts));
        next += 1;
    }
    graph.settle();
    let mut closure = graph.closure_of(&draft.facts, |edge: &Edge| Some(edge.file));
    (closure.needs, closure.hoisted) = (draft.facts.needs, Default::default());
    let inherited = inherited(&graph, &closure, (role, &draft.facts), context.target.warp, 1..graph.nodes.len());
    let text = draft.text(&input, &inherited, || Some(String::new()), &context.target).into_owned();

    (graph.nodes[0].facts, graph.nodes[0].findings) = (Some(Box::new(draft.facts)), draft.findings);
    graph.nodes[0].findings.extend(untranslated.iter().map(|name| left_as_it_is(name)));
    let units =
        findings::units(&graph, |number| if number == 0 { inherited.native.clone() } else { Default::default() });
    findings::explain_warps(
        &mut graph,
        &units[..units.len().min(usize::from(role != Role::Header))],
        context.target.warp,
    );
    findings::drop_declared(&mut graph);
    let read = |number, node: &Node| match number {
        0 => Some(original.to_vec()),
        _ => read_source(&node.file.path()).ok().map(|(bytes, _)| bytes),
    };
    certainty::settle(&mut graph, &[0], context, &read);
    Ok((text, findings::collect(&mut graph, &[]).into_iter().flat_map(|file| file.findings).collect()))
}

fn left_as_it_is(header: &str) -> Finding {
    let message = format!("this file includes `{header}`, which has CUDA code and was not translated with it");
    Finding::new(Code::SkippedFile, header, message, "pass -o OUT to translate both, or translate that file too")
}
