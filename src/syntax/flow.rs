//! The flow of control in a function: the statements around a place, their conditions, and the branches that lead there.

use std::ops::Range;

use super::expr::Expr;
use super::outline::{Outline, Scope, Step};
use super::statement::StatementKind;
use super::terms;
use super::tree::{Form, Tree};

/// A statement, with the ways to its parts and its neighbours.
#[derive(Clone, Copy)]
pub struct Stmt<'o>(pub(super) Step<'o>);

/// A choice that leads to a place.
pub struct Branch<'o> {
    pub condition: Expr<'o>,
    /// The condition's truth on the way there. A `switch` has none.
    pub truth: Option<bool>,
    /// The code further down that runs instead. It may be empty.
    pub instead: Range<usize>,
}

impl Step<'_> {
    /// Of an `if` or a loop, only what its parentheses hold.
    pub(super) fn parse(self) -> Tree {
        let statement = &self.node.statement;
        let head = match statement.kind {
            StatementKind::Simple | StatementKind::Label | StatementKind::Block => {
                return Tree::of(self.source, terms::span(self.terms()));
            }
            _ if Stmt(self).keyword() == b"do" => {
                self.terms_before(statement.range.end).iter().rev().find(|term| !term.is(b';'))
            }
            _ => self.terms().last(),
        };
        head.filter(|it| it.is(b'('))
            .map_or_else(Tree::default, |&it| Tree::of(self.source, terms::inside(self.source, it)))
    }
}

impl<'o> Stmt<'o> {
    pub fn range(self) -> Range<usize> {
        self.0.node.statement.range.clone()
    }

    pub(super) fn kind(self) -> StatementKind {
        self.0.node.statement.kind
    }

    /// Its first word.
    pub fn keyword(self) -> &'o [u8] {
        self.0.terms().first().map_or(b"", |&first| self.0.source.text(first))
    }

    /// Its own expressions, without those of the statements that it holds.
    pub fn expressions(self) -> impl DoubleEndedIterator<Item = Expr<'o>> {
        let (source, tree) = (self.0.source, self.0.tree());
        let roots = if source.budget.spend(tree.roots.len()) { &tree.roots[..] } else { &[] };
        roots.iter().map(move |&number| Expr { source, tree, number })
    }

    /// That of an `if`, a `switch` or a loop.
    pub fn condition(self) -> Option<Expr<'o>> {
        match (self.keyword(), self.kind()) {
            (b"for", _) => {
                let [first, second] = self.0.tree().semicolons[..] else { return None };
                self.expressions().rfind(|it| (first..second).contains(&it.range().start))
            }
            (_, StatementKind::If | StatementKind::Loop | StatementKind::Switch) => self.expressions().next_back(),
            _ => None,
        }
    }

    /// `first` and those after it that start before `end`, without the ones that they govern.
    fn row(first: Option<Step<'o>>, end: usize) -> impl Iterator<Item = Self> {
        let all = std::iter::successors(first, |step| step.first_from(step.node.statement.range.end));
        all.take_while(move |step| step.node.statement.range.start < end && step.source.budget.spend(1)).map(Self)
    }

    /// The statements in its braces, or those that it governs.
    pub fn inner(self) -> impl Iterator<Item = Self> {
        let first = match self.kind() {
            StatementKind::Block => self.0.blocks().first().and_then(|block| block.steps(self.0.source).next()),
            _ => self.0.first_from(terms::span(self.0.terms()).end),
        };
        Self::row(first, self.range().end)
    }

    /// The statements of a loop, a `switch` or an arm, with or without braces.
    pub fn body(self) -> Vec<Self> {
        let opened = |it: Self| if it.kind() == StatementKind::Block { it.inner().collect() } else { vec![it] };
        self.inner().flat_map(opened).collect()
    }

    /// The rest of its block. One that an `if` or a loop governs has none.
    pub fn following(self) -> impl Iterator<Item = Self> {
        let is_free = self.0.node.statement.parent.is_none();
        Self::row(self.0.first_from(self.range().end).filter(|_| is_free), usize::MAX)
    }

    /// The statements of its block that end before it.
    pub fn preceding(self) -> impl Iterator<Item = Self> {
        let start = self.range().start;
        Self::row(self.0.first_from(0), start).filter(move |it| it.range().end <= start)
    }

    /// What an `if` runs when its condition has this truth.
    pub fn arm(self, truth: bool) -> Option<Self> {
        (self.kind() == StatementKind::If).then_some(())?;
        let is_else = |it: &Self| self.0.source.says(it.0.terms_before(it.range().start).last().copied(), "else");
        match truth {
            true => self.inner().take_while(|it| !is_else(it)).last(),
            false => self.inner().skip_while(|it| !is_else(it)).last(),
        }
    }

    /// The `return`, `break`, `continue` or `goto` with which it ends.
    pub fn jump(mut self) -> Option<&'o [u8]> {
        while self.kind() == StatementKind::Block {
            self = self.inner().last()?;
        }
        Some(self.keyword()).filter(|&word| matches!(word, b"return" | b"break" | b"continue" | b"goto"))
    }

    /// The arm of the next statement, if that is an `if` with the opposite condition.
    fn opposite_arm(self) -> Option<Self> {
        let next = self.following().next()?;
        let (one, other) = (self.condition()?, next.condition()?);
        let negates = |a: Expr, b: Expr| match (a.word(), b.word()) {
            (b"==", b"!=") | (b"<", b">=") | (b">", b"<=") => {
                a.operands().zip(b.operands()).all(|(x, y)| x.reads_as(y))
            }
            (b"!", _) => a.operand(0).is_some_and(|it| it.reads_as(b)),
            _ => false,
        };
        next.arm(true).filter(|_| negates(one, other) || negates(other, one))
    }
}

