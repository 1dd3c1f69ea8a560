//! What the runtime takes from ROCm's headers: the names of errors, and of all the functions that it may be asked for.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use crate::toolchain::entries;

/// The libraries that a simulated program must not load, because they would call the real runtime. Each has its
/// headers in a folder of its name.
pub const LIBRARIES: [&str; 16] = [
    "hipblas",
    "hipblaslt",
    "hipfft",
    "hiprand",
    "hipsolver",
    "hipsparse",
    "hipsparselt",
    "hiptensor",
    "rocblas",
    "rocfft",
    "rocrand",
    "rocsolver",
    "rocsparse",
    "rccl",
    "miopen",
    "MIOpen",
];
const PREFIXES: [&str; 4] = ["hip", "roc", "nccl", "miopen"];

fn headers(includes: &[PathBuf], folder: &str, keep: impl Fn(&str) -> bool + Copy) -> String {
    let files = includes.iter().flat_map(|include| entries(&include.join(folder), keep));
    files.filter_map(|file| fs::read_to_string(file).ok()).collect()
}

/// Each word, with what follows it.
fn words(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut rest = text;
    std::iter::from_fn(move || {
        let start = &rest[rest.find(is_word)?..];
        let (word, after) = start.split_at(start.find(|c| !is_word(c)).unwrap_or(start.len()));
        rest = after;
        Some((word, after.trim_start()))
    })
}

/// Lines of `ERROR(name)`.
pub fn errors(includes: &[PathBuf]) -> String {
    let text = headers(includes, "hip", |name| name == "hip_runtime_api.h");
    let defined = text.lines().filter_map(|line| words(line).next()).filter(|(_, after)| after.starts_with('='));
    defined.filter(|(word, _)| word.starts_with("hipError")).map(|(word, _)| format!("ERROR({word})\n")).collect()
}

/// Assembly with a weak definition of each function, which stops the program with its name.
pub fn functions(includes: &[PathBuf]) -> String {
    let mut text = headers(includes, "hip", |name| name.ends_with(".h") && name != "hiprtc.h");
    text += &headers(includes, "hip/amd_detail", |name| name.ends_with("_api.h") || name.ends_with("_interop.h"));
    for folder in LIBRARIES.iter().flat_map(|name| [name.to_string(), format!("{name}/internal")]) {
        text += &headers(includes, &folder, |name| name.ends_with(".h"));
    }
    // hipRTC needs no GPU, so the real one serves.
    let is_theirs = |word: &str| PREFIXES.iter().any(|it| word.starts_with(it)) && !word.starts_with("hiprtc");
    let called =
        words(&text).filter(|(word, after)| is_theirs(word) && (after.starts_with('(') || word.ends_with("R0600")));
    let names: BTreeSet<_> = called.map(|(word, _)| word).collect();
    let mut assembly = String::from(".section .note.GNU-stack,\"\",@progbits\n.text\n");
    for name in &names {
        let _ = writeln!(assembly, ".weak {name}\n.type {name},@function\n{name}:");
        let _ = match name.strip_suffix("_spt").filter(|plain| names.contains(plain)) {
            Some(plain) => {
                writeln!(assembly, "mov sim_per_thread@gottpoff(%rip), %r11\nmovb $1, %fs:(%r11)\njmp {plain}@PLT")
            }
            None => writeln!(assembly, "lea 1f(%rip), %rdi\njmp sim_missing@PLT\n1: .asciz \"{name}\""),
        };
    }
    assembly
}
