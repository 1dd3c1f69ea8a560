//! What a name means at a place: by the blocks around it, the file's namespaces and macros, and then the headers.

use std::ops::ControlFlow;

use super::declaration::{Declaration, Entity};
use super::outline::{Outline, Path, Scope};
use super::summary::{self, Binding, Summary};
use super::{Answer, Unknown, expression};
use crate::lex::{Kind, Source, Token, Tokens};
use crate::preprocess::Arms;

/// The project's headers that a file includes, directly or not.
pub trait Headers {
    /// Nearest first. Those that do not declare `name` may be left out.
    fn visit(&self, name: &[u8], visitor: &mut dyn FnMut(&Summary) -> ControlFlow<()>);
}

/// For questions that only the file itself can answer with yes.
impl Headers for () {
    fn visit(&self, _: &[u8], _: &mut dyn FnMut(&Summary) -> ControlFlow<()>) {}
}

#[derive(Clone, Copy)]
pub struct Lookup<'l> {
    pub outline: &'l Outline<'l>,
    pub arms: &'l Arms,
    pub headers: &'l dyn Headers,
}

/// A name with the `a::b::` before it.
#[derive(Debug, Clone, Default)]
pub(super) struct Name<'n> {
    pub qualifier: Vec<u8>,
    pub last: &'n [u8],
    /// It starts with `::`.
    is_global: bool,
}

impl<'n> Name<'n> {
    /// `None` unless `text` is a name without template arguments.
    pub fn parse(text: &'n [u8]) -> Option<Self> {
        let tokens: Vec<_> = Tokens::new(text, 0..text.len()).collect();
        let last = tokens.last().filter(|last| last.kind == Kind::Word)?;
        let is_plain = tokens.windows(2).all(|it| it[1].is(b':') || it[0].is(b':') && it[1].kind == Kind::Word);
        let is_global = tokens[0].is(b':');
        is_plain.then(|| Self { qualifier: summary::scope_of(&text[..last.start]), last: last.text(text), is_global })
    }
}

/// The namespaces and classes whose names are visible at a place.
#[derive(Default)]
struct View {
    /// Those around it.
    scope: Vec<u8>,
    /// Base classes, and namespaces after `using namespace`, as they are written.
    opened: Vec<Vec<u8>>,
}

impl View {
    /// How near a name in `scope` is, if it is visible when written so.
    fn nearness(&self, scope: &[u8], Name { qualifier, is_global, .. }: &Name) -> Option<usize> {
        let ends_with =
            |whole: &[u8], end: &[u8]| whole.strip_suffix(end).is_some_and(|it| it.is_empty() || it.ends_with(b"::"));
        let home = &scope[..scope.len().checked_sub(qualifier.len()).filter(|_| ends_with(scope, qualifier))?];
        let is_visible = self.scope.starts_with(home) || self.opened.iter().any(|it| ends_with(home, it));
        (is_visible && (!is_global || home.is_empty())).then_some(home.len())
    }
}

impl<'l> Lookup<'l> {
    pub fn source(&self) -> &'l Source<'l> {
        self.outline.source
    }

    /// The same, without a look into headers.
    pub fn in_file(self) -> Self {
        Self { headers: &(), ..self }
    }

    /// What `word` refers to where it stands. After `.` or `->`, ask for [`Self::members`].
    pub fn declaration_of(&self, word: Token) -> Answer<Binding> {
        let (source, mut first) = (self.source(), word);
        while let Some((_, Some(owner))) = expression::qualifier(source, first) {
            first = Some(owner).filter(|owner| owner.kind == Kind::Word).ok_or(Unknown::Ambiguous)?;
        }
        let start = expression::qualifier(source, first).map_or(first.start, |(joint, _)| joint.start);
        let name = Name::parse(&source.bytes[start..word.end]).ok_or(Unknown::Ambiguous)?;
        self.find(&name, Some(word.start), &[])
    }

    /// What a name would refer to at `at`.
    pub fn declaration_named(&self, name: &[u8], at: usize) -> Answer<Binding> {
        self.find(&Name::parse(name).ok_or(Unknown::Ambiguous)?, Some(at), &[])
    }

    /// What `word` would refer to without the qualifier before it.
    pub fn unqualified(&self, word: Token) -> Answer<Binding> {
        self.find(&Name { last: self.source().text(word), ..Name::default() }, Some(word.start), &[])
    }

    /// The members of this name, of any class. The headers' count only if the file has none.
    pub fn members(&self, name: &[u8]) -> Vec<Binding> {
        let entries = self.outline.index().get(name).into_iter().flatten().filter(|entry| entry.is_member);
        let mut members: Vec<_> =
            entries.map(|entry| entry.binding(self.source())).take_while(|it| self.pay(it)).collect();
        if members.is_empty() {
            self.in_headers(name, &mut |all| {
                members.extend(all.iter().filter(|it| it.is_member).cloned());
                ControlFlow::Continue(())
            });
        }
        members
    }

