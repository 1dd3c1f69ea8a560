//! Names, by the tables.

use std::ops::Range;

use super::{collisions, guards, merged, removals, syntax};
use crate::diagnostic::Code;
use crate::lex::{Kind, Source, Token, Tokens, Verb};
use crate::mappings::{Row, Status};
use crate::translate::pass::Pass;
use crate::version::Version;

/// The most parts that a qualified name in the tables has.
const MOST_PARTS: usize = 6;

pub fn word(pass: &mut Pass, word: Token) {
    let Some((row, last)) = longest_match(pass, word) else { return };
    let source = pass.source;
    pass.done = last.end;
    let whole = Token { end: last.end, ..word };
    let definition = syntax::definition_of(source, word);
    if row.status == Status::None {
        if definition.is_some() || is_declared(source, word, &row) {
            if pass.arms.is_live(word.start) {
                pass.facts.declared.push(row.cuda.to_owned());
            }
            return;
        }
        guards::missing(pass, word, row.cuda);
    } else if definition.is_some_and(|d| d.verb == Verb::Define) && row.renames() && is_alias(source, word, row.hip) {
        // Renamed, it would define HIP's name as itself, and HIP's may be a macro.
        pass.memory.aliased.insert(source.text(word));
        return;
    }
    let is_asked_for = definition.is_none() && removals::name(pass, &row, word);
    if definition.is_none() && !is_asked_for && pass.arms.testing_at(word.start).is_none() {
        report(pass, &row, whole.range());
    }
    pass.need(word.start, row.needs);
    if !row.needs.is_empty() && row.kind == "function" && word == last && !collisions::is_listed(row.cuda) {
        collisions::function(pass, word);
    }
    if !merged::handles(pass, word, &row) && row.renames() {
        pass.edits.replace(whole.range(), row.hip.to_owned());
    }
}

pub fn spliced_words(pass: &mut Pass) {
    let source = pass.source;
    for range in source.spliced_words.iter() {
        let word: Vec<u8> =
            source.bytes[range.clone()].iter().copied().filter(|&byte| crate::lex::is_word_byte(byte)).collect();
        if let Some(row) =
            pass.context.tables.name(&word).filter(|row| row.kind != "namespace" && !pass.is_off(range.start))
        {
            report(pass, &row, range.clone());
            pass.need(range.start, row.needs);
            if row.renames() {
                pass.edits.replace(range.clone(), row.hip.to_owned());
            }
        }
    }
}

/// The row of the longest name that starts with `word`, and that name's last word.
fn longest_match<'a>(pass: &Pass<'a>, word: Token) -> Option<(Row<'a>, Token)> {
    let (source, tables) = (pass.source, &pass.context.tables);
    let fitting =
        |name: &[u8], last: Token| tables.name(name).filter(|row| fits(source, row, word, last)).zip(Some(last));
    let mut best = fitting(source.text(word), word);
    let mut tokens = Tokens::new(source.bytes, word.end..source.bytes.len());
    let mut name = Vec::new();
    for _ in 1..MOST_PARTS {
        let Some(part) = tokens.eat_scope().then(|| tokens.next()).flatten().filter(|token| token.kind == Kind::Word)
        else {
            break;
        };
        if name.is_empty() {
            name.extend(source.text(word));
        }
        name.extend([b"::", source.text(part)].concat());
        best = fitting(&name, part).or(best);
    }
    best
}

fn fits(source: &Source, row: &Row, first: Token, last: Token) -> bool {
    match row.kind {
        "member" => source.follows(first, ".") || source.follows(first, "->"),
        "namespace" => source.precedes(last, "::") || names_namespace(source, first, last),
        _ => true,
    }
}

/// `using namespace X`, `namespace X {` or `namespace Y = X`. An alias called X is the project's own.
pub fn names_namespace(source: &Source, first: Token, last: Token) -> bool {
    let mut before = source.before(first).take(8).skip_while(|token| token.is(b':'));
    match before.next() {
        Some(token) if token.is(b'=') => source.says(before.nth(1), "namespace"),
        token => source.says(token, "namespace") && !source.precedes(last, "="),
    }
}

fn is_alias(source: &Source, name: Token, hip: &str) -> bool {
    source.after(name.end).map(|token| source.text(token)).eq([hip.as_bytes()])
}

/// Whether the project supplies here what HIP lacks.
fn is_declared(source: &Source, word: Token, row: &Row) -> bool {
    if row.kind != "type" {
        return syntax::follows_type(source, word) || row.kind == "constant" && is_enumerator(source, word);
    }
    let last = source.previous(word);
    let named_by_typedef = last.is_some_and(|last| last.kind == Kind::Word || last.is(b'*') || last.is(b'}'));
    source.next(word).is_some_and(|next| match next.kind {
        Kind::Punct(b';') => named_by_typedef && !source.says(last, "struct") && !source.says(last, "typename"),
        Kind::Punct(b'=') => source.says(last, "using"),
        Kind::Punct(b'{') => ["struct", "class", "enum", "union"].iter().any(|keyword| source.says(last, keyword)),
        _ => false,
    })
}

fn is_enumerator(source: &Source, word: Token) -> bool {
    (source.follows(word, "{") || source.follows(word, ","))
        && source.precedes(word, "=")
        && !source.precedes(word, "==")
}

/// Reports what a user should know about a use of this row.
pub fn report(pass: &mut Pass, row: &Row, range: Range<usize>) {
    let rocm = pass.context.target.rocm;
    let missing = if row.kind == "header" { Code::MissingHeader } else { Code::MissingName };
    let code = match row.status {
        Status::None => missing,
        _ if !row.exists_in(rocm) => missing,
        Status::Supported => return,
        Status::Deprecated => Code::DeprecatedName,
        Status::Slow => Code::SlowEmulation,
        Status::Differs => Code::DifferentMeaning,
    };
    pass.report(code, range, row.cuda, || describe(row, rocm));
}

fn describe(row: &Row, rocm: Version) -> (String, String) {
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
        _ => (format!("`{cuda}` becomes `{hip}`, which ROCm has deprecated"), "move to its successor".to_owned()),
    };
    (message, if row.note.is_empty() { help } else { row.note.to_owned() })
}
