//! The loops around a place, and how they repeat.

use super::flow::Stmt;
use super::outline::Outline;
use super::statement::StatementKind;
use crate::lex::Token;

impl Outline<'_> {
    /// Those whose head or body holds `at`, within the innermost function. The innermost comes first.
    pub fn loops_around(&self, at: usize) -> impl Iterator<Item = Stmt<'_>> {
        self.statements_around(at).into_iter().filter(|it| it.is_loop())
    }
}

impl Stmt<'_> {
    pub fn is_loop(self) -> bool {
        self.kind() == StatementKind::Loop
    }

    /// Whether it is a loop that only a jump ends.
    pub fn is_endless(self) -> bool {
        match self.condition() {
            Some(condition) => self.is_loop() && matches!(condition.word(), b"true" | b"1"),
            None => self.keyword() == b"for" && self.0.tree().semicolons.len() == 2,
        }
    }

    /// `do ... while (0)`.
    pub fn runs_once(self) -> bool {
        self.keyword() == b"do" && self.condition().is_some_and(|it| matches!(it.word(), b"0" | b"false"))
    }

    /// Whether a jump from outside may land in it: at a label that is named elsewhere, or at a `case` of an outer `switch`.
    pub fn may_be_entered(self) -> bool {
        let (source, range) = (self.0.source, self.range());
        let (mut has_switch, mut last) = (false, None);
        source.within(range.clone()).any(|token| {
            let starts_statement = last.replace(token).is_some_and(|it: Token| b";{}".iter().any(|&end| it.is(end)));
            has_switch |= source.text(token) == b"switch";
            match source.text(token) {
                _ if !starts_statement => false,
                b"case" | b"default" => !has_switch,
                name => {
                    let is_jump = |it: Token| !range.contains(&it.start) && source.says(source.previous(it), "goto");
                    source.precedes(token, ":") && !source.precedes(token, "::") && source.mentions(name).any(is_jump)
                }
            }
        })
    }
}
