//! The simulator's runtime, which is compiled for each ROCm and kept in the user's cache.
//!
//! Each GPU has a folder in the kit, with links to the one library. The folder that a program loads it from tells it
//! which GPU to be.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};

use super::ir::Instructions;
use super::{GPUS, LIBRARY, matrices, stubs};
use crate::error::{Error, IoContext, Result};
use crate::host::{self, identity};
use crate::toolchain::{CompilerKind, Rocm};

macro_rules! files {
    ($($name:literal)*) => { &[$(($name, include_str!($name)),)*] };
}

const SOURCES: &[(&str, &str)] = files![
    "device/access.h" "device/control.h" "device/cross_lane.h" "device/floats.h" "device/instructions.cpp"
    "device/integers.h" "device/lane.h" "device/matrix.h" "device/narrow.cpp"
    "runtime/allocations.cpp" "runtime/block.cpp" "runtime/block.h" "runtime/common.h" "runtime/copies.cpp"
    "runtime/device.cpp" "runtime/dispatch.cpp" "runtime/dispatch.h" "runtime/errors.cpp" "runtime/faults.cpp"
    "runtime/graph.cpp" "runtime/graph.h" "runtime/host_calls.cpp" "runtime/host_calls.h" "runtime/launches.cpp"
    "runtime/memory.cpp" "runtime/memory.h" "runtime/modules.cpp" "runtime/modules.h" "runtime/process.cpp"
    "runtime/streams.cpp" "runtime/streams.h" "runtime/watch.cpp" "runtime/watch.h"
];
const OLDEST_CLANG: u32 = 19;
/// Written last, so a kit that has it is whole.
const RECORD: &str = "kit.json";
const HELPER: &str = "hipify-rs";

#[derive(Serialize, Deserialize)]
pub struct Kit {
    #[serde(skip)]
    pub folder: PathBuf,
    clang: PathBuf,
    pub includes: Vec<PathBuf>,
    pub version: u32,
    pub has_new_driver: bool,
    pub instructions: Instructions,
}

impl Kit {
    /// Builds it, unless that was done.
    pub fn of(rocm: &Rocm) -> Result<Self> {
        let clang = rocm.compiler().filter(|it| it.kind == CompilerKind::Clang).map(|it| it.path).ok_or_else(|| {
            Error::new(
                format!("simulating needs clang, and the ROCm at {} has none", rocm.root),
                "install its compiler",
            )
        })?;
        let includes = rocm.includes();
        let watched = includes.iter().map(|folder| folder.join("hip/hip_runtime_api.h")).chain([clang.clone()]);
        let watched: Vec<_> = watched.map(|file| (identity(&file), file)).collect();
        let tables = (GPUS, matrices::TABLE);
        let key = format!("{} {SOURCES:?} {tables:?} {watched:?} {}", env!("CARGO_PKG_VERSION"), cpu());
        let folder =
            host::cache_folder()?.join(format!("simulator-{:016x}", xxhash_rust::xxh3::xxh3_64(key.as_bytes())));
        if folder.to_string_lossy().contains([':', ';']) {
            let message = format!("programs cannot load the simulator from {}, which has `:` or `;`", folder.display());
            return Err(Error::new(message, "set XDG_CACHE_HOME to another folder"));
        }
        let _lock = host::lock_folder(&folder)?;
        if !folder.join(RECORD).exists() {
            let instructions = Instructions::default();
            Self { folder: folder.clone(), clang, includes, version: 0, has_new_driver: false, instructions }
                .build()?;
        }
        keep_helper(&folder.join(HELPER)).context("copy hipify-rs to", &folder)?;
        Self::at(&folder)
    }

    /// The kit that this copy of the program lies in.
    pub fn around_this_program() -> Result<Self> {
        let program = std::env::current_exe().context("find", "hipify-rs itself")?;
        Self::at(program.parent().unwrap_or(&program))
    }

    fn at(folder: &Path) -> Result<Self> {
        let bytes = fs::read(folder.join(RECORD)).context("read", folder.join(RECORD))?;
        let kit: Self = serde_json::from_slice(&bytes).map_err(|cause| {
            Error::new(format!("{} is damaged: {cause}", folder.display()), "delete the folder, and build again")
        })?;
        Ok(Self { folder: folder.to_owned(), ..kit })
    }

