//! The second argument of `__launch_bounds__` counts blocks in CUDA, and wavefronts in HIP.

use super::syntax;
use crate::lex::Token;
use crate::translate::pass::Pass;

pub fn convert(pass: &mut Pass, word: Token) -> bool {
    let source = pass.source;
    if pass.is_hip_code(word.start) || syntax::definition_of(source, word).is_some() {
        return true;
    }
    let Some(open) = source.next(word).filter(|token| token.is(b'(')) else { return true };
    let may_hold_comma = |&token: &Token| {
        let own = syntax::own_macro(pass, source.text(token));
        source.says(Some(token), "__VA_ARGS__")
            || own.is_some_and(|own| source.after(own.body).take(64).any(|t| t.is(b',')))
    };
    if syntax::parts(source, open).is_none_or(|parts| parts.len() > 1 || parts[0].iter().any(may_hold_comma)) {
        pass.replace_with(word, "HIPIFY_LAUNCH_BOUNDS", "launch_bounds.h");
    }
    true
}
