//! A header's include guard.

use super::Arm;
use crate::lex::{Directive, Source, Verb};

#[derive(Debug, Clone, Copy)]
pub struct Guard {
    /// Where its `#define` starts. Its arm is the file's first.
    pub definition: usize,
}

impl Guard {
    /// A conditional that opens the file, defines the macro whose absence it tests, and then goes on.
    pub(super) fn of(source: &Source, first: &Arm) -> Option<Self> {
        let mut directives = source.directives.iter().skip_while(|directive| directive.verb == Verb::Other);
        let (test, define) = (directives.next()?, directives.next()?);
        let name = source.text(define.subject(source.bytes).filter(|_| define.verb == Verb::Define)?);
        let is_guard = test.start == first.directive.start
            && tests_absence(source, test, name)
            && first.next.is_none()
            && source.after(source.start()).next().is_none_or(|code| code.start > define.start)
            && !source.is_blank(define.end..first.body.end);
        is_guard.then_some(Self { definition: define.start })
    }
}

/// `#ifndef NAME` or `#if !defined(NAME)`.
pub(super) fn tests_absence(source: &Source, test: &Directive, name: &[u8]) -> bool {
    let words = test.tokens(source.bytes).filter(|it| !it.is(b'(') && !it.is(b')')).map(|token| source.text(token));
    match test.verb {
        Verb::IfDefined(false) => words.eq([name]),
        Verb::If => words.eq([b"!", &b"defined"[..], name]),
        _ => false,
    }
}
