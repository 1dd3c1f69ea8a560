//! `explain`: what a code means, and what becomes of a name or a header.

use std::fmt::Write;
use std::process::ExitCode;

use super::{FINDINGS, note, print};
use crate::config::Options;
use crate::diagnostic::Code;
use crate::error::Result;
use crate::mappings::{self, Row, Status, Tables, compat};
use crate::report::text::printable;
use crate::version::Version;

#[derive(clap::Args)]
pub struct Args {
    /// A finding's code, a CUDA or HIP name, or a header [default: list the codes]
    name: Option<String>,
    /// The ROCm to answer for [default: the installed one, else the newest known]
    #[arg(long, value_name = "X.Y")]
    rocm: Option<Version>,
    /// Answer for a PyTorch extension
    #[arg(long)]
    torch: bool,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let Some(name) = args.name.as_deref().map(str::trim) else {
        let line = |code: &Code| format!("{:<23}{:<9}{}\n", code.name(), code.severity().name(), code.summary());
        return print(Code::ALL.iter().map(line).collect::<String>()).map(|()| ExitCode::SUCCESS);
    };
    let not_a_code = match name.parse::<Code>() {
        Ok(code) => return print(code.page()).map(|()| ExitCode::SUCCESS),
        Err(why) => why,
    };
    let settings = Options { rocm: args.rocm, torch: args.torch, ..Options::default() }.resolve()?;
    let (tables, rocm) = (Tables::load(&settings)?, settings.target.rocm);
    let name = name.trim_matches(['<', '>', '"']).trim_start_matches("::").trim_end_matches("()");
    let mut answer = crate::translate::explain(name).map(|text| format!("{name}\n  {text}\n")).unwrap_or_default();
    let found = tables.name(name.as_bytes()).map(|row| (row, row.hip.to_owned())).or_else(|| tables.header(name));
    if let Some((row, hip)) = found.filter(|(row, _)| answer.is_empty() || row.status != Status::None) {
        answer += &describe(name, &row, &hip, rocm);
    } else if answer.is_empty() {
        let either_side = mappings::all_rows().filter(|row| row.cuda == name || row.hip == name);
        answer.extend(either_side.map(|row| describe(row.cuda, &row, row.hip, rocm)));
    }
    if !answer.is_empty() {
        return print(answer).map(|()| ExitCode::SUCCESS);
    }
    if name.contains('-') && !name.contains(['.', '/']) {
        note(format_args!("{}; `hipify-rs explain` lists the codes", printable(&not_a_code)));
        return Ok(FINDINGS.into());
    }
    note(format_args!("`{}` is in no table, so hipify-rs does not know whether HIP has it", name.escape_debug()));
    note("  A translation leaves it as it is, and plain `check` does not report it. If it is NVIDIA's, the compile");
    note("  may well fail; `hipify-rs check --compile` finds out, and --map gives it a HIP name.");
    let similar = similar_names(name);
    if !similar.is_empty() {
        note(format_args!("  similar: {}", similar.join(", ")));
    }
    Ok(FINDINGS.into())
}

fn describe(name: &str, row: &Row, hip: &str, rocm: Version) -> String {
    let outcome = match row.status {
        Status::None => "has no HIP equivalent".to_owned(),
        _ if hip.is_empty() && row.needs.is_empty() => "is not needed by HIP".to_owned(),
        _ if hip.is_empty() => "becomes a compatibility header".to_owned(),
        _ if hip == name => "keeps its name".to_owned(),
        _ => format!("becomes {hip}"),
    };
    let mut text = format!("{name} {outcome}\n");
    let mut line = |label: &str, value: &dyn std::fmt::Display| _ = writeln!(text, "  {label:<9}{value}");
    line("kind", &row.kind.name());
    match row.needs.names().next() {
        Some(header) => line("header", &format_args!("{}/{header}", compat::FOLDER)),
        None => line("library", &row.library),
    }
    let status = match row.status {
        Status::None => "none",
        _ if !row.exists_in(rocm) => &format!("not in ROCm {rocm}"),
        Status::Supported => "supported",
        Status::Deprecated => "deprecated",
        Status::Slow => "emulated exactly, but slowly",
        Status::Differs => "ported, with a difference",
        Status::Blank => "left as it is, because a map gives it an empty replacement",
    };
    line("status", &status);
    row.since.iter().for_each(|version| line("since", &format_args!("ROCm {version}")));
    row.removed.iter().for_each(|version| line("removed", &format_args!("ROCm {version}")));
    if row.proof == "unchecked" && row.status != Status::None {
        line("proof", &"not checked against a header");
    }
    if row.library.starts_with("torch") {
        line("applies", &"under --torch");
    }
    if !row.note.is_empty() {
        line("note", &row.note);
    }
    text
}

fn similar_names(name: &str) -> Vec<&'static str> {
    let wanted: String = name.chars().take(128).flat_map(char::to_lowercase).collect();
    let scored =
        mappings::all_rows().map(|row| (strsim::normalized_levenshtein(&wanted, &row.cuda.to_lowercase()), row.cuda));
    let mut close: Vec<_> = scored.filter(|(score, _)| *score > 0.7).collect();
    close.sort_by(|a, b| b.0.total_cmp(&a.0));
    close.dedup();
    close.into_iter().take(4).map(|(_, name)| name).collect()
}
