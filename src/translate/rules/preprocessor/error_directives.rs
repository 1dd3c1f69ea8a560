//! `#error` directives that HIP is sure to reach, and that some nvcc does not.

use crate::diagnostic::Code;
use crate::lex::{Directive, Token, Verb};
use crate::preprocess::views::{CUDA, DEVICE, HOST};
use crate::translate::{Pass, Phase, Role, Rule};

pub const RULE: Rule = Rule {
    name: "error_directives",
    task: "tell whether HIP compiles this `#error`",
    phase: Phase::Finish,
    words: &[],
    run,
};

fn run(pass: &mut Pass, _: &[Token]) {
    let source = pass.source;
    let is_error = |it: &&Directive| it.verb == Verb::Prose && source.bytes[..it.body].ends_with(b"error");
    for directive in source.directives.iter().filter(is_error) {
        pass.attempt(directive.start..directive.body, |pass| review(pass, directive));
    }
}

fn review(pass: &mut Pass, directive: &Directive) {
    let (arms, view) = (pass.arms, if pass.input.role == Role::Host { HOST } else { DEVICE });
    let around = || arms.around(directive.start).map(|index| &arms.all[index]);
    if around().all(|arm| arm.taken[view] == Some(true)) && around().any(|arm| arm.taken[CUDA] != Some(true)) {
        pass.report(Code::ErrorDirective, directive.start..directive.body, "#error", || {
            let help =
                "give HIP an arm of its own; if this asks for a newer GPU or CUDA, pass --cuda-arch or --cuda-version";
            ("the HIP build reaches this `#error`".into(), help.into())
        });
    }
}