    /// All that the file and its headers declare by this name outside functions, visible or not.
    pub fn namesakes(&self, name: &[u8]) -> Vec<Binding> {
        let entries = self.outline.index().get(name).into_iter().flatten();
        let live = entries.filter(|entry| self.arms.is_live(entry.declaration.name.start));
        let mut all: Vec<_> = live.map(|entry| entry.binding(self.source())).take_while(|it| self.pay(it)).collect();
        self.in_headers(name, &mut |more| {
            all.extend_from_slice(more);
            ControlFlow::Continue(())
        });
        all
    }

    /// The binding of one of this file's declarations.
    pub fn binding(&self, declaration: &Declaration) -> Binding {
        Binding::of(self.source(), declaration)
    }

    /// Whether a template's parameters are visible at `at`.
    pub fn is_in_template(&self, at: usize) -> Answer<bool> {
        let path = self.outline.path(at)?;
        let is_template = |step: &super::outline::Step| step.declarations().first().is_some_and(|it| it.is_template);
        Ok(path.steps.iter().any(is_template))
    }

    /// `at` is the place that names it. In a header there is none, and only the `scope` is known.
    pub(super) fn find(&self, name: &Name, at: Option<usize>, scope: &[u8]) -> Answer<Binding> {
        let Some(at) = at else {
            return self.find_in_headers(name, &View { scope: scope.to_vec(), opened: Vec::new() });
        };
        let (source, path) = (self.source(), self.outline.path(at)?);
        if name.qualifier.is_empty() && !name.is_global {
            let around = self.outline.macros.at(at).and_then(|definition| definition.parameters.as_ref());
            if around.is_some_and(|all| !source.budget.spend(all.len()) || all.contains(&name.last)) {
                return Err(Unknown::InMacro);
            }
            let macros = self.outline.macros.named(name.last).filter(|it| it.name.start < at || path.is_in_macro());
            if let Some(definition) = self.choose(macros.collect(), |it| it.name.start, at)? {
                let is_settled = !self.arms.is_default(source, definition.name);
                return self
                    .paid(Binding::of_macro(source, definition))
                    .and_then(|it| is_settled.then_some(it).ok_or(Unknown::Ambiguous));
            }
        }
        let first = summary::words(&name.qualifier).next();
        match (self.find_local(&path, first.unwrap_or(name.last), at)?.filter(|_| !name.is_global), first) {
            (Some(local), None) => return self.paid(Binding::of(source, local)),
            (Some(local), Some(_)) if matches!(local.entity, Entity::TypeParameter | Entity::Alias) => {
                return Err(Unknown::Ambiguous);
            }
            _ => {}
        }
        let view = self.view(&path, at);
        let entries =
            self.outline.index().get(name.last).filter(|all| source.budget.spend(all.len())).into_iter().flatten();
        // A class's members are visible before their declarations too.
        let entries = entries.filter(|it| it.is_member || it.declaration.name.start <= at || path.is_in_macro());
        let near = |entry: &summary::Entry| match entry.declaration.qualifier.is_empty() {
            true => view.nearness(&entry.scope, name),
            false => view.nearness(&entry.binding(source).scope, name),
        };
        let live = entries.filter(|entry| self.is_seen(entry.declaration.name.start, at));
        let mut candidates: Vec<_> = live.filter_map(|entry| Some((near(entry)?, entry))).collect();
        let nearest = candidates.iter().map(|(nearness, _)| *nearness).max();
        candidates.retain(|(nearness, _)| Some(*nearness) == nearest);
        // The specializations of a template each have their own members.
        let is_around = |entry: &summary::Entry| {
            path.blocks.iter().any(|it| it.scope == Scope::Class && it.range.contains(&entry.declaration.name.start))
        };
        if candidates.iter().any(|(_, entry)| is_around(entry)) {
            candidates.retain(|(_, entry)| is_around(entry));
        } else if candidates.len() > 1 && candidates[0].1.is_in_template {
            return Err(Unknown::Ambiguous);
        }
        match self.choose(candidates, |(_, entry)| entry.declaration.name.start, at)? {
            // Where the macro is used, a variable of this name may be nearer.
            Some((_, entry)) if path.is_in_macro() && self.has_namesake(&entry.declaration) => Err(Unknown::InMacro),
            Some((_, entry)) => self.paid(entry.binding(source)),
            None => {
                self.find_in_headers(name, &view).map_err(|it| if path.is_in_macro() { Unknown::InMacro } else { it })
            }
        }
    }

    /// Whether the file declares a variable's name elsewhere too.
    fn has_namesake(&self, variable: &Declaration) -> bool {
        let is_other =
            |word: Token| word.start != variable.name.start && !matches!(self.outline.declared_by(word), Ok(None));
        variable.entity == Entity::Variable && self.source().mentions(self.source().text(variable.name)).any(is_other)
    }

