//! Each folder here tests one rule. The binary translates and checks its `input/`, with the flags in `flags` if there
//! is such a file, one a line. The result must equal `snapshot.txt`, which `UPDATE_EXPECT=1` rewrites.

use std::fs;
use std::panic::catch_unwind;
use std::path::Path;
use std::process::Command;

use expect_test::expect_file;
use serde::Deserialize;
use walkdir::{DirEntry, WalkDir};

/// Stated, so that the machine's ROCm has no say.
const ROCM: &str = "--rocm=7.2";

#[test]
fn each_rule_gives_its_snapshot() {
    let root = dunce::canonicalize(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/rules")).unwrap();
    let entries = WalkDir::new(root).min_depth(1).max_depth(1).sort_by_file_name().into_iter().map(Result::unwrap);
    let rules: Vec<_> = entries.filter(|entry| entry.file_type().is_dir()).collect();
    assert!(!rules.is_empty());

    let differs = |rule: &&DirEntry| {
        let folder = rule.path();
        println!("== {}", rule.file_name().display());
        catch_unwind(|| expect_file![folder.join("snapshot.txt")].assert_eq(&snapshot(folder))).is_err()
    };
    let differing: Vec<_> = rules.iter().filter(differs).map(|rule| rule.file_name().to_string_lossy()).collect();
    assert!(differing.is_empty(), "these differ from their snapshots: {}", differing.join(", "));
}

/// Works on a copy beside the output, because `#line` holds the way from one to the other.
fn snapshot(rule: &Path) -> String {
    let scratch = tempfile::tempdir().unwrap();
    let (input, out) = (scratch.path().join("input"), scratch.path().join("out"));
    for name in files(&rule.join("input")) {
        let copy = input.join(&name);
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(rule.join("input").join(name), copy).unwrap();
    }
    let flags = fs::read_to_string(rule.join("flags")).unwrap_or_default();
    run(&input, &["-o", "../out"], &flags);
    let report = run(&input, &["check", "--format=json", "--fail-on=never"], &flags);
    format!("{}==== findings\n{}", translations(&out), findings(serde_json::from_slice(&report).unwrap()))
}

/// The relative path of each file below `folder`, with `/` on every system.
fn files(folder: &Path) -> impl Iterator<Item = String> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    let name = move |file: DirEntry| file.path().strip_prefix(folder).unwrap().to_str().unwrap().replace('\\', "/");
    entries.filter(|entry| entry.file_type().is_file()).map(name)
}

/// Runs in `input`, so that each finding's path is relative to it.
fn run(input: &Path, args: &[&str], flags: &str) -> Vec<u8> {
    let rocm = (!flags.lines().any(|flag| flag.starts_with("--rocm"))).then_some(ROCM);
    let mut command = Command::new(env!("CARGO_BIN_EXE_hipify-rs"));
    command.current_dir(input).args(args).args([".", "--no-config"]).args(rocm).args(flags.lines());
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn translations(out: &Path) -> String {
    let is_translation =
        |name: &String| !name.starts_with('.') && !name.starts_with("_hipify/") && !name.starts_with("hipify.");
    // Git would take a snapshot with a NUL for binary, and show no difference.
    let text = |name: &str| fs::read_to_string(out.join(name)).unwrap().replace('\0', "\\0");
    files(out).filter(is_translation).map(|name| format!("==== {name}\n{}\n", text(&name))).collect()
}

#[derive(Deserialize)]
struct Report {
    findings: Vec<Finding>,
}

#[derive(Deserialize)]
struct Finding {
    code: String,
    subject: String,
    message: String,
    places: Vec<Place>,
}

/// A finding about a whole file has no line.
#[derive(Deserialize)]
struct Place {
    path: String,
    line: Option<u32>,
    column: Option<u32>,
}

/// One line for each place, in the order of the input.
fn findings(report: Report) -> String {
    let mut lines = Vec::new();
    for Finding { code, subject, message, places } in report.findings {
        for Place { path, line, column } in places {
            let position = line.zip(column).map(|(line, column)| format!(":{line}:{column}")).unwrap_or_default();
            let path = path.replace('\\', "/");
            let text = format!("{path}{position}: {code} [{subject}] {message}\n");
            lines.push((path, line, column, text));
        }
    }
    lines.sort();
    lines.into_iter().map(|(.., text)| text).collect()
}
