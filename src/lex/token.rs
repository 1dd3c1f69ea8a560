//! Token-by-token lexing, for the few places where a rule must look closely.

use std::ops::Range;

use memchr::{memchr, memchr3, memmem};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    /// A string or character literal, with its prefix and quotes.
    Literal,
    /// One byte of punctuation. `::` is two tokens that touch.
    Punct(u8),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Token {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
}

impl Token {
    pub fn word(range: Range<usize>) -> Self {
        Self { kind: Kind::Word, start: range.start, end: range.end }
    }

    pub fn punct(byte: u8, at: usize) -> Self {
        Self { kind: Kind::Punct(byte), start: at, end: at + 1 }
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn text(self, source: &[u8]) -> &[u8] {
        &source[self.range()]
    }

    pub fn is(self, punct: u8) -> bool {
        self.kind == Kind::Punct(punct)
    }
}

/// The tokens from some place on, without white space, comments and line splices.
#[derive(Debug, Clone)]
pub struct Tokens<'a> {
    source: &'a [u8],
    at: usize,
}

impl<'a> Tokens<'a> {
    /// `range` must start outside any comment or literal.
    pub fn new(source: &'a [u8], range: Range<usize>) -> Self {
        Self { source: &source[..range.end], at: range.start }
    }

    pub fn peek(&self) -> Option<Token> {
        self.clone().next()
    }

    /// Takes the next token if it is this punctuation.
    pub fn eat(&mut self, punct: u8) -> Option<Token> {
        let token = self.peek().filter(|token| token.is(punct))?;
        self.at = token.end;
        Some(token)
    }

    /// Takes `::` if it is next.
    pub fn eat_scope(&mut self) -> bool {
        let found = self.peek().filter(|token| self.source[token.start..].starts_with(b"::"));
        found.inspect(|token| self.at = token.start + 2).is_some()
    }
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        let source = self.source;
        loop {
            let start =
                self.at + source.get(self.at..)?.iter().position(|&byte| CLASSES[byte as usize] != Class::Blank)?;
            let (kind, end) = match CLASSES[source[start] as usize] {
                Class::Punct => (Kind::Punct(source[start]), start + 1),
                Class::Digit => (Kind::Number, number_end(source, start)),
                Class::Mark if let Some(end) = comment_end(source, start).or_else(|| splice_end(source, start)) => {
                    self.at = end;
                    continue;
                }
                _ => word_or_literal(source, start),
            };
            self.at = end;
            return Some(Token { kind, start, end });
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Blank,
    Letter,
    Digit,
    /// It may start a comment, a literal or a splice.
    Mark,
    Punct,
}

static CLASSES: [Class; 256] = {
    let (mut classes, mut byte) = ([Class::Punct; 256], 0);
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b' ' | b'\t'..=b'\r' => Class::Blank,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' | 0x80.. => Class::Letter,
            b'0'..=b'9' => Class::Digit,
            b'/' | b'\\' | b'"' | b'\'' => Class::Mark,
            _ => Class::Punct,
        };
        byte += 1;
    }
    classes
};

fn word_or_literal(source: &[u8], start: usize) -> (Kind, usize) {
    let word = word_end(source, start);
    let literal = match (source.get(word), &source[start..word]) {
        (Some(b'"'), prefix) if is_raw_prefix(prefix) => {
            raw_string_end(source, word).or_else(|| quoted_end(source, word))
        }
        (Some(b'"' | b'\''), b"" | b"L" | b"u" | b"U" | b"u8") => quoted_end(source, word),
        _ => None,
    };
    match literal {
        Some(end) => (Kind::Literal, end),
        None if word > start => (Kind::Word, word),
        None => (Kind::Punct(source[start]), start + 1),
    }
}

pub fn is_word_byte(byte: u8) -> bool {
    matches!(CLASSES[byte as usize], Class::Letter | Class::Digit)
}

pub fn word_end(source: &[u8], start: usize) -> usize {
    start + source[start..].iter().take_while(|&&byte| is_word_byte(byte)).count()
}

pub(super) fn is_raw_prefix(word: &[u8]) -> bool {
    matches!(word, b"R" | b"LR" | b"uR" | b"UR" | b"u8R")
}

