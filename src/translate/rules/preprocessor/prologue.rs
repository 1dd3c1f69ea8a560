//! Where the prologue goes, and whether it must bring what nvcc includes unasked.

use crate::lex::{Directive, Source, Token, Verb};
use crate::translate::{Pass, Phase, Role, Rule};

pub const RULE: Rule = Rule { name: "prologue", task: "place the first lines", phase: Phase::Finish, words: &[], run };

/// Macros that configure the runtime's or the system's headers, and so must come before them.
const SETTINGS: [&str; 9] = [
    "__CUDA_NO_",
    "__HIP_",
    "HIP_",
    "_USE_MATH_DEFINES",
    "NOMINMAX",
    "_GNU_SOURCE",
    "NDEBUG",
    "PY_SSIZE_T_CLEAN",
    "_CRT_",
];

fn run(pass: &mut Pass, _: &[Token]) {
    let source = pass.source;
    pass.prologue.at = source.start();
    let guard = pass.arms.guard.and_then(|guard| source.directive_at(guard.definition));
    let guard = i32::from(guard.is_some_and(|definition| !is_setting(source, definition)));
    let (mut depth, mut done, mut after_setting, mut first_include) = (0, source.start(), false, None);
    for directive in &source.directives {
        if !source.is_blank(done..directive.start) || directive.end == source.bytes.len() && !directive.verb.includes()
        {
            break;
        }
        match directive.verb {
            verb if verb.includes() => {
                first_include = Some(directive).filter(|_| depth == 0);
                break;
            }
            verb if verb.opens_chain() => depth += 1,
            Verb::Endif => depth -= 1,
            Verb::Define | Verb::Undef => after_setting |= is_setting(source, directive),
            _ => {}
        }
        done = directive.end;
        if after_setting && depth <= guard {
            (pass.prologue.at, after_setting) = (done + 1, false);
        }
    }
    pass.prologue.runtime =
        pass.input.role == Role::Cuda && !first_include.is_some_and(|include| is_runtime(pass, include));
}

fn is_setting(source: &Source, directive: &Directive) -> bool {
    directive
        .subject(source.bytes)
        .is_some_and(|name| SETTINGS.iter().any(|start| source.text(name).starts_with(start.as_bytes())))
}

fn is_runtime(pass: &Pass, include: &Directive) -> bool {
    pass.includes.first().is_some_and(|it| it.at == include.start && it.foreign() == Some("hip/hip_runtime.h"))
}
