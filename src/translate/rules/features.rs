//! A project's own feature macros. One that is only defined where HIP does not look is undefined in every file, so
//! what it guards has no findings. Only `project` sees all the files; this gathers what it needs.

use xxhash_rust::xxh3::xxh3_64;

use crate::lex::{Kind, Token, Verb};
use crate::translate::arms::Arm;
use crate::translate::arms::lanes::DEVICE;
use crate::translate::pass::Pass;

/// Records each definition, and whether HIP may compile it.
pub fn definitions(pass: &mut Pass) {
    let (source, arms) = (pass.source, pass.arms);
    for directive in source.directives.iter().filter(|it| it.verb == Verb::Define && !arms.is_disabled(it.start)) {
        let Some(name) = directive.subject(source.bytes).map(|name| source.text(name)) else { continue };
        // `#ifndef X` before `#define X` is dead because X is there already.
        let tests_it = |arm: usize| arms.all[arm].directive.tokens(source.bytes).any(|word| source.text(word) == name);
        let is_defined = arms.is_live(directive.start) || arms.around(directive.start).any(tests_it);
        pass.facts.features.push((xxh3_64(name), is_defined));
    }
}

/// The macros that must be defined for `at` to be compiled, and of which this file and the flags say nothing.
pub fn needed(pass: &Pass, at: usize) -> Vec<u64> {
    let arms = pass.arms;
    let mut names = Vec::new();
    for own in arms.around(at) {
        for index in arms.chain(arms.all[own].first).take(16).filter(|&index| index <= own) {
            names.extend(tested(pass, &arms.all[index], index == own).map(|name| xxh3_64(pass.source.text(name))));
        }
    }
    names
}

/// X, if the arm's condition has this outcome only with X defined.
fn tested(pass: &Pass, arm: &Arm, outcome: bool) -> Option<Token> {
    let source = pass.source;
    let tokens: Vec<_> = arm.directive.tokens(source.bytes).take(8).filter(|it| !it.is(b'(') && !it.is(b')')).collect();
    let is_defined = |word: Token| source.says(Some(word), "defined");
    let (name, when_defined) = match (arm.directive.verb, &tokens[..]) {
        (Verb::IfDefined(wanted) | Verb::ElifDefined(wanted), &[name]) => (name, wanted),
        (Verb::If | Verb::Elif, &[name]) => (name, true),
        (Verb::If | Verb::Elif, &[test, name]) if is_defined(test) => (name, true),
        (Verb::If | Verb::Elif, &[not, test, name]) if not.is(b'!') && is_defined(test) => (name, false),
        _ => return None,
    };
    (name.kind == Kind::Word && when_defined == outcome && arm.holds[DEVICE].is_none()).then_some(name)
}
