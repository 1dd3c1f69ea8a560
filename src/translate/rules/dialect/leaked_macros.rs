//! HIP's headers leave some plain names defined as macros.

use crate::lex::Token;
use crate::mappings::Header;
use crate::translate::{Pass, Phase, Rule};

pub const RULE: Rule = Rule {
    name: "leaked_macros",
    task: "free this name",
    phase: Phase::Port,
    words: &["HW_ID", "MASK1", "MASK2", "XCC_ID"],
    run: |pass, words| pass.each(words, free),
};

fn free(pass: &mut Pass, word: Token) {
    if !pass.is_hip_code(word.start) {
        pass.need(word.start, Header::Unreserved);
    }
}
