//! What a compile and a link are asked for, whoever's flags said so.

mod host;
mod nvcc;
mod reader;
pub mod standard;
mod table;

use std::path::{Path, PathBuf};

pub use self::nvcc::Arguments;
pub use self::reader::Reader;
pub use self::table::{help, nvccs_own_options};
use crate::mappings::build_names;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    Hip,
    #[serde(rename = "c++")]
    Cxx,
    C,
}

impl Language {
    /// The language of a file that is compiled on its own. Headers have none.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "c" => Some(Self::C),
            "C" => Some(Self::Cxx),
            other => match other.to_ascii_lowercase().as_str() {
                "cu" | "hip" => Some(Self::Hip),
                "cc" | "cpp" | "cxx" | "c++" => Some(Self::Cxx),
                _ => None,
            },
        }
    }
}

/// One argument of a link. Their order matters.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum LinkItem {
    /// For the compiler that drives the link.
    Flag(String),
    /// For the linker itself.
    Linker(String),
    /// For the linker itself, ending in a file's name, as in `--version-script=FILE`.
    LinkerFile(String, PathBuf),
    Library(String),
    File(PathBuf),
}

impl LinkItem {
    pub fn file(&self) -> Option<&std::path::Path> {
        if let Self::File(file) | Self::LinkerFile(_, file) = self { Some(file) } else { None }
    }

    pub fn is_object(&self) -> bool {
        matches!(self, Self::File(file) if file.extension().is_some_and(|it| it == "o" || it == "obj"))
    }
}

/// Paths are absolute.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Flags {
    pub include_dirs: Vec<PathBuf>,
    /// Searched as they are, not translated.
    pub system_include_dirs: Vec<PathBuf>,
    /// Whether they are translated after all, as in a toolkit, where CMake names a project's own libraries so.
    pub translates_system: bool,
    /// Searched last.
    pub toolkit_include: Option<PathBuf>,
    /// Relative if the header is to be found in an include folder.
    pub pre_includes: Vec<PathBuf>,
    pub defines: Vec<String>,
    /// As with nvcc, these win over `defines` in any order.
    pub undefines: Vec<String>,
    pub language: Option<Language>,
    /// Such as `c++17`.
    pub standard: Option<String>,
    /// What follows `-O`, for host code.
    pub optimize: Option<String>,
    pub device_debug: bool,
    pub device_optimize: bool,
    pub exact_division: Option<bool>,
    pub exact_root: Option<bool>,
    pub relocatable: Option<bool>,
    pub architectures: Vec<String>,
    /// For AMD's compiler, on CUDA files.
    pub hip: Vec<String>,
    /// For the host compiler, on other files.
    pub host: Vec<String>,
    pub library_dirs: Vec<PathBuf>,
    pub link: Vec<LinkItem>,
    pub archive: Vec<String>,
    pub host_compiler: Option<PathBuf>,
    pub archiver: Option<PathBuf>,
    /// The options files that were read.
    pub files: Vec<PathBuf>,
    /// Each option that had no effect, and why.
    pub dropped: Vec<(String, &'static str)>,
}

impl Flags {
    /// What follows `-O` for device code. nvcc's own `-O` is for the host: it optimizes unless `-G` says otherwise.
    pub fn device_level(&self) -> &'static str {
        if self.device_debug && !self.device_optimize { "0" } else { "3" }
    }

    pub fn define(&mut self, definition: &str) {
        let name = definition.split(['=', '(']).next().unwrap_or(definition);
        // nvcc defines these anyway, and ROCm's headers would take them for a sign of NVIDIA's platform.
        if name == "__CUDACC__" || name == "__NVCC__" {
            return self.dropped.push((format!("-D{definition}"), "Translated code asks for __HIPCC__ instead"));
        }
        self.defines.push(definition.to_owned());
        self.defines.extend(build_names::hip_macro(name).map(|hip| format!("{hip}{}", &definition[name.len()..])));
    }

    pub fn undefine(&mut self, name: &str) {
        self.undefines.push(name.to_owned());
        self.undefines.extend(build_names::hip_macro(name).map(str::to_owned));
    }

    pub fn system_include(&mut self, folder: PathBuf) {
        // Naming the compiler's own folder would move it ahead of the C++ library's, and break #include_next.
        if folder != Path::new("/usr/include") && !self.is_toolkits(&folder, "-isystem ") {
            self.system_include_dirs.push(folder);
        }
    }

    pub fn library(&mut self, name: &str) {
        match build_names::library(name).map_or(Some(name), |library| library.hip) {
            Some(name) => self.link.push(LinkItem::Library(name.to_owned())),
            None => self.dropped.push((format!("-l{name}"), "ROCm has or needs no such library")),
        }
    }

    pub fn library_dir(&mut self, folder: PathBuf) {
        if !self.is_toolkits(&folder, "-L") {
            self.library_dirs.push(folder);
        }
    }

    /// An object or a library to link. One of CUDA's libraries becomes ROCm's, whether the file exists or not.
    pub fn link_file(&mut self, file: PathBuf) {
        let name = file.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        match build_names::library_in(name) {
            Some(library) if build_names::library(library).is_some() => self.library(library),
            _ => self.link.push(LinkItem::File(file)),
        }
    }

    /// Whether a folder is the CUDA toolkit's, going by its files or, on a machine without one, by its name.
    fn is_toolkits(&mut self, folder: &Path, option: &str) -> bool {
        let marks = ["cuda_runtime_api.h", "../cuda_runtime_api.h", "libcudart.so", "../libcudart.so", "cudart.lib"];
        let toolkit = if folder.is_dir() {
            // A system's own folders may hold the toolkit among much else.
            let shared = ["/usr/include", "/usr/lib"].iter().any(|system| folder.starts_with(system));
            let mixed = folder.ancestors().take(3).any(|prefix| prefix.join("conda-meta").is_dir());
            let whole =
                |mark: &str| !mark.ends_with(".h") || folder.join(mark).with_file_name("driver_types.h").exists();
            !shared && !mixed && marks.iter().any(|mark| folder.join(mark).exists() && whole(mark))
        } else {
            let spelled = folder.to_string_lossy().to_lowercase();
            ["/usr/local/cuda", "/opt/cuda", "nvidia gpu computing toolkit"].iter().any(|name| spelled.contains(name))
        };
        if toolkit {
            self.dropped.push((format!("{option}{}", folder.display()), "It is the CUDA toolkit's"));
        }
        toolkit
    }
}

#[cfg(test)]
mod tests;
