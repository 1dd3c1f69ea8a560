//! NVIDIA's macros get stand-ins, so that guards choose as a stated CUDA would. Other people's headers never see them.

use crate::lex::{Directive, Source, Token, Verb};
use crate::translate::arms::{Treatment, nvidia};
use crate::translate::pass::Pass;

pub const MACROS: &[&str] = &[
    "__CUDA_ARCH__",
    "__CUDA_ARCH_LIST__",
    "__CUDACC__",
    "__NVCC__",
    "__CUDACC_EXTENDED_LAMBDA__",
    "__CUDACC_RELAXED_CONSTEXPR__",
    "__CUDACC_RTC__",
    "__CUDACC_RDC__",
    "__CUDACC_VER_MAJOR__",
    "__CUDACC_VER_MINOR__",
    "__CUDACC_VER_BUILD__",
    "CUDA_VERSION",
    "CUDART_VERSION",
];

pub fn stand_in(pass: &mut Pass, word: Token) -> bool {
    let source = pass.source;
    let arm = pass.arms.testing_at(word.start);
    if arm.is_some_and(|arm| arm.treatment == Treatment::Keep) {
        return true;
    }
    let only_defined = arm.is_some_and(|arm| matches!(arm.directive.verb, Verb::IfDefined(_) | Verb::ElifDefined(_)))
        || source.says(source.before(word).take(2).find(|token| !token.is(b'(')), "defined");
    let stand_in = match source.text(word) {
        b"__CUDA_ARCH__" if only_defined => "__HIP_DEVICE_COMPILE__",
        b"__CUDA_ARCH__" => "HIPIFY_CUDA_ARCH",
        b"__CUDA_ARCH_LIST__" => "HIPIFY_CUDA_ARCH_LIST",
        b"__CUDACC_RTC__" => "__HIPCC_RTC__",
        b"__CUDACC_RDC__" => "__CLANG_RDC__",
        b"__CUDACC_VER_MAJOR__" => "HIPIFY_CUDACC_MAJOR",
        b"__CUDACC_VER_MINOR__" => "HIPIFY_CUDACC_MINOR",
        b"__CUDACC_VER_BUILD__" => "HIPIFY_CUDACC_BUILD",
        // This asks whether the API's header has been included.
        b"CUDA_VERSION" | b"CUDART_VERSION" if only_defined => "HIP_VERSION",
        b"CUDA_VERSION" | b"CUDART_VERSION" => "HIPIFY_CUDA_VERSION",
        _ => "__HIPCC__",
    };
    pass.replace_with(word, stand_in, if stand_in.starts_with("HIPIFY_") { "arch.h" } else { "" });
    true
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
