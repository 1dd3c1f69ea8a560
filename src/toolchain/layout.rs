//! What lies where in one ROCm: AMD's Linux packages, a distribution's, AMD's Python wheels or the Windows HIP SDK.

use std::fs;
use std::path::{Path, PathBuf};

use super::entries;
use crate::paths::Canonical;
use crate::version::Version;

/// Where the HIP runtime may lie below a root. Distributions use the last three.
const LIBRARY_FOLDERS: [&str; 4] = ["lib", "lib64", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu"];

/// Best first. A plain `bin/clang++` is AMD's only on Windows: on Linux the root may be `/usr`.
const COMPILERS: [(&str, CompilerKind); 11] = [
    ("bin/amdclang++", CompilerKind::Clang),
    ("lib/llvm/bin/amdclang++", CompilerKind::Clang),
    ("llvm/bin/amdclang++", CompilerKind::Clang),
    ("lib/llvm/bin/clang++", CompilerKind::Clang),
    ("bin/amdclang++.exe", CompilerKind::Clang),
    ("lib/llvm/bin/amdclang++.exe", CompilerKind::Clang),
    ("lib/llvm/bin/clang++.exe", CompilerKind::Clang),
    ("bin/clang++.exe", CompilerKind::Clang),
    ("bin/hipcc.exe", CompilerKind::Hipcc),
    ("bin/hipcc.bat", CompilerKind::Hipcc),
    ("bin/hipcc", CompilerKind::Hipcc),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CompilerKind {
    /// amdclang++, or AMD's clang++ under its plain name.
    Clang,
    /// The wrapper, which passes its arguments through a shell.
    Hipcc,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Compiler {
    /// May be a link, and must stay one: clang acts on the name that it is called by.
    pub path: PathBuf,
    pub kind: CompilerKind,
}

/// One installation. It may hold only a runtime, or only headers.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rocm {
    pub root: Canonical,
    pub version: Option<Version>,
}

impl Rocm {
    /// The installation at `folder`, if there is one.
    pub fn at(folder: &Path) -> Option<Self> {
        if !folder.is_dir() {
            return None;
        }
        let marks = ["include/hip/hip_runtime.h", "include/hip/hip_version.h", "bin/hipcc", "bin/hipcc.exe"];
        let marked = marks.iter().chain(&["bin/amdclang++"]).any(|mark| folder.join(mark).is_file());
        // Listing a system's library folder would be too slow for every translation.
        let runtime_only =
            || is_amds(folder) && (holds_runtime(&folder.join("lib")) || holds_runtime(&folder.join("bin")));
        if !marked && !runtime_only() {
            return None;
        }
        Some(Self { root: Canonical::existing(folder).ok()?, version: version(folder) })
    }

    fn join(&self, relative: &str) -> PathBuf {
        relative.split('/').fold(self.root.as_path().to_owned(), |path, name| path.join(name))
    }

    /// amdclang++, else hipcc.
    pub fn compiler(&self) -> Option<Compiler> {
        COMPILERS.iter().map(|&(name, kind)| Compiler { path: self.join(name), kind }).find(|it| it.path.is_file())
    }

    pub fn tool_folders(&self) -> [PathBuf; 3] {
        ["bin", "lib/llvm/bin", "llvm/bin"].map(|folder| self.join(folder))
    }

    /// One of ROCm's programs, such as `llvm-ar`.
    pub fn tool(&self, name: &str) -> Option<PathBuf> {
        let folders = self.tool_folders();
        folders.iter().flat_map(|at| [at.join(format!("{name}.exe")), at.join(name)]).find(|path| path.is_file())
    }

    pub fn include(&self) -> PathBuf {
        self.join("include")
    }

    /// The folder to link against: the HIP runtime's, or its import library's on Windows.
    pub fn lib(&self) -> PathBuf {
        let mut folders = LIBRARY_FOLDERS.iter().map(|folder| self.join(folder));
        folders.find(|folder| holds_runtime(folder)).unwrap_or_else(|| self.join("lib"))
    }

    /// The folder for `--rocm-device-lib-path`. In AMD's wheels clang does not find it from the root.
    pub fn device_libs(&self) -> Option<PathBuf> {
        let folders = ["amdgcn/bitcode", "lib/llvm/amdgcn/bitcode"].map(|folder| self.join(folder));
        folders.into_iter().find(|folder| folder.is_dir())
    }

    /// Whether its libraries are DLLs.
    pub fn is_for_windows(&self) -> bool {
        self.join("lib/amdhip64.lib").is_file() || !entries(&self.join("bin"), is_runtime_dll).is_empty()
    }

    /// The folders that shared libraries load from, the HIP runtime's first. AMD's wheels spread them over packages.
    pub fn runtime_folders(&self) -> Vec<PathBuf> {
        let windows = self.is_for_windows();
        let mut folders = vec![if windows { self.join("bin") } else { self.lib() }];
        if self.root.as_path().ends_with("_rocm_sdk_core")
            && let Some(site) = self.root.parent()
        {
            let packages = entries(site.as_path(), |name| name.starts_with("_rocm_sdk_libraries"));
            folders.extend(packages.iter().map(|package| package.join(if windows { "bin" } else { "lib" })));
        }
        folders.retain(|folder| folder.is_dir());
        folders
    }
}

/// Whether a folder is ROCm's alone, going by its name or by AMD's version file.
fn is_amds(folder: &Path) -> bool {
    folder.to_string_lossy().to_lowercase().contains("rocm") || folder.join(".info/version").is_file()
}

fn is_runtime_dll(name: &str) -> bool {
    name.starts_with("amdhip64") && name.ends_with(".dll")
}

fn holds_runtime(folder: &Path) -> bool {
    folder.join("libamdhip64.so").exists()
        || !entries(folder, |name| name.starts_with("libamdhip64.so") || is_runtime_dll(name)).is_empty()
}

/// The headers' version comes first, because it is what code is compiled against.
fn version(root: &Path) -> Option<Version> {
    let read = |name: &str| fs::read_to_string(root.join(name)).ok();
    let hip = |name: &str| hip_version(&read(name)?);
    hip("include/hip/hip_version.h")
        .or_else(|| read(".info/version")?.parse().ok())
        .or_else(|| hip("share/hip/version"))
        .or_else(|| hip("bin/.hipVersion"))
        .or_else(|| root.file_name()?.to_str()?.trim_start_matches("rocm-").parse().ok())
}

/// Reads both `#define HIP_VERSION_MAJOR 6` and `HIP_VERSION_MAJOR=6`.
fn hip_version(text: &str) -> Option<Version> {
    let number = |key: &str| {
        text.lines().find_map(|line| line.split_once(key)?.1.trim_start_matches('=').trim().parse::<u16>().ok())
    };
    Some(Version::new(number("HIP_VERSION_MAJOR")?, number("HIP_VERSION_MINOR")?))
}
