//! What a statement declares.

use std::cell::OnceCell;
use std::ops::Range;

use super::declarator::{self, Setting};
use super::terms::{self, ANGLES, Terms};
use super::words;
use crate::lex::{Kind, Source, Token};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Entity {
    Variable,
    /// A function's or a lambda's.
    Parameter,
    /// An operator's name is the word `operator`, and a lambda's is empty.
    Function,
    Enumerator,
    /// A class, struct, union or enum, where it is defined.
    Class,
    /// `typedef` or `using X =`.
    Alias,
    TypeParameter,
    ValueParameter,
    /// With a value, it is an alias of that namespace.
    Namespace,
    /// `using a::b;`
    Import,
    /// `using namespace a::b;`. Its value is `a::b`, and it has no name.
    Opening,
    /// Only a [`super::Binding`] is one.
    Macro,
}

/// Each range is empty where there is no such part.
#[derive(Debug, Clone)]
pub struct Declaration {
    pub entity: Entity,
    pub name: Token,
    /// The `a::b::` before the name.
    pub qualifier: Range<usize>,
    /// The type and the attributes. Of a class, its bases.
    pub specifiers: Range<usize>,
    /// The type's name among them, with its qualifier. Of a built-in type, the last word.
    pub type_name: Range<usize>,
    pub is_pointer: bool,
    pub is_template: bool,
    /// It follows `template<>`, or `template` alone.
    pub is_instance: bool,
    /// What stands in each `[...]`.
    pub dimensions: Vec<Range<usize>>,
    /// The initializer, without `=` or its brackets.
    pub value: Range<usize>,
    /// What the braces of a function, class or namespace hold.
    pub body: Option<Range<usize>>,
    /// What the last `template<...>` before it holds.
    pub(super) template_head: Range<usize>,
    /// What a function's parentheses hold.
    pub(super) parameter_list: Range<usize>,
    pub(super) parameters: OnceCell<Vec<Declaration>>,
}

impl Declaration {
    pub(super) fn new(entity: Entity, name: Token) -> Self {
        Self {
            entity,
            name,
            qualifier: 0..0,
            specifiers: 0..0,
            type_name: 0..0,
            is_pointer: false,
            is_template: false,
            is_instance: false,
            dimensions: Vec::new(),
            value: 0..0,
            body: None,
            template_head: 0..0,
            parameter_list: 0..0,
            parameters: OnceCell::new(),
        }
    }

    pub(super) fn unnamed(entity: Entity, at: usize) -> Self {
        Self::new(entity, Token::word(at..at))
    }

    pub fn parameters(&self, source: &Source) -> &[Declaration] {
        self.parameters.get_or_init(|| list(source, self.parameter_list.clone(), declarator::parameter))
    }

    pub fn template_parameters(&self, source: &Source) -> Vec<Declaration> {
        list(source, self.template_head.clone(), template_parameter)
    }

    /// Operators all have one name, and this tells them apart.
    pub(super) fn symbol(&self, source: &Source) -> Vec<u8> {
        let between = source.bytes.get(self.name.end..self.parameter_list.start);
        between.filter(|_| source.text(self.name) == b"operator").map(words::without_spaces).unwrap_or_default()
    }

    pub fn has_specifier(&self, source: &Source, word: &str) -> bool {
        source.within(self.specifiers.clone()).any(|token| source.text(token) == word.as_bytes())
    }
}

/// What a statement declares for the block around it, in order.
pub(super) fn of_statement(source: &Source, terms: &[Token], setting: Setting) -> Vec<Declaration> {
    let (heads, terms) = terms.split_at(after_template_heads(source, terms));
    let (terms, is_ended) = match terms.split_last() {
        Some((last, rest)) if last.is(b';') => (rest, true),
        _ => (terms, false),
    };
    let word = |at: usize| terms.get(at).filter(|term| term.kind == Kind::Word).map_or(&b""[..], |&it| source.text(it));
    let braces = terms.iter().position(|term| term.is(b'{'));
    let mut all = match (word(0), word(1)) {
        (b"namespace", _) => namespace(source, &terms[1..]),
        (b"inline", b"namespace") => namespace(source, &terms[2..]),
        (b"using", _) => using(source, &terms[1..]).into_iter().collect(),
        (first, _) if words::is_operand_keyword(first) => Vec::new(),
        _ => match braces.and_then(|at| Some((at, terms::class_head(source, &terms[..at])?))) {
            Some((braces, (key, colon))) => class(source, terms, [key, colon, braces]),
            None => declarator::list(source, terms, setting),
        },
    };
    // `{a * b}` is a value.
    all.retain(|it| is_ended || setting != Setting::Code || it.entity != Entity::Variable);
    let is_instance = heads.last().is_some_and(|&it| !it.is(ANGLES) || source.is_blank(terms::inside(source, it)));
    let head = heads.last().filter(|it| it.is(ANGLES)).map_or(0..0, |&it| terms::inside(source, it));
    for it in &mut all {
        (it.is_template, it.is_instance, it.template_head) = (!heads.is_empty(), is_instance, head.clone());
    }
    all
}

/// The parameters of a statement's `template<...>`.
pub(super) fn of_template_heads(source: &Source, terms: &[Token]) -> Vec<Declaration> {
    let heads = terms[..after_template_heads(source, terms)].iter().filter(|term| term.is(ANGLES));
    heads.flat_map(|&head| list(source, terms::inside(source, head), template_parameter)).collect()
}

