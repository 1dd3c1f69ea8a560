//! A scanned file, and the ways that rules look around in it.

use std::cell::OnceCell;
use std::ops::{Deref, Range};
use std::rc::Rc;

use memchr::memmem;

use super::brackets::Brackets;
use super::directive::Directive;
use super::encoding::BOM;
use super::filter::WordFilter;
use super::scan::{Scan, word_start};
use super::token::{Kind, Token, Tokens, is_word_byte};
use crate::budget::Budget;

/// Most brackets close within this many tokens, which is cheaper than the whole file's table.
const NEARBY: usize = 64;

pub struct Source<'a> {
    pub bytes: &'a [u8],
    /// Pays for every look at a neighbour. Once it is spent, tokens have none.
    pub budget: Rc<Budget>,
    scan: Scan,
    brackets: OnceCell<Brackets>,
}

impl Deref for Source<'_> {
    type Target = Scan;

    fn deref(&self) -> &Scan {
        &self.scan
    }
}

impl<'a> Source<'a> {
    pub fn new(bytes: &'a [u8], filter: &WordFilter) -> Self {
        let budget = Rc::new(Budget::for_file(bytes.len()));
        Self { bytes, budget, scan: Scan::of(bytes, filter), brackets: OnceCell::new() }
    }

    /// The first byte after the byte order mark.
    pub fn start(&self) -> usize {
        if self.bytes.starts_with(BOM) { BOM.len() } else { 0 }
    }

