//! Gives a function's fragments of `nvcuda::wmma` the layout of AMD's matrix cores, if it provably cannot tell.
//!
//! They must be its own variables, which only wmma's functions get, and whose elements are only ever treated alike.
//! Otherwise all of them keep NVIDIA's layout, which is slower but always right. So nothing is left undecided.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::lex::Token;
use crate::mappings::Header;
use crate::syntax::{Binding, Entity, Expr, Form, Lookup, Stmt, expression};
use crate::translate::uniform::{Uniform, Words, words_in_macros};
use crate::translate::{Pass, Phase, Rule};

pub const RULE: Rule = Rule {
    name: "native_fragments",
    task: "choose a layout for these fragments",
    phase: Phase::Enclose,
    words: &["mma_sync"],
    run,
};

/// wmma's functions, and which of their arguments are fragments.
const FUNCTIONS: [(&str, Range<usize>); 4] =
    [("mma_sync", 0..4), ("load_matrix_sync", 0..1), ("store_matrix_sync", 1..2), ("fill_fragment", 0..1)];

fn run(pass: &mut Pass, words: &[Token]) {
    let mut done = 0;
    for word in words {
        let mut plan = None;
        let is_covered = pass.source.budget.covers(|| {
            let is_wanted = word.start >= done && pass.is_live_cuda(word.start);
            let Some(body) = is_wanted.then(|| outermost_body(pass, word.start)).flatten() else { return };
            done = body.end;
            let Some(hidden) = words_in_macros(pass.lookup, body.clone()) else { return };
            plan = Function::of(pass.lookup, body, &hidden).and_then(|it| it.plan());
        });
        if let Some(plan) = plan.filter(|it| is_covered && it.places().all(|place| is_editable(pass, place))) {
            plan.apply(pass);
            pass.need(word.start, Header::NativeFragment);
        }
    }
}

/// A lambda may share the fragments of the function around it.
fn outermost_body(pass: &Pass, at: usize) -> Option<Range<usize>> {
    let around = |at| pass.outline.function_at(at).ok().flatten().and_then(|it| it.body.clone());
    std::iter::successors(around(at), |inner| around(inner.start - 1).filter(|outer| outer.start < inner.start)).last()
}

fn is_editable(pass: &Pass, at: usize) -> bool {
    pass.edits.is_free(at..at) && !pass.orders.is_off(at)
}

#[derive(Default)]
struct Plan {
    /// The types of the declarations.
    types: Vec<Range<usize>>,
    /// Each `fragment.x`: where it starts, the dot and the `x`.
    elements: Vec<(usize, Token, Token)>,
}

impl Plan {
    fn places(&self) -> impl Iterator<Item = usize> {
        let ends = self.types.iter().flat_map(|it| [it.start, it.end]);
        ends.chain(self.elements.iter().flat_map(|&(start, dot, x)| [start, dot.start, x.start]))
    }

    fn apply(mut self, pass: &mut Pass) {
        // One statement may declare several.
        self.types.sort_by_key(|it| it.start);
        self.types.dedup();
        for range in self.types {
            pass.edits.insert_outside(range.start, "hipify_native<");
            pass.edits.insert(range.end, ">");
        }
        for (start, dot, x) in self.elements {
            pass.edits.insert(start, "hipify_elements(");
            pass.edits.replace(dot.range(), ")");
            pass.edits.replace(x.range(), "");
        }
    }
}

struct Function<'a, 'h> {
    lookup: Lookup<'a>,
    uniform: Uniform<'a, 'h>,
    body: Range<usize>,
    /// What its macros name.
    hidden: &'h Words,
    /// Of its fragments.
    names: FxHashSet<&'a [u8]>,
    /// Where they are named as arguments of wmma's functions.
    arguments: FxHashSet<usize>,
}

impl<'a, 'h> Function<'a, 'h> {
    fn of(lookup: Lookup<'a>, body: Range<usize>, hidden: &'h Words) -> Option<Self> {
        let functions = FUNCTIONS.map(|(name, _)| name);
        let mut must_be_seen =
            functions.iter().chain(&["break", "continue", "goto", "if", "else", "for", "while", "switch"]);
        must_be_seen.all(|it| !hidden.contains(it.as_bytes())).then_some(())?;
        let (source, outline, uniform) = (lookup.source(), lookup.outline, Uniform::new(lookup, hidden));
        let mut this =
            Self { lookup, uniform, body, hidden, names: FxHashSet::default(), arguments: FxHashSet::default() };
        for (function, fragments) in FUNCTIONS {
            lookup.namesakes(function.as_bytes()).iter().all(|it| it.entity == Entity::Import).then_some(())?;
            for word in source.mentions_in(function.as_bytes(), this.body.clone()) {
                let call = this.call_at(word)?;
                let arguments = outline.arguments(call);
                for name in arguments.get(fragments.clone())?.iter().map(|it| variable_in(*it)) {
                    this.add(name?.token())?;
                    this.arguments.insert(name?.token().start);
                }
                // Unlike the others, it may be called by some lanes, or with a value for each.
                if function == "fill_fragment" {
                    let statement = *outline.statements_around(word.start).first()?;
                    let is_alone = statement.expressions().eq([call]);
                    (is_alone && this.is_for_whole_warp(statement, *arguments.first()?)).then_some(())?;
                    uniform.value(*arguments.get(1)?, &|_| false).then_some(())?;
                }
            }
        }
        Some(this)
    }

