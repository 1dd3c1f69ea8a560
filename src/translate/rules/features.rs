//! A project's own macros, which one file defines and others test. Only `project` sees all the files, and decides
//! which findings those tests rule out. This gathers what it needs.

use xxhash_rust::xxh3::xxh3_64;

use crate::lex::{Directive, Kind, Source, Verb};
use crate::translate::arms::lanes::{DEVICE, HOST};
use crate::translate::arms::{Arm, number};
use crate::translate::pass::Pass;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Definition {
    /// HIP never compiles it.
    Dead,
    /// Whoever includes the file has the macro, with this value if it is a plain number.
    Certain(Option<i64>),
    Doubtful,
}

#[derive(Debug, Default)]
pub struct Features {
    /// By the hashes of their names, because there are many.
    pub defined: Vec<(u64, Definition)>,
    /// The words of the conditions that this file cannot decide, and on which findings or includes depend.
    pub tested: Vec<Vec<u8>>,
}

pub fn key(name: &[u8]) -> u64 {
    xxh3_64(name)
}

pub fn gather(pass: &mut Pass) {
    let (source, arms) = (pass.source, pass.arms);
    for directive in source.directives.iter().filter(|it| matches!(it.verb, Verb::Define | Verb::Undef)) {
        pass.facts.features.defined.extend(definition(pass, directive));
    }
    let places =
        pass.occurrences.iter().map(|(range, _)| range.start).chain(pass.facts.edges.iter().map(|edge| edge.at));
    let mut around: Vec<_> = places.flat_map(|at| arms.around(at)).collect();
    around.sort_unstable();
    around.dedup();
    let deciding =
        around.into_iter().flat_map(|own| arms.chain(arms.all[own].first).take(16).filter(move |&it| it <= own));
    let open =
        deciding.map(|index| &arms.all[index]).filter(|arm| arm.holds[DEVICE].is_none() && !is_guard(source, arm));
    let words = open.flat_map(|arm| arm.directive.tokens(source.bytes).take(64)).filter(|word| word.kind == Kind::Word);
    pass.facts.features.tested = words.map(|word| source.text(word).to_vec()).collect();
}

fn definition(pass: &Pass, directive: &Directive) -> Option<(u64, Definition)> {
    let (source, arms, at) = (pass.source, pass.arms, directive.start);
    let mut tokens = directive.tokens(source.bytes);
    let name = source.text(tokens.next()?);
    let around = || arms.around(at).map(|index| &arms.all[index]);
    let tests_it = |arm: &Arm| arm.directive.tokens(source.bytes).take(64).any(|word| source.text(word) == name);
    let definition = match directive.verb {
        // A switch that is commented out like this may well come from the build.
        _ if arms.is_disabled(at) => return None,
        Verb::Undef if !arms.is_live(at) => return None,
        // Under `#ifndef X`, it only gives way to another definition.
        _ if directive.verb == Verb::Undef || around().any(tests_it) => Definition::Doubtful,
        _ if !arms.is_live(at) => Definition::Dead,
        _ if around()
            .all(|arm| [HOST, DEVICE].iter().all(|&lane| arm.taken[lane] == Some(true)) || is_guard(source, arm)) =>
        {
            let value = tokens.next().filter(|first| first.kind == Kind::Number && tokens.next().is_none());
            Definition::Certain(value.and_then(|value| number(source.text(value))))
        }
        _ => Definition::Doubtful,
    };
    Some((key(name), definition))
}

/// Whether it is the file's include guard.
pub fn is_guard(source: &Source, arm: &Arm) -> bool {
    let subject = |directive: &Directive| directive.subject(source.bytes).map(|name| source.text(name));
    matches!(&source.directives[..], [test, define, ..] if test.start == arm.directive.start
        && test.verb == Verb::IfDefined(false)
        && define.verb == Verb::Define
        && subject(test) == subject(define)
        && source.directives.last().is_some_and(|last| last.end == arm.end))
}
