//! Drops the findings that a comment asks to ignore.

use crate::diagnostic::Code;
use crate::lex::Token;
use crate::translate::{Pass, Phase, Rule};

pub const RULE: Rule = Rule { name: "silence", task: "read this order", phase: Phase::Silence, words: &[], run };

fn run(pass: &mut Pass, _: &[Token]) {
    if pass.occurrences.is_empty() {
        return;
    }
    pass.occurrences.retain(|(range, finding)| !pass.orders.ignores(pass.findings[*finding].code, range.start));
    for unknown in std::mem::take(&mut pass.orders.unknown_codes) {
        pass.report(Code::MalformedSource, unknown.place, &unknown.name, || {
            (unknown.complaint, "write `hipify-rs: ignore[CODE]` with the code that the finding shows".into())
        });
    }
}
