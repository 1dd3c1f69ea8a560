//! Files that are no whole source text.

use crate::diagnostic::Code;
use crate::lex::Token;
use crate::translate::{Pass, Phase, Rule};

pub const RULE: Rule = Rule { name: "malformed", task: "read this file", phase: Phase::Review, words: &[], run };

/// Binary formats show themselves early.
const HEAD: usize = 1024;

fn run(pass: &mut Pass, _: &[Token]) {
    let bytes = pass.source.bytes;
    if let Some(at) = pass.source.unterminated {
        pass.report(Code::MalformedSource, at..at + 2, "unterminated", || {
            ("this comment or raw string never ends, so nothing after it was translated".into(), "close it".into())
        });
    }
    if let Some(at) = memchr::memchr(0, &bytes[..bytes.len().min(HEAD)]) {
        pass.report(Code::MalformedSource, at..at + 1, "binary", || {
            ("this looks like binary data, not source text".into(), "save it as text, or pass --exclude for it".into())
        });
    }
}
