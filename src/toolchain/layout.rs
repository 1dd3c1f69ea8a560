//! What lies where in one ROCm: AMD's Linux packages, a distribution's, AMD's Python wheels or the Windows HIP SDK.

use std::fs;
use std::path::{Path, PathBuf};

use super::{entries, newest_first};
use crate::paths::{Canonical, with_forward_slashes};
use crate::version::Version;

/// Where the HIP runtime may lie below a root. Distributions use the last three.
const LIBRARY_FOLDERS: [&str; 4] = ["lib", "lib64", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu"];

/// Best first. A plain `bin/clang++` is AMD's only on Windows: on Linux the root may be `/usr`.
const AMDS_CLANG: [&str; 10] = [
    "bin/amdclang++",
    "lib/llvm/bin/amdclang++",
    "llvm/bin/amdclang++",
    "lib/llvm/bin/clang++",
    // Fedora's and openSUSE's.
    "lib64/rocm/llvm/bin/amdclang++",
    "lib64/rocm/llvm/bin/clang++",
    "bin/amdclang++.exe",
    "lib/llvm/bin/amdclang++.exe",
    "lib/llvm/bin/clang++.exe",
    "bin/clang++.exe",
];
const HIPCC: [&str; 3] = ["bin/hipcc.exe", "bin/hipcc.bat", "bin/hipcc"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CompilerKind {
    /// amdclang++, or the clang++ that ROCm was packaged with.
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
    /// ROCm's own, by which the tables date names.
    pub version: Option<Version>,
    /// That of HIP's headers, which the runtime's and torch's are compared with.
    pub hip_version: Option<Version>,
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
        let (version, hip_version) = versions(folder);
        Some(Self { root: Canonical::existing(folder).ok()?, version, hip_version })
    }

    fn join(&self, relative: &str) -> PathBuf {
        relative.split('/').fold(self.root.as_path().to_owned(), |path, name| path.join(name))
    }

    /// clang itself where it can be found, else hipcc.
    pub fn compiler(&self) -> Option<Compiler> {
        let first = |names: &[&str]| names.iter().map(|name| self.join(name)).find(|path| path.is_file());
        match first(&AMDS_CLANG).or_else(|| self.debians_clang()) {
            Some(path) => Some(Compiler { path, kind: CompilerKind::Clang }),
            None => first(&HIPCC).map(|path| Compiler { path, kind: CompilerKind::Hipcc }),
        }
    }

    /// Debian and Ubuntu have many releases of LLVM side by side. ROCm's is the one with device libraries.
    fn debians_clang(&self) -> Option<PathBuf> {
        let fit = newest_first(&self.join("lib"), "llvm-").into_iter().filter(|llvm| in_resources(llvm).is_some());
        fit.map(|llvm| llvm.join("bin").join("clang++")).find(|clang| clang.is_file())
    }

    pub fn tool_folders(&self) -> [PathBuf; 3] {
        ["bin", "lib/llvm/bin", "llvm/bin"].map(|folder| self.join(folder))
    }

    /// One of ROCm's programs, such as `llvm-ar`.
    pub fn tool(&self, name: &str) -> Option<PathBuf> {
        let folders = self.tool_folders();
        folders.iter().flat_map(|at| [at.join(format!("{name}.exe")), at.join(name)]).find(|path| path.is_file())
    }

    /// The header folders that a compiler must be told of. Newer releases keep hipCUB and Thrust in `hipccl`.
    pub fn includes(&self) -> Vec<PathBuf> {
        let templates = Some(self.join("include/hipccl")).filter(|folder| folder.is_dir());
        templates.into_iter().chain((!self.is_the_systems()).then(|| self.join("include"))).collect()
    }

    /// Whether it is the system's own, whose folders compilers and the loader search unasked.
    pub fn is_the_systems(&self) -> bool {
        self.root.as_path() == Path::new("/usr")
    }

    /// The folder to link against: the HIP runtime's, or its import library's on Windows.
    pub fn lib(&self) -> PathBuf {
        let mut folders = LIBRARY_FOLDERS.iter().map(|folder| self.join(folder));
        folders.find(|folder| holds_runtime(folder)).unwrap_or_else(|| self.join("lib"))
    }

    /// The file to link for `-lNAME`, if there is one. `simulator` is a folder that comes first.
    pub fn library(&self, name: &str, simulator: Option<&Path>) -> Option<PathBuf> {
        let file = if self.is_for_windows() { format!("{name}.lib") } else { format!("lib{name}.so") };
        let folders = simulator.map(Path::to_owned).into_iter().chain([self.lib()]).chain(self.runtime_folders());
        folders.map(|folder| folder.join(&file)).find(|file| file.is_file())
    }

    /// The file that the compiler names when it is asked so, if that exists.
    pub fn file_of_compiler(&self, question: &[&str]) -> Option<PathBuf> {
        let answer = std::process::Command::new(self.compiler()?.path).args(question).output().ok()?.stdout;
        Some(PathBuf::from(String::from_utf8(answer).ok()?.trim())).filter(|file| file.is_absolute() && file.is_file())
    }

    /// clang's OpenMP runtime.
    pub fn openmp(&self) -> Option<PathBuf> {
        let beside =
            self.file_of_compiler(&["-print-prog-name=clang"]).and_then(|it| Some(it.parent()?.with_file_name("lib")));
        let folders = beside.into_iter().chain(["lib/llvm/lib", "llvm/lib"].map(|folder| self.join(folder)));
        folders.map(|folder| folder.join("libomp.so")).find(|file| file.is_file())
    }

    /// What to install, if programs can run on this ROCm but not link to it.
    pub fn missing_for_links(&self) -> Option<&'static str> {
        let lib = self.lib();
        let help = match self.is_core_wheel() {
            true => "run `pip install \"rocm[devel]\"` from the index that ROCm came from, and then `rocm-sdk init`",
            false => {
                "install HIP's development package: hip-dev or hip-devel from AMD, libamdhip64-dev on Debian \
                      and Ubuntu, rocm-hip-devel on Fedora"
            }
        };
        (holds_runtime(&lib) && !self.is_for_windows() && !lib.join("libamdhip64.so").exists()).then_some(help)
    }

    /// What to say, and the way out, if a torch that was built with this HIP does not match.
    pub fn differs_from_torchs(&self, hip: Version) -> Option<(String, String)> {
        let (theirs, ours) = (hip.rocm_of_hip(), self.version?);
        (hip != self.hip_version?).then(|| {
            let message = format!("torch was built with ROCm {theirs}, but extensions are built with {ours}");
            (message, format!("use ROCm {theirs}, or a torch built with ROCm {ours}"))
        })
    }

    fn is_core_wheel(&self) -> bool {
        self.root.as_path().ends_with("_rocm_sdk_core")
    }

    /// Flags that keep clang to this ROCm. `HIP_PATH` in the environment would beat `--rocm-path` alone, which in
    /// turn ends clang's own search for the device libraries.
    pub fn location_flags(&self) -> Vec<String> {
        let root = with_forward_slashes(self.root.as_path());
        let libraries =
            self.device_libs_elsewhere().map(|it| format!("--rocm-device-lib-path={}", with_forward_slashes(&it)));
        [format!("--rocm-path={root}"), format!("--hip-path={root}")].into_iter().chain(libraries).collect()
    }

    /// The folder of the device libraries, unless it is `amdgcn/bitcode`, the one that clang finds from the root.
    pub fn device_libs_elsewhere(&self) -> Option<PathBuf> {
        if self.join("amdgcn/bitcode").is_dir() {
            return None;
        }
        let beside_compiler = || in_resources(dunce::canonicalize(self.compiler()?.path).ok()?.ancestors().nth(2)?);
        let mut folders =
            ["lib/llvm"].iter().chain(&LIBRARY_FOLDERS).map(|it| self.join(&format!("{it}/amdgcn/bitcode")));
        beside_compiler().or_else(|| folders.find(|folder| folder.is_dir()))
    }

    /// Whether its libraries are DLLs.
    pub fn is_for_windows(&self) -> bool {
        self.join("lib/amdhip64.lib").is_file() || !entries(&self.join("bin"), is_runtime_dll).is_empty()
    }

    /// The folders that shared libraries load from, the HIP runtime's first. AMD's wheels spread them over packages.
    pub fn runtime_folders(&self) -> Vec<PathBuf> {
        let windows = self.is_for_windows();
        let mut folders = vec![if windows { self.join("bin") } else { self.lib() }];
        if self.is_core_wheel()
            && let Some(site) = self.root.parent()
        {
            let packages = entries(site.as_path(), |name| name.starts_with("_rocm_sdk_libraries"));
            folders.extend(packages.iter().map(|package| package.join(if windows { "bin" } else { "lib" })));
        }
        folders.retain(|folder| folder.is_dir());
        folders
    }
}

