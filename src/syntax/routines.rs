//! The file's functions, named lambdas and macros, and the calls of them.

use std::ops::Range;

use super::declaration::{Declaration, Entity};
use super::execution::Space;
use super::expr::Expr;
use super::lookup::Lookup;
use super::tree::Form;
use crate::lex::Token;
use crate::preprocess::{Macro, definition_of};

/// Code that can be called by name.
#[derive(Clone)]
pub struct Routine<'o> {
    /// A lambda's is that of its variable, or else empty.
    pub name: Token,
    pub body: Range<usize>,
    pub parameters: Vec<&'o [u8]>,
    pub is_kernel: bool,
    pub is_macro: bool,
}

impl Routine<'_> {
    pub fn parameter(&self, name: &[u8]) -> Option<usize> {
        self.parameters.iter().position(|&it| it == name)
    }
}

impl<'l> Lookup<'l> {
    /// The innermost one whose body holds `at`.
    pub fn routine_at(&self, at: usize) -> Option<Routine<'l>> {
        match self.outline.function_at(at) {
            Ok(function) => self.of_function(function?),
            Err(_) => self.outline.macros.at(at).map(Self::of_macro),
        }
    }

    /// The first that the file defines by this name. Overloads are not told apart.
    pub fn routine_named(&self, name: &[u8]) -> Option<Routine<'l>> {
        if let Some(definition) = self.outline.macros.named(name).rfind(|it| self.arms.is_live(it.name.start)) {
            return Some(Self::of_macro(definition));
        }
        let mut words = self.source().mentions(name).filter(|word| self.arms.is_live(word.start));
        words.find_map(|word| self.of_function(self.outline.declared_by(word).ok()??))
    }

    fn of_macro(definition: &Macro<'l>) -> Routine<'l> {
        let (name, parameters) = (definition.name, definition.parameters.clone().unwrap_or_default());
        Routine { name, body: definition.body.clone(), parameters, is_kernel: false, is_macro: true }
    }

    fn of_function(&self, function: &'l Declaration) -> Option<Routine<'l>> {
        let (source, mut name) = (self.source(), function.name);
        let body = function.body.clone().filter(|_| function.entity == Entity::Function)?;
        if name.range().is_empty() {
            let beside = self.outline.declarations_at(name.start).unwrap_or_default();
            let is_holder = |it: &&Declaration| it.value.contains(&name.start) && source.bytes[it.value.start] == b'[';
            name = beside.iter().take_while(|_| source.budget.spend(1)).find(is_holder).map_or(name, |it| it.name);
        }
        let parameters = function.parameters(source).iter().take_while(|_| source.budget.spend(1));
        let parameters = parameters.map(|it| source.text(it.name)).collect();
        Some(Routine {
            name,
            body,
            parameters,
            is_kernel: function.has_specifier(source, "__global__"),
            is_macro: false,
        })
    }

    /// The file's live calls and launches of it, by name. A macro without parameters gives its name.
    pub fn calls_of(&self, routine: &Routine) -> Vec<Expr<'l>> {
        let source = self.source();
        if routine.name.range().is_empty() {
            return Vec::new();
        }
        let is_use = |word: Token| {
            self.arms.is_live(word.start)
                && !routine.body.contains(&word.start)
                && definition_of(source, word).is_none()
                && matches!(self.outline.declared_by(word), Ok(None))
        };
        let names = self.outline.uses_in(source.text(routine.name), 0..source.bytes.len());
        names.filter(|it| is_use(it.token())).filter_map(|it| it.call().or(routine.is_macro.then_some(it))).collect()
    }

    /// Whether kernels may run the code at `at`.
    pub fn may_be_on_device(&self, at: usize) -> bool {
        self.space_at(at) != Ok(Space::Host)
    }

    /// What a macro stands for, or what a function of one `return` gives.
    pub fn result_of(&self, routine: &Routine) -> Option<Expr<'l>> {
        let range = match routine.is_macro {
            true => routine.body.clone(),
            false => {
                let mut returns = self.source().mentions_in(b"return", routine.body.clone());
                let only = returns.next().filter(|_| returns.next().is_none())?;
                return self.outline.expression_at(only.start).filter(|it| it.form() == Form::Unary)?.operand(0);
            }
        };
        let [only] = self.outline.expressions_in(range)[..] else { return None };
        Some(only)
    }
}
