//! `clock()` counts the GPU's cycles in device code, and is the C library's elsewhere.

use crate::lex::Token;
use crate::mappings::Header;
use crate::syntax::{Space, expression};
use crate::translate::{Pass, Phase, Rule};

pub const RULE: Rule = Rule {
    name: "device_clock",
    task: "tell whose clock this is",
    phase: Phase::Port,
    words: &["clock"],
    run: |pass, words| pass.each(words, port),
};

fn port(pass: &mut Pass, word: Token) {
    let source = pass.source;
    let is_plain_call = source.after(word.end).take(2).map(|it| source.text(it)).eq([b"(", b")"])
        && expression::member_access(source, word).is_none()
        && expression::qualifier(source, word).is_none_or(|(_, owner)| owner.is_none());
    if is_plain_call
        && pass.may_have_device_code()
        && !pass.is_hip_code(word.start)
        && pass.lookup.space_at(word.start) != Ok(Space::Host)
        && pass.lookup.declaration_of(word).is_err()
    {
        pass.replace_with(word, "hipify_clock", Header::Clock);
    }
}
