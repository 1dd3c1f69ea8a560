//! Proofs that all lanes of a warp do the same. `Divergence` looks for differences, and is quiet in doubt. Here doubt is a no.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::lex::Token;
use crate::syntax::{Binding, Entity, Expr, Form, Lookup, Stmt, is_builtin_type, words_in};

/// Their results depend on their arguments alone, which they leave as they are.
#[rustfmt::skip]
const PURE: &[&str] = &[
    "half", "__half", "nv_bfloat16", "__nv_bfloat16", "__float2half", "__float2half_rn", "__half2float",
    "__float2bfloat16", "__hadd", "__hsub", "__hmul", "__hfma", "__hmax", "min", "max", "fminf", "fmaxf", "fmaf", "fabsf",
    "expf", "__expf", "exp2f", "tanhf", "erff", "sqrtf", "rsqrtf",
];

pub type Words = FxHashSet<Vec<u8>>;

/// The words that macros bring into this code. `None` if pasting, a directive or a `goto` leaves its meaning in doubt.
pub fn words_in_macros(lookup: Lookup, code: Range<usize>) -> Option<Words> {
    let (budget, text) = (&lookup.source().budget, &lookup.source().bytes[code]);
    let (mut pending, mut seen, mut hidden) = (words(text).collect::<Vec<_>>(), Words::default(), Words::default());
    let is_plain = pending.iter().all(|it| !matches!(&it[..], b"include" | b"define" | b"goto"));
    (budget.spend(text.len()) && is_plain).then_some(())?;
    while let Some(word) = pending.pop() {
        let bodies = if seen.insert(word.clone()) { lookup.macro_bodies(&word) } else { continue };
        let own = lookup.outline.macros.named(&word).flat_map(|it| it.parameters.iter().flatten());
        let mut parameters: Words = own.map(|it| it.to_vec()).collect();
        for definition in lookup.namesakes(&word).iter().filter(|it| it.entity == Entity::Macro) {
            parameters.extend(words(&definition.specifiers));
        }
        for body in bodies {
            (budget.spend(body.len()) && !body.windows(2).any(|it| it == b"##")).then_some(())?;
            let free: Vec<_> = words(&body).filter(|it| !parameters.contains(it)).collect();
            hidden.extend(free.iter().cloned());
            pending.extend(free);
        }
    }
    Some(hidden)
}

fn words(text: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    words_in(text).map(<[u8]>::to_vec)
}

#[derive(Clone, Copy)]
pub struct Uniform<'a, 'h> {
    lookup: Lookup<'a>,
    /// What macros may change out of sight.
    hidden: &'h Words,
    depth: usize,
}

impl<'a, 'h> Uniform<'a, 'h> {
    pub fn new(lookup: Lookup<'a>, hidden: &'h Words) -> Self {
        Self { lookup, hidden, depth: 0 }
    }

    /// Whether all lanes get the same value, with no side effect. The parts that are `given` count as such.
    pub fn value(self, it: Expr, given: &dyn Fn(Expr) -> bool) -> bool {
        let Some(deeper) = self.deeper() else { return false };
        let operands = |skipped| it.operands().skip(skipped).all(|operand| deeper.value(operand, given));
        match it.form() {
            _ if given(it) => true,
            Form::Number => true,
            Form::Name => deeper.name(it),
            Form::Member => self.is_of_block(it) || self.is_size_of_fragment(it),
            Form::Call => self.is_pure(it) && operands(1),
            Form::Unary | Form::Binary | Form::Choice | Form::Cast => only_computes(it) && operands(0),
            _ => false,
        }
    }

    /// Whether a warp that gets to an `if` or a `for` runs each part of it together.
    pub fn control(self, it: Stmt<'a>) -> bool {
        match it.keyword() {
            b"if" => it.condition().is_some() && it.expressions().all(|part| self.value(part, &|_| false)),
            b"for" => self.counter(it).is_some() && !self.may_skip(it.range()),
            _ => false,
        }
    }