    pub fn text(&self, token: Token) -> &'a [u8] {
        token.text(self.bytes)
    }

    /// A token's text, for a name or a message.
    pub fn string(&self, token: Token) -> String {
        String::from_utf8_lossy(self.text(token)).into_owned()
    }

    pub fn says(&self, token: Option<Token>, text: &str) -> bool {
        token.is_some_and(|token| self.text(token) == text.as_bytes())
    }

    /// The comment or literal that holds the byte at `at`.
    pub fn opaque_at(&self, at: usize) -> Option<Range<usize>> {
        self.opaque.get(self.opaque.partition_point(|range| range.end <= at)).filter(|range| range.start <= at).cloned()
    }

    pub fn directive_at(&self, at: usize) -> Option<&Directive> {
        self.directives.get(self.directives.partition_point(|d| d.end < at)).filter(|d| d.start <= at)
    }

    /// Whether a directive starts in `range`.
    pub fn has_directive_in(&self, range: Range<usize>) -> bool {
        self.directives
            .get(self.directives.partition_point(|d| d.start < range.start))
            .is_some_and(|d| d.start < range.end)
    }

    /// Each place where the code has this word.
    pub fn mentions(&self, name: &[u8]) -> impl Iterator<Item = Token> {
        self.mentions_in(name, 0..self.bytes.len())
    }

    pub fn mentions_in(&self, name: &[u8], range: Range<usize>) -> impl Iterator<Item = Token> {
        let start = range.start;
        let searched = self.bytes.get(range).filter(|it| self.budget.spend(it.len() / 64)).unwrap_or_default();
        let is_word_at = |at: usize| self.bytes.get(at).is_some_and(|&byte| is_word_byte(byte));
        let words = memmem::find_iter(searched, name).map(move |at| Token::word(start + at..start + at + name.len()));
        words.take_while(|_| self.budget.spend(1)).filter(move |word| {
            !is_word_at(word.end) && !is_word_at(word.start.wrapping_sub(1)) && self.opaque_at(word.start).is_none()
        })
    }

    /// How far what starts at `at` can go on: to the end of its directive, or of the file.
    pub fn limit(&self, at: usize) -> usize {
        self.directive_at(at).map_or(self.bytes.len(), |directive| directive.end)
    }

    /// The tokens from `at` on: the rest of a directive, or else the code without the directives in it.
    pub fn after(&self, at: usize) -> impl Iterator<Item = Token> + Clone {
        let mut tokens = Tokens::new(self.bytes, at..self.limit(at));
        let mut done = at;
        std::iter::from_fn(move || {
            loop {
                let token = tokens.next()?;
                self.budget.spend(token.end - std::mem::replace(&mut done, token.end)).then_some(())?;
                match token.is(b'#').then(|| self.directive_at(token.start)).flatten() {
                    Some(met) if met.start == token.start => {
                        tokens = Tokens::new(self.bytes, met.end..self.bytes.len())
                    }
                    _ => return Some(token),
                }
            }
        })
    }

    /// The tokens of `range`, as [`Self::after`] gives them.
    pub fn within(&self, range: Range<usize>) -> impl Iterator<Item = Token> + Clone {
        self.after(range.start).take_while(move |token| token.start < range.end)
    }

    pub fn next(&self, token: Token) -> Option<Token> {
        self.after(token.end).next()
    }

    /// The token before `token`, within the same bounds as [`Self::after`].
    pub fn previous(&self, token: Token) -> Option<Token> {
        self.last_before(token).filter(|last| self.budget.spend(token.start - last.start))
    }

    /// The same without the budget, for what is worked out once and kept.
    pub fn last_before(&self, token: Token) -> Option<Token> {
        let home = self.directive_at(token.start);
        let floor = home.map_or(self.start(), |directive| directive.body);
        let mut end = token.start;
        while end > floor {
            let byte = self.bytes[end - 1];
            if byte.is_ascii_whitespace() || byte == b'\\' {
                end -= 1;
            } else if let Some(directive) = self.directive_at(end - 1).filter(|_| home.is_none()) {
                end = directive.start;
            } else if let Some(range) = self.opaque_at(end - 1) {
                if self.bytes[range.start] != b'/' {
                    return Some(Token { kind: Kind::Literal, start: range.start, end });
                }
                end = range.start;
            } else if is_word_byte(byte) {
                let start = word_start(self.bytes, end);
                let kind = if self.bytes[start].is_ascii_digit() { Kind::Number } else { Kind::Word };
                return Some(Token { kind, start, end });
            } else {
                return Some(Token { kind: Kind::Punct(byte), start: end - 1, end });
            }
        }
        None
    }

    /// The tokens before `token`, nearest first.
    pub fn before(&self, token: Token) -> impl Iterator<Item = Token> {
        std::iter::successors(self.previous(token), |&token| self.previous(token))
    }

    /// Whether the code just before `token` ends in this punctuation.
    pub fn follows(&self, token: Token, punctuation: &str) -> bool {
        self.previous(token).is_some_and(|last| self.bytes[..last.end].ends_with(punctuation.as_bytes()))
    }

    pub fn precedes(&self, token: Token, punctuation: &str) -> bool {
        self.next(token).is_some_and(|next| self.bytes[next.start..].starts_with(punctuation.as_bytes()))
    }

    /// Whether a plain `=` follows.
    pub fn is_assigned(&self, token: Token) -> bool {
        self.precedes(token, "=") && !self.precedes(token, "==")
    }

    /// The bracket that closes or opens this one.
    pub fn partner(&self, bracket: Token) -> Option<Token> {
        let step = |depth: &mut i32, token: Token| {
            *depth += match token.kind {
                Kind::Punct(b'(' | b'[' | b'{') => 1,
                Kind::Punct(b')' | b']' | b'}') => -1,
                _ => 0,
            };
            *depth == 0
        };
        let nearby = if matches!(bracket.kind, Kind::Punct(b'(' | b'[' | b'{')) {
            let mut depth = 1;
            self.after(bracket.end).take(NEARBY).find(|&token| step(&mut depth, token))
        } else {
            let mut depth = -1;
            self.before(bracket).take(NEARBY).find(|&token| step(&mut depth, token))
        };
        nearby.or_else(|| self.brackets().partner(bracket.start).map(|at| self.punctuation(at)))
    }

    /// The parentheses that directly follow `token`.
    pub fn arguments(&self, token: Token) -> Option<(Token, Token)> {
        let open = self.next(token).filter(|next| next.is(b'('))?;
        Some((open, self.partner(open)?))
    }

    /// The innermost bracket that is open at `token`.
    pub fn enclosing(&self, token: Token) -> Option<Token> {
        self.brackets().enclosing(token.start).map(|at| self.punctuation(at))
    }

    /// Whether `range`, which lies between directives, holds only white space and comments.
    pub fn is_blank(&self, range: Range<usize>) -> bool {
        Tokens::new(self.bytes, range).next().is_none()
    }

    pub fn brackets(&self) -> &Brackets {
        self.brackets.get_or_init(|| Brackets::of(self.bytes, &self.scan))
    }

    fn punctuation(&self, at: usize) -> Token {
        Token::punct(self.bytes[at], at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn token(source: &Source, text: &str) -> Token {
        source.after(0).find(|&token| source.text(token) == text.as_bytes()).unwrap()
    }

    #[test]
    fn neighbours_skip_comments_and_directives() {
        let source = Source::new(b"a // b\n#pragma c\n/* d */ e \"f\" g", &WordFilter::default());
        let before: Vec<_> = source.before(token(&source, "g")).map(|token| source.string(token)).collect();
        assert_eq!(before, ["\"f\"", "e", "a"]);
        assert!(source.says(source.next(token(&source, "a")), "e"));
    }

    #[test]
    fn arms_that_each_open_a_brace_open_one_brace() {
        let text = b"n {\n#if A\nf(int) {\n#else\nf() {\n#endif\n}\nhere }\nthere";
        let source = Source::new(text, &WordFilter::default());
        assert_eq!(source.enclosing(token(&source, "here")).unwrap().start, 2);
        assert_eq!(source.enclosing(token(&source, "there")), None);
    }

    #[test]
    fn brackets_that_no_compiler_sees_or_closes_end_early() {
        let source = Source::new(b"{\n#if 0\nif (a) {\n#endif\nf(here }\nthere", &WordFilter::default());
        assert_eq!(source.enclosing(token(&source, "f")).unwrap().start, 0);
        assert_eq!(source.enclosing(token(&source, "there")), None);
    }

    #[test]
    fn far_partners_are_found() {
        let text = format!("f{}{}", "(".repeat(500), ")".repeat(500));
        let source = Source::new(text.as_bytes(), &WordFilter::default());
        let (open, close) = source.arguments(token(&source, "f")).unwrap();
        assert_eq!((close.start, source.partner(close)), (1000, Some(open)));
    }
}
