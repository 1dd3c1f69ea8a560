//! `#error` directives that HIP is sure to reach, and that some nvcc does not.

use super::features;
use crate::diagnostic::Code;
use crate::lex::Verb;
use crate::translate::Role;
use crate::translate::arms::lanes::{CUDA, DEVICE, HOST};
use crate::translate::pass::Pass;

pub fn apply(pass: &mut Pass) {
    let (source, arms) = (pass.source, pass.arms);
    let lane = if pass.input.role == Role::Host { HOST } else { DEVICE };
    for directive in source.directives.iter().filter(|directive| directive.verb == Verb::Prose) {
        let around = || {
            arms.around(directive.start).map(|index| &arms.all[index]).filter(|arm| !features::is_guard(source, arm))
        };
        if source.bytes[..directive.body].ends_with(b"error")
            && around().all(|arm| arm.taken[lane] == Some(true))
            && around().any(|arm| arm.taken[CUDA] != Some(true))
        {
            pass.report(Code::ErrorDirective, directive.start..directive.body, "#error", || {
                let help = "give HIP an arm of its own; if this asks for a newer GPU or CUDA, pass --cuda-arch or --cuda-version";
                ("the HIP build reaches this `#error`".into(), help.into())
            });
        }
    }
}
