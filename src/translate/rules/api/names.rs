//! Names, by the tables.

use std::ops::Range;

use crate::diagnostic::{Code, Detail, Operands};
use crate::lex::{Source, Token, Verb, is_word_byte};
use crate::mappings::{self, Header, Row, RowKind, Status};
use crate::preprocess::views::DEVICE;
use crate::preprocess::{definition_of, is_only_tested};
use crate::translate::{Name, Pass, Phase, Rule};
use crate::version::Version;

pub const RULE: Rule = Rule { name: "names", task: "translate this name", phase: Phase::Rename, words: &[], run };

fn run(pass: &mut Pass, _: &[Token]) {
    pass.each_name(|_| true, translate);
    for range in pass.source.spliced_words.iter() {
        spliced(pass, range.clone());
    }
}

fn translate(pass: &mut Pass, name: Name) {
    let (source, Name { first, row, .. }) = (pass.source, name);
    let (definition, testing) = (definition_of(source, first), pass.arms.testing_at(first.start));
    // These keep their names, so ours would collide with the project's.
    if row.needs.includes(Header::ApiTensorMap)
        && !row.renames()
        && (definition.is_some() || !pass.lookup.namesakes(row.cuda.as_bytes()).is_empty())
    {
        return;
    }
    if row.status == Status::None {
        // The project may supply what HIP lacks.
        let is_declared = || first == name.last && pass.outline.declared_by(first).is_ok_and(|it| it.is_some());
        if definition.is_some() || is_declared() {
            return pass.facts.declared.extend(pass.arms.is_live(first.start).then(|| row.cuda.to_owned()));
        }
        if testing.is_some_and(|arm| arm.holds[DEVICE].is_none()) && !is_only_tested(source, first) {
            pass.report(Code::DifferentMeaning, first.range(), row.cuda, || {
                let help = "make sure that HIP takes the right arm, or give it one of its own";
                (format!("HIP has no `{}`, so this condition reads it as 0", row.cuda), help.into(), detail(&row))
            });
        }
    } else if definition.is_some_and(|it| it.verb == Verb::Define) && is_alias(source, first, &row) {
        // Renamed, it would define HIP's name as itself, and HIP's may be a macro.
        return;
    }
    if definition.is_none() && testing.is_none() {
        report(pass, &row, name.range());
    }
    rename(pass, &row, name.range());
}

/// A word that a backslash and a line break cut in two.
fn spliced(pass: &mut Pass, range: Range<usize>) {
    let word: Vec<u8> = pass.source.bytes[range.clone()].iter().copied().filter(|&byte| is_word_byte(byte)).collect();
    let row = pass.context.tables.name(&word).filter(|row| row.kind != RowKind::Namespace);
    if let Some(row) = row.filter(|_| !pass.orders.is_off(range.start)) {
        report(pass, &row, range.clone());
        rename(pass, &row, range);
    }
}

/// Leaves a name that an earlier rule has replaced.
fn rename(pass: &mut Pass, row: &Row, range: Range<usize>) {
    pass.need(range.start, row.needs);
    if row.renames() && pass.edits.is_free(range.clone()) {
        pass.edits.replace(range, row.hip.to_owned());
    }
}

/// Whether the `#define` of this name only gives HIP's name for it.
pub fn is_alias(source: &Source, name: Token, row: &Row) -> bool {
    let body: Vec<_> = source.after(name.end).take(2).map(|token| source.text(token)).collect();
    row.renames() && matches!(body[..], [hip] if hip == row.hip.as_bytes() || mappings::is_renamed_to(row.cuda, hip))
}

fn detail(row: &Row) -> Detail {
    match row.cuda {
        name if name.starts_with("cuda/") || name.starts_with("cuda::") => Detail::Libcudacxx,
        _ if row.needs.includes(Header::Wmma) => Detail::Wmma(Operands::Common),
        _ => Detail::None,
    }
}

/// Reports what a user should know about a use of this row.
pub fn report(pass: &mut Pass, row: &Row, range: Range<usize>) {
    let rocm = pass.context.target.rocm;
    if let Some(code) = code(row, rocm) {
        pass.report(code, range, row.cuda, || describe(row, rocm));
    }
}

/// That of the finding which a use of this name gets, if any.
pub fn code(row: &Row, rocm: Version) -> Option<Code> {
    let missing = if row.kind == RowKind::Header { Code::MissingHeader } else { Code::MissingName };
    match row.status {
        Status::None => Some(missing),
        _ if !row.exists_in(rocm) => Some(missing),
        Status::Supported => None,
        Status::Deprecated => Some(Code::DeprecatedName),
        Status::Slow => Some(Code::SlowEmulation),
        Status::Differs => Some(Code::DifferentMeaning),
        Status::Blank => Some(Code::Undecided),
    }
}

fn describe(row: &Row, rocm: Version) -> (String, String, Detail) {
    let (cuda, hip) = (row.cuda, if row.hip.is_empty() { row.cuda } else { row.hip });
    let guard = "put it under `#ifndef __HIP_PLATFORM_AMD__` and give HIP an arm of its own, or map it with --map";
    let (message, help) = match (row.status, row.since, row.removed) {
        (Status::None, ..) => (format!("HIP has no `{cuda}`"), guard.to_owned()),
        (_, Some(since), _) if rocm < since => (
            format!("`{cuda}` becomes `{hip}`, which ROCm {rocm} does not have yet"),
            format!("build with ROCm {since} or later and pass --rocm {since}, or {guard}"),
        ),
        (_, _, Some(removed)) if removed <= rocm && cuda == hip => {
            (format!("ROCm {removed} removed `{hip}`"), guard.to_owned())
        }
        (_, _, Some(removed)) if removed <= rocm => {
            (format!("`{cuda}` becomes `{hip}`, which ROCm {removed} removed"), guard.to_owned())
        }
        (Status::Slow, ..) => (
            format!("`{cuda}` is emulated exactly, but slowly"),
            "where speed matters, give HIP an arm of its own".to_owned(),
        ),
        (Status::Differs, ..) => (
            format!("`{cuda}` does not mean quite the same in HIP"),
            "check that this use does not rely on it".to_owned(),
        ),
        (Status::Blank, ..) => (
            format!("a map gives `{cuda}` an empty replacement, so it was left as it is"),
            "to keep it, map it to itself; to take a name out, map it to a space".to_owned(),
        ),
        _ => (format!("`{cuda}` becomes `{hip}`, which ROCm has deprecated"), "move to its successor".to_owned()),
    };
    (message, if row.note.is_empty() { help } else { row.note.to_owned() }, detail(row))
}
