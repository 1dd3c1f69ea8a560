//! Block sizes that are certain. `Lookup::value` gives the likely value, which is enough for a warning but not here.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Condition, Key};
use crate::lex::{Kind, Token, Tokens};
use crate::syntax::{Binding, Declaration, Entity, Expr, Form, Lookup, Scope, is_builtin_type, looks_like_macro};

/// The types that hold every block size exactly.
#[rustfmt::skip]
pub fn is_size_type(name: &[u8]) -> bool {
    matches!(name.strip_prefix(b"std::").unwrap_or(name), b"int" | b"unsigned" | b"uint" | b"long" | b"size_t" | b"int32_t"
        | b"uint32_t" | b"int64_t" | b"uint64_t" | b"auto" | b"dim3")
}

fn is_number_type(name: &[u8]) -> bool {
    is_size_type(name) || is_builtin_type(name)
}

/// The parts of `a, b`. With `angles`, `<` and `>` are brackets too.
pub fn parts(text: &[u8], angles: bool) -> Vec<Vec<Token>> {
    let (mut parts, mut depth) = (vec![Vec::new()], 0);
    for token in Tokens::new(text, 0..text.len()) {
        match token.kind {
            Kind::Punct(b'(' | b'[' | b'{') => depth += 1,
            Kind::Punct(b')' | b']' | b'}') => depth -= 1,
            Kind::Punct(b'<') if angles => depth += 1,
            Kind::Punct(b'>') if angles => depth -= 1,
            _ => {}
        }
        match parts.last_mut() {
            Some(part) if depth != 0 || !token.is(b',') => part.push(token),
            _ => parts.push(Vec::new()),
        }
    }
    parts
}

/// The extents in `dim3(x, y)`, `dim3{x, y}`, `{x, y}` or `x, y`.
pub fn extents(text: &[u8]) -> Option<Vec<&[u8]>> {
    let tokens: Vec<_> = Tokens::new(text, 0..text.len()).collect();
    let inner = match tokens[..] {
        [name, open, .., close] if name.text(text) == b"dim3" && (close.is(b')') || close.is(b'}')) => {
            open.end..close.start
        }
        [open, .., close] if open.is(b'{') && close.is(b'}') => open.end..close.start,
        _ => 0..text.len(),
    };
    let text = &text[inner];
    parts(text, false).iter().map(|part| Some(&text[part.first()?.start..part.last()?.end])).collect()
}

pub struct Constants<'l> {
    lookup: Lookup<'l>,
    /// Whether each of the file's variables keeps its value, by the place of its declaration.
    kept: FxHashMap<usize, bool>,
}

impl<'l> Constants<'l> {
    pub fn new(lookup: Lookup<'l>) -> Self {
        Self { lookup, kept: FxHashMap::default() }
    }

    /// The threads of a block that is spelled so at `at`, in a unit that meets the conditions which this adds.
    pub fn threads(&mut self, block: &[u8], at: usize, conditions: &mut Vec<Condition>) -> Option<i64> {
        let is_dim3 =
            |it: &Binding| it.type_name == b"dim3" || it.type_name == b"auto" && it.value.starts_with(b"dim3");
        let named = self.lookup.declaration_named(block, at).ok();
        let variable = named.filter(|it| it.entity == Entity::Variable && is_dim3(it));
        let (text, place) = match &variable {
            Some(it) => (self.is_certain(block, it, at, conditions).then_some(&it.value[..])?, it.at?),
            None => (block, at),
        };
        extents(text)?.into_iter().try_fold(1i64, |product, extent| {
            let (value, names) = self.lookup.traced_value(extent, place)?;
            let is_certain = names.iter().all(|(name, binding)| self.is_certain(name, binding, at, conditions));
            product.checked_mul(value).filter(|_| is_certain && value > 0)
        })
    }

    fn is_certain(&mut self, name: &[u8], binding: &Binding, used: usize, conditions: &mut Vec<Condition>) -> bool {
        let Lookup { outline, arms, .. } = self.lookup;
        if binding.entity == Entity::Macro {
            conditions.push(Condition::AtMost(Key::definition(name), 1));
            return true;
        }
        conditions.extend([Key::definition(name), Key::change(name)].map(|key| Condition::AtMost(key, 0)));
        let is_enumerator = binding.entity == Entity::Enumerator;
        let is_constant = is_enumerator || binding.mentions("const") || binding.mentions("constexpr");
        conditions.extend((!is_constant).then(|| Condition::AtMost(Key::in_macro(name), 0)));
        let scope = binding.at.map(|at| outline.scope_at(at));
        let is_local = scope == Some(Ok(Scope::Code));
        let is_member = binding.is_member || scope == Some(Ok(Scope::Class));
        let is_size = is_enumerator
            || is_size_type(&binding.type_name)
                && !binding.is_pointer
                && !binding.mentions("short")
                && (!is_member || binding.mentions("static"));
        // The look-up knows too little of C++ to be trusted with a choice.
        let is_alone = || self.lookup.namesakes(name).iter().all(|other| other.value == binding.value);
        if !(is_size && (is_local || is_constant && is_alone())) {
            return false;
        }
        let Some(declared) = binding.at else { return self.is_never_hidden(name, 0..self.lookup.source().bytes.len()) };
        let is_kept = self.kept.get(&declared).copied().unwrap_or_else(|| {
            let whole = 0..self.lookup.source().bytes.len();
            let range = outline.block_at(declared).ok().filter(|_| is_local).map_or(whole, |it| declared..it.end);
            if is_constant { self.is_never_hidden(name, range) } else { self.is_only_read(name, range) }
        });
        let is_kept = is_kept && !self.lookup.source().budget.is_overdrawn();
        self.kept.insert(declared, is_kept);
        is_kept && arms.around(declared).all(|arm| arms.all[arm].body.contains(&used))
    }

