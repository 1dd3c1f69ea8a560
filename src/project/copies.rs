//! Copies of NVIDIA-only libraries in the project. Nobody ports one line by line, so each is one finding.

use std::path::{Path, PathBuf};

use super::graph::{Graph, Node};
use crate::translate::{LIBRARIES, Library};

/// Takes the findings out of each copy, and marks its files.
pub fn fold(graph: &mut Graph, root: &Path) {
    let mut by_folder = Vec::new();
    for library in &LIBRARIES {
        let Some((folder, name)) = library.mark.and_then(|mark| mark.split_once('/')) else { continue };
        let is_mark = |node: &Node| &*node.file.name == name && node.file.folder.path.as_path().ends_with(folder);
        let marks: Vec<_> = (0..graph.nodes.len()).filter(|&number| is_mark(&graph.nodes[number])).collect();
        if by_folder.is_empty() && !marks.is_empty() {
            by_folder.extend(0..graph.nodes.len());
            by_folder.sort_by_key(|&number| folder_of(&graph.nodes[number]));
        }
        for mark in marks {
            if graph.nodes[mark].is_copy {
                continue;
            }
            for folder in extent(library, graph.nodes[mark].file.folder.path.as_path(), root) {
                for number in inside(&folder, &graph.nodes, &by_folder) {
                    (graph.nodes[number].is_copy, graph.nodes[number].findings) = (true, Vec::new());
                }
            }
            graph.nodes[mark].findings.push(library.finding());
        }
    }
}

fn folder_of(node: &Node) -> &[u8] {
    node.file.folder.path.as_path().as_os_str().as_encoded_bytes()
}

/// The nodes in or below `folder`. The paths are canonical, so their bytes tell.
fn inside(folder: &Path, nodes: &[Node], by_folder: &[usize]) -> Vec<usize> {
    let head = folder.as_os_str().as_encoded_bytes();
    let head = head.strip_suffix(b"/").unwrap_or(head);
    let from = by_folder.partition_point(|&number| folder_of(&nodes[number]) < head);
    let alike = by_folder[from..].iter().map_while(|&it| Some((it, folder_of(&nodes[it]).strip_prefix(head)?)));
    let below = alike.filter(|(_, rest)| rest.first().is_none_or(|&next| std::path::is_separator(next.into())));
    below.map(|(number, _)| number).collect()
}

/// A whole checkout with its examples and tests, if its folder is named for the library; else only the headers.
fn extent(library: &Library, marked: &Path, root: &Path) -> Vec<PathBuf> {
    let include = marked.parent().unwrap_or(marked);
    let is_checkout = |folder: &&Path| {
        let name = folder.file_name().unwrap_or_default().to_string_lossy().to_ascii_uppercase();
        let version = name.strip_prefix(&library.name.to_ascii_uppercase());
        let is_version = |rest: &str| !rest.trim_end_matches("-SRC").contains(char::is_alphabetic);
        include.ends_with("include") && version.is_some_and(is_version) && !root.starts_with(folder)
    };
    match include.parent().filter(is_checkout) {
        Some(checkout) => vec![checkout.to_owned()],
        None => library.headers.iter().map(|start| include.join(start)).collect(),
    }
}
