//! The second argument of `__launch_bounds__` counts blocks in CUDA, and wavefronts in HIP.

use crate::lex::{Kind, Token};
use crate::mappings::Header;
use crate::preprocess::definition_of;
use crate::syntax::{Entity, expression};
use crate::translate::{Pass, Phase, Rule};

pub const RULE: Rule = Rule {
    name: "launch_bounds",
    task: "convert these launch bounds",
    phase: Phase::Port,
    words: &["__launch_bounds__"],
    run: |pass, words| pass.each(words, convert),
};

/// Ours takes one argument too, so it is used wherever there may be two.
fn convert(pass: &mut Pass, word: Token) {
    let source = pass.source;
    if pass.is_hip_code(word.start) || definition_of(source, word).is_some() || !source.precedes(word, "(") {
        return;
    }
    let arguments = expression::call_arguments(source, word);
    if arguments.is_none_or(|all| all.len() > 1 || may_expand_to_two(pass, &all[0])) {
        pass.replace_with(word, "HIPIFY_LAUNCH_BOUNDS", Header::LaunchBounds);
    }
}

/// A comma within brackets parts nothing.
fn may_expand_to_two(pass: &Pass, argument: &[Token]) -> bool {
    let mut depth = 0;
    argument.iter().any(|&token| {
        depth += i32::from(token.is(b'(')) - i32::from(token.is(b')'));
        depth == 0 && may_hold_comma(pass, token)
    })
}

/// Any name may, unless it is known to be no macro, or one for a number.
fn may_hold_comma(pass: &Pass, token: Token) -> bool {
    let source = pass.source;
    let is_plain = token.kind == Kind::Word
        && !matches!(source.text(token), b"sizeof" | b"decltype")
        && !source.follows(token, "::")
        && !source.precedes(token, "::")
        && expression::member_access(source, token).is_none();
    is_plain
        && !pass
            .lookup
            .declaration_of(token)
            .is_ok_and(|it| it.entity != Entity::Macro || pass.lookup.value(token.range()).is_some())
}
