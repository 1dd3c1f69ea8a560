//! Two CUDA names that become one in HIP: as `case` labels, and as the types that overloads tell apart.

use rustc_hash::FxHashMap;

use super::syntax;
use crate::diagnostic::Code;
use crate::lex::{Kind, Source, Token};
use crate::mappings::{self, Needs, Row};
use crate::translate::pass::Pass;

#[derive(Default)]
pub struct Seen<'a> {
    /// By the `switch`'s brace and the HIP value: the first label.
    labels: FxHashMap<(Option<usize>, &'a str), (&'a str, usize)>,
    /// By a function's name and HIP parameter types: the first definition's CUDA types.
    definitions: FxHashMap<String, (String, usize)>,
}

/// True if the word's replacement is taken care of.
pub fn handles<'a>(pass: &mut Pass<'a>, word: Token, row: &Row<'a>) -> bool {
    if !row.renames() {
        return false;
    }
    match row.kind {
        "constant" | "macro" if repeated_label(pass, word, row) => return true,
        "type" => parameter(pass, word, row),
        _ => {}
    }
    driver_result(pass, word, row)
}

fn is_driver_result_type(name: &str) -> bool {
    matches!(name, "CUresult" | "cudaError_enum")
}

/// Where the project overloads on both kinds of result, the driver's gets a type of its own again.
fn driver_result(pass: &mut Pass, word: Token, row: &Row) -> bool {
    let source = pass.source;
    let is_call = row.kind == "function" && mappings::is_in_library(row.cuda, "driver");
    let is_code = row.cuda == "CUDA_SUCCESS" || row.cuda.starts_with("CUDA_ERROR_");
    if !is_call && !is_code && !is_driver_result_type(row.cuda) {
        return false;
    }
    pass.facts.uses_driver_results = true;
    if !pass.input.distinct_results
        || syntax::definition_of(source, word).is_some()
        || pass.arms.testing_at(word.start).is_some()
    {
        return false;
    }
    let text = match source.arguments(word) {
        Some((_, close)) if is_call && !syntax::follows_type(source, word) => {
            pass.edits.insert(close.end, ")");
            format!("hipify_driver({}", row.hip)
        }
        _ if is_call => return false,
        _ if is_code => format!("hipify_driver({})", row.hip),
        _ => "hipify_CUresult".to_owned(),
    };
    pass.edits.replace(word.range(), text);
    pass.need(word.start, Needs::named("driver_result.h"));
    true
}

/// Notes a type in a function's parameters or a specialization's arguments.
fn parameter(pass: &mut Pass, word: Token, row: &Row) {
    let source = pass.source;
    let in_list = |token: &Token| matches!(token.kind, Kind::Word | Kind::Punct(b',' | b'*' | b'&' | b':'));
    let Some(open) =
        source.before(word).take(24).find(|token| !in_list(token)).filter(|token| token.is(b'(') || token.is(b'<'))
    else {
        return;
    };
    let name = source.before(open).take(4).find(|token| token.kind == Kind::Word);
    let Some(name) = name.filter(|&name| syntax::follows_type(source, name) || source.follows(name, "&")) else {
        return;
    };
    if is_driver_result_type(row.cuda) || matches!(row.cuda, "cudaError_t" | "cudaError") {
        if pass.arms.is_live(word.start) {
            pass.facts.result_takers.push((source.string(name), is_driver_result_type(row.cuda)));
        }
    } else if open.is(b'(') && source.partner(open).is_some_and(|close| syntax::body_follows(source, close)) {
        overload(pass, name, open);
    }
}

fn overload(pass: &mut Pass, name: Token, open: Token) {
    let (source, tables) = (pass.source, &pass.context.tables);
    let Some(parts) = syntax::parts(source, open).filter(|_| pass.arms.is_live(name.start)) else { return };
    let spell = |as_hip: bool| {
        let word = |&token: &Token| match tables.name(source.text(token)).filter(Row::renames) {
            Some(row) if as_hip => row.hip.to_owned(),
            _ => source.string(token),
        };
        let types = parts.iter().map(|part| without_name(source, part).iter().map(word).collect::<Vec<_>>().join(" "));
        format!("{}({})", source.string(name), types.collect::<Vec<_>>().join(", "))
    };
    let (cuda, hip) = (spell(false), spell(true));
    let (first, at) = pass.memory.merged.definitions.entry(hip.clone()).or_insert((cuda.clone(), name.start)).clone();
    let other = Token { start: at, ..name };
    if first != cuda
        && !pass.arms.exclude_each_other(at, name.start)
        && source.enclosing(name) == source.enclosing(other)
    {
        pass.report(Code::MergedTypes, name.range(), &hip, || {
            let help = "give the two functions different names, or put one under `#ifndef __HIP_PLATFORM_AMD__`";
            (format!("`{first}` and `{cuda}` both become `{hip}`"), help.into())
        });
    }
}

fn without_name<'t>(source: &Source, parameter: &'t [Token]) -> &'t [Token] {
    match parameter {
        [rest @ .., before, last]
            if last.kind == Kind::Word
                && !before.is(b':')
                && !(rest.is_empty() && source.text(*before) == b"const") =>
        {
            &parameter[..parameter.len() - 1]
        }
        _ => parameter,
    }
}

/// The extent of `case WORD:`, or of `MACRO(WORD)` where the file's macro makes a whole case of it.
fn label(pass: &Pass, word: Token) -> Option<std::ops::Range<usize>> {
    let source = pass.source;
    let last = source.previous(word)?;
    if source.text(last) == b"case" {
        return source.next(word).filter(|colon| colon.is(b':')).map(|colon| last.start..colon.end);
    }
    let name = source.previous(last).filter(|_| last.is(b'(') && source.directive_at(word.start).is_none())?;
    let own = syntax::own_macro(pass, source.text(name))?;
    let mut body = source.after(own.body);
    let makes_case = source.says(body.next(), "case")
        && body.next().map(|t| source.text(t)) == own.parameters.first().map(|&t| source.text(t));
    let leaves = body.take(64).any(|token| matches!(source.text(token), b"return" | b"break"));
    (makes_case && leaves).then(|| source.partner(last)).flatten().map(|close| name.start..close.end)
}

fn repeated_label<'a>(pass: &mut Pass<'a>, word: Token, row: &Row<'a>) -> bool {
    let source = pass.source;
    let Some(range) = label(pass, word).filter(|_| pass.arms.is_live(word.start)) else { return false };
    let switch =
        source.enclosing(word).and_then(|open| if open.is(b'(') { source.enclosing(open) } else { Some(open) });
    let key = (switch.map(|brace| brace.start), mappings::canonical_enumerator(row.hip));
    let (first, at) = *pass.memory.merged.labels.entry(key).or_insert((row.cuda, word.start));
    if first == row.cuda || switch.is_none() || pass.arms.exclude_each_other(at, word.start) {
        return false;
    }
    // The empty statement keeps a label before this one from ending the block.
    pass.edits.replace(range.clone(), format!("/* {}: the same as {first} in HIP */;", row.cuda));
    let between = source.after(at).take(64).take_while(|token| token.start < range.start).collect::<Vec<_>>();
    let shares_code = between.len() < 64 && between.iter().all(|token| token.kind == Kind::Word || token.is(b':'));
    if !shares_code {
        pass.report(Code::DifferentMeaning, word.range(), row.cuda, || {
            let message = format!(
                "`{first}` and `{}` are both `{}` in HIP, so only the first case is ever taken",
                row.cuda, key.1
            );
            (message, "make sure that the first case suits both".into())
        });
    }
    true
}