    /// The call of wmma's function that this word names.
    fn call_at(&self, word: Token) -> Option<Expr<'a>> {
        let source = self.lookup.source();
        let is_wmma = expression::qualifier(source, word).is_none_or(|(_, owner)| source.says(owner, "wmma"));
        let is_own = self.lookup.declaration_of(word).is_ok_and(|it| it.entity != Entity::Import);
        let name = self.lookup.outline.expression_at(word.start).filter(|it| it.form() == Form::Name)?;
        name.call().filter(|_| is_wmma && !is_own && source.precedes(word, "("))
    }

    /// Adds a local variable, and those that share its type in a declaration.
    fn add(&mut self, name: Token) -> Option<()> {
        let declared = self.lookup.declaration_of(name).ok()?.at.filter(|at| self.body.contains(at))?;
        let all = self.lookup.outline.declarations_at(declared).ok()?;
        let source = self.lookup.source();
        self.names.extend(all.iter().map(|it| it.name).chain([name]).map(|it| source.text(it)));
        Some(())
    }

    /// Accounts for each mention of the names, whatever it refers to and in whichever arm of a conditional.
    fn plan(&self) -> Option<Plan> {
        let (source, outline) = (self.lookup.source(), self.lookup.outline);
        let (mut plan, mut loops) = (Plan::default(), FxHashSet::default());
        self.names.iter().all(|name| !self.hidden.contains(*name)).then_some(())?;
        for word in self.names.iter().flat_map(|name| source.mentions_in(name, self.body.clone())) {
            if self.arguments.contains(&word.start) || expression::member_access(source, word).is_some() {
                continue;
            }
            if matches!(outline.declared_by(word), Ok(Some(_))) {
                plan.types.push(self.type_of_plain_variable(word)?);
                continue;
            }
            let name = outline.expression_at(word.start).filter(|it| it.token() == word)?;
            let member = name.and_parents().find(|it| it.form() == Form::Member)?;
            (member.operand(0).and_then(variable_in) == Some(name)).then_some(())?;
            if member.word() != b"num_elements" {
                let around = outline.loops_around(word.start).next()?;
                let is_new = loops.insert(around.range().start);
                (member.word() == b"x" && (!is_new || self.treats_elements_alike(around))).then_some(())?;
                let dot = source.previous(member.token()).filter(|it| it.is(b'.'))?;
                plan.elements.push((member.operand(0)?.range().start, dot, member.token()));
            }
        }
        Some(plan)
    }

    /// Where the type stands, if all that its statement declares are automatic variables with no value.
    fn type_of_plain_variable(&self, name: Token) -> Option<Range<usize>> {
        let (source, all) = (self.lookup.source(), self.lookup.outline.declarations_at(name.start).ok()?);
        let first = all.first().filter(|_| all.iter().any(|it| it.name == name))?;
        let is_plain = all.iter().all(|it| {
            it.entity == Entity::Variable
                && !it.is_pointer
                && source.is_blank(it.value.clone())
                && self.names.contains(source.text(it.name))
        });
        let start = source.after(first.specifiers.start).find(|&it| source.text(it) != b"typename")?;
        let last = source.previous(first.name).filter(|it| it.end == first.specifiers.end)?;
        let is_only_type = start.start == first.type_name.start && (last.is(b'>') || last.end == first.type_name.end);
        let spelled = self.spelled_type(&self.lookup.binding(first))?;
        (is_plain && is_only_type && spelled.mentions("fragment")).then(|| first.specifiers.clone())
    }

    fn spelled_type(&self, variable: &Binding) -> Option<Binding> {
        let is_fragment = |it: &Binding| {
            let head = it.type_name.split(|&byte| byte == b'<').next().unwrap_or_default();
            !it.is_pointer && head.trim_ascii_end().ends_with(b"fragment")
        };
        self.lookup.type_of(variable, &|name| name == b"fragment").ok().filter(is_fragment)
    }

    /// Whether it is `for (int i = 0; i < c.num_elements; i++) c.x[i] = ...`, by the same formula in each lane.
    fn treats_elements_alike(&self, it: Stmt<'a>) -> bool {
        let Some(counter) = self.uniform.counter(it) else { return false };
        let is_counter = |part: Expr| part.is(Form::Name, &self.lookup.source().string(counter.token()));
        let accumulator = |part: Expr, member: &str| {
            let name = part.operand(0).filter(|_| part.is(Form::Member, member)).and_then(variable_in)?;
            self.shape_of_accumulator(name.token())
        };
        let [.., start, condition, step] = it.expressions().collect::<Vec<_>>()[..] else { return false };
        let Some(shape) = condition.operand(1).and_then(|end| accumulator(end, "num_elements")) else { return false };
        let visits_all = start.operand(1).is_some_and(|first| first.is(Form::Number, "0"))
            && condition.is(Form::Binary, "<")
            && condition.operand(0).is_some_and(is_counter)
            && step.is(Form::Unary, "++");
        let is_element = |part: Expr| {
            let [storage, index] = part.operands().collect::<Vec<_>>()[..] else { return false };
            let is_alike = accumulator(storage, "x").is_some_and(|it| it == shape);
            let mut subscripts = storage.parts().filter(|it| it.parent().is_some_and(|all| all.form() == Form::Index));
            let is_uniform =
                |it: Expr| it.parent().and_then(|all| all.operand(0)) == Some(it) || self.is_given(it, counter);
            part.form() == Form::Index && is_counter(index) && is_alike && subscripts.all(is_uniform)
        };
        let is_formula = |statement: &Stmt| {
            let [assignment] = statement.expressions().collect::<Vec<_>>()[..] else { return false };
            let mut counters = assignment.parts().filter(|&part| is_counter(part));
            let is_whole = self.lookup.source().after(assignment.range().end).next().is_some_and(|it| it.is(b';'));
            assignment.is_assignment()
                && is_whole
                && assignment.operand(0).is_some_and(|left| is_element(left) && self.is_for_whole_warp(it, left))
                && assignment.operand(1).is_some_and(|value| self.uniform.value(value, &is_element))
                && counters.all(|it| it.parent().is_some_and(is_element))
        };
        visits_all && it.body().iter().all(is_formula)
    }

    /// Whether a value is the same for all lanes and for all elements.
    fn is_given(&self, value: Expr, counter: Expr) -> bool {
        self.uniform.value(value, &|_| false) && value.parts().all(|it| it.word() != counter.word())
    }

    /// A text that is the same for accumulators that get the same layout. Those of halves and of floats do.
    fn shape_of_accumulator(&self, name: Token) -> Option<Vec<u8>> {
        let variable =
            self.lookup.declaration_of(name).ok().filter(|it| it.at.is_some_and(|at| self.body.contains(&at)))?;
        (self.names.contains(self.lookup.source().text(name)) && self.spelled_type(&variable)?.mentions("accumulator"))
            .then_some(())?;
        let text: Vec<_> = variable.specifiers.iter().copied().filter(|it| !it.is_ascii_whitespace()).collect();
        let ends = [",float>", ",half>", ",__half>"].into_iter().filter(|_| variable.mentions("accumulator"));
        Some(ends.filter_map(|end| text.strip_suffix(end.as_bytes())).next().unwrap_or(&text).to_vec())
    }

    /// Whether no lane runs a statement that changes `fragment` without the others. It does not matter if those have
    /// left the fragment's scope, as then it cannot be stored.
    fn is_for_whole_warp(&self, statement: Stmt<'a>, fragment: Expr) -> bool {
        let (source, outline) = (self.lookup.source(), self.lookup.outline);
        let variable = fragment.and_heads().last().and_then(|it| self.lookup.declaration_of(it.token()).ok());
        let Some(declared) = variable.and_then(|it| it.at) else { return false };
        let start = statement.range().start;
        let mut around = outline.statements_around(start);
        around.retain(|it| it.range().start <= start && statement.range().end <= it.range().end);
        let is_block = |it: &Stmt| source.bytes[it.range().start] == b'{';
        for (level, it) in around.iter().enumerate() {
            if is_block(it) && it.range().contains(&declared) {
                return !self.has_label(declared..it.range().end);
            }
            if level > 0 && !is_block(it) && !self.uniform.control(*it) {
                return false;
            }
            if around.get(level + 1).is_none_or(is_block) && self.runs_with_collective(*it) {
                return true;
            }
        }
        // A lambda may be called anywhere.
        outline
            .function_at(start)
            .ok()
            .flatten()
            .and_then(|it| it.body.clone())
            .is_some_and(|it| it.contains(&declared))
    }

    /// Whether the lanes that run a statement also run a call of the same block for which CUDA asks for all lanes.
    fn runs_with_collective(&self, statement: Stmt) -> bool {
        let is_collective = |it: &Stmt| {
            let callee = it.expressions().next().and_then(Expr::callee).filter(|_| it.inner().next().is_none());
            callee.is_some_and(|name| matches!(name.word(), b"mma_sync" | b"load_matrix_sync" | b"store_matrix_sync"))
        };
        statement.preceding().chain(statement.following()).filter(is_collective).any(|other| {
            let (one, other) = (statement.range(), other.range());
            let both = one.start.min(other.start)..one.end.max(other.end);
            !self.uniform.may_skip(both.clone()) && !self.has_label(both)
        })
    }

    fn has_label(&self, range: Range<usize>) -> bool {
        let source = self.lookup.source();
        source.within(range).any(|it| matches!(source.text(it), b"case" | b"default"))
    }
}

/// The `a` of `a` or of `a[i][j]`.
fn variable_in(fragment: Expr) -> Option<Expr> {
    fragment.and_heads().find(|it| it.form() != Form::Index).filter(|it| it.form() == Form::Name)
}
