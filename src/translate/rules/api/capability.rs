//! The runtime's adapters give the stated compute capability. This sees to properties that come another way, and to
//! code for ROCm, which means AMD's numbers.

use crate::lex::Token;
use crate::mappings::Header;
use crate::preprocess::definition_of;
use crate::syntax::expression;
use crate::translate::{Pass, Phase, Role, Rule, accessors};

pub const RULE: Rule = Rule {
    name: "capability",
    task: "tell whether this is a compute capability",
    phase: Phase::Port,
    words: &[
        "major",
        "minor",
        "hipGetDeviceProperties",
        "hipDeviceGetAttribute",
        "getCurrentDeviceProperties",
        "getDeviceProperties",
    ],
    run,
};

fn run(pass: &mut Pass, words: &[Token]) {
    if pass.input.role == Role::Hip {
        return;
    }
    pass.each(words, |pass, word| match (pass.source.text(word), pass.arms.is_rocm_only(word.start)) {
        (b"major" | b"minor", true) => _ = read_as_amd(pass, word),
        // The code after the arm may be CUDA's.
        (b"hipGetDeviceProperties", true) => adapt(pass, word, "hipify_hipGetDeviceProperties"),
        (b"hipDeviceGetAttribute", true) => adapt(pass, word, "hipify_hipDeviceGetAttribute"),
        (b"getCurrentDeviceProperties" | b"getDeviceProperties", _) => _ = state(pass, word),
        _ => {}
    });
}

fn adapt(pass: &mut Pass, word: Token, adapter: &'static str) {
    if definition_of(pass.source, word).is_none() && pass.arms.testing_at(word.start).is_none() {
        pass.replace_with(word, adapter, Header::ApiDevice);
    }
}

fn read_as_amd(pass: &mut Pass, word: Token) -> Option<()> {
    let source = pass.source;
    let member =
        expression::member(source, word).filter(|_| !source.precedes(word, "(") && !source.is_assigned(word))?;
    (source.text(member.object) != b"hipify_as_amd")
        .then(|| accessors::through(pass, &member, "hipify_as_amd", Header::Capability))
}

/// A call that gives torch's copy of the properties. The wrapper hands on anything else.
fn state(pass: &mut Pass, name: Token) -> Option<()> {
    let source = pass.source;
    let (first, (_, close)) = (expression::operand_start(source, name)?, source.arguments(name)?);
    let is_in =
        |namespaces: &[&[u8]]| source.within(first.start..name.start).any(|it| namespaces.contains(&source.text(it)));
    let is_opened = first == name && pass.context.target.torch.is_some() && pass.lookup.declaration_of(name).is_err();
    let is_torchs = is_in(&[b"cuda", b"hip"]) && source.follows(name, "::") || is_opened;
    let is_wrapped = source.before(first).nth(1).is_some_and(|it| source.text(it) == b"hipify_stated");
    let is_call = definition_of(source, name).is_none() && matches!(pass.outline.declared_by(name), Ok(None));
    (is_torchs && is_call && !is_wrapped).then(|| {
        pass.edits.insert(first.start, "hipify_stated(");
        pass.edits.insert(close.end, ")");
        pass.need(name.start, Header::StatedProperties);
    })
}
