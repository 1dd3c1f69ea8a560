//! Preprocessor directives.

use std::ops::Range;

use memchr::{memchr2, memchr3};

use super::token::{Kind, Token, Tokens, comment_end, line_end, quoted_end};

/// No system opens a longer one.
const LONGEST_PATH: usize = 4096;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    If,
    /// `#ifdef` or, if false, `#ifndef`.
    IfDefined(bool),
    Elif,
    ElifDefined(bool),
    Else,
    Endif,
    Define,
    Undef,
    Include,
    IncludeNext,
    /// `#error` and `#warning`, whose text is no code.
    Prose,
    Other,
}

impl Verb {
    pub fn opens_chain(self) -> bool {
        matches!(self, Self::If | Self::IfDefined(_))
    }

    pub fn continues_chain(self) -> bool {
        matches!(self, Self::Elif | Self::ElifDefined(_) | Self::Else)
    }

    pub fn includes(self) -> bool {
        matches!(self, Self::Include | Self::IncludeNext)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Directive {
    pub verb: Verb,
    /// The `#`.
    pub start: usize,
    /// Just after the verb.
    pub body: usize,
    /// The line break that ends it, or the end of the file.
    pub end: usize,
}

impl Directive {
    pub(super) fn parse(source: &[u8], start: usize) -> Self {
        let end = directive_end(source, start);
        let word = Tokens::new(source, start + 1..end).next().filter(|token| token.kind == Kind::Word);
        let verb = match word.map_or(&b""[..], |word| word.text(source)) {
            b"if" => Verb::If,
            b"ifdef" => Verb::IfDefined(true),
            b"ifndef" => Verb::IfDefined(false),
            b"elif" => Verb::Elif,
            b"elifdef" => Verb::ElifDefined(true),
            b"elifndef" => Verb::ElifDefined(false),
            b"else" => Verb::Else,
            b"endif" => Verb::Endif,
            b"define" => Verb::Define,
            b"undef" => Verb::Undef,
            b"include" | b"import" => Verb::Include,
            b"include_next" => Verb::IncludeNext,
            b"error" | b"warning" => Verb::Prose,
            _ => Verb::Other,
        };
        Self { verb, start, body: word.map_or(start + 1, |word| word.end), end }
    }

    pub fn tokens<'a>(&self, source: &'a [u8]) -> Tokens<'a> {
        Tokens::new(source, self.body..self.end)
    }

    /// The macro that this defines, undefines or tests.
    pub fn subject(&self, source: &[u8]) -> Option<Token> {
        self.tokens(source).next().filter(|token| token.kind == Kind::Word)
    }

    /// Whether this is `#if 0` or `#elif 0`, which no build takes.
    pub fn is_never_true(&self, source: &[u8]) -> bool {
        matches!(self.verb, Verb::If | Verb::Elif) && self.tokens(source).map(|token| token.text(source)).eq([b"0"])
    }

    /// The `"name"` or `<name>` that comes next after `from`, with its delimiters.
    pub fn header_name(&self, source: &[u8], from: usize) -> Option<Range<usize>> {
        let start = Tokens::new(source, from..self.end).next()?.start;
        let closer = match source[start] {
            b'"' => b'"',
            b'<' => b'>',
            _ => return None,
        };
        let longest = &source[start + 1..self.end.min(start + LONGEST_PATH)];
        let length = memchr2(closer, b'\n', longest).filter(|&length| longest[length] == closer)?;
        Some(start..start + length + 2)
    }
}

/// A block comment carries a directive over line breaks.
fn directive_end(source: &[u8], mut at: usize) -> usize {
    let mut end = line_end(source, at);
    while let Some(offset) = memchr3(b'/', b'"', b'\'', &source[at..end]) {
        at += offset;
        let skipped = if source[at] == b'/' { comment_end(source, at) } else { quoted_end(source, at) };
        at = skipped.unwrap_or(at + 1);
        if at > end {
            end = line_end(source, at);
        }
    }
    end
}
