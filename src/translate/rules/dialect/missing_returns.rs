//! A function that forgets to return its reference, as in `operator+=`. nvcc only warns. Clang drops every
//! call, and `-fno-strict-return` does not cover references.

use memchr::{memchr, memchr3, memmem};

use crate::lex::{Source, Token};
use crate::mappings::Header;
use crate::syntax::Entity;
use crate::translate::{Pass, Phase, Rule};

pub const RULE: Rule = Rule {
    name: "missing_returns",
    task: "tell whether this function returns",
    phase: Phase::Enclose,
    words: &["__device__", "operator"],
    run,
};

/// No head is longer.
const HEAD: usize = 400;

fn run(pass: &mut Pass, words: &[Token]) {
    let mut done = 0;
    for &word in words {
        if let Some(open) = likely_body(pass.source, word).filter(|&open| open > done) {
            done = open;
            pass.attempt(word.range(), |pass| _ = port(pass, open));
        }
    }
}

/// By the bytes alone: the brace after a head that has `&` before its parameters, unless `return` plainly follows.
fn likely_body(source: &Source, word: Token) -> Option<usize> {
    let bytes = source.bytes;
    let rest = &bytes[word.start..bytes.len().min(word.start + HEAD)];
    let open = memchr3(b'{', b';', b'}', rest).filter(|&at| rest[at] == b'{')?;
    let has_reference = match &bytes[word.range()] {
        b"operator" => bytes[..word.start].trim_ascii_end().ends_with(b"&"),
        _ => rest[..memchr(b'(', &rest[..open])?].contains(&b'&'),
    };
    let first_block = &rest[open..memchr(b'}', &rest[open..]).map_or(rest.len(), |end| open + end)];
    let start = word.start + open;
    let returns = || memmem::find_iter(first_block, b"return").any(|at| source.opaque_at(start + at).is_none());
    (has_reference && !returns()).then_some(start)
}

fn port(pass: &mut Pass, open: usize) -> Option<()> {
    let source = pass.source;
    let close = source.partner(Token::punct(b'{', open))?;
    let ends =
        |token: Token| matches!(source.text(token), b"return" | b"throw" | b"static_assert" | b"HIPIFY_NO_RETURN");
    (source.opaque_at(open).is_none() && !source.within(open..close.start).any(ends)).then_some(())?;
    let function = pass.outline.function_at(open + 1).ok()??;
    let head = &source.bytes[function.specifiers.start..function.name.start];
    let is_deduced = function.has_specifier(source, "auto") || function.has_specifier(source, "constexpr");
    let is_its_body = function.entity == Entity::Function && function.body == Some(open + 1..close.start);
    let is_nvccs = pass.may_have_device_code() && !pass.is_hip_code(open);
    let result = head.strip_suffix(&source.bytes[function.qualifier.clone()])?.trim_ascii_end();
    let gives_reference = result.ends_with(b"&") && !result.ends_with(b"&&");
    (is_its_body && is_nvccs && gives_reference && !is_deduced).then(|| {
        pass.edits.insert(close.start, " HIPIFY_NO_RETURN ");
        pass.need(open, Header::NoReturn);
    })
}
