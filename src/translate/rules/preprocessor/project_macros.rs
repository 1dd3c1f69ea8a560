//! A project's own macros, which one file defines and others test. Only `project` sees all the files, and decides
//! which findings those tests rule out. This gathers what it needs.

use xxhash_rust::xxh3::xxh3_64;

use crate::lex::{Directive, Kind, Token, Verb};
use crate::preprocess::number;
use crate::preprocess::views::{DEVICE, HOST};
use crate::translate::{Pass, Phase, Rule};

pub const RULE: Rule =
    Rule { name: "project_macros", task: "follow this macro", phase: Phase::Finish, words: &[], run };

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Definition {
    /// HIP never compiles it.
    Dead,
    /// Whoever includes the file has the macro, with this value if it is a plain number.
    Certain(Option<i64>),
    Doubtful,
}

#[derive(Debug, Default)]
pub struct ProjectMacros {
    /// By the hashes of their names, because there are many.
    pub defined: Vec<(u64, Definition)>,
    /// The words of the conditions that this file cannot decide, and on which findings or includes depend.
    pub tested: Vec<Vec<u8>>,
}

pub fn key(name: &[u8]) -> u64 {
    xxh3_64(name)
}

/// What the budget does not cover is left in doubt, so that its findings stand.
fn run(pass: &mut Pass, _: &[Token]) {
    let (source, arms) = (pass.source, pass.arms);
    for directive in source.directives.iter().filter(|it| matches!(it.verb, Verb::Define | Verb::Undef)) {
        let Some(name) = directive.subject(source.bytes) else { continue };
        let mut found = None;
        if !source.budget.covers(|| found = definition(pass, directive, name)) {
            found = Some(Definition::Doubtful);
        }
        pass.facts.project_macros.defined.extend(found.map(|found| (key(source.text(name)), found)));
    }
    let places =
        pass.occurrences.iter().map(|(range, _)| range.start).chain(pass.facts.edges.iter().map(|edge| edge.at));
    let mut around: Vec<_> = places.flat_map(|at| arms.around(at)).collect();
    around.sort_unstable();
    around.dedup();
    let open = around.into_iter().flat_map(|own| arms.deciding(own)).filter(|&it| arms.all[it].holds[DEVICE].is_none());
    let words = open.flat_map(|arm| arms.words(arm, source));
    pass.facts.project_macros.tested = words.map(|word| source.text(word).to_vec()).collect();
}

fn definition(pass: &Pass, directive: &Directive, name: Token) -> Option<Definition> {
    let (source, arms, at) = (pass.source, pass.arms, directive.start);
    let tests_it = |arm: usize| arms.words(arm, source).any(|word| source.text(word) == source.text(name));
    let is_taken = |arm: usize| [HOST, DEVICE].iter().all(|&view| arms.all[arm].taken[view] == Some(true));
    Some(match directive.verb {
        // A macro that is commented out like this may well come from the build.
        _ if arms.is_disabled(at) => return None,
        Verb::Undef if !arms.is_live(at) => return None,
        Verb::Undef => Definition::Doubtful,
        // Under `#ifndef X`, it only gives way to another definition.
        _ if arms.guard.is_some_and(|guard| guard.definition == at) || arms.around(at).any(tests_it) => {
            Definition::Doubtful
        }
        _ if !arms.is_live(at) => Definition::Dead,
        _ if arms.around(at).all(is_taken) => {
            let mut body = source.after(name.end);
            let value = body.next().filter(|first| first.kind == Kind::Number && body.next().is_none());
            Definition::Certain(value.and_then(|value| number(source.text(value))))
        }
        _ => Definition::Doubtful,
    })
}
