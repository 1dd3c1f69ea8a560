//! Inline PTX.

use bstr::ByteSlice;

use crate::diagnostic::Code;
use crate::lex::{Kind, Source, Token};
use crate::mappings::Needs;
use crate::ptx::{self, Verdict};
use crate::translate::arms::lanes::DEVICE;
use crate::translate::pass::Pass;

pub fn statement(pass: &mut Pass, word: Token) -> bool {
    let source = pass.source;
    if pass.is_hip_code(word.start) || pass.arms.is_disabled(word.start) || is_label(source, word) {
        return true;
    }
    let Some(port) = ptx::port(source.bytes, word.start..source.reach(word.start), &mut pass.edits) else {
        return true;
    };
    port.headers.iter().for_each(|header| pass.need(word.start, Needs::named(header)));
    let own_arm = "give HIP an arm of its own under `#ifdef __HIP_PLATFORM_AMD__`";
    let range = word.start..port.end;
    match &port.verdict {
        Verdict::Exact => {}
        // The host pass makes no code of PTX.
        _ if !pass.arms.may_reach(word.start, DEVICE) => {}
        Verdict::Slow { instruction } => pass.report(Code::SlowEmulation, range, family(instruction), || {
            (
                format!("PTX `{}` is emulated exactly, but slowly", family(instruction)),
                format!("where speed matters, {own_arm}"),
            )
        }),
        Verdict::Differs { instruction, how } => {
            pass.report(Code::DifferentMeaning, range, family(instruction), || {
                (
                    format!("PTX `{}` is ported, but {how}", family(instruction)),
                    format!("if this code relies on that, {own_arm}"),
                )
            })
        }
        Verdict::Unported { instruction, why } => pass.report(Code::UnportedPtx, range, family(instruction), || {
            (
                format!("cannot port PTX `{}`: {why}", family(instruction)),
                format!("{own_arm}; the compile fails if this is reached"),
            )
        }),
    }
    true
}

/// `asm("name")` after a declaration names its symbol. PTX would have a blank, a brace or a semicolon.
fn is_label(source: &Source, word: Token) -> bool {
    let mut tokens = source.after(word.end);
    let is_symbol = |name: Token| name.kind == Kind::Literal && source.text(name).find_byteset(b" \\;{}").is_none();
    tokens.next().is_some_and(|open| open.is(b'('))
        && tokens.next().is_some_and(is_symbol)
        && tokens.next().is_some_and(|close| close.is(b')'))
}

/// An instruction's thousands of shapes and types are one finding.
fn family(instruction: &str) -> &str {
    instruction.match_indices('.').nth(1).map_or(instruction, |(dot, _)| &instruction[..dot])
}
