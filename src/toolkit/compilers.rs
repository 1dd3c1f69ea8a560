//! The host compilers that a toolkit stands before, so that it sees the host files and links that use CUDA.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::{RECORD, Toolkit};
use crate::host;
use crate::toolchain::{entries, which, which_in};

/// The variables that name a host compiler, and the usual one of each.
pub const VARIABLES: [(&str, &str); 4] = [("CC", "cc"), ("CXX", "c++"), ("CUDAHOSTCXX", ""), ("NVCC_CCBIN", "")];

/// Those on PATH, which go in `bin`, and those that only a variable names, which go in a folder of its name.
pub fn find() -> BTreeMap<String, PathBuf> {
    let (path, mut found) = (path_without_toolkits(), BTreeMap::new());
    for file in std::env::split_paths(&path).flat_map(|folder| entries(&folder, is_compiler)) {
        let name = file.file_name().unwrap_or_default();
        if let Some(real) = which_in(name, &path) {
            found.entry(format!("bin/{}", name.display())).or_insert(real);
        }
    }
    for (variable, _) in VARIABLES {
        let value = host::var(variable).unwrap_or_default();
        let Some((_, real)) = named_in(&value.to_string_lossy()) else { continue };
        if !found.values().any(|known| *known == real) {
            let name = real.file_name().unwrap_or_default();
            found.insert(format!("{}/{}", variable.to_lowercase(), name.display()), real);
        }
    }
    found
}

/// GCC or clang, perhaps with a target before the name and a version after it.
fn is_compiler(name: &str) -> bool {
    let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let name = unversioned.strip_suffix('-').unwrap_or(name);
    ["cc", "c++", "gcc", "g++", "clang", "clang++"].contains(&name.rsplit('-').next().unwrap_or(name))
}

/// In a command such as `ccache g++ -m64`, the compiler's word and its real file.
pub fn named_in(command: &str) -> Option<(&str, PathBuf)> {
    let names_one = |word: &&str| !word.starts_with('-') && word.rsplit('/').next().is_some_and(is_compiler);
    let word = Some(command)
        .filter(|it| Path::new(it).is_file())
        .into_iter()
        .chain(command.split_whitespace())
        .find(names_one)?;
    Some((word, behind(word).or_else(|| which(word))?))
}

/// The real compiler, if `program` is one that a toolkit has put before it.
pub fn behind(program: &str) -> Option<PathBuf> {
    let path = which(program)?;
    Toolkit::holding(&path).ok()??.real_compiler(&path).map(Path::to_owned)
}

/// For what a toolkit's program starts. ccache, which also passes for a compiler, would else call us back.
pub fn path_without_toolkits() -> OsString {
    let path = host::var("PATH").unwrap_or_default();
    std::env::join_paths(without_toolkits(&path)).unwrap_or_else(|_| path.clone())
}

pub fn without_toolkits(path: &OsStr) -> impl Iterator<Item = PathBuf> {
    std::env::split_paths(path).filter(|folder| !folder.with_file_name(RECORD).is_file())
}

impl Toolkit {
    /// The compiler that this program of the toolkit stands before.
    pub fn real_compiler(&self, program: &Path) -> Option<&Path> {
        self.record.compilers.iter().find(|(place, _)| program.ends_with(place)).map(|(_, real)| real.as_path())
    }

    /// The toolkit's program that stands before this compiler.
    pub fn before(&self, real: &Path) -> Option<PathBuf> {
        let all = || self.record.compilers.iter();
        // One file may be C's compiler by one name, and C++'s by another.
        let is_same = |known: &Path| {
            known.file_name() == real.file_name() && same_file::is_same_file(known, real).unwrap_or(false)
        };
        let found = all().find(|(_, known)| *known == real).or_else(|| all().find(|(_, known)| is_same(known)));
        found.map(|(place, _)| self.join(place))
    }
}

#[test]
fn compilers_are_known_by_their_names() {
    for name in ["cc", "g++", "g++-12", "x86_64-conda-linux-gnu-c++", "x86_64-linux-gnu-gcc-4.9", "clang++-22"] {
        assert!(is_compiler(name), "{name}");
    }
    for name in ["nvcc", "hipcc", "gcc-ar", "gcc-ar-12", "c++filt", "clang-format-22", "amdclang++", "cc1", "mpic++"] {
        assert!(!is_compiler(name), "{name}");
    }
}
