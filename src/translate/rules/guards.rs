//! NVIDIA's macros get stand-ins, so that guards choose as a stated CUDA would. Other people's headers never see them.

use crate::diagnostic::Code;
use crate::lex::{Directive, Source, Token, Verb};
use crate::translate::arms::lanes::DEVICE;
use crate::translate::arms::{self, Treatment, nvidia};
use crate::translate::pass::Pass;

pub fn stand_in(pass: &mut Pass, word: Token) -> bool {
    let source = pass.source;
    let arm = pass.arms.testing_at(word.start);
    if arm.is_some_and(|arm| arm.treatment == Treatment::Keep) {
        return true;
    }
    let stand_in = arms::stand_in(source.text(word), is_only_tested(pass, word)).unwrap_or_default();
    let is_ours = stand_in.starts_with("HIPIFY_") && !stand_in.ends_with("_H");
    pass.replace_with(word, stand_in, if is_ours { "arch.h" } else { "" });
    true
}

/// Whether the code only asks if this macro is defined.
fn is_only_tested(pass: &Pass, word: Token) -> bool {
    let source = pass.source;
    pass.arms
        .testing_at(word.start)
        .is_some_and(|arm| matches!(arm.directive.verb, Verb::IfDefined(_) | Verb::ElifDefined(_)))
        || source.says(source.before(word).take(2).find(|token| !token.is(b'(')), "defined")
}

/// A macro that HIP lacks and that has no stand-in, in a condition.
pub fn missing(pass: &mut Pass, word: Token, name: &str) {
    if pass.arms.testing_at(word.start).is_some_and(|arm| arm.holds[DEVICE].is_none()) && !is_only_tested(pass, word) {
        pass.report(Code::DifferentMeaning, word.range(), name, || {
            let help = "make sure that HIP takes the right arm, or give it one of its own";
            (format!("HIP has no `{name}`, so this condition reads it as 0"), help.into())
        });
    }
}

/// Adds to a rewritten condition that it must not take what a later arm claims for ROCm.
pub fn give_way(pass: &mut Pass) {
    let arms = pass.arms;
    for arm in arms.all.iter() {
        if let Treatment::GiveWay(claims) = &arm.treatment
            && !pass.is_off(arm.directive.start)
        {
            let unless = |&(other, value): &(usize, bool)| {
                format!(" && {}({})", if value { "!" } else { "" }, expression(pass, &arms.all[other].directive))
            };
            let suffix: String = claims.iter().map(unless).collect();
            wrap_condition(pass, &arm.directive, "", &suffix);
        }
    }
}

/// Makes the condition `prefix(condition)suffix`.
pub fn wrap_condition(pass: &mut Pass, directive: &Directive, prefix: &str, suffix: &str) {
    let tokens = directive.tokens(pass.source.bytes);
    let Some((first, last)) = tokens.peek().zip(tokens.last()) else { return };
    if let Some(test) = defined_test(directive) {
        let verb_length = if test == "defined" { "def".len() } else { "ndef".len() };
        pass.edits.replace(directive.body - verb_length..directive.body, "");
    }
    let space = if first.start == directive.body { " " } else { "" };
    pass.edits.insert(first.start, format!("{space}{prefix}{}(", defined_test(directive).unwrap_or("")));
    pass.edits.insert(last.end, format!("){suffix}"));
}

fn defined_test(directive: &Directive) -> Option<&'static str> {
    match directive.verb {
        Verb::IfDefined(wanted) | Verb::ElifDefined(wanted) => Some(if wanted { "defined" } else { "!defined" }),
        _ => None,
    }
}

/// A condition on one line, as HIP saw it before the translation.
fn expression(pass: &Pass, directive: &Directive) -> String {
    let source: &Source = pass.source;
    let (mut text, mut end) = (String::new(), None);
    for token in directive.tokens(source.bytes) {
        if end.replace(token.end).is_some_and(|end| end < token.start) {
            text.push(' ');
        }
        match nvidia(source.text(token), &pass.context.target, pass.input.role) {
            Some(_) => text.push_str("HIPIFY_NEVER_DEFINED"),
            None => text.push_str(&source.string(token)),
        }
    }
    defined_test(directive).map_or(text.clone(), |test| format!("{test}({text})"))
}
