//! What the host learns of the GPU's warps must agree with what its kernels were compiled for.

use crate::lex::Token;
use crate::mappings::Header;
use crate::syntax::expression;
use crate::translate::{Pass, Phase, Rule, accessors};

pub const RULE: Rule = Rule {
    name: "warp_size",
    task: "port `warpSize`",
    phase: Phase::Port,
    words: &["warpSize"],
    run: |pass, words| pass.each(words, port),
};

fn port(pass: &mut Pass, word: Token) {
    match expression::member(pass.source, word) {
        Some(member) => accessors::call(pass, &member, "hipify_warp_size_of", Header::WarpSize),
        None => pass.replace_with(word, "hipify_warpSize", Header::WarpSize),
    }
}
