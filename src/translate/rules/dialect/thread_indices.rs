//! `threadIdx` and its kin are vectors in CUDA. HIP's only have the members, and are no value as a whole.

use crate::lex::{Kind, Token};
use crate::mappings::Header;
use crate::preprocess::{definition_of, is_only_tested};
use crate::syntax::{Entity, Space, Unknown, expression};
use crate::translate::{Pass, Phase, Rule};

pub const RULE: Rule = Rule {
    name: "thread_indices",
    task: "tell whether this is the built-in variable",
    phase: Phase::Port,
    words: &["threadIdx", "blockIdx", "blockDim", "gridDim"],
    run,
};

fn run(pass: &mut Pass, words: &[Token]) {
    let bytes = pass.source.bytes;
    let whole: Vec<_> = words.iter().copied().filter(|word| bytes.get(word.end) != Some(&b'.')).collect();
    pass.each(&whole, |pass, word| {
        if is_built_in_value(pass, word) {
            let is_index = pass.source.text(word).ends_with(b"Idx");
            pass.edits.insert(word.start, if is_index { "hipify_index(" } else { "hipify_extent(" });
            pass.edits.insert(word.end, ")");
            pass.need(word.start, Header::ThreadIndices);
            pass.facts.vectors.are_named = true;
        }
    });
}

fn is_built_in_value(pass: &Pass, word: Token) -> bool {
    let source = pass.source;
    let is_wrapped = || source.before(word).nth(1).is_some_and(|it| source.text(it).starts_with(b"hipify_"));
    // A macro may paste the name, or take its members.
    let is_macro_argument = || {
        let callee = source.enclosing(word).and_then(|open| source.previous(open)).filter(|it| it.kind == Kind::Word);
        callee.is_some_and(|it| pass.lookup.declaration_of(it).is_ok_and(|it| it.entity == Entity::Macro))
    };
    !source.precedes(word, ".")
        && !source.follows(word, "::")
        && expression::member_access(source, word).is_none()
        && definition_of(source, word).is_none()
        && !is_only_tested(source, word)
        && !pass.is_hip_code(word.start)
        && !is_wrapped()
        && pass.lookup.space_at(word.start) == Ok(Space::Device)
        && matches!(pass.outline.declared_by(word), Ok(None))
        && matches!(pass.lookup.declaration_of(word), Err(Unknown::Undeclared))
        && !is_macro_argument()
}
