//! Edits to the condition of an `#if`.

use crate::edit::Edits;
use crate::lex::{Directive, Source, Verb};

/// Makes the condition `prefix(condition)suffix`.
pub fn wrap(source: &Source, edits: &mut Edits, directive: &Directive, prefix: &str, suffix: &str) {
    let tokens = directive.tokens(source.bytes);
    let Some((first, last)) = tokens.peek().zip(tokens.last()) else { return };
    if let Some(test) = defined_test(directive) {
        let verb_length = if test == "defined" { "def".len() } else { "ndef".len() };
        edits.replace(directive.body - verb_length..directive.body, "");
    }
    let space = if first.start == directive.body { " " } else { "" };
    edits.insert(first.start, format!("{space}{prefix}{}(", defined_test(directive).unwrap_or("")));
    edits.insert(last.end, format!("){suffix}"));
}

/// What `#ifdef` or `#ifndef` stands for.
pub fn defined_test(directive: &Directive) -> Option<&'static str> {
    match directive.verb {
        Verb::IfDefined(wanted) | Verb::ElifDefined(wanted) => Some(if wanted { "defined" } else { "!defined" }),
        _ => None,
    }
}
