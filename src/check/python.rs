//! Python that asks for NVIDIA's compute capability at run time. On ROCm it gets AMD's numbers, and chooses by them.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;
use walkdir::{DirEntry, WalkDir};

use crate::config::Settings;
use crate::diagnostic::{Code, Finding, Locator};
use crate::lex::encoding;
use crate::paths::{Canonical, spelled_from};

/// Comments and strings, which are passed over, and then the questions.
const PATTERN: &str = r#"(?sx-u)
    \#[^\n]* | """(?:\\.|.)*?""" | '''(?:\\.|.)*?''' | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*'
    | (?<question> \bget_device_capability\s*\( | \bget_device_properties\b | \.major\b
        | \bnvmlDeviceGetCudaComputeCapability\b)"#;
/// A file that has one of these tells ROCm from CUDA, and is taken to know what the numbers mean.
const AWARE: [&str; 5] = ["version.hip", "is_hip", "is_rocm", "IS_ROCM", "gcnArchName"];

/// The Python files in the folders of `settings`, but for build scripts: `run --cuda --torch` answers those.
pub fn files(settings: &Settings) -> Vec<PathBuf> {
    let here = Canonical::existing(".").ok();
    let base = settings.file.as_ref().map(|file| &file.folder).or(here.as_ref());
    let mut found = Vec::new();
    for top in settings.sources.iter().filter(|source| source.is_dir()) {
        let spellings = |path: &Path| {
            let inner = crate::paths::with_forward_slashes(path.strip_prefix(top).unwrap_or(path));
            [base.map_or(inner.clone(), |base| spelled_from(path, base)), inner]
        };
        let enters = |entry: &DirEntry| {
            let (name, [one, other]) = (entry.file_name().to_string_lossy(), spellings(entry.path()));
            let is_generated = || ["pyvenv.cfg", "conda-meta"].iter().any(|mark| entry.path().join(mark).exists());
            let is_wanted = match entry.file_type().is_dir() {
                true => !name.starts_with('.') && name != "build" && !is_generated(),
                false => name.ends_with(".py") && name != "setup.py" && settings.selection.includes(&[&one, &other]),
            };
            entry.depth() == 0 || is_wanted && !settings.selection.excludes(&[&one, &other])
        };
        let entries = WalkDir::new(top).into_iter().filter_entry(enters).flatten();
        found.extend(entries.filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path));
    }
    found.sort();
    found.dedup();
    found
}

pub fn finding(original: &[u8]) -> Option<Finding> {
    static TOKENS: LazyLock<Regex> = LazyLock::new(|| Regex::new(PATTERN).expect("a valid pattern"));
    let text = encoding::text(original).into_bytes();
    let asks = ["get_device_capability", "get_device_properties", "ComputeCapability"];
    if !asks.iter().any(|word| text.contains_str(word)) || AWARE.iter().any(|word| text.contains_str(word)) {
        return None;
    }
    let mut finding = Finding::new(
        Code::PythonCapability,
        "compute capability",
        "on an AMD GPU this gives AMD's numbers, such as 9.4 for gfx942, and not the capability that the kernels are built as",
        "where `torch.version.hip` is set, choose as for the stated GPU (--cuda-arch, by default 8.0)",
    );
    let (mut locator, mut has_properties) = (Locator::new(&text, 0), false);
    for question in TOKENS.captures_iter(&text).filter_map(|found| found.name("question")) {
        let word = question.as_bytes();
        has_properties |= word == b"get_device_properties";
        let is_versions =
            word == b".major" && (!has_properties || owner(&text[..question.start()]).contains_str("version"));
        if word != b"get_device_properties" && !is_versions && !is_silenced(&text, question.start()) {
            let name = word.trim_end_with(|c| c == '(' || c.is_whitespace());
            finding.places.push(locator.place(question.start()..question.start() + name.len(), true));
        }
    }
    Some(finding).filter(|finding| !finding.places.is_empty())
}

/// The end of `before`, back to a blank and in lower case.
fn owner(before: &[u8]) -> Vec<u8> {
    let length = before.iter().rev().take(80).take_while(|byte| !byte.is_ascii_whitespace()).count();
    before[before.len() - length..].to_ascii_lowercase()
}

/// By a comment on the line, or on one of its own above.
fn is_silenced(text: &[u8], at: usize) -> bool {
    let silences = |line: &[u8]| {
        let Some((_, order)) = line.split_once_str("# hipify-rs: ignore") else { return false };
        !order.starts_with(b"[") || order.contains_str(Code::PythonCapability.name())
    };
    let (near, far) = (at.saturating_sub(1000), text.len().min(at + 1000));
    let above = text[near..at].rsplit_str("\n").nth(1).filter(|line| line.trim_start().starts_with(b"#"));
    text[at..far].lines().next().into_iter().chain(above).any(silences)
}

#[test]
fn only_questions_in_code_are_reported() {
    let lines =
        |text: &str| finding(text.as_bytes()).iter().flat_map(|it| &it.places).map(|it| it.line).collect::<Vec<_>>();
    let text = "'''get_device_capability()\n'''\nif cuda.get_device_capability(0) >= (9, 0): pass # get_device_capability(\n\
        a = tag.major\np = cuda.get_device_properties(0)\nb = p.major, sys.version_info.major, 'p.major'\n\
        # hipify-rs: ignore\nc = p.major\nd = p.major  # hipify-rs: ignore[python-capability]\ne = p.major  # hipify-rs: ignore[lockstep]\n";
    assert_eq!(lines(text), [3, 6, 10]);
    assert_eq!(lines(&format!("{text}if torch.version.hip: pass")), [0; 0]);
}
