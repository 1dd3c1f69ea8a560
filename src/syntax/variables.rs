//! Where a variable got its value.

use std::rc::Rc;

use super::declaration::{Declaration, Entity};
use super::expr::Expr;
use super::lookup::Lookup;
use super::summary::Binding;
use super::tree::Form;

impl<'l> Lookup<'l> {
    /// A header's has none.
    pub(super) fn declaration_behind(&self, variable: &Binding) -> Option<&'l Declaration> {
        self.outline.declared_by(self.source().after(variable.at?).next()?).ok()?
    }

    /// The expressions of the initializer, for a variable or a macro of this file.
    pub fn initializer(&self, variable: &Binding) -> Vec<Expr<'l>> {
        let range = match variable.entity {
            Entity::Macro => variable.at.and_then(|at| self.outline.macros.at(at)).map(|it| it.body.clone()),
            _ => self.declaration_behind(variable).map(|it| it.value.clone()),
        };
        range.map_or_else(Vec::new, |range| self.outline.expressions_in(range))
    }

    /// The mentions before `used` that change a variable or a member of it, the latest first.
    pub fn changes_before(&self, variable: &Binding, used: Expr) -> impl Iterator<Item = Expr<'l>> + use<'l> {
        let outline = self.outline;
        let all = variable.at.map_or_else(Rc::default, |at| self.changes(used.word(), at));
        let count = all.partition_point(|&at| at < used.range().start);
        (0..count).rev().map_while(move |number| outline.expression_at(all[number]))
    }

    /// They are kept, because a long function may use one variable in each of its lines.
    fn changes(&self, name: &[u8], declared: usize) -> Rc<[usize]> {
        let (source, outline) = (self.source(), self.outline);
        if let Some(known) = outline.changes.borrow().get(&declared) {
            return known.clone();
        }
        let body = outline.function_taking(declared).ok().flatten().and_then(|it| it.body.clone());
        let end = body.or(outline.block_at(declared).ok()).map_or(declared, |it| it.end);
        let is_change = |name: &Expr| {
            let members = name.and_parents().skip(1).take_while(|it| it.form() == Form::Member);
            name.form() == Form::Name
                && members.last().unwrap_or(*name).change().is_some()
                && self.declaration_of(name.token()).is_ok_and(|found| found.at == Some(declared))
        };
        let all: Rc<_> =
            outline.uses_in(name, declared + 1..end).filter(is_change).map(|it| it.token().start).collect();
        if !source.budget.is_overdrawn() {
            outline.changes.borrow_mut().insert(declared, Rc::clone(&all));
        }
        all
    }

    /// The last assignment or other change of a whole variable that is complete before `used`.
    pub fn last_change(&self, variable: &Binding, used: Expr) -> Option<Expr<'l>> {
        let mut changes = self.changes_before(variable, used).filter_map(Expr::change);
        changes.find(|it| it.range().end <= used.range().start)
    }

    /// What a plain name was last set to. Any other expression, or a name with no such value, is given back.
    pub fn origin(&self, mut value: Expr<'l>) -> Expr<'l> {
        let earlier = |name: Expr| {
            let variable = self.declaration_of(name.token()).ok().filter(|it| it.entity == Entity::Variable)?;
            match (self.last_change(&variable, name), &self.initializer(&variable)[..]) {
                (Some(change), _) => change.operand(1).filter(|_| change.word() == b"="),
                (None, [only]) => Some(*only),
                _ => None,
            }
        };
        loop {
            value = value.without_casts();
            let found = Some(value).filter(|it| it.form() == Form::Name).and_then(earlier);
            match found.filter(|it| it.range().end <= value.range().start) {
                Some(found) => value = found,
                None => return value,
            }
        }
    }
}