/// The device libraries in the resource folder of the clang that is installed under `prefix`.
fn in_resources(prefix: &Path) -> Option<PathBuf> {
    let resources = ["lib", "lib64"].into_iter().flat_map(|lib| newest_first(&prefix.join(lib).join("clang"), ""));
    let folders = resources.flat_map(|folder| [folder.join("lib"), folder]);
    folders.map(|folder| folder.join("amdgcn").join("bitcode")).find(|folder| folder.is_dir())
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

/// ROCm's version and HIP's. The headers come first, because code is compiled against them, and they tell ROCm's
/// too until the two are numbered apart.
fn versions(root: &Path) -> (Option<Version>, Option<Version>) {
    let read = |name: &str| fs::read_to_string(root.join(name)).ok();
    let files = ["include/hip/hip_version.h", "share/hip/version", "bin/.hipVersion"];
    let hip = files.iter().find_map(|name| hip_version(&read(name)?));
    let stated = || {
        let named = || root.file_name()?.to_str()?.trim_start_matches("rocm-").parse::<Version>().ok();
        read(".info/version").and_then(|text| text.parse().ok()).or_else(named)
    };
    match hip.map(Version::rocm_of_hip) {
        Some(rocm) if rocm.major < 8 => (Some(rocm), hip),
        Some(rocm) => (stated().filter(|stated| stated.major >= 10).or(Some(rocm)), hip),
        None => (stated(), stated().and_then(Version::hip_of_rocm)),
    }
}

/// Reads both `#define HIP_VERSION_MAJOR 6` and `HIP_VERSION_MAJOR=6`.
fn hip_version(text: &str) -> Option<Version> {
    let number = |key: &str| {
        text.lines().find_map(|line| line.split_once(key)?.1.trim_start_matches('=').trim().parse::<u16>().ok())
    };
    Some(Version::new(number("HIP_VERSION_MAJOR")?, number("HIP_VERSION_MINOR")?))
}
