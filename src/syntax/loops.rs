//! The loops around a place.

use std::ops::Range;

use super::Answer;
use super::outline::{Outline, Step};
use super::statement::StatementKind;

pub struct Loop {
    /// From its keyword on.
    pub range: Range<usize>,
    /// The statement that it repeats.
    pub body: Range<usize>,
    /// `do ... while (0)`.
    pub runs_once: bool,
    /// Its braces directly hold a label, so that code may enter them in the middle.
    pub has_labels: bool,
}

impl Outline<'_> {
    /// Those whose head or body holds `at`, within the innermost function. The innermost comes first.
    pub fn loops_around(&self, at: usize) -> Answer<Vec<Loop>> {
        let (path, mut loops) = (self.path(at)?, Vec::new());
        for (level, step) in path.steps.iter().enumerate().rev() {
            if path.blocks.get(level + 1).is_some_and(|inner| step.function_of(inner).is_some()) {
                break;
            }
            let repeating = step.and_parents().filter(|it| it.node.statement.kind == StatementKind::Loop);
            loops.extend(repeating.filter_map(|it| self.as_loop(it)));
        }
        Ok(loops)
    }

    fn as_loop(&self, step: Step) -> Option<Loop> {
        let (source, range, body) = (self.source, step.node.statement.range.clone(), step.first_governed()?);
        let rest = source.within(body.node.statement.range.end..range.end).map(|token| source.text(token));
        let mut inner = body.blocks().iter().flat_map(|block| block.steps(source));
        Some(Loop {
            body: body.node.statement.range.clone(),
            runs_once: matches!(rest.take(4).collect::<Vec<_>>()[..], [b"while", b"(", b"0" | b"false", b")"]),
            has_labels: body.node.statement.kind == StatementKind::Block
                && inner.any(|it| it.node.statement.kind == StatementKind::Label),
            range,
        })
    }
}
