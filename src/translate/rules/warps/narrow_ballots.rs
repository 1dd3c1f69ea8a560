//! A mask of lanes that is kept in 32 bits, or given to a function of 32 bits. `project` drops these findings where a
//! file has no native warps.

use super::fixed_warps::is_for_both;
use crate::diagnostic::Code;
use crate::lex::{Kind, Source, Token};
use crate::translate::{Pass, Phase, Rule};

pub const RULE: Rule = Rule {
    name: "narrow_ballots",
    task: "tell how many bits of this mask are kept",
    phase: Phase::Review,
    words: &["__ballot", "__ballot_sync", "__activemask", "__match_any_sync", "__match_all_sync"],
    run,
};

fn run(pass: &mut Pass, words: &[Token]) {
    let source = pass.source;
    for &word in words {
        pass.attempt(word.range(), |pass| {
            if source.precedes(word, "(") && is_for_both(pass, word.start) && is_narrowed(pass, word) {
                pass.report(Code::NarrowBallot, word.range(), &source.string(word), || {
                    let message =
                        format!("`{}` gives 64 bits under native warps, and this keeps only 32", source.string(word));
                    (
                        message,
                        "keep it in an `unsigned long long` and use `__popcll` and `__ffsll`, or pass --warp 32".into(),
                    )
                });
            }
        });
    }
}

fn is_narrow(name: &[u8]) -> bool {
    matches!(name, b"int" | b"unsigned" | b"uint" | b"int32_t" | b"uint32_t")
}

/// Whether `operand` is the argument of a function of 32 bits.
fn is_counted(source: &Source, operand: Token) -> bool {
    let counts = |name: Token| matches!(source.text(name), b"__popc" | b"__ffs" | b"__clz" | b"__brev");
    source.follows(operand, "(") && source.before(operand).nth(1).is_some_and(counts)
}

fn is_narrowed(pass: &Pass, call: Token) -> bool {
    let source = pass.source;
    let is_narrow_cast = |last: Token| is_narrow(source.text(last)) && !source.says(source.previous(last), "long");
    let is_compared = source
        .arguments(call)
        .is_some_and(|(_, close)| ["==", "!=", "?", ">>"].iter().any(|it| source.precedes(close, it)));
    match source.before(call).take(3).collect::<Vec<_>>()[..] {
        _ if is_compared => false,
        _ if is_counted(source, call) => true,
        [close, cast, ..] if close.is(b')') => is_narrow_cast(cast),
        [open, close, cast] if open.is(b'(') && close.is(b'>') => is_narrow_cast(cast),
        [equals, name, ..] if equals.is(b'=') && name.kind == Kind::Word => is_narrow_variable(pass, name),
        _ => false,
    }
}

fn is_narrow_variable(pass: &Pass, name: Token) -> bool {
    let (source, lookup) = (pass.source, pass.lookup);
    let spelled = lookup.operand(name).and_then(|variable| lookup.type_of(&variable, &is_narrow));
    let rest = name.end..pass.outline.block_at(name.start).map_or(0, |block| block.end);
    spelled
        .is_ok_and(|it| it.type_name.rsplit(|&byte| byte == b':').next().is_some_and(is_narrow) && !it.mentions("long"))
        || source.within(rest).any(|used| source.text(used) == source.text(name) && is_counted(source, used))
}
