//! The tables of nvcc's options, and of the host compiler's.

use std::sync::LazyLock;

use crate::mappings::build_names::rows;

/// One row of `nvcc.tsv`. An empty field is `-` there.
#[derive(Debug)]
pub struct Row {
    pub option: &'static str,
    pub short: &'static str,
    pub takes: &'static str,
    /// The one value that this row is for.
    pub value: &'static str,
    pub action: &'static str,
    pub result: &'static str,
    pub note: &'static str,
}

pub static OPTIONS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let row = |[option, short, takes, value, action, result, note]: [_; 7]| Row {
        option,
        short,
        takes,
        value,
        action,
        result,
        note,
    };
    rows(include_str!("../../../mappings/nvcc.tsv")).map(row).collect()
});

/// The option that `arg` spells, and the value joined to it.
pub fn option(arg: &str) -> Option<(&'static Row, Option<&str>)> {
    let named = |name: &str| OPTIONS.iter().find(|row| row.option == name || row.short == name);
    let (name, value) = arg.split_once('=').map_or((arg, None), |(name, value)| (name, Some(value)));
    if let Some(row) = named(name) {
        return (value.is_none() || !row.takes.is_empty()).then_some((row, value));
    }
    let (letter, rest) = arg.split_at_checked(2)?;
    let joins = match letter {
        "-D" | "-U" | "-I" | "-L" | "-l" | "-O" => true,
        "-t" => rest.bytes().all(|byte| byte.is_ascii_digit()),
        _ => false,
    };
    joins.then_some((named(letter)?, Some(rest)))
}

/// The row of an option for one value, or the values that it allows.
pub fn for_value(option: &Row, value: &str) -> Result<&'static Row, Vec<&'static str>> {
    let rows = || OPTIONS.iter().filter(|row| row.option == option.option);
    let found = rows().find(|row| row.value == value).or_else(|| rows().find(|row| row.value.is_empty()));
    found.ok_or_else(|| rows().map(|row| row.value).collect())
}

/// The names of the options that clang does not have, or reads as something else.
pub fn nvccs_own_options() -> Vec<&'static str> {
    const SHARED: &str = "-D -U -I -L -l -O -M -MD -MF -MM -MMD -MP -MT -Werror -Wno-deprecated-declarations -Wreorder \
        -Xlinker -fgpu-rdc -fno-gpu-rdc -ftemplate-backtrace-limit -ftemplate-depth -g -include -isystem -m64 -pg -std \
        --std -save-temps --save-temps --offload-arch -v --verbose -w -x";
    let names = OPTIONS.iter().flat_map(|row| [row.option, row.short]);
    names.filter(|name| !name.is_empty() && !SHARED.split(' ').any(|shared| shared == *name)).collect()
}

/// Where a flag for the host compiler goes.
#[derive(Debug, PartialEq, Eq)]
pub struct HostFlag {
    /// What clang gets in its place for a CUDA file.
    pub hip: Vec<String>,
    pub compiles: bool,
    pub links: bool,
}

pub fn host_flag(flag: &str) -> HostFlag {
    let matches = rows(include_str!("../../../mappings/nvcc-host.tsv")).filter_map(|[pattern, hip, link, _]| {
        let rest = match pattern.strip_suffix('*') {
            Some(prefix) => flag.strip_prefix(prefix)?,
            None => (pattern == flag).then_some("")?,
        };
        Some((rest, hip, link))
    });
    match matches.min_by_key(|(rest, ..)| rest.len()) {
        Some((rest, hip, link)) => HostFlag { hip: fill(hip, rest), compiles: link != "only", links: !link.is_empty() },
        None => HostFlag { hip: vec![flag.to_owned()], compiles: true, links: false },
    }
}

/// The words of a `result` cell, with `value` for `{}`.
pub fn fill(template: &str, value: &str) -> Vec<String> {
    template.split_whitespace().map(|word| word.replace("{}", value)).collect()
}

/// What `nvcc --help` prints.
pub fn help() -> String {
    let line = |row: &Row| {
        let fate = match row.action {
            "drop" => "Dropped".into(),
            "refuse" => "Refused".into(),
            "hip" | "default" | "link" | "host" if row.result != "{}" => {
                format!("Becomes {}", row.result.replace("{}", "VALUE"))
            }
            _ => "Supported".to_owned(),
        };
        let value = if row.value.is_empty() && !row.takes.is_empty() { "VALUE" } else { row.value };
        let note = if row.note.is_empty() { String::new() } else { format!(" {}.", row.note) };
        format!("{}\n    {fate}.{note}\n", format!("{}, {} {value}", row.option, row.short).trim_end())
    };
    let head = "Usage: hipify-rs nvcc [OPTIONS] FILE...\n\nTakes nvcc's command line, and builds for AMD GPUs. \
                Name them with -arch=gfx942 or PYTORCH_ROCM_ARCH.\n\n";
    [head.to_owned()].into_iter().chain(OPTIONS.iter().map(line)).collect()
}