    fn uses(&self, name: &[u8], range: Range<usize>) -> impl Iterator<Item = Token> {
        self.lookup
            .source()
            .mentions_in(name, range)
            .filter(|&it| !matches!(self.lookup.outline.declared_by(it), Ok(Some(_))))
    }

    /// A lambda's capture or a macro such as `SWITCH(size, name, [&] {...})` declares names that the outline misses.
    fn is_never_hidden(&self, name: &[u8], range: Range<usize>) -> bool {
        let source = self.lookup.source();
        let is_given_to_macro = |word: Token| {
            let is_whole = source.precedes(word, ",") && (source.follows(word, "(") || source.follows(word, ","));
            let Some(open) = is_whole.then(|| source.enclosing(word)).flatten() else { return false };
            let next_launch = source.chevrons.get(source.chevrons.partition_point(|&at| at < word.start));
            source.partner(open).zip(next_launch).is_some_and(|(close, &at)| open.is(b'(') && at < close.start)
        };
        let is_initialized = |word: Token| source.precedes(word, "{") || source.precedes(word, "(");
        self.uses(name, range)
            .all(|word| !source.is_assigned(word) && !is_initialized(word) && !is_given_to_macro(word))
    }

    fn is_only_read(&self, name: &[u8], range: Range<usize>) -> bool {
        let source = self.lookup.source();
        let directives = &source.directives[source.directives.partition_point(|it| it.start < range.start)..];
        let mut inside = directives.iter().take_while(|it| it.start < range.end && source.budget.spend(1));
        let is_read = |word: Token| self.lookup.outline.expression_at(word.start).is_some_and(|it| self.is_read(it));
        !inside.any(|it| it.verb.includes()) && self.uses(name, range.clone()).all(is_read)
    }

    /// Whether this use neither changes a variable nor lets other code do so.
    fn is_read(&self, value: Expr) -> bool {
        let Some(user) = value.parent().filter(|_| self.lookup.source().budget.spend(1)) else { return false };
        let is_first = user.operand(0) == Some(value);
        match (user.form(), user.word()) {
            (Form::Member, b"x" | b"y" | b"z") => self.is_read(user),
            (Form::Launch | Form::Index, _) => !is_first,
            (Form::Choice, _) => is_first,
            (Form::Unary, b"-" | b"!") => true,
            (Form::Cast, spelling) => !spelling.contains(&b'&'),
            // A reference is declared by `T& name = value`, whose left side reads as an operation.
            (Form::Binary, _) if user.is_assignment() => {
                let is_copy = |target: Expr| match self.lookup.outline.declared_by(target.token()) {
                    Ok(Some(variable)) => self.holds_number(variable),
                    _ => true,
                };
                let is_plain = |target: Expr| target.is_named() && is_copy(target) || target.form() == Form::Index;
                !is_first && user.operand(0).is_some_and(is_plain)
            }
            (Form::Binary, b">>") => is_first,
            (Form::Binary, b"<<") => {
                let is_harmless = |it: Expr| it.form() == Form::Number || matches!(it.word(), b"cout" | b"cerr");
                is_first || user.and_heads().last().is_some_and(is_harmless)
            }
            (Form::Binary, operator) => operator != b"," && operator != b"&",
            (Form::Call, _) => !is_first && self.takes_copy(user, value),
            _ => false,
        }
    }

    /// Another type may hide a reference.
    fn holds_number(&self, variable: &Declaration) -> bool {
        let source = self.lookup.source();
        is_number_type(&source.bytes[variable.type_name.clone()]) && !source.follows(variable.name, "&")
    }

    fn takes_copy(&self, call: Expr, argument: Expr) -> bool {
        let Some(callee) = call.callee() else { return call.operand(0).is_some_and(|it| it.form() == Form::Launch) };
        if let Ok(Some(variable)) = self.lookup.outline.declared_by(callee.token()) {
            return self.holds_number(variable);
        }
        let name = callee.word();
        if matches!(name, b"min" | b"max" | b"printf" | b"sizeof") || is_number_type(name) {
            return true;
        }
        let is_free =
            callee.form() == Form::Name && callee.range() == callee.token().range() && !looks_like_macro(name);
        let position = call.operands().skip(1).position(|it| it == argument);
        let takes_copies = |it: &Binding| {
            let (text, all) = (&it.parameter_list, parts(&it.parameter_list, true));
            let is_number = |parameter: &Vec<Token>| {
                let mut words = parameter.iter().map(|it| it.text(text)).filter(|&it| it != b"const");
                words.next().is_some_and(is_number_type) && !parameter.iter().any(|it| it.is(b'&') || it.is(b'*'))
            };
            it.entity == Entity::Function && position.and_then(|at| all.get(at)).is_some_and(is_number)
        };
        let all = self.lookup.namesakes(name);
        is_free && !all.is_empty() && all.iter().all(takes_copies)
    }
}
