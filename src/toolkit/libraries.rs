//! A file for each of CUDA's libraries, which leads the linker to ROCm's.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Toolkit, headers::WHAT};
use crate::error::{Error, IoContext, Result};
use crate::mappings::build_names::{self, Library};
use crate::toolchain::Rocm;

const EMPTY_ARCHIVE: &[u8] = b"!<arch>\n";
/// NVIDIA has these only as archives, and some tools open them.
const ARCHIVES: [&str; 2] = ["cudadevrt", "culibos"];
/// A real toolkit has these only in `stubs`, because they come with the driver.
const STUBS: [&str; 2] = ["cuda", "nvidia-ml"];
const EXPORTS: &str = "lib64/hipify-rs/libexports.a";

pub fn folder(windows: bool) -> &'static str {
    if windows { "lib/x64" } else { "lib64" }
}

/// By their places in the toolkit.
pub fn all(toolkit: &Toolkit, rocm: &Rocm, simulator: Option<&Path>) -> Result<Vec<(String, Vec<u8>)>> {
    let (windows, mut files) = (rocm.is_for_windows(), Vec::new());
    let mut support = vec![toolkit.join(EXPORTS)];
    if !windows {
        files.push((EXPORTS.to_owned(), exports(rocm)?));
        // clang compiles the host code of CUDA files, and calls helpers that older GCCs lack, as for bfloat16.
        support.extend(rocm.file_of_compiler(&["--rtlib=compiler-rt", "-print-libgcc-file-name"]));
    }
    // NVTX 3 is only headers, so no build names a library for it.
    let implied: Vec<_> = ["amdhip64", "roctx64"].iter().filter_map(|name| rocm.library(name, simulator)).collect();
    for library in build_names::libraries() {
        let real = library.hip.and_then(|hip| rocm.library(hip, simulator));
        if real.is_none() && !library.is_toolkits {
            continue;
        }
        let bytes = match &real {
            Some(real) if windows => fs::read(real).context("read", real)?,
            _ if windows || ARCHIVES.contains(&library.cuda) => EMPTY_ARCHIVE.into(),
            _ => script(library, real, &support, &implied)?.into(),
        };
        let places = names(library.cuda, windows).into_iter().map(|name| format!("{}/{name}", folder(windows)));
        let above = if library.cuda == "nvvm" { "nvvm/" } else { "" };
        files.extend(places.map(|place| (format!("{above}{place}"), bytes.clone())));
    }
    Ok(files)
}

fn names(library: &str, windows: bool) -> Vec<String> {
    if windows {
        return vec![format!("{library}.lib"), format!("{library}_static.lib")];
    }
    if ARCHIVES.contains(&library) {
        return vec![format!("lib{library}.a")];
    }
    let mut names = vec![format!("lib{library}.so"), format!("lib{library}_static.a")];
    names.extend(STUBS.contains(&library).then(|| format!("stubs/lib{library}.so")));
    names.extend((library == "cufft").then(|| "libcufft_static_nocallback.a".into()));
    names
}

/// For the linker. A program gets only the libraries that it calls.
fn script(library: Library, real: Option<PathBuf>, support: &[PathBuf], implied: &[PathBuf]) -> Result<String> {
    let Some(real) = real else {
        return Ok(format!("/* {WHAT} Nothing takes the place of {} here. */\n", library.cuda));
    };
    let quoted = |files: &mut dyn Iterator<Item = &PathBuf>| {
        let word = |file: &PathBuf| match file.to_str().filter(|name| !name.contains('"')) {
            Some(name) => Ok(format!("\"{name}\"")),
            None => Err(Error::new(format!("a linker script cannot name {}", file.display()), "rename its folder")),
        };
        files.map(word).collect::<Result<Vec<_>>>().map(|words| words.join(" "))
    };
    let shared = quoted(&mut [&real].into_iter().chain(implied.iter().filter(|other| **other != real)))?;
    Ok(format!("/* {WHAT} */\nINPUT({} AS_NEEDED({shared}))\n", quoted(&mut support.iter())?))
}

/// An archive of functions with CUDA's names, each a jump to HIP's. Every library has a member of its own.
fn exports(rocm: &Rocm) -> Result<Vec<u8>> {
    let scratch = crate::host::Scratch::new()?;
    let rows: Vec<[&str; 3]> = build_names::rows(include_str!("../../mappings/linkable.tsv")).collect();
    let (mut sources, mut objects) = (Vec::new(), Vec::new());
    for functions in rows.chunk_by(|one, other| one[0] == other[0]) {
        let mut text = String::new();
        for [_, cuda, hip] in functions {
            // A tail call leaves the arguments where they are, whatever they are.
            let _ =
                writeln!(text, "int {hip}(void);\nint {cuda}(void) {{ __attribute__((musttail)) return {hip}(); }}");
        }
        scratch.write(&format!("{}.c", functions[0][0]), text)?;
        sources.push(format!("{}.c", functions[0][0]));
        objects.push(format!("{}.o", functions[0][0]));
    }
    let run = |command: &mut Command| {
        let program = PathBuf::from(command.get_program());
        let output = command.current_dir(scratch.path()).output().context("run", &program)?;
        output.status.success().then_some(()).ok_or_else(|| {
            let message = format!("{} failed: {}", program.display(), String::from_utf8_lossy(&output.stderr).trim());
            Error::new(message, "check with `hipify-rs doctor` that this ROCm can compile")
        })
    };
    let compiler = rocm.compiler().map_or("amdclang++".into(), |compiler| compiler.path);
    run(Command::new(compiler).args(["-w", "-O2", "-fPIC", "-c", "-x", "c"]).args(sources))?;
    run(Command::new(rocm.tool("llvm-ar").unwrap_or("ar".into())).args(["qcsD", "exports.a"]).args(objects))?;
    let archive = scratch.path().join("exports.a");
    fs::read(&archive).context("read", &archive)
}
