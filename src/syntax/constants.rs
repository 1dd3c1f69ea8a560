//! The value of an integer expression, where the file and its headers settle it.

use std::cell::RefCell;
use std::ops::Range;

use super::declaration::{Declaration, Entity};
use super::lookup::{Lookup, Name};
use super::summary::{self, Binding};
use super::{Unknown, expression};
use crate::lex::{Kind, Token, Tokens};
use crate::preprocess::number;

/// The size of a built-in type, by its last word.
fn size_of(name: &[u8]) -> Option<i64> {
    Some(match name {
        b"char" | b"bool" | b"int8_t" | b"uint8_t" | b"__nv_fp8_e4m3" | b"__nv_fp8_e5m2" => 1,
        b"short" | b"int16_t" | b"uint16_t" | b"half" | b"__half" | b"nv_bfloat16" | b"__nv_bfloat16" => 2,
        b"int" | b"unsigned" | b"uint" | b"int32_t" | b"uint32_t" | b"float" | b"half2" | b"__half2" => 4,
        b"double" | b"int64_t" | b"uint64_t" | b"size_t" | b"float2" | b"int2" | b"uint2" => 8,
        b"float4" | b"int4" | b"uint4" | b"double2" => 16,
        _ => return None,
    })
}

/// `None` if it overflows, or if the operator is not one of arithmetic.
pub fn calculate(left: i64, operator: &[u8], right: i64) -> Option<i64> {
    match operator {
        b"<<" => left.checked_mul(2i64.checked_pow(right.try_into().ok()?)?),
        b">>" => left.checked_shr(right.try_into().ok()?),
        b"+" => left.checked_add(right),
        b"-" => left.checked_sub(right),
        b"*" => left.checked_mul(right),
        b"/" => left.checked_div(right),
        b"%" => left.checked_rem(right),
        _ => None,
    }
}

/// The names that a value rests on, and what each was taken to mean.
pub type Trail = Vec<(Vec<u8>, Binding)>;

impl Lookup<'_> {
    /// The value of the expression in `range`.
    pub fn value(&self, range: Range<usize>) -> Option<i64> {
        self.value_for(range, None)
    }

    /// The same in a macro's body, for each place where the file uses the macro in code.
    pub fn values_at_uses(&self, range: Range<usize>) -> Vec<Option<i64>> {
        let (source, macros) = (self.source(), self.outline.macros);
        let Some(around) = macros.at(range.start) else { return Vec::new() };
        let is_code = |it: &&Token| source.directive_at(it.start).is_none() && self.arms.is_live(it.start);
        let uses = macros.uses(source.text(around.name));
        uses.iter().filter(is_code).map(|&word| self.value_for(range.clone(), Some(word))).collect()
    }

    /// The value that `text` would have at `at`, for those who must check how it came about. It takes no `sizeof`.
    pub fn traced_value(&self, text: &[u8], at: usize) -> Option<(i64, Trail)> {
        let trail = RefCell::default();
        let site = Site { at: Some(at), scope: &[], expansion: None, depth: 0, trail: Some(&trail) };
        Some((Reader::whole(self, text, site)?, trail.take()))
    }

    fn value_for(&self, range: Range<usize>, expansion: Option<Token>) -> Option<i64> {
        let site = Site { at: Some(range.start), scope: &[], expansion, depth: 0, trail: None };
        Reader::whole(self, &self.source().bytes[range], site)
    }

    /// The bytes that a variable takes, if its elements are of a built-in type.
    pub fn bytes_of(&self, variable: &Declaration) -> Option<i64> {
        let element = self.size_of_type(&Binding { is_array: false, ..self.binding(variable) })?;
        variable.dimensions.iter().try_fold(element, |bytes, length| bytes.checked_mul(self.value(length.clone())?))
    }

    fn size_of_type(&self, binding: &Binding) -> Option<i64> {
        let spelled = self.type_of(binding, &|name| size_of(name).is_some()).ok().filter(|it| !it.is_array)?;
        match () {
            _ if spelled.is_pointer => Some(8),
            _ if spelled.mentions("short") => Some(2),
            _ if spelled.mentions("long") => {
                match summary::words(&spelled.specifiers).filter(|it| it == b"long").count() {
                    _ if spelled.mentions("double") => None,
                    1 => Some(std::mem::size_of::<std::ffi::c_long>() as i64),
                    _ => Some(8),
                }
            }
            _ => size_of(Name::parse(&spelled.type_name)?.last),
        }
    }

    /// Whether a variable still has its first value at `at`.
    fn is_unchanged(&self, variable: &Binding, name: &[u8], at: Option<usize>) -> bool {
        if variable.mentions("const") || variable.mentions("constexpr") {
            return !variable.is_pointer;
        }
        let source = self.source();
        let Some((declared, at)) = variable.at.zip(at).filter(|_| !variable.is_member) else { return false };
        let is_changed = |word: Token| {
            let changes = ["+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", ">>=", "<<=", "++", "--"];
            source.is_assigned(word)
                || changes.iter().any(|change| source.precedes(word, change))
                || ["&", "++", "--"].iter().any(|change| source.follows(word, change))
        };
        self.outline.function_at(declared).is_ok_and(|function| function.is_some())
            && !source.within(declared + name.len()..at).any(|token| source.text(token) == name && is_changed(token))
    }
}

