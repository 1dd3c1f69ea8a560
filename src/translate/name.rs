//! A place that spells a name which the tables have.

use std::ops::Range;

use crate::lex::{Kind, Source, Token, Tokens};
use crate::mappings::{Row, RowKind, Tables};
use crate::syntax::{Entity, Lookup, expression};

/// The most parts that a qualified name in the tables has.
const MOST_PARTS: usize = 6;

#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub first: Token,
    /// The same as `first`, unless the name is qualified.
    pub last: Token,
    pub row: Row<'a>,
}

impl<'a> Name<'a> {
    /// The longest that starts with this word, and is not the project's own.
    pub fn at(lookup: &Lookup, tables: &'a Tables, first: Token) -> Option<Self> {
        let source = lookup.source();
        let fitting = |text: &[u8], last: Token| {
            tables.name(text).map(|row| Self { first, last, row }).filter(|name| name.fits(source))
        };
        let (plain, mut qualified) = (fitting(source.text(first), first), None);
        let (mut tokens, mut text) = (Tokens::new(source.bytes, first.end..source.bytes.len()), Vec::new());
        for _ in 1..MOST_PARTS {
            let part = tokens.eat_scope().then(|| tokens.next()).flatten();
            let Some(part) = part.filter(|token| token.kind == Kind::Word) else { break };
            if text.is_empty() {
                text.extend(source.text(first));
            }
            text.extend([b"::", source.text(part)].concat());
            qualified = fitting(&text, part).or(qualified);
        }
        qualified.filter(|name| !name.is_own(lookup)).or(plain)
    }

    pub fn range(&self) -> Range<usize> {
        self.first.start..self.last.end
    }

    fn fits(&self, source: &Source) -> bool {
        match self.row.kind {
            RowKind::Member => expression::member_access(source, self.first).is_some(),
            RowKind::Namespace => source.precedes(self.last, "::") || self.is_whole_namespace(source),
            _ => true,
        }
    }

    /// `using namespace X`, `namespace X {` or `namespace Y = X`. An alias called X is the project's own.
    fn is_whole_namespace(&self, source: &Source) -> bool {
        let mut before = source.before(self.first).skip_while(|token| token.is(b':'));
        match before.next() {
            Some(token) if token.is(b'=') => source.says(before.nth(1), "namespace"),
            token => source.says(token, "namespace") && !source.precedes(self.last, "="),
        }
    }

    /// Many projects have a namespace `cuda` of their own, with a `ceil_div` or a `set_device` in it.
    fn is_own(&self, lookup: &Lookup) -> bool {
        let source = lookup.source();
        let is_declared = || lookup.declaration_of(self.last).is_ok();
        match expression::qualifier(source, self.first) {
            _ if self.row.kind == RowKind::Name => false,
            // Torch's names are listed without the namespace around them.
            Some((_, Some(owner))) if self.row.library.starts_with("torch") => {
                !matches!(source.text(owner), b"at" | b"c10" | b"torch") && is_declared()
            }
            Some((_, Some(_))) => true,
            _ if source.text(self.first) != b"cuda" || self.row.cuda.starts_with("cuda::std") => false,
            // A macro may have opened the namespace. If not, `std_core.h` lets the compiler find ours.
            _ => is_declared() || lookup.unqualified(self.last).is_ok_and(|it| it.entity == Entity::Class),
        }
    }
}
