//! The code of one level of brackets. All that a pair of brackets holds is one term, and so are `<...>` and `::`.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::words;
use crate::lex::{Kind, Source, Token, Tokens, Verb};

/// The kind of the term `::`. A group has the kind of its opening bracket.
pub const SCOPE: u8 = 1;
/// The kind of `<...>` after a name.
pub const ANGLES: u8 = 2;
/// The kind of `->`.
pub const ARROW: u8 = 3;
/// The kind of `==`, `<<`, `+=` and the like, so that `=`, `<` and `>` always stand alone.
pub const OPERATOR: u8 = 4;

#[derive(Default)]
pub struct Terms {
    pub all: Vec<Token>,
    /// For a term that comes first after an `#else` or `#elif`, by its start: where the arm before that began.
    pub after_arm: FxHashMap<usize, usize>,
}

impl Terms {
    /// Reads without the budget, because each level is read once.
    pub fn of(source: &Source, range: Range<usize>) -> Self {
        let (mut terms, mut tokens) = (Self::default(), Tokens::new(source.bytes, range.clone()));
        let (mut angles, mut arms, mut ended_arm) = (Vec::new(), Vec::new(), None);
        while let Some(mut term) = tokens.next() {
            if let Some(directive) = term.is(b'#').then(|| source.directive_at(term.start)).flatten()
                && directive.start == term.start
            {
                if directive.verb.continues_chain() || directive.verb == Verb::Endif {
                    let start = arms.pop().unwrap_or(range.start);
                    ended_arm = if directive.verb == Verb::Endif { ended_arm } else { Some(start) };
                }
                if directive.verb.opens_chain() || directive.verb.continues_chain() {
                    arms.push(directive.start);
                }
                tokens = Tokens::new(source.bytes, directive.end.min(range.end)..range.end);
                continue;
            }
            if let Kind::Punct(_) = term.kind {
                term = terms.widened(source, term, range.end);
                tokens = Tokens::new(source.bytes, term.end..range.end);
            }
            terms.after_arm.extend(ended_arm.take().map(|start| (term.start, start)));
            terms.push(source, term, &mut angles);
        }
        terms
    }

    /// The whole term that starts with this punctuation.
    fn widened(&self, source: &Source, token: Token, limit: usize) -> Token {
        let (kind, length) = match source.bytes[token.start..limit] {
            [b'(' | b'[' | b'{', ..] => {
                let group = source.brackets().first_group(token.start..limit);
                let end = group.filter(|group| group.inside.start == token.end).map_or(token.end, |group| group.end);
                return Token { end, ..token };
            }
            // A control byte in the text must not pass for the kind that has its number.
            [SCOPE..=OPERATOR, ..] => (0, 1),
            [b':', b':', ..] => (SCOPE, 2),
            [b'-', b'>', ..] => (ARROW, 2),
            [b'<', b'<', b'=' | b'<', ..] | [b'>', b'>', b'=', ..] | [b'<', b'=', b'>', ..] => (OPERATOR, 3),
            [b'<', b'<', ..] => (OPERATOR, 2),
            [b'=' | b'!' | b'<' | b'>' | b'+' | b'-' | b'/' | b'%' | b'^' | b'|', b'=', ..] => (OPERATOR, 2),
            // Not in `f(int*=0)`, where a type comes before.
            [b'*' | b'&', b'=', ..] if !self.all.last().is_some_and(|&it| words::is_builtin_type(source.text(it))) => {
                (OPERATOR, 2)
            }
            _ => return token,
        };
        Token { kind: Kind::Punct(kind), start: token.start, end: token.start + length }
    }

    /// `angles` has the number of each `<` that may open template arguments. Two comparisons can pass for a pair,
    /// which does no harm in an expression.
    fn push(&mut self, source: &Source, mut term: Token, angles: &mut Vec<usize>) {
        let last = self.all.last().copied();
        let follows_name = || last.is_some_and(|it| it.kind == Kind::Word) && !source.says(last, "operator");
        let in_template_head = || angles.first().is_some_and(|&open| source.text(self.all[open - 1]) == b"template");
        match term.kind {
            Kind::Punct(b'<') if follows_name() => angles.push(self.all.len()),
            Kind::Punct(b'>') if !source.says(last, "operator") => {
                if let Some(open) = angles.pop() {
                    term = Token { kind: Kind::Punct(ANGLES), start: self.all[open].start, end: term.end };
                    self.all.truncate(open);
                }
            }
            Kind::Punct(b';') => angles.clear(),
            Kind::Punct(b'=') if !in_template_head() => angles.clear(),
            Kind::Punct(b'{') if last.is_some_and(|it| it.is(b'(')) || source.says(last, "const") => angles.clear(),
            _ => {}
        }
        self.all.push(term);
    }
}

/// What a group holds.
pub fn inside(source: &Source, group: Token) -> Range<usize> {
    let is_closed = group.is(ANGLES) || source.brackets().partner(group.start).is_some_and(|it| it + 1 == group.end);
    group.start + 1..group.end - usize::from(is_closed)
}

/// The bytes from the first term to the last. With none, it is empty.
pub fn span(terms: &[Token]) -> Range<usize> {
    terms.first().zip(terms.last()).map_or(0..0, |(first, last)| first.start..last.end)
}

/// Whether the term at `at` is a word with parentheses that belong to an attribute or a macro.
pub fn is_annotation(source: &Source, terms: &[Token], at: usize) -> bool {
    let word = source.text(terms[at]);
    terms[at].kind == Kind::Word
        && terms.get(at + 1).is_some_and(|next| next.is(b'('))
        && (words::is_attribute(word) || words::looks_like_macro(word))
}

/// If `head` is all that comes before a class's braces: the places of its key and of the `:` before its bases.
pub fn class_head(source: &Source, head: &[Token]) -> Option<(usize, usize)> {
    let key = head.iter().position(|&term| words::is_class_key(source.text(term)))?;
    let colon = head[key..].iter().position(|term| term.is(b':')).map_or(head.len(), |offset| key + offset);
    let fits = |at: usize| match head[at].kind {
        Kind::Word | Kind::Punct(SCOPE | ANGLES | b'#') => true,
        Kind::Punct(b'[') => source.text(head[at]).starts_with(b"[["),
        Kind::Punct(b'(') => is_annotation(source, head, at - 1),
        _ => false,
    };
    (key + 1..colon).all(fits).then_some((key, colon))
}
