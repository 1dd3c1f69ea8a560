//! The libraries and macros that build commands name, and what ROCm calls them.

#[derive(Debug, Clone, Copy)]
pub struct Library {
    pub cuda: &'static str,
    /// `None` if ROCm has or needs no such library.
    pub hip: Option<&'static str>,
    /// Whether it comes with the CUDA toolkit.
    pub is_toolkits: bool,
}

/// The cells of a table's rows. `-` is an empty one.
pub fn rows<const N: usize>(text: &'static str) -> impl Iterator<Item = [&'static str; N]> {
    text.lines().filter(|line| !line.starts_with('#')).map(|line| {
        let mut cells = line.split('\t').map(|cell| if cell == "-" { "" } else { cell });
        std::array::from_fn(|_| cells.next().unwrap_or_default())
    })
}

fn names() -> impl Iterator<Item = [&'static str; 3]> {
    rows(include_str!("../../mappings/nvcc-names.tsv"))
}

pub fn libraries() -> impl Iterator<Item = Library> {
    let library = |[cuda, hip, kind]: [_; 3]| Library {
        cuda,
        hip: Some(hip).filter(|hip: &&str| !hip.is_empty()),
        is_toolkits: kind == "toolkit",
    };
    names().filter(|[.., kind]| *kind != "macro").map(library)
}

/// The library of CUDA's that `-lNAME` means, in its shared or its static form.
pub fn library(name: &str) -> Option<Library> {
    let shared = name.strip_suffix("_static").or(name.strip_suffix("_static_nocallback")).unwrap_or(name);
    libraries().find(|library| library.cuda == shared)
}

/// What stands between `lib` and the extension of a file's name, or before `.lib`.
pub fn library_in(file_name: &str) -> Option<&str> {
    file_name.strip_suffix(".lib").or_else(|| Some(file_name.strip_prefix("lib")?.split_once('.')?.0))
}

/// The macro that does for HIP's headers what `name` does for CUDA's.
pub fn hip_macro(name: &str) -> Option<&'static str> {
    names().find(|[cuda, _, kind]| *cuda == name && *kind == "macro").map(|[_, hip, _]| hip)
}