impl Outline<'_> {
    /// Innermost first, as far as the function, the lambda or the macro.
    pub fn statements_around(&self, at: usize) -> Vec<Stmt<'_>> {
        let Ok(path) = self.path(at) else { return Vec::new() };
        let mut all = Vec::new();
        for (level, step) in path.steps.iter().enumerate().rev() {
            let is_function = path.blocks.get(level + 1).is_some_and(|inner| step.function_of(inner).is_some());
            // A file that is included into a function has its statements at the top.
            let is_outer = matches!(step.block.scope, Scope::Namespace | Scope::Class);
            let own = &step.node.statement;
            if is_function || is_outer && own.kind == StatementKind::Simple && own.parent.is_none() {
                break;
            }
            all.extend(step.and_parents().map(Stmt));
        }
        all
    }

    /// Each `?:`, `if` and `switch` that has `place` in an arm, innermost first.
    pub fn branches_around<'o>(&'o self, place: Expr<'o>) -> Vec<Branch<'o>> {
        let (at, mut all) = (place.token().start, Vec::new());
        for choice in place.and_parents().filter(|it| it.form() == Form::Choice) {
            let [condition, first, second] = choice.operands().collect::<Vec<_>>()[..] else { continue };
            if at >= first.range().start {
                let is_first = at < first.range().end;
                all.push(Branch {
                    condition,
                    truth: Some(is_first),
                    instead: if is_first { second.range() } else { 0..0 },
                });
            }
        }
        let around = self.statements_around(at);
        for (level, &statement) in around.iter().enumerate() {
            all.extend(match statement.kind() {
                StatementKind::If => branch_of_if(statement, &around[level + 1..], at),
                StatementKind::Switch => branch_of_switch(statement, &around[..level]),
                _ => None,
            });
        }
        all
    }

    /// Each earlier `if` that `at` is only reached through, because its arm jumps away.
    pub fn exits_before(&self, at: usize) -> Vec<Branch<'_>> {
        let around = self.statements_around(at).into_iter().filter(|it| it.0.node.statement.parent.is_none());
        let exits = around.flat_map(Stmt::preceding).filter(|it| it.arm(true).and_then(Stmt::jump).is_some());
        exits.filter_map(|it| Some(Branch { condition: it.condition()?, truth: Some(false), instead: 0..0 })).collect()
    }
}

fn branch_of_if<'o>(statement: Stmt<'o>, outer: &[Stmt<'o>], at: usize) -> Option<Branch<'o>> {
    let truth = [true, false].into_iter().find(|&it| statement.arm(it).is_some_and(|arm| arm.range().contains(&at)))?;
    let arm = statement.arm(truth)?;
    let skipped_to = |end: usize| arm.range().end..end;
    let instead = match arm.jump() {
        Some(b"return") => skipped_to(outer.last().unwrap_or(&statement).0.block.range.end),
        Some(_) => skipped_to(statement.0.block.range.end),
        None if truth => statement.arm(false).or_else(|| statement.opposite_arm()).map_or(0..0, Stmt::range),
        None => 0..0,
    };
    Some(Branch { condition: statement.condition()?, truth: Some(truth), instead })
}

/// `inner` are the statements around the place, as far as the `switch`'s braces.
fn branch_of_switch<'o>(switch: Stmt<'o>, inner: &[Stmt<'o>]) -> Option<Branch<'o>> {
    let [.., own, _] = *inner else { return None };
    let last = std::iter::once(own).chain(own.following()).find(|it| it.jump().is_some());
    let instead = last.map_or(0..0, |last| last.range().end..switch.range().end);
    Some(Branch { condition: switch.condition()?, truth: None, instead })
}