/// The end of a preprocessing number, which may hold digit separators and signed exponents.
pub(super) fn number_end(source: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    loop {
        match source[at..] {
            [b'\'', next, ..] if next.is_ascii_alphanumeric() => at += 2,
            [b'e' | b'E' | b'p' | b'P', b'+' | b'-', ..] => at += 2,
            [byte, ..] if is_word_byte(byte) || byte == b'.' => at += 1,
            _ => return at,
        }
    }
}

/// The end of a backslash and the line break behind it. Compilers allow blanks between the two.
pub(super) fn splice_end(source: &[u8], at: usize) -> Option<usize> {
    let rest = source[at..].strip_prefix(b"\\")?;
    let blanks = rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\r')).count();
    (rest.get(blanks) == Some(&b'\n')).then_some(at + blanks + 2)
}

/// Whether the line break at `newline` is spliced away.
pub fn is_spliced(source: &[u8], newline: usize) -> bool {
    source[..newline].iter().rev().find(|byte| !matches!(byte, b' ' | b'\t' | b'\r')) == Some(&b'\\')
}

/// The end of the comment that starts at `at`. A line comment ends before its line break.
pub(super) fn comment_end(source: &[u8], at: usize) -> Option<usize> {
    match source[at..] {
        [b'/', b'/', ..] => Some(line_end(source, at)),
        [b'/', b'*', ..] => Some(block_comment_end(source, at).unwrap_or(source.len())),
        _ => None,
    }
}

pub(super) fn block_comment_end(source: &[u8], start: usize) -> Option<usize> {
    let mut at = start + 3;
    loop {
        at += memchr(b'/', source.get(at..)?)? + 1;
        if source[at - 2] == b'*' {
            return Some(at);
        }
    }
}

/// The next line break that is not spliced away.
pub fn line_end(source: &[u8], mut at: usize) -> usize {
    while let Some(offset) = memchr(b'\n', &source[at..]) {
        at += offset + 1;
        if !is_spliced(source, at - 1) {
            return at - 1;
        }
    }
    source.len()
}

/// The end of the literal whose quote is at `start`. A quote that its line does not close, as in prose, opens none.
pub(super) fn quoted_end(source: &[u8], start: usize) -> Option<usize> {
    // An escaped quote can only follow an unclosed one. Refusing it keeps a line full of them linear.
    if start > 0 && source[start - 1] == b'\\' {
        return None;
    }
    let mut at = start + 1;
    // Most are as short as an `asm` constraint, and a search costs more to set up.
    if let [b'+' | b'=', b'a'..=b'z', end, ..] | [b'a'..=b'z', end, ..] = source[at..]
        && end == source[start]
    {
        return Some(at + 2 + usize::from(!source[at].is_ascii_lowercase()));
    }
    loop {
        at += memchr3(source[start], b'\\', b'\n', source.get(at..)?)?;
        match source[at] {
            b'\n' => return None,
            b'\\' => at = splice_end(source, at).unwrap_or(at + 2),
            _ => return Some(at + 1),
        }
    }
}

/// The end of the raw string whose quote is at `quote`. An unclosed one takes the rest of the file.
pub(super) fn raw_string_end(source: &[u8], quote: usize) -> Option<usize> {
    let rest = &source[quote + 1..];
    let length = rest.iter().take(17).position(|byte| b"() \\\t\n\"".contains(byte)).filter(|&at| rest[at] == b'(')?;
    let closer = [b")", &rest[..length], b"\""].concat();
    Some(memmem::find(rest, &closer).map_or(source.len(), |at| quote + 1 + at + closer.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(source: &str) -> Vec<&str> {
        Tokens::new(source.as_bytes(), 0..source.len()).map(|token| &source[token.range()]).collect()
    }

    #[test]
    fn comments_and_splices_are_no_tokens() {
        assert_eq!(texts("a /*/ b */ c // d \\\n e\n f \\ \r\n g"), ["a", "c", "f", "g"]);
    }

    #[test]
    fn literals_are_whole() {
        assert_eq!(
            texts(r#"u8"a\"b" R"x()" )x" L'\'' 1'000e+3"#),
            [r#"u8"a\"b""#, r#"R"x()" )x""#, r"L'\''", "1'000e+3"]
        );
    }

    #[test]
    fn a_lone_apostrophe_is_punctuation() {
        assert_eq!(texts("isn't\nx 'y'"), ["isn", "'", "t", "x", "'y'"]);
    }
}
