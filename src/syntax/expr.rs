//! An expression, with the ways to its operands and to what uses it.

use std::ops::Range;

use super::outline::Outline;
use super::tree::{self, Form, Part, Tree};
use crate::lex::{Source, Token};

#[derive(Clone, Copy)]
pub struct Expr<'o> {
    pub(super) source: &'o Source<'o>,
    pub(super) tree: &'o Tree,
    pub(super) number: usize,
}

impl PartialEq for Expr<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.tree, other.tree) && self.number == other.number
    }
}

impl<'o> Expr<'o> {
    fn part(self) -> &'o Part {
        &self.tree.parts[self.number]
    }

    pub fn form(self) -> Form {
        self.part().form
    }

    pub fn range(self) -> Range<usize> {
        self.part().range.clone()
    }

    /// The operator, the last word of a name or a member, or a cast's type.
    pub fn token(self) -> Token {
        self.part().token
    }

    /// The text of [`Self::token`]. Operators that are words are given as signs.
    pub fn word(self) -> &'o [u8] {
        match self.source.text(self.token()) {
            b"not" => b"!",
            b"and" => b"&&",
            b"or" => b"||",
            word => word,
        }
    }

    pub fn is(self, form: Form, word: &str) -> bool {
        self.form() == form && self.word() == word.as_bytes()
    }

    pub fn is_named(self) -> bool {
        matches!(self.form(), Form::Name | Form::Member)
    }

    pub fn operands(self) -> impl Iterator<Item = Self> {
        let paid = self.part().operands.iter().take_while(move |_| self.source.budget.spend(1));
        paid.map(move |&number| Self { number, ..self })
    }

    pub fn operand(self, nth: usize) -> Option<Self> {
        self.part().operands.get(nth).map(|&number| Self { number, ..self })
    }

    pub fn parent(self) -> Option<Self> {
        self.part().parent.map(|number| Self { number, ..self })
    }

    /// Itself and what holds it, innermost first.
    pub fn and_parents(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |it| it.parent()).take_while(move |_| self.source.budget.spend(1))
    }

    /// Itself, its first operand, that one's first, and so on.
    pub fn and_heads(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |it| it.operand(0)).take_while(move |_| self.source.budget.spend(1))
    }

    /// All that it holds outside braces, and itself.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        let numbers = (self.part().first..=self.number).take_while(move |_| self.source.budget.spend(1));
        numbers.map(move |number| Self { number, ..self })
    }

    /// The binary operation of which it is one side, and the other side.
    pub fn beside(self) -> Option<(Self, Self)> {
        let operation = self.parent().filter(|it| it.form() == Form::Binary)?;
        Some((operation, operation.operands().find(|&it| it != self)?))
    }

    pub fn without_casts(self) -> Self {
        self.and_heads().find(|it| it.form() != Form::Cast).unwrap_or(self)
    }

    /// The call, or the launch with its arguments, of which it is the function.
    pub fn call(self) -> Option<Self> {
        let applied = |it: Self, form| it.parent().filter(|all| all.form() == form && all.operand(0) == Some(it));
        applied(applied(self, Form::Launch).unwrap_or(self), Form::Call)
    }

    /// The name or the member that a call calls.
    pub fn callee(self) -> Option<Self> {
        self.operand(0).filter(|it| self.form() == Form::Call && it.is_named())
    }

    pub fn is_assignment(self) -> bool {
        self.form() == Form::Binary && tree::is_assignment(self.word())
    }

    /// The assignment, `++` or `--` that changes it, or the `&` that lets other code do so.
    pub fn change(self) -> Option<Self> {
        self.parent().filter(|it| match it.form() {
            Form::Unary => matches!(it.word(), b"++" | b"--" | b"&"),
            _ => it.is_assignment() && it.operand(0) == Some(self),
        })
    }

    /// Whether the two are written alike, but for blanks and parentheses.
    pub fn reads_as(self, other: Self) -> bool {
        let spelling = |it: Self| (it.form(), it.word());
        self.parts().map(spelling).eq(other.parts().map(spelling))
    }
}

impl Outline<'_> {
    /// The expression whose own token starts at `at`: a name, a member, an operator, or the cast to a type.
    pub fn expression_at(&self, at: usize) -> Option<Expr<'_>> {
        let tree = self.path(at).ok()?.steps.last()?.tree();
        let (start, number) = *tree.owners.get(tree.owners.partition_point(|&(start, _)| start < at))?;
        (start == at).then_some(Expr { source: self.source, tree, number })
    }

    /// The expressions that make up `range`, which lies in one statement: an initializer, or a list.
    pub fn expressions_in(&self, range: Range<usize>) -> Vec<Expr<'_>> {
        let (mut all, mut at) = (Vec::new(), range.start);
        while let Some(first) = self.source.within(at..range.end).find(|token| !token.is(b',')) {
            let is_inside = |it: &Expr| at <= it.range().start && it.range().end <= range.end;
            let parents = self.expression_at(first.start).into_iter().flat_map(Expr::and_parents);
            let Some(whole) = parents.take_while(is_inside).last() else { break };
            at = whole.range().end.max(first.end);
            all.push(whole);
        }
        all
    }

    /// The arguments of a call, or the items in braces.
    pub fn arguments<'o>(&'o self, call: Expr<'o>) -> Vec<Expr<'o>> {
        let Range { start, end } = call.token().range();
        match call.token().is(b'{') {
            true => self.expressions_in(start + 1..(end - 1).max(start + 1)),
            false => call.operands().skip(1).collect(),
        }
    }

    /// Each name or member in `range` that is this word.
    pub fn uses_in<'o>(&'o self, name: &[u8], range: Range<usize>) -> impl Iterator<Item = Expr<'o>> {
        let words = self.source.mentions_in(name, range);
        words.filter_map(|word| self.expression_at(word.start).filter(|it| it.is_named() && it.token() == word))
    }
}