    /// Among the variables, parameters and other names that only a statement, a function or its blocks see.
    fn find_local(&self, path: &Path<'l>, name: &[u8], at: usize) -> Answer<Option<&'l Declaration>> {
        let source = self.source();
        let among = |all: &'l [Declaration]| {
            all.iter().rev().take_while(|_| source.budget.spend(1)).find(|it| source.text(it.name) == name)
        };
        let mut is_local = path.blocks.iter().map(|block| matches!(block.scope, Scope::Code | Scope::Macro));
        let first_local = is_local.position(|it| it).unwrap_or(usize::MAX);
        for (level, block) in path.blocks.iter().enumerate().rev() {
            let step = path.steps.get(level);
            let function = step.zip(path.blocks.get(level + 1)).and_then(|(step, inner)| step.function_of(inner));
            let parameter = function.and_then(|it| among(it.parameters(source)));
            let private = || step?.and_parents().find_map(|step| among(step.private()));
            if let Some(found) = parameter.or_else(private) {
                return Ok(Some(found));
            }
            let mut own = if level >= first_local { block.named(source, name) } else { Vec::new() };
            own.retain(|it| it.name.start <= at || block.scope == Scope::Class);
            if let Some(found) = self.choose(own, |it| it.name.start, at)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn view(&self, path: &Path, at: usize) -> View {
        let (source, mut view) = (self.source(), View::default());
        let text = |range: &std::ops::Range<usize>| &source.bytes[range.clone()];
        for (step, block) in path.steps.iter().zip(&path.blocks[1..]) {
            view.scope.extend(step.scope_of(block));
            let bases =
                step.owner_of(block).filter(|it| it.entity == Entity::Class).map_or(&[][..], |it| text(&it.specifiers));
            let bases = summary::words(bases).take_while(|_| source.budget.spend(8));
            view.opened.extend(bases.map(summary::scope_of));
        }
        let outer =
            self.outline.index().get(&b""[..]).into_iter().flatten().filter(|it| view.scope.starts_with(&it.scope));
        let inner =
            path.blocks.iter().filter(|block| block.scope == Scope::Code).flat_map(|block| block.named(source, b""));
        let all = outer.map(|entry| &entry.declaration).chain(inner).take_while(|_| source.budget.spend(1));
        let opened = all.filter(|it| it.entity == Entity::Opening && it.name.start < at);
        let opened: Vec<_> = opened.map(|opening| summary::scope_of(text(&opening.value))).collect();
        view.opened.extend(opened);
        view
    }

    fn is_seen(&self, declared: usize, at: usize) -> bool {
        (self.arms.is_live(declared) || !self.arms.is_live(at)) && !self.arms.exclude_each_other(declared, at)
    }

    /// The last of these that is compiled with `at`, unless the build may leave it out in favour of another.
    fn choose<T>(&self, mut all: Vec<T>, place: impl Fn(&T) -> usize, at: usize) -> Answer<Option<T>> {
        all.retain(|it| self.is_seen(place(it), at));
        match all.pop() {
            Some(last) if !all.is_empty() && !self.arms.is_implied(place(&last), at) => Err(Unknown::Ambiguous),
            last => Ok(last),
        }
    }

    /// The nearest header that has the name decides.
    fn find_in_headers(&self, name: &Name, view: &View) -> Answer<Binding> {
        let mut answer = Err(Unknown::Undeclared);
        self.in_headers(name.last, &mut |all| {
            let near = |it: &Binding| match it.entity {
                Entity::Macro => name.qualifier.is_empty().then_some(usize::MAX),
                _ => view.nearness(&it.scope, name),
            };
            let Some(nearest) = all.iter().filter_map(near).max() else { return ControlFlow::Continue(()) };
            let all: Vec<_> = all.iter().filter(|it| near(it) == Some(nearest)).collect();
            let differs = |it: &&Binding| {
                it.entity != Entity::Function && (it.value != all[0].value || it.type_name != all[0].type_name)
            };
            answer = if all.iter().any(differs) { Err(Unknown::Ambiguous) } else { Ok(all[0].clone()) };
            ControlFlow::Break(())
        });
        answer
    }

    pub(super) fn in_headers(&self, name: &[u8], visitor: &mut dyn FnMut(&[Binding]) -> ControlFlow<()>) {
        self.headers.visit(name, &mut |summary| {
            let all = summary.bindings.get(name).map_or(&[][..], Vec::as_slice);
            let is_paid = self.source().budget.spend(1) && all.iter().all(|binding| self.pay(binding));
            if is_paid { visitor(all) } else { ControlFlow::Break(()) }
        });
    }

    fn pay(&self, binding: &Binding) -> bool {
        self.source().budget.spend(8 + (binding.specifiers.len() + binding.value.len()) / 16)
    }

    fn paid(&self, binding: Binding) -> Answer<Binding> {
        if self.pay(&binding) { Ok(binding) } else { Err(Unknown::TooCostly) }
    }
}
