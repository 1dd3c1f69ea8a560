//! The texts that a statement's template can have, given the macros that are defined and used near it.

use std::ops::Range;

use memchr::memmem;

use super::statement::MAX_VARIANTS;
use crate::lex::{Kind, Token, Tokens, line_end};

/// How far away definitions and uses are looked for, and how many. The limits keep the work linear.
const REACH: usize = 32 << 10;
const MAX_PLACES: usize = 256;

/// Stands for `#x` in a text, before the name of the parameter.
pub const CONSTANT: &str = "$constant$";

/// Appends the value of a string literal.
pub fn decode(literal: &[u8], text: &mut Vec<u8>) {
    let Some(quote) = memchr::memchr(b'"', literal) else { return };
    let mut rest = literal.get(quote + 1..literal.len() - 1).unwrap_or_default();
    if literal[..quote].ends_with(b"R") {
        let fence = memchr::memchr(b'(', rest).map_or(0, |at| at + 1);
        return text.extend(rest.get(fence..rest.len() - fence).unwrap_or_default());
    }
    while let Some(at) = memchr::memchr(b'\\', rest) {
        text.extend(&rest[..at]);
        rest = &rest[at + 1..];
        let length = match *rest {
            [b' ' | b'\t' | b'\r' | b'\n', ..] => memchr::memchr(b'\n', rest).map_or(1, |at| at + 1),
            [letter, ..] => {
                text.push(match letter {
                    b'n' | b'r' | b'f' | b'v' => b'\n',
                    b't' => b'\t',
                    b'"' | b'\'' => letter,
                    _ => b'\\',
                });
                1
            }
            [] => 0,
        };
        rest = &rest[length..];
    }
    text.extend(rest);
}

