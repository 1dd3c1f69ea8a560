//! The loops around a place, and how they repeat.

use super::flow::Stmt;
use super::outline::Outline;
use super::statement::StatementKind;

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

    /// Whether its braces directly hold a label, so that code may enter them in the middle.
    pub fn has_labels(self) -> bool {
        let mut inner = self.0.blocks().iter().flat_map(|block| block.steps(self.0.source));
        self.kind() == StatementKind::Block && inner.any(|it| it.node.statement.kind == StatementKind::Label)
    }
}
