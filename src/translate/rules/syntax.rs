//! The little syntax that several rules recognize.

use rustc_hash::FxHashMap;

use crate::lex::{Directive, Kind, Source, Token, Verb};
use crate::translate::pass::Pass;

/// The most tokens that a rule reads of one list. Real ones are far shorter.
const LONGEST: usize = 256;

/// A `#define`.
#[derive(Debug, Clone)]
pub struct Macro {
    pub name: Token,
    pub parameters: Vec<Token>,
    /// Where the replacement starts.
    pub body: usize,
}

pub type Macros<'a> = FxHashMap<&'a [u8], Macro>;

impl Macro {
    pub fn of(directive: &Directive, source: &Source) -> Option<Self> {
        let name = directive.subject(source.bytes).filter(|_| directive.verb == Verb::Define)?;
        if source.bytes.get(name.end) != Some(&b'(') {
            return Some(Self { name, parameters: Vec::new(), body: name.end });
        }
        let list: Vec<_> = source.after(name.end).take(LONGEST).take_while(|token| !token.is(b')')).collect();
        let body = source.next(*list.last()?)?.end;
        Some(Self { name, parameters: list.into_iter().filter(|token| token.kind == Kind::Word).collect(), body })
    }
}

/// The file's own macro of this name. Of several definitions, the last.
pub fn own_macro<'p>(pass: &'p Pass, name: &[u8]) -> Option<&'p Macro> {
    let source = pass.source;
    let all =
        || source.directives.iter().filter_map(|d| Macro::of(d, source)).map(|m| (source.text(m.name), m)).collect();
    pass.memory.macros.get_or_init(all).get(name)
}

/// The `#define` or `#undef` whose subject this word is.
pub fn definition_of<'s>(source: &'s Source, word: Token) -> Option<&'s Directive> {
    let defines = |d: &&Directive| matches!(d.verb, Verb::Define | Verb::Undef) && source.previous(word).is_none();
    source.directive_at(word.start).filter(defines)
}

/// The comma-separated parts between a pair of brackets. `None` for a list that is too long or does not close.
pub fn parts(source: &Source, open: Token) -> Option<Vec<Vec<Token>>> {
    let (mut parts, mut depth) = (vec![Vec::new()], 0);
    for token in source.after(open.end).take(LONGEST) {
        match token.kind {
            Kind::Punct(b')' | b']' | b'}') if depth == 0 => return Some(parts),
            Kind::Punct(b',') if depth == 0 => {
                parts.push(Vec::new());
                continue;
            }
            Kind::Punct(b'(' | b'[' | b'{') => depth += 1,
            Kind::Punct(b')' | b']' | b'}') => depth -= 1,
            _ => {}
        }
        parts.last_mut()?.push(token);
    }
    None
}

/// Whether a type, and not an operator or the start of a statement, comes just before this word.
pub fn follows_type(source: &Source, word: Token) -> bool {
    let Some(last) = source.previous(word).filter(|token| token.kind == Kind::Word) else { return false };
    let starts_expression = matches!(
        source.text(last),
        b"return"
            | b"else"
            | b"do"
            | b"case"
            | b"throw"
            | b"new"
            | b"sizeof"
            | b"defined"
            | b"co_return"
            | b"using"
            | b"template"
            | b"not"
            | b"and"
            | b"or"
    );
    !starts_expression && definition_of(source, last).is_none()
}

/// Whether a function's body starts after the `)` of its parameters.
pub fn body_follows(source: &Source, close: Token) -> bool {
    let mut rest =
        source.after(close.end).take(4).skip_while(|&token| matches!(source.text(token), b"const" | b"noexcept"));
    rest.next().is_some_and(|token| token.is(b'{'))
}

pub fn lowercase(source: &Source, token: Token) -> String {
    source.string(token).to_ascii_lowercase()
}
