//! nvcc aligns dynamic shared memory to 16 bytes, and kernels cast it to any type. Clang goes by the declared one.

use crate::lex::Token;
use crate::translate::{Pass, Phase, Rule};

pub const RULE: Rule = Rule {
    name: "dynamic_shared",
    task: "align this shared memory",
    phase: Phase::Port,
    words: &["__shared__"],
    run: |pass, words| pass.each(words, align),
};

const ALIGNED: &str = " __attribute__((aligned(16)))";

fn align(pass: &mut Pass, word: Token) {
    let source = pass.source;
    let is_inside = |token: &Token| !b";{}[".iter().any(|&end| token.is(end));
    let (before, after) = (source.before(word).take_while(is_inside), source.after(word.end).take_while(is_inside));
    let is_dynamic = before.chain(after).any(|token| source.text(token) == b"extern");
    if is_dynamic && !pass.is_hip_code(word.start) && !source.bytes[word.end..].starts_with(ALIGNED.as_bytes()) {
        pass.edits.insert(word.end, ALIGNED);
    }
}