    /// Runs clang in `folder`, and returns what it printed on both streams.
    pub fn clang(&self, folder: &Path, arguments: &[&[&str]]) -> Result<(String, String)> {
        let output = Command::new(&self.clang).current_dir(folder).args(arguments.concat()).output();
        let output = output.context("run", &self.clang)?;
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8_lossy(&it).into_owned());
        if output.status.success() {
            return Ok((out, err));
        }
        let said: Vec<_> = err.lines().take(30).collect();
        let message = format!(
            "{} failed on the simulator's files in {}:\n{}",
            self.clang.display(),
            folder.display(),
            said.join("\n")
        );
        Err(Error::new(message, "check that it can build a C++ program; if it can, this is a fault of hipify-rs"))
    }

    fn build(mut self) -> Result<()> {
        let folder = &self.folder.clone();
        let (macros, _) = self.clang(folder, &[&["-x", "c", "-dM", "-E", "/dev/null"]])?;
        let version = macros.lines().find_map(|line| line.strip_prefix("#define __clang_major__ ")?.parse().ok());
        self.version = version.unwrap_or(0);
        if self.version < OLDEST_CLANG {
            let message =
                format!("simulating needs clang {OLDEST_CLANG} or later, and {} is older", self.clang.display());
            return Err(Error::new(message, "use ROCm 6.4 or later"));
        }
        let probe = ["-###", "-x", "hip", "--offload-arch=gfx942", "-nogpulib", "-nogpuinc", "-c", "/dev/null"];
        self.has_new_driver = self.clang(folder, &[&probe])?.1.contains("clang-linker-wrapper");

        // As one unit, the runtime compiles in a third of the time.
        let units = SOURCES.iter().filter(|(name, _)| name.starts_with("runtime/") && name.ends_with(".cpp"));
        let generated = [
            ("runtime.cpp", units.map(|(name, _)| format!("#include \"{name}\"\n")).collect()),
            ("runtime/errors.inc", stubs::errors(&self.includes)),
            ("device/matrices.inc", matrices::initializers()),
            ("stubs.s", stubs::functions(&self.includes)),
            // With a version of their own, the program's calls cannot reach a real runtime that something else loads.
            ("exports.map", "HIPIFY_RS_SIMULATOR { global: hip*; __hip*; roc*; nccl*; miopen*; local: *; };".into()),
        ];
        for (name, text) in SOURCES.iter().copied().chain(generated.iter().map(|(name, text)| (*name, text.as_str()))) {
            write(&folder.join(name), text)?;
        }
        let common = &["-std=c++17", "-fPIC", "-Wall", "-Wextra", "-Wno-unused-command-line-argument"][..];
        let includes: Vec<_> = self.includes.iter().map(|folder| format!("-isystem{}", folder.display())).collect();
        let library = || {
            let includes: Vec<_> = includes.iter().map(String::as_str).collect();
            let link =
                ["-shared", "-pthread", "-ldl", "-Wl,--version-script=exports.map", &format!("-Wl,-soname={LIBRARY}")];
            self.clang(
                folder,
                &[
                    common,
                    &includes,
                    &["-O2", "-D__HIP_PLATFORM_AMD__", "runtime.cpp", "stubs.s", "-o", LIBRARY],
                    &link,
                ],
            )
        };
        let device = || {
            let exact =
                &["-O2", "-ffp-contract=off", "-fno-math-errno", "-fno-exceptions", "-fno-stack-protector", cpu()][..];
            self.clang(folder, &[common, exact, &["-c", "device/narrow.cpp"]])?;
            self.clang(folder, &[common, exact, &["-c", "-emit-llvm", "device/instructions.cpp"]])?;
            self.clang(folder, &[&["-S", "-emit-llvm", "instructions.bc", "-o", "-"]])
        };
        let (library, device) = rayon::join(library, device);
        self.instructions = Instructions::defined_in(&library.and(device)?.0);

        for (name, row) in super::gpus() {
            write(&folder.join(name).join("gpu.tsv"), row)?;
            let names = stubs::LIBRARIES.iter().chain(&["amdhip64"]).map(|name| format!("lib{name}.so"));
            for link in names.chain([LIBRARY.into()]).map(|file| folder.join(name).join(file)) {
                let _ = fs::remove_file(&link);
                #[cfg(unix)]
                std::os::unix::fs::symlink(format!("../{LIBRARY}"), &link).context("create", &link)?;
            }
        }
        crate::output::write_if_changed(&folder.join(RECORD), serde_json::json!(self).to_string().as_bytes()).map(drop)
    }
}

/// The flag for the instructions that kernels may use on this machine.
pub fn cpu() -> &'static str {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") && is_x86_feature_detected!("bmi2") {
        return "-march=x86-64-v3";
    }
    "-march=x86-64"
}

fn write(path: &Path, text: &str) -> Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::write(path, text)).context("write", path)
}

/// A simulated program runs this one, which pip may have installed only for the length of a build.
fn keep_helper(copy: &Path) -> io::Result<()> {
    let (program, partial) = (std::env::current_exe()?, copy.with_extension("new"));
    if identity(&program) == identity(copy) {
        return Ok(());
    }
    fs::copy(&program, &partial)?;
    File::open(&partial)?.set_modified(fs::metadata(&program)?.modified()?)?;
    fs::rename(partial, copy)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_source_of_the_runtime_is_carried() {
        for folder in ["device", "runtime"] {
            for entry in std::fs::read_dir(format!("{}/src/simulate/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap() {
                let name = format!("{folder}/{}", entry.unwrap().file_name().display());
                assert!(super::SOURCES.iter().any(|file| file.0 == name), "{name}");
            }
        }
    }
}