pub fn string(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// The text of the literals among `tokens`.
pub fn literals(source: &[u8], tokens: impl IntoIterator<Item = Token>) -> String {
    let mut text = Vec::new();
    for token in tokens.into_iter().filter(|token| token.kind == Kind::Literal) {
        decode(token.text(source), &mut text);
    }
    string(text)
}

/// What `hipify_ptx_hash` gives for this text.
pub fn hash(text: &str) -> u64 {
    text.bytes()
        .filter(|&byte| byte > b' ')
        .fold(0, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

/// The function-like macro whose body holds a statement.
#[derive(Default)]
pub struct Macro<'a> {
    name: &'a [u8],
    parameters: Vec<&'a [u8]>,
    end: usize,
}

impl<'a> Macro<'a> {
    pub fn around(source: &'a [u8], at: usize) -> Option<Self> {
        let (start, name) = definitions(source, at).next()?;
        let end = line_end(&source[..source.len().min(at + REACH)], start);
        if end < at || source.get(name.end) != Some(&b'(') {
            return None;
        }
        let list = Tokens::new(source, name.end..at.max(name.end)).take_while(|token| !token.is(b')'));
        let parameters =
            list.filter(|token| token.kind == Kind::Word).take(MAX_VARIANTS).map(|token| token.text(source));
        Some(Self { name: name.text(source), parameters: parameters.collect(), end })
    }

    pub fn parameter(&self, name: &[u8]) -> Option<usize> {
        self.parameters.iter().position(|&parameter| parameter == name)
    }

    /// The arguments of each use.
    fn uses(&self, source: &[u8]) -> Vec<Vec<Vec<Token>>> {
        let source = &source[..source.len().min(self.end + REACH)];
        let places = memmem::find_iter(&source[self.end..], self.name).take(MAX_PLACES).map(|at| self.end + at);
        let arguments = |at: usize| {
            let source = &source[..source.len().min(at + 512)];
            let open = Tokens::new(source, source.len().min(at + self.name.len())..source.len()).eat(b'(')?;
            let (mut arguments, mut depth) = (vec![Vec::new()], 0);
            for token in Tokens::new(source, open.end..source.len()) {
                depth += i32::from(token.is(b'(')) - i32::from(token.is(b')'));
                match depth {
                    ..0 => return Some(arguments),
                    0 if token.is(b',') => arguments.push(Vec::new()),
                    _ => arguments.last_mut()?.push(token),
                }
            }
            None
        };
        places
            .filter(|&at| !source[at - 1].is_ascii_alphanumeric() && source[at - 1] != b'_')
            .filter_map(arguments)
            .collect()
    }
}

/// The `#define` lines before `at`, nearest first, with their names.
fn definitions(source: &[u8], at: usize) -> impl Iterator<Item = (usize, Token)> {
    let from = at.saturating_sub(REACH);
    memchr::memrchr_iter(b'#', &source[from..at]).take(MAX_PLACES).filter_map(move |offset| {
        let start = from + offset;
        let mut tokens = Tokens::new(source, start + 1..at.min(start + 256));
        (tokens.next()?.text(source) == b"define").then_some((start, tokens.next()?))
    })
}

/// The bodies that earlier lines give this name, each with its parameters.
fn bodies(source: &[u8], name: Token) -> impl Iterator<Item = Vec<Token>> {
    let same = definitions(source, name.start).filter(move |(_, defined)| defined.text(source) == name.text(source));
    same.take(8).map(move |(_, defined)| {
        let end = line_end(&source[..name.start], defined.end);
        Tokens::new(source, defined.end..end).take(MAX_PLACES).collect()
    })
}

/// The strings that earlier lines define this name as.
pub fn defined_texts(source: &[u8], name: Token) -> Vec<Vec<u8>> {
    let strings = bodies(source, name).filter(|body| body.iter().all(|token| token.kind == Kind::Literal));
    strings.map(|body| literals(source, body).into_bytes()).collect()
}

fn spelling(source: &[u8], tokens: &[Token]) -> Option<Vec<u8>> {
    Some(source[tokens.first()?.start..tokens.last()?.end].to_vec())
}

/// What a macro such as `STRINGIFY` makes of its argument. Should the name mislead, the compiler finds no text to
/// match and refuses the statement.
fn stringified(source: &[u8], name: Token, argument: &[Token]) -> Option<Vec<Vec<u8>>> {
    memmem::find(&name.text(source).to_ascii_lowercase(), b"str")?;
    let values: Vec<_> = match *argument {
        [word] if word.kind == Kind::Word => bodies(source, word).filter_map(|body| spelling(source, &body)).collect(),
        _ => Vec::new(),
    };
    Some(if values.is_empty() { vec![spelling(source, argument)?] } else { values })
}

/// The texts that the template may have once macros are expanded. There are none if that cannot be told.
pub fn texts(source: &[u8], template: &[Token], around: &Macro) -> Vec<String> {
    let has_parameters = template.iter().any(|token| around.parameter(token.text(source)).is_some());
    let uses = if has_parameters { around.uses(source) } else { vec![Vec::new()] };
    let (mut texts, mut lookups) = (Vec::new(), 0..MAX_PLACES);
    for arguments in &uses {
        for text in
            expand(source, template, around, arguments, &mut lookups).unwrap_or_default().into_iter().map(string)
        {
            if texts.len() < MAX_VARIANTS && !texts.contains(&text) {
                texts.push(text);
            }
        }
    }
    texts
}

fn expand(
    source: &[u8],
    tokens: &[Token],
    around: &Macro,
    arguments: &[Vec<Token>],
    lookups: &mut Range<usize>,
) -> Option<Vec<Vec<u8>>> {
    let (mut texts, mut tokens) = (vec![Vec::new()], tokens.iter());
    while let Some(token) = tokens.next() {
        let argument = |name: &Token| arguments.get(around.parameter(name.text(source))?);
        let endings = match token.kind {
            Kind::Literal => {
                texts.iter_mut().for_each(|text| decode(token.text(source), text));
                continue;
            }
            Kind::Punct(b'#') => vec![spelling(source, argument(tokens.next()?)?)?],
            Kind::Word => match (argument(token), tokens.as_slice()) {
                (Some(argument), _) => expand(source, argument, &Macro::default(), &[], lookups)?,
                (None, [open, inner, close, rest @ ..]) if open.is(b'(') && close.is(b')') => {
                    tokens = rest.iter();
                    lookups.next()?;
                    stringified(source, *token, argument(inner).map_or(std::slice::from_ref(inner), Vec::as_slice))?
                }
                _ => lookups.next().map(|_| defined_texts(source, *token))?,
            },
            _ => return None,
        };
        let joined = texts.iter().flat_map(|text| endings.iter().map(move |ending| [&text[..], ending].concat()));
        texts = joined.take(MAX_VARIANTS).collect();
    }
    Some(texts)
}

/// The text with each `#x` as a C++ constant, if the template has nothing else but literals. This serves uses that
/// are in other files.
pub fn with_constants(source: &[u8], template: &[Token]) -> Option<String> {
    let (mut text, mut tokens) = (Vec::new(), template.iter());
    while let Some(token) = tokens.next() {
        match token.kind {
            Kind::Literal => decode(token.text(source), &mut text),
            Kind::Punct(b'#') => text.extend([CONSTANT.as_bytes(), tokens.next()?.text(source), b" "].concat()),
            _ => return None,
        }
    }
    Some(string(text))
}