    /// The variable of `for (T i = a; b; step)`, where those are uniform and only `step` changes it.
    pub fn counter(self, it: Stmt<'a>) -> Option<Expr<'a>> {
        let (source, condition) = (self.lookup.source(), it.condition().filter(|_| it.keyword() == b"for")?);
        let [.., start, middle, step] = it.expressions().collect::<Vec<_>>()[..] else { return None };
        let counter = start.operand(0).filter(|_| start.is(Form::Binary, "=") && middle == condition)?;
        let is_declared = matches!(self.lookup.outline.declared_by(counter.token()), Ok(Some(_)));
        let is_counter = |part: Expr| part.form() == Form::Name && part.word() == counter.word();
        let is_step = step.operand(0).is_some_and(|it| is_counter(it) && it.change().is_some()) && step.word() != b"&";
        let mut values = start.operand(1).into_iter().chain([condition]).chain(step.operand(1));
        let is_uniform = is_declared
            && is_step
            && !source.follows(counter.token(), "&")
            && values.all(|value| self.value(value, &is_counter));
        (is_uniform && self.is_only_read(counter.word(), step.range().end..it.range().end)).then_some(counter)
    }

    /// Whether some lanes may jump out of the middle of this code, and meet the others again.
    pub fn may_skip(self, range: Range<usize>) -> bool {
        let source = self.lookup.source();
        source.within(range).any(|it| matches!(source.text(it), b"break" | b"continue" | b"goto"))
    }

    fn deeper(self) -> Option<Self> {
        self.lookup.source().budget.descend(self.depth).then_some(Self { depth: self.depth + 1, ..self })
    }

    fn is_of_block(self, member: Expr) -> bool {
        member.operand(0).is_some_and(|it| ["blockIdx", "blockDim", "gridDim"].iter().any(|own| it.is(Form::Name, own)))
    }

    fn is_size_of_fragment(self, member: Expr) -> bool {
        let variable = member.and_heads().skip(1).find(|it| it.form() != Form::Index);
        let declared = variable.and_then(|it| self.lookup.declaration_of(it.token()).ok());
        let spelled = declared.and_then(|it| self.lookup.type_of(&it, &|name| name == b"fragment").ok());
        member.word() == b"num_elements" && spelled.is_some_and(|it| it.mentions("fragment"))
    }

    fn is_pure(self, call: Expr) -> bool {
        let Some(callee) = call.callee().filter(|it| it.form() == Form::Name && call.token().is(b'(')) else {
            return false;
        };
        let is_known = |name: &[u8]| is_builtin_type(name) || PURE.iter().any(|it| it.as_bytes() == name);
        match self.lookup.declaration_of(callee.token()) {
            Ok(found) if found.entity == Entity::Alias => {
                self.lookup.type_of(&found, &is_known).is_ok_and(|it| is_known(&it.type_name))
            }
            Ok(found) => found.entity == Entity::TypeParameter && call.operand(1).is_some(),
            Err(_) => is_known(callee.word()),
        }
    }

    fn name(self, name: Expr) -> bool {
        let (lookup, outline) = (self.lookup, self.lookup.outline);
        let Ok(found) = lookup.declaration_of(name.token()) else { return matches!(name.word(), b"true" | b"false") };
        let is_constant = found.mentions("const");
        match (found.entity, found.at) {
            (Entity::ValueParameter | Entity::Enumerator, _) => true,
            (Entity::Macro, _) => self.is_number(name.word()),
            (_, Some(at)) if self.may_be_declared_again(name, at) => false,
            (Entity::Variable, _) if found.mentions("constexpr") => true,
            _ if found.is_pointer || found.is_array || self.is_reference(&found) => false,
            (Entity::Parameter, Some(at)) => outline.function_taking(at).ok().flatten().is_some_and(|function| {
                lookup.spaces_of(&lookup.binding(function)).is_ok_and(|it| it.global)
                    && (is_constant || function.body.clone().is_some_and(|body| self.is_only_read(name.word(), body)))
            }),
            (Entity::Variable, Some(at)) if !found.is_member => {
                let is_own = |it: &Stmt| it.inner().next().is_some_and(|body| at < body.range().start);
                if let Some(own) = outline.loops_around(at).next().filter(is_own) {
                    return self.counter(own).is_some_and(|it| it.token().start == at);
                }
                let rest = outline.block_at(at).map(|block| at + name.word().len()..block.end);
                let is_local = matches!(outline.function_at(at), Ok(Some(_))) && !found.mentions("static");
                matches!(lookup.initializer(&found)[..], [value] if self.value(value, &|_| false))
                    && (is_constant || is_local && rest.is_ok_and(|rest| self.is_only_read(name.word(), rest)))
            }
            _ => is_constant && lookup.value(name.range()).is_some(),
        }
    }

    /// The outline misses what a macro or a lambda's capture declares.
    fn may_be_declared_again(self, name: Expr, declared: usize) -> bool {
        let (source, outline) = (self.lookup.source(), self.lookup.outline);
        let is_capture = |word: Token| {
            (source.follows(word, ",") || source.follows(word, "["))
                && (source.is_assigned(word) || source.precedes(word, "{") || source.precedes(word, "("))
                && source.enclosing(word).is_some_and(|open| open.is(b'['))
        };
        let is_own = matches!(outline.function_at(declared), Ok(Some(_)))
            || matches!(outline.function_taking(declared), Ok(Some(_)));
        is_own
            && (self.hidden.contains(name.word())
                || source.mentions_in(name.word(), declared..name.range().start.max(declared)).any(is_capture))
    }

    /// Whether each definition of a macro is made of numbers, and of macros that are.
    fn is_number(self, name: &[u8]) -> bool {
        let bodies = self.lookup.macro_bodies(name);
        let is_plain = |body: &Vec<u8>| words(body).all(|word| self.deeper().is_some_and(|it| it.is_number(&word)));
        !bodies.is_empty() && self.lookup.source().budget.spend(bodies.len()) && bodies.iter().all(is_plain)
    }

    fn is_reference(self, variable: &Binding) -> bool {
        let source = self.lookup.source();
        variable.at.and_then(|at| source.after(at).next()).is_some_and(|name| source.follows(name, "&"))
    }

    /// Whether nothing in `range` can change what has this name, even through a reference.
    fn is_only_read(self, name: &[u8], range: Range<usize>) -> bool {
        let is_read = |used: Expr| {
            // A conditional of two variables is a variable too.
            let whole = used.and_parents().take_while(|it| *it == used || it.form() == Form::Choice).last();
            let Some((whole, user)) = whole.and_then(|it| Some((it, it.parent()?))) else { return false };
            let is_first = user.operand(0) == Some(whole);
            match user.form() {
                Form::Index => !is_first,
                Form::Call => {
                    self.is_pure(user)
                        || user.callee().is_some_and(|it| {
                            matches!(it.word(), b"load_matrix_sync" | b"store_matrix_sync" | b"fill_fragment")
                        })
                }
                _ if user.is_assignment() => !is_first && !self.binds_reference(user),
                _ => only_computes(user),
            }
        };
        let mut mentions = self.lookup.source().mentions_in(name, range);
        !self.hidden.contains(name)
            && mentions.all(|it| self.lookup.outline.expression_at(it.start).is_some_and(is_read))
    }

    /// `T& name = ...`, or a declaration whose type may hide a reference.
    fn binds_reference(self, assignment: Expr) -> bool {
        let source = self.lookup.source();
        assignment.operand(0).and_then(|left| source.within(left.range()).last()).is_none_or(|name| {
            source.follows(name, "&")
                || self.lookup.outline.declared_by(name).ok().flatten().is_some_and(|it| {
                    let type_name = &source.bytes[it.type_name.clone()];
                    !is_builtin_type(type_name) && type_name != b"size_t"
                })
        })
    }
}

/// Whether an operator makes a new value of its operands, and neither changes them nor reads memory.
fn only_computes(it: Expr) -> bool {
    match it.form() {
        Form::Unary => matches!(it.word(), b"-" | b"+" | b"!" | b"~"),
        Form::Binary => !it.is_assignment() && it.word() != b",",
        Form::Cast => !it.word().contains(&b'&'),
        form => form == Form::Choice,
    }
}
