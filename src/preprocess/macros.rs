//! A file's `#define`s, and where it uses them.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::lex::{Directive, Kind, Source, Token, Tokens, Verb};

#[derive(Debug, Clone)]
pub struct Macro<'a> {
    pub name: Token,
    /// `None` unless it is function-like. `...` is `__VA_ARGS__`.
    pub parameters: Option<Vec<&'a [u8]>>,
    /// The replacement, with the blanks around it.
    pub body: Range<usize>,
}

impl<'a> Macro<'a> {
    fn of(directive: &Directive, bytes: &'a [u8]) -> Option<Self> {
        let name = (directive.verb == Verb::Define).then(|| directive.subject(bytes))??;
        if bytes.get(name.end) != Some(&b'(') {
            return Some(Self { name, parameters: None, body: name.end..directive.end });
        }
        let (mut tokens, mut parameters) = (Tokens::new(bytes, name.end..directive.end), Vec::new());
        let mut after_comma = true;
        loop {
            let token = tokens.next()?;
            match token.kind {
                Kind::Word => parameters.push(token.text(bytes)),
                Kind::Punct(b'.') if after_comma => parameters.push(b"__VA_ARGS__"),
                Kind::Punct(b')') => {
                    return Some(Self { name, parameters: Some(parameters), body: token.end..directive.end });
                }
                _ => {}
            }
            after_comma = token.is(b',') || token.is(b'(');
        }
    }

    /// The position of the parameter with this name.
    pub fn parameter(&self, source: &Source, name: Token) -> Option<usize> {
        let parameters = self.parameters.as_ref().filter(|all| source.budget.spend(all.len()))?;
        parameters.iter().position(|&parameter| parameter == source.text(name))
    }
}

/// Each part is worked out when it is first asked for.
pub struct Macros<'a> {
    source: &'a Source<'a>,
    /// One for each directive.
    parsed: OnceCell<Vec<OnceCell<Option<Macro<'a>>>>>,
    /// The numbers of the directives that define each name.
    by_name: OnceCell<FxHashMap<&'a [u8], Vec<usize>>>,
    uses: RefCell<FxHashMap<Vec<u8>, Rc<[Token]>>>,
}

impl<'a> Macros<'a> {
    pub fn of(source: &'a Source<'a>) -> Self {
        Self { source, parsed: OnceCell::new(), by_name: OnceCell::new(), uses: RefCell::default() }
    }

    pub fn all(&self) -> impl Iterator<Item = &Macro<'a>> {
        (0..self.source.directives.len()).filter_map(|number| self.numbered(number))
    }

    /// The macro whose `#define` holds the byte at `at`.
    pub fn at(&self, at: usize) -> Option<&Macro<'a>> {
        let number = self.source.directives.partition_point(|directive| directive.end < at);
        self.source.directives.get(number).filter(|directive| directive.start <= at)?;
        self.numbered(number)
    }

    /// The macro whose body holds this word, and the position of its parameter of that name.
    pub fn parameter_at(&self, word: Token) -> Option<(&Macro<'a>, usize)> {
        let around = self.at(word.start).filter(|_| word.kind == Kind::Word)?;
        Some((around, around.parameter(self.source, word)?))
    }

    /// Every definition of this name, in order.
    pub fn named<'s>(&'s self, name: &[u8]) -> impl DoubleEndedIterator<Item = &'s Macro<'a>> + use<'s, 'a> {
        let numbers = self.by_name().get(name).filter(|all| self.source.budget.spend(all.len()));
        numbers.into_iter().flatten().filter_map(|&number| self.numbered(number))
    }

    /// Every place that names one of the file's macros, but for its definitions.
    pub fn uses(&self, name: &[u8]) -> Rc<[Token]> {
        if let Some(known) = self.uses.borrow().get(name) {
            return known.clone();
        }
        let source = self.source;
        let uses: Rc<[_]> = source.mentions(name).filter(|&it| definition_of(source, it).is_none()).collect();
        // A search that the budget cut short is not kept.
        if !source.budget.is_overdrawn() {
            self.uses.borrow_mut().insert(name.into(), uses.clone());
        }
        uses
    }

    fn numbered(&self, number: usize) -> Option<&Macro<'a>> {
        let directives = &self.source.directives;
        let parsed = self.parsed.get_or_init(|| vec![OnceCell::new(); directives.len()]);
        parsed[number].get_or_init(|| Macro::of(&directives[number], self.source.bytes)).as_ref()
    }

    fn by_name(&self) -> &FxHashMap<&'a [u8], Vec<usize>> {
        self.by_name.get_or_init(|| {
            let (source, mut by_name) = (self.source, FxHashMap::<_, Vec<_>>::default());
            for (number, directive) in source.directives.iter().enumerate().filter(|(_, it)| it.verb == Verb::Define) {
                if let Some(name) = directive.subject(source.bytes) {
                    by_name.entry(source.text(name)).or_default().push(number);
                }
            }
            by_name
        })
    }
}

/// The `#define` or `#undef` whose subject this word is.
pub fn definition_of<'s>(source: &'s Source, word: Token) -> Option<&'s Directive> {
    let is_subject = |directive: &&Directive| {
        matches!(directive.verb, Verb::Define | Verb::Undef) && directive.subject(source.bytes) == Some(word)
    };
    source.directive_at(word.start).filter(is_subject)
}

/// Whether a condition only asks if this macro is defined.
pub fn is_only_tested(source: &Source, word: Token) -> bool {
    source.directive_at(word.start).is_some_and(|it| matches!(it.verb, Verb::IfDefined(_) | Verb::ElifDefined(_)))
        || source.says(source.before(word).find(|token| !token.is(b'(')), "defined")
}

/// Whether `##` joins this word to another. Not in GNU's `, ## __VA_ARGS__`, where the word is no name of CUDA's.
pub fn is_pasted(source: &Source, word: Token) -> bool {
    !source.pastes.is_empty()
        && source.directive_at(word.start).is_some()
        && (source.precedes(word, "##") || source.follows(word, "##"))
}
