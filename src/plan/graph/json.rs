//! Writes `plan.json` and `compile_commands.json`. docs/building.md describes the first.

use serde::Serialize;

use super::{Graph, Unit};
use crate::paths::{Canonical, with_forward_slashes};
use crate::plan::command::tools::Tools;
use crate::plan::flags::Language;
use crate::plan::spec::Kind;

const FORMAT: u32 = 1;

#[derive(Serialize)]
struct Plan<'a> {
    format: u32,
    platform: &'a str,
    rocm: Option<String>,
    architectures: &'a [String],
    launcher: &'a [String],
    jobs: usize,
    dropped: Vec<Dropped<'a>>,
    targets: Vec<Target<'a>>,
}

#[derive(Serialize)]
struct Dropped<'a> {
    option: &'a str,
    reason: &'a str,
}

#[derive(Serialize)]
struct Target<'a> {
    output: Option<&'a str>,
    kind: Option<Kind>,
    arguments: Option<Vec<&'a String>>,
    units: Vec<Compile<'a>>,
}

#[derive(Serialize)]
struct Compile<'a> {
    source: Option<&'a str>,
    file: &'a str,
    language: Language,
    output: &'a str,
    arguments: Vec<&'a String>,
}

#[derive(Serialize)]
struct Entry<'a> {
    directory: &'a str,
    file: &'a str,
    output: &'a str,
    arguments: Vec<&'a String>,
}

pub fn plan(graph: &Graph, tools: &Tools, jobs: usize) -> Vec<u8> {
    fn compile(unit: &Unit) -> Compile<'_> {
        let Unit { source, file, object, language, command } = unit;
        Compile {
            source: source.as_deref(),
            file,
            language: *language,
            output: object,
            arguments: command.words().collect(),
        }
    }
    let targets = graph.targets.iter().map(|target| Target {
        output: target.linked.as_ref().map(|linked| linked.output.as_str()),
        kind: target.linked.as_ref().map(|linked| linked.kind),
        arguments: target.linked.as_ref().map(|linked| linked.command.words().collect()),
        units: target.units.iter().map(compile).collect(),
    });
    text(&Plan {
        format: FORMAT,
        platform: if tools.windows { "windows" } else { "linux" },
        rocm: tools.rocm().map(|rocm| with_forward_slashes(rocm.root.as_path())),
        architectures: &tools.architectures,
        launcher: &tools.launcher,
        jobs,
        dropped: graph.dropped.iter().map(|(option, reason)| Dropped { option, reason }).collect(),
        targets: targets.collect(),
    })
}

/// The format wants an absolute `directory`, so this is the one file that names where OUT is.
pub fn compile_commands(graph: &Graph, out: &Canonical) -> Vec<u8> {
    let directory = &with_forward_slashes(out.as_path());
    let entries = graph.targets.iter().flat_map(|target| &target.units).map(|unit| Entry {
        directory,
        file: &unit.file,
        output: &unit.object,
        arguments: unit.command.words().collect(),
    });
    text(&entries.collect::<Vec<_>>())
}

fn text(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = serde_json::to_vec_pretty(value).unwrap_or_default();
    bytes.push(b'\n');
    bytes
}