/// What the parentheses of an `if`, a loop or a `catch` declare.
pub(super) fn of_condition(source: &Source, parentheses: Token) -> Vec<Declaration> {
    let terms = Terms::of(source, terms::inside(source, parentheses)).all;
    let end = terms.iter().position(|term| term.is(b';') || term.is(b':')).unwrap_or(terms.len());
    let mut all = declarator::list(source, &terms[..end], Setting::Code);
    // `if (a & b)` declares nothing.
    all.retain(|declaration| end < terms.len() || !declaration.value.is_empty());
    all
}

pub(super) fn list(
    source: &Source,
    range: Range<usize>,
    one: fn(&Source, &[Token]) -> Declaration,
) -> Vec<Declaration> {
    let terms = Terms::of(source, range).all;
    terms.split(|term| term.is(b',')).filter(|part| !part.is_empty()).map(|part| one(source, part)).collect()
}

fn after_template_heads(source: &Source, terms: &[Token]) -> usize {
    let mut at = usize::from(source.says(terms.first().copied(), "extern"));
    let mut end = 0;
    while source.says(terms.get(at).copied(), "template") {
        // In a head that did not become one term, a comparison took the `>`.
        let head = terms.get(at + 1).filter(|next| next.is(ANGLES) || next.is(b'<'));
        at += 1 + head.and_then(|_| terms[at..].iter().position(|term| term.is(ANGLES))).unwrap_or(0);
        end = at;
    }
    end
}

pub(super) fn template_parameter(source: &Source, terms: &[Token]) -> Declaration {
    let mut parameter = declarator::parameter(source, terms);
    let head = terms.split(|term| term.is(b'=')).next().unwrap_or(terms);
    let is_key = |term: &Token| matches!(source.text(*term), b"typename" | b"class");
    match head.iter().rposition(is_key).map(|key| &head[key + 1..]) {
        Some(rest) if !rest.iter().any(|term| term.is(terms::SCOPE) || term.is(ANGLES)) => {
            parameter.entity = Entity::TypeParameter;
            parameter.name = rest.last().copied().filter(|last| last.kind == Kind::Word).unwrap_or(parameter.name);
        }
        _ => parameter.entity = Entity::ValueParameter,
    }
    parameter
}

/// `terms` come after the keyword. `namespace a::b` declares both, and only the last has the body.
fn namespace(source: &Source, terms: &[Token]) -> Vec<Declaration> {
    let end = terms.iter().position(|term| term.is(b'=') || term.is(b'{')).unwrap_or(terms.len());
    let is_name = |&at: &usize| terms[at].kind == Kind::Word && !terms.get(at + 1).is_some_and(|next| next.is(b'('));
    let named = |at: usize| Declaration {
        qualifier: terms::span(&terms[..at]),
        ..Declaration::new(Entity::Namespace, terms[at])
    };
    let mut all: Vec<_> = (0..end).filter(is_name).map(named).collect();
    match (all.last_mut(), terms.get(end)) {
        (Some(last), Some(&braces)) if braces.is(b'{') => last.body = Some(terms::inside(source, braces)),
        (Some(last), Some(_)) => last.value = terms::span(&terms[end + 1..]),
        _ => {}
    }
    all
}

/// `terms` come after the keyword.
fn using(source: &Source, terms: &[Token]) -> Option<Declaration> {
    let (&first, rest) = terms.split_first()?;
    if source.text(first) == b"namespace" {
        return Some(Declaration { value: terms::span(rest), ..Declaration::unnamed(Entity::Opening, first.start) });
    }
    Some(match terms.iter().position(|term| term.is(b'=')).filter(|_| first.kind == Kind::Word) {
        Some(equals) => {
            let target = declarator::parameter(source, &terms[equals + 1..]);
            Declaration { entity: Entity::Alias, name: first, qualifier: 0..0, ..target }
        }
        None => {
            let name = *terms.last().filter(|last| last.kind == Kind::Word)?;
            Declaration { value: terms::span(terms), ..Declaration::new(Entity::Import, name) }
        }
    })
}

/// The class, an enum's enumerators, and the names that are declared after the braces.
fn class(source: &Source, terms: &[Token], [key, colon, braces]: [usize; 3]) -> Vec<Declaration> {
    let is_name = |&at: &usize| {
        terms[at].kind == Kind::Word
            && !words::is_class_key(source.text(terms[at]))
            && source.text(terms[at]) != b"final"
            && !terms[at + 1].is(b'(')
    };
    let name = (key + 1..colon).rfind(is_name).map_or(Token::word(terms[key].end..terms[key].end), |at| terms[at]);
    let body = terms::inside(source, terms[braces]);
    let specifiers = terms::span(terms.get(colon + 1..braces).unwrap_or_default());
    let mut all = vec![Declaration { specifiers, body: Some(body.clone()), ..Declaration::new(Entity::Class, name) }];
    if source.text(terms[key]) == b"enum" {
        let is_scoped = words::is_class_key(source.text(terms[key + 1]));
        for part in Terms::of(source, body).all.split(|term| term.is(b',')) {
            let Some(&first) = part.first().filter(|first| first.kind == Kind::Word) else { continue };
            let value = part.iter().position(|term| term.is(b'=')).map_or(0..0, |at| terms::span(&part[at + 1..]));
            let qualifier = if is_scoped { name.range() } else { 0..0 };
            all.push(Declaration { value, qualifier, ..Declaration::new(Entity::Enumerator, first) });
        }
    }
    let is_typedef = terms[..key].iter().any(|&term| source.text(term) == b"typedef");
    let entity = if is_typedef { Entity::Alias } else { Entity::Variable };
    let specifiers = terms::span(&terms[..colon]);
    let model = Declaration { specifiers, type_name: name.range(), ..Declaration::unnamed(entity, 0) };
    all.extend(declarator::further(source, &terms[braces + 1..], &model));
    all
}
