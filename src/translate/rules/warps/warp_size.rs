//! What code learns of the GPU's warps must agree with what its kernels were compiled for.

use crate::config::Warp;
use crate::lex::Token;
use crate::mappings::Header;
use crate::preprocess::{definition_of, is_only_tested};
use crate::syntax::expression;
use crate::translate::{Pass, Phase, Rule, accessors};

pub const RULE: Rule = Rule {
    name: "warp_size",
    task: "port this size of a warp",
    phase: Phase::Port,
    words: &["warpSize", "C10_WARP_SIZE", "C10_WARP_SIZE_STATIC", "warp_size"],
    run,
};

fn run(pass: &mut Pass, words: &[Token]) {
    pass.each(words, |pass, word| match pass.source.text(word) {
        b"warpSize" => port(pass, word),
        _ if pass.context.target.warp == Warp::Lanes32 => _ = narrow_torchs(pass, word),
        _ => {}
    });
}

fn port(pass: &mut Pass, word: Token) {
    match expression::member(pass.source, word) {
        None => {}
        Some(member) if !pass.lookup.members(b"warpSize").is_empty() => {
            accessors::through(pass, &member, "hipify_with_warp_size", Header::WarpSize);
        }
        // Only the properties are left, and what is set there is not read back.
        Some(_) if pass.source.is_assigned(word) => return,
        Some(member) => return accessors::call(pass, &member, "hipify_warp_size_of", Header::WarpSize),
    }
    pass.replace_with(word, "hipify_warpSize", Header::WarpSize);
}

/// Torch's names stand for the wavefront, which is no warp where the user has asked for 32 lanes.
fn narrow_torchs(pass: &mut Pass, word: Token) -> Option<()> {
    let source = pass.source;
    let range = match source.text(word) {
        b"warp_size" => {
            expression::operand_start(source, word).filter(|_| is_torchs_function(pass, word))?.start
                ..source.arguments(word)?.1.end
        }
        _ if definition_of(source, word).is_some() || is_only_tested(source, word) => return None,
        _ => word.range(),
    };
    pass.edits.is_free(range.clone()).then(|| pass.edits.replace(range, "32"))
}

/// `at::cuda::warp_size()`.
pub fn is_torchs_function(pass: &Pass, name: Token) -> bool {
    let source = pass.source;
    let owner = |name: Token| expression::qualifier(source, name)?.1;
    source.precedes(name, "(") && source.says(owner(name), "cuda") && source.says(owner(name).and_then(owner), "at")
}
