//! The texts that a statement's template can have, given the file's macros and their uses.

use memchr::memmem;

use super::File;
use super::statement::MAX_VARIANTS;
use crate::lex::{Kind, Token};
use crate::preprocess::Macro;
use crate::syntax::expression;

/// Stands for `#x` in a text, before the name of the parameter.
pub const CONSTANT: &str = "$constant$";

const DEEPEST_CALL: usize = 8;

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

/// The position of this parameter of the macro whose body holds it.
pub fn parameter(file: &File, name: Token) -> Option<usize> {
    file.lookup.outline.macros.parameter_at(name).map(|(_, position)| position)
}

/// The replacements that the file gives this name, nearest first. Within a macro, later definitions count too.
fn bodies(file: &File, name: Token) -> impl Iterator<Item = Vec<Token>> {
    let macros = file.lookup.outline.macros;
    let is_visible = move |it: &&Macro| it.name.start < name.start || macros.at(name.start).is_some();
    let plain = macros.named(file.source.text(name)).rev().filter(is_visible).filter(|it| it.parameters.is_none());
    plain.map(|definition| file.source.after(definition.body.start).collect())
}

/// The strings that the file defines this name as.
pub fn defined_texts(file: &File, name: Token) -> Vec<Vec<u8>> {
    let strings = bodies(file, name).filter(|body| body.iter().all(|token| token.kind == Kind::Literal));
    strings.map(|body| literals(file.source.bytes, body).into_bytes()).collect()
}

fn spelling(source: &[u8], tokens: &[Token]) -> Option<Vec<u8>> {
    Some(source[tokens.first()?.start..tokens.last()?.end].to_vec())
}

/// What a macro such as `STRINGIFY` makes of its argument. Should the name mislead, the compiler finds no text to
/// match and refuses the statement.
fn stringified(file: &File, name: Token, argument: &[Token]) -> Option<Vec<Vec<u8>>> {
    let source = file.source.bytes;
    memmem::find(&name.text(source).to_ascii_lowercase(), b"str")?;
    let values: Vec<_> = match *argument {
        [word] if word.kind == Kind::Word => bodies(file, word).filter_map(|body| spelling(source, &body)).collect(),
        _ => Vec::new(),
    };
    Some(if values.is_empty() { vec![spelling(source, argument)?] } else { values })
}

/// The texts that the template may have once macros are expanded: none if that cannot be told, and one more than
/// `MAX_VARIANTS` if there are too many.
pub fn texts(file: &File, template: &[Token]) -> Vec<String> {
    let (source, macros) = (file.source, file.lookup.outline.macros);
    let uses = match template.iter().find_map(|&token| macros.parameter_at(token)) {
        Some((around, _)) => {
            let places = macros.uses(source.text(around.name));
            places
                .iter()
                .take_while(|_| source.budget.spend(1))
                .filter_map(|&place| expression::call_arguments(source, place))
                .collect()
        }
        None => vec![Vec::new()],
    };
    let mut texts = Vec::new();
    for text in uses.iter().filter_map(|arguments| expand(file, template, arguments, 0)).flatten().map(string) {
        if texts.len() <= MAX_VARIANTS && !texts.contains(&text) {
            texts.push(text);
        }
    }
    texts
}

fn expand(file: &File, tokens: &[Token], arguments: &[Vec<Token>], depth: usize) -> Option<Vec<Vec<u8>>> {
    let (source, budget) = (file.source.bytes, &file.source.budget);
    let (mut texts, mut tokens) = (vec![Vec::new()], tokens.iter());
    while let Some(token) = tokens.next() {
        let argument = |name: &Token| arguments.get(parameter(file, *name)?);
        let endings = match token.kind {
            Kind::Literal => {
                budget.spend(texts.len() * token.range().len()).then_some(())?;
                texts.iter_mut().for_each(|text| decode(token.text(source), text));
                continue;
            }
            Kind::Punct(b'#') => vec![spelling(source, argument(tokens.next()?)?)?],
            Kind::Word => match (argument(token), tokens.as_slice()) {
                (Some(argument), _) => expand(file, argument, &[], depth)?,
                (None, [open, rest @ ..]) if open.is(b'(') => {
                    let (inner, rest) = rest.split_at(rest.iter().position(|close| close.is(b')'))?);
                    tokens = rest[1..].iter();
                    let given = |tokens: &[Token]| match tokens {
                        [name] => argument(name).map_or(tokens, Vec::as_slice).to_vec(),
                        _ => tokens.to_vec(),
                    };
                    let given: Vec<_> = inner.split(|comma| comma.is(b',')).map(given).collect();
                    let as_string = || stringified(file, *token, given.first().filter(|_| inner.len() == 1)?);
                    as_string().or_else(|| called(file, *token, &given, depth))?
                }
                _ => defined_texts(file, *token),
            },
            _ => return None,
        };
        let joined = texts.iter().flat_map(|text| endings.iter().map(move |ending| [&text[..], ending].concat()));
        texts = joined.take(MAX_VARIANTS + 1).collect();
        budget.spend(texts.iter().map(Vec::len).sum()).then_some(())?;
    }
    Some(texts)
}

/// The texts of a call of one of the file's macros, under each of its definitions.
fn called(file: &File, name: Token, arguments: &[Vec<Token>], depth: usize) -> Option<Vec<Vec<u8>>> {
    let definitions = file.lookup.outline.macros.named(file.source.text(name)).filter(|it| it.parameters.is_some());
    let texts = definitions.map(|definition| {
        let body: Vec<_> = file.source.after(definition.body.start).collect();
        (depth < DEEPEST_CALL && file.source.budget.spend(definition.body.len() + 1)).then_some(())?;
        expand(file, &body, arguments, depth + 1)
    });
    Some(texts.collect::<Option<Vec<_>>>()?.concat()).filter(|texts| !texts.is_empty())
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