/// Where the names of an expression are looked up.
#[derive(Clone, Copy)]
struct Site<'s> {
    at: Option<usize>,
    scope: &'s [u8],
    /// The use of the macro that `at` is in.
    expansion: Option<Token>,
    depth: usize,
    trail: Option<&'s RefCell<Trail>>,
}

struct Reader<'r, 'l> {
    lookup: &'r Lookup<'l>,
    text: &'r [u8],
    tokens: Tokens<'r>,
    site: Site<'r>,
}

impl Reader<'_, '_> {
    fn whole(lookup: &Lookup, text: &[u8], site: Site) -> Option<i64> {
        lookup.source().budget.spend(text.len()).then_some(())?;
        let mut reader = Reader { lookup, text, tokens: Tokens::new(text, 0..text.len()), site };
        reader.binary(0).filter(|_| reader.tokens.peek().is_none())
    }

    fn binary(&mut self, least: u8) -> Option<i64> {
        let mut left = self.operand()?;
        while let Some(Kind::Punct(operator)) = self.tokens.peek().map(|token| token.kind) {
            let rank = match operator {
                b'<' | b'>' => 1,
                b'+' | b'-' => 2,
                b'*' | b'/' | b'%' => 3,
                _ => 0,
            };
            if rank <= least {
                break;
            }
            let first = self.tokens.next()?;
            let last = if rank == 1 { self.tokens.eat(operator)? } else { first };
            left = calculate(left, &self.text[first.start..last.end], self.binary(rank)?)?;
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<i64> {
        let token = self.tokens.next().filter(|_| self.lookup.source().budget.descend(self.site.depth))?;
        self.site.depth += 1;
        let value = match token.kind {
            Kind::Number => number(token.text(self.text)),
            Kind::Punct(b'(') => match self.integer_type(b')') {
                Some(largest) => self.operand().filter(|&value| value <= largest),
                None => self.binary(0).filter(|_| self.tokens.eat(b')').is_some()),
            },
            Kind::Word if token.text(self.text) == b"sizeof" => self.size().filter(|_| self.site.trail.is_none()),
            Kind::Word => self.named(token.start, token),
            Kind::Punct(b':') => {
                self.tokens.eat(b':').and_then(|_| self.tokens.next()).and_then(|it| self.named(token.start, it))
            }
            _ => None,
        };
        self.site.depth -= 1;
        value
    }

    fn size(&mut self) -> Option<i64> {
        let open = self.tokens.eat(b'(')?;
        let inner: Vec<_> = self.tokens.by_ref().take_while(|token| !token.is(b')')).collect();
        let last = *inner.last()?;
        let mut spelled = self.lookup.binding(&Declaration::unnamed(Entity::Parameter, 0));
        spelled.specifiers = self.text[open.end..last.end].to_vec();
        spelled.type_name = if size_of(last.text(self.text)).is_some() {
            last.text(self.text).to_vec()
        } else {
            spelled.specifiers.clone()
        };
        (spelled.at, spelled.scope) = (self.site.at, self.site.scope.to_vec());
        self.lookup.size_of_type(&spelled)
    }

    /// `last` is the first word of the name at `start`.
    fn named(&mut self, start: usize, mut last: Token) -> Option<i64> {
        while self.tokens.eat_scope() {
            last = self.tokens.next()?;
        }
        if let Some(value) = self.standard(last.text(self.text)) {
            return value;
        }
        // Other calls have no value that we know, so their names are not worth a search.
        self.tokens.peek().is_none_or(|next| !next.is(b'(') && !next.is(b'.')).then_some(())?;
        let name = Name::parse(&self.text[start..last.end])?;
        let found = match (self.lookup.find(&name, self.site.at, self.site.scope), self.site.expansion) {
            (Err(Unknown::InMacro), Some(word)) => return self.at_expansion(word, start..last.end),
            (found, _) => found.ok()?,
        };
        if let Some(trail) = self.site.trail {
            trail.borrow_mut().push((name.last.to_vec(), found.clone()));
        }
        let own = Site { at: found.at, scope: &found.scope, ..self.site };
        let site = match found.entity {
            Entity::Macro if found.specifiers.is_empty() => self.site,
            Entity::Enumerator => own,
            Entity::Variable if self.lookup.is_unchanged(&found, name.last, self.site.at) => own,
            _ => return None,
        };
        // With `#define N 512 - 256`, `2 * N` is not twice its value.
        let is_alone = self.site.depth == 1 && self.text.len() == last.end - start;
        if found.entity == Entity::Macro && site.trail.is_some() && !is_alone {
            let (text, tokens) = (&found.value[..], Tokens::new(&found.value, 0..found.value.len()));
            let mut reader = Reader { lookup: self.lookup, text, tokens, site };
            return reader.operand().filter(|_| reader.tokens.peek().is_none());
        }
        Self::whole(self.lookup, &found.value, site)
    }

    /// A name in a macro means its argument, or else what it means where the macro is used.
    fn at_expansion(&self, word: Token, name: Range<usize>) -> Option<i64> {
        let (source, mut text) = (self.lookup.source(), &self.text[name]);
        let around =
            self.lookup.outline.macros.at(self.site.at?).filter(|it| source.text(it.name) == source.text(word))?;
        if let Some(position) = around.parameters.iter().flatten().position(|&it| it == text) {
            // A longer argument could bind otherwise in the macro's text than alone.
            let [only] = expression::call_arguments(source, word)?.get(position)?[..] else { return None };
            text = source.text(only);
        }
        Self::whole(self.lookup, text, Site { at: Some(word.start), expansion: None, ..self.site })
    }

    /// If the name that was just read is a limit, a cast, `min` or `max`: the value, with what follows the name.
    fn standard(&mut self, name: &[u8]) -> Option<Option<i64>> {
        let is_called = self.tokens.peek().is_some_and(|next| next.is(b'('));
        Some(match name {
            b"INT_MAX" | b"INT32_MAX" | b"__INT_MAX__" => Some(i32::MAX.into()),
            b"UINT_MAX" | b"UINT32_MAX" => Some(u32::MAX.into()),
            b"USHRT_MAX" | b"UINT16_MAX" => Some(u16::MAX.into()),
            b"numeric_limits" => self.tokens.eat(b'<').and_then(|_| self.integer_type(b'>')).filter(|_| {
                let rest: Vec<_> =
                    self.tokens.by_ref().take(5).flat_map(|token| token.text(self.text)).copied().collect();
                rest == b"::max()"
            }),
            b"static_cast" => {
                let largest = self.tokens.eat(b'<').and_then(|_| self.integer_type(b'>'));
                largest.and_then(|largest| self.operand().filter(|&value| value <= largest))
            }
            b"min" if is_called => self.pair().map(|(a, b)| a.min(b)),
            b"max" if is_called => self.pair().map(|(a, b)| a.max(b)),
            _ => {
                let largest = largest_of(&[name]).filter(|_| is_called)?;
                self.operand().filter(|&value| value <= largest)
            }
        })
    }

    fn pair(&mut self) -> Option<(i64, i64)> {
        let first = self.tokens.eat(b'(').and_then(|_| self.binary(0))?;
        let second = self.tokens.eat(b',').and_then(|_| self.binary(0))?;
        self.tokens.eat(b')').and(Some((first, second)))
    }

    /// Takes the name of an integer type and `closer`, if they are next, and gives the type's largest value.
    fn integer_type(&mut self, closer: u8) -> Option<i64> {
        let (mut tokens, mut words) = (self.tokens.clone(), Vec::new());
        while tokens.eat(closer).is_none() {
            let word = tokens.next().filter(|token| token.kind == Kind::Word)?;
            words.extend((!tokens.eat_scope()).then(|| word.text(self.text)));
        }
        largest_of(&words).inspect(|_| self.tokens = tokens)
    }
}

/// The largest value that we can hold of the integer type with these words. Types below 32 bits are left out.
fn largest_of(words: &[&[u8]]) -> Option<i64> {
    let one = |word: &&[u8]| match *word {
        b"int" | b"int32_t" | b"signed" => Some(i32::MAX.into()),
        b"unsigned" | b"uint" | b"uint32_t" => Some(u32::MAX.into()),
        b"long" | b"size_t" | b"int64_t" | b"uint64_t" => Some(i64::MAX),
        _ => None,
    };
    words.iter().map(one).collect::<Option<Vec<_>>>()?.into_iter().max()
}
