//! Copies of NVIDIA-only libraries in the project. Nobody ports one line by line, so each is one finding.

use std::path::{Path, PathBuf};

use super::graph::{Graph, Node};
use crate::translate::{LIBRARIES, Library};

/// Takes the findings out of each copy, and marks its files.
pub fn fold(graph: &mut Graph, root: &Path) {
    for library in &LIBRARIES {
        let Some((folder, name)) = library.mark.and_then(|mark| mark.split_once('/')) else { continue };
        let is_mark = |node: &Node| &*node.file.name == name && node.file.folder.path.as_path().ends_with(folder);
        let marks: Vec<_> = (0..graph.nodes.len()).filter(|&number| is_mark(&graph.nodes[number])).collect();
        for mark in marks {
            let folders = extent(library, graph.nodes[mark].file.folder.path.as_path(), root);
            let is_inside = |node: &&mut Node| folders.iter().any(|it| holds(it, node.file.folder.path.as_path()));
            if !graph.nodes[mark].is_copy {
                for node in graph.nodes.iter_mut().filter(is_inside) {
                    (node.is_copy, node.findings) = (true, Vec::new());
                }
                graph.nodes[mark].findings.push(library.finding());
            }
        }
    }
}

/// For canonical paths this is `starts_with`, without its slow walk over the components.
fn holds(folder: &Path, path: &Path) -> bool {
    let [head, whole] = [folder, path].map(|it| it.as_os_str().as_encoded_bytes());
    let rest = whole.strip_prefix(head.strip_suffix(b"/").unwrap_or(head));
    rest.is_some_and(|rest| rest.first().is_none_or(|&next| std::path::is_separator(next.into())))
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
