//! NVIDIA's macros get stand-ins, so that guards choose as a stated CUDA would. Other people's headers never see them.

use crate::lex::{Directive, Token};
use crate::mappings::{Header, Needs};
use crate::preprocess::{NVIDIA_MACROS, Treatment, is_only_tested, nvidia, stand_in};
use crate::syntax::Unknown;
use crate::translate::{Pass, Phase, Rule, conditions};

pub const RULE: Rule =
    Rule { name: "stand_ins", task: "give NVIDIA's macro a stand-in", phase: Phase::Port, words: &NVIDIA_MACROS, run };

fn run(pass: &mut Pass, words: &[Token]) {
    pass.each(words, replace);
    for arm in &pass.arms.all {
        if let Treatment::GiveWay(claims) = &arm.treatment
            && !pass.orders.is_off(arm.directive.start)
        {
            pass.attempt(arm.directive.start..arm.directive.end, |pass| give_way(pass, &arm.directive, claims));
        }
    }
}

fn replace(pass: &mut Pass, word: Token) {
    pass.keep(word);
    match pass.arms.testing_at(word.start).map(|arm| &arm.treatment) {
        Some(Treatment::Keep) => {}
        Some(Treatment::Undecided) => pass.undecided(word.range(), Unknown::TooCostly),
        _ => {
            let stand_in = stand_in(pass.source.text(word), is_only_tested(pass.source, word)).unwrap_or_default();
            let is_ours = stand_in.starts_with("HIPIFY_") && !stand_in.ends_with("_H");
            pass.replace_with(word, stand_in, if is_ours { Header::Arch.into() } else { Needs::NONE });
        }
    }
}

/// Adds to a rewritten condition that it must not take what a later arm claims for ROCm.
fn give_way(pass: &mut Pass, directive: &Directive, claims: &[(usize, bool)]) {
    let unless = |&(other, value): &(usize, bool)| {
        format!(" && {}({})", if value { "!" } else { "" }, expression(pass, &pass.arms.all[other].directive))
    };
    let suffix: String = claims.iter().map(unless).collect();
    conditions::wrap(pass.source, &mut pass.edits, directive, "", &suffix);
}

/// A condition on one line, as HIP saw it before the translation.
fn expression(pass: &Pass, directive: &Directive) -> String {
    let (source, mut text, mut end) = (pass.source, String::new(), None);
    for token in source.after(directive.body) {
        if end.replace(token.end).is_some_and(|end| end < token.start) {
            text.push(' ');
        }
        match nvidia(source.text(token), &pass.context.target, pass.input.role) {
            Some(_) => text.push_str("HIPIFY_NEVER_DEFINED"),
            None => text.push_str(&source.string(token)),
        }
    }
    conditions::defined_test(directive).map_or(text.clone(), |test| format!("{test}({text})"))
}
