//! Libraries that are found, but lack what is asked of them.

use rustc_hash::FxHashMap;

use super::report::Problem;
use crate::runtime::binary::Symbols;
use crate::runtime::loader::{Outcome, Process};

const MOST_NAMED: usize = 5;

/// The loader refuses a library that lacks a symbol version, such as an older libstdc++.
pub fn old_libraries(process: &Process) -> Vec<Problem> {
    let mut problems = Vec::new();
    for library in process.load_order().into_iter().map(|(index, _)| &process.libraries[index]) {
        for need in &library.needs {
            let Outcome::Loaded(index) = need.outcome else { continue };
            let (found, wanted) = (&process.libraries[index], library.binary.links.versions_needed.iter());
            let defined = &found.binary.links.versions_defined;
            let lacking = wanted.filter(|(file, version)| *file == need.name && !defined.contains(version));
            let lacking: Vec<_> = lacking.map(|(_, version)| version.as_str()).collect();
            if !lacking.is_empty() && !defined.is_empty() {
                let [asker, old] = [library, found].map(|it| process.disk.show(&it.place.path));
                let message =
                    format!("{asker} needs version {} of {}, which {old} lacks", lacking.join(", "), need.name);
                let fix = format!("have a newer {} found first, or rebuild against this one", need.name);
                problems.push(Problem::fault("symbol-version", message, fix));
            }
        }
    }
    problems
}

/// Symbols that the root or a plugin uses and nothing in the process defines. A linker lets those pass in a library.
pub fn undefined(process: &Process) -> Vec<Problem> {
    let all = || process.libraries.iter();
    let lacks_library = all().flat_map(|it| &it.needs).any(|need| matches!(need.outcome, Outcome::Missing(_)));
    let tables: Option<Vec<_>> = all().map(|library| library.binary.symbols.as_ref()).collect();
    let Some(tables) = tables.filter(|_| !lacks_library) else { return Vec::new() };
    let root = &process.libraries[process.root].binary;
    let from_python = |name: &str| root.is_python_module() && name.trim_start_matches('_').starts_with("Py");
    let check = |index: usize| {
        let wanted = tables[index].undefined.iter().map(String::as_str).filter(|name| !from_python(name));
        let mut wanted: FxHashMap<_, _> = wanted.map(|name| (Symbols::key(name.as_bytes()), name)).collect();
        for key in tables.iter().flat_map(|table| &table.defined) {
            wanted.remove(key);
        }
        let mut names: Vec<_> = wanted.into_values().collect();
        names.sort_unstable();
        let fix = fix(names.first().and(Some(&names))?);
        let more = names.len().checked_sub(MOST_NAMED + 1).map(|more| format!(" and {} more", more + 1));
        names.truncate(MOST_NAMED);
        let file = process.disk.show(&process.libraries[index].place.path);
        let message = format!("{file} uses {}{}, which nothing defines", names.join(", "), more.unwrap_or_default());
        // An unknown program may define them for its libraries.
        let problem = Problem::fault("undefined-symbol", message, fix);
        Some(problem.only_a_warning_if(!root.is_program && !root.is_python_module()))
    };
    let plugins = (0..tables.len()).filter(|&index| process.libraries[index].for_plugin);
    std::iter::once(process.root).chain(plugins).filter_map(check).collect()
}

fn fix(names: &[&str]) -> &'static str {
    let any = |prefixes: &[&str]| {
        names.iter().any(|name| prefixes.iter().any(|prefix| name.trim_start_matches('_').starts_with(prefix)))
    };
    if any(&["ZN3c10", "ZNK3c10", "ZN2at", "ZNK2at", "ZN5torch"]) {
        "these are PyTorch's: check with `hipify-rs doctor --torch`, and rebuild with the torch that imports it"
    } else if any(&["cuda", "cublas", "cufft", "curand", "cusparse", "cusolver", "cudnn", "nvrtc"]) {
        "these are CUDA's: a source or an object was not translated; build from clean"
    } else {
        "add the source or link the library that defines them; `c++filt` spells out C++ names"
    }
}
