//! Host code picks kernels by `major` and `minor`, and only those for the stated architecture have a body.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use crate::diagnostic::Code;
use crate::lex::{Kind, Token};
use crate::mappings::Header;
use crate::syntax::expression::{self, Member};
use crate::syntax::{Answer, Unknown};
use crate::translate::{Pass, Phase, Role, Rule, accessors};

pub const RULE: Rule = Rule {
    name: "capability",
    task: "tell whether this is a compute capability",
    phase: Phase::Port,
    words: &["major", "minor"],
    run,
};

/// Part of the names of the types, of the functions that give them, and of most variables that hold them.
static PROPERTIES: LazyLock<AhoCorasick> =
    LazyLock::new(|| AhoCorasick::builder().ascii_case_insensitive(true).build(["prop"]).expect("one short word"));

fn run(pass: &mut Pass, words: &[Token]) {
    let (source, has_cuda) = (pass.source, pass.input.role == Role::Cuda || !pass.names.is_empty());
    pass.each(words, |pass, word| {
        let member = expression::member(source, word).filter(|_| !source.precedes(word, "("));
        let Some(member) = member.filter(|_| !pass.is_hip_code(word.start)) else { return };
        match (is_of_properties(pass, &member), source.is_assigned(word)) {
            (Ok(true), true) => pass.report(Code::DifferentMeaning, word.range(), &source.string(word), || {
                let message =
                    format!("`{}` is set here, but reading it gives the stated architecture's", source.string(word));
                (message, "if this value is read back, keep it in a variable of your own".into())
            }),
            (Ok(false), _) | (_, true) => {}
            (Err(Unknown::Undeclared), _) if !has_cuda => {}
            (Err(_), _) if !has_cuda && pass.input.role == Role::Host => {}
            // The function gives the member itself of any other type.
            _ => {
                let function = if source.text(word) == b"major" { "hipify_major_of" } else { "hipify_minor_of" };
                accessors::call(pass, &member, function, Header::Capability);
            }
        }
    });
}

fn is_of_properties(pass: &Pass, member: &Member) -> Answer<bool> {
    let (source, lookup) = (pass.source, pass.lookup);
    if source.within(member.object.start..member.access.start).any(|token| PROPERTIES.is_match(source.text(token))) {
        return Ok(true);
    }
    let words = source.within(member.object.start..member.access.start).filter(|token| token.kind == Kind::Word);
    if words.map(|word| source.text(word)).eq([b"this"]) {
        return Ok(false);
    }
    let object = lookup.operand(source.previous(member.access).ok_or(Unknown::TooCostly)?)?;
    let spelled = lookup.type_of(&object, &|name| name == b"cudaDeviceProp")?;
    match &spelled.type_name[..] {
        b"auto" | b"decltype" | b"" => PROPERTIES.is_match(&object.value).then_some(true).ok_or(Unknown::Undeclared),
        _ => Ok(spelled.mentions("cudaDeviceProp")),
    }
}
