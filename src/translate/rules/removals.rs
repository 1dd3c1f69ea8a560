//! HIP code that ROCm 7 no longer takes. `names` reports the names that the target itself has lost.

use std::ops::Range;

use crate::diagnostic::Code;
use crate::lex::{Token, Verb};
use crate::mappings::Row;
use crate::translate::pass::Pass;

/// Looks at a name of HIP's own that some release removed. True if the code asks first whether it is there.
pub fn name(pass: &mut Pass, row: &Row, word: Token) -> bool {
    let Some(removed) = row.removed.filter(|_| row.cuda == row.hip) else { return false };
    let testing = pass.arms.testing_at(word.start);
    let arms = pass.arms.around(word.start).map(|index| &pass.arms.all[index]);
    let chains = testing.into_iter().chain(arms).flat_map(|arm| pass.arms.chain(arm.first).take(16));
    if chains.map(|index| &pass.arms.all[index].directive).any(|directive| asks_for(pass, directive, row.cuda)) {
        return true;
    }
    if testing.is_some() || pass.context.target.rocm < removed {
        pass.report(Code::RemovedFeature, word.range(), row.cuda, || {
            let effect = if testing.is_some() { ", and a condition then reads it as 0" } else { "" };
            let help = if row.note.is_empty() { "move to its successor" } else { row.note };
            (format!("ROCm {removed} removed `{}`{effect}", row.cuda), help.to_owned())
        });
    }
    false
}

fn asks_for(pass: &Pass, directive: &crate::lex::Directive, name: &str) -> bool {
    let source = pass.source;
    let tests = matches!(directive.verb, Verb::IfDefined(_) | Verb::ElifDefined(_));
    let is_tested = |word: Token| tests || source.before(word).take(2).any(|token| source.says(Some(token), "defined"));
    directive.tokens(source.bytes).take(64).any(|word| source.says(Some(word), name) && is_tested(word))
}

/// `warpSize` where only a constant will do. It never was one in CUDA, so this is code for an older HIP.
pub fn warp_size(pass: &mut Pass, word: Token) {
    let source = pass.source;
    if source.follows(word, ".")
        || source.follows(word, "->")
        || source.precedes(word, "=") && !source.precedes(word, "==")
    {
        return;
    }
    let statement = source.before(word).take(24).take_while(|token| !b";{}".iter().any(|&end| token.is(end)));
    let (mut assigned, mut depth) = (false, 0);
    let is_constant = statement.into_iter().any(|token| {
        assigned |= token.is(b'=') && depth >= 0;
        depth += i32::from(token.is(b')')) - i32::from(token.is(b'('));
        match source.text(token) {
            b"constexpr" => assigned && depth >= 0 || source.says(source.previous(token), "if") && depth < 0,
            other => matches!(other, b"static_assert" | b"__shared__"),
        }
    });
    if is_constant {
        constant(pass, word.range());
    }
}

fn constant(pass: &mut Pass, range: Range<usize>) {
    pass.report(Code::RemovedFeature, range, "warpSize", || {
        let message = "`warpSize` is no constant from ROCm 7.0 on, so only the translation of this still compiles";
        (message.into(), "define a constant of your own: 64 if `__GFX9__` is defined, and else 32".into())
    });
}
