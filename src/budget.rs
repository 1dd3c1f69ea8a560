//! The one limit on how much a rule may read. It keeps time linear in a file's size, whatever the file holds.

use std::cell::Cell;

/// How deep brackets, expressions and chains of macros are followed. C promises programs 63 levels.
pub const DEEPEST: usize = 64;

/// A step is about one byte read. Each rule has this many in a file, and more for each of the file's bytes.
const RESERVE: usize = 1 << 20;
const PER_BYTE: usize = 16;
/// What each place still gets once the reserve is spent, so that one costly place does not stop the cheap ones.
const ALLOWANCE: usize = 256;

#[derive(Debug)]
pub struct Budget {
    reserve: usize,
    left: Cell<usize>,
    overdrawn: Cell<bool>,
}

impl Budget {
    pub fn for_file(size: usize) -> Self {
        let reserve = size.saturating_mul(PER_BYTE).saturating_add(RESERVE);
        Self { reserve, left: Cell::new(reserve), overdrawn: Cell::new(false) }
    }

    /// False once too little is left. The caller then stops, and what it has worked out is not to be trusted.
    pub fn spend(&self, steps: usize) -> bool {
        let rest = self.left.get().checked_sub(steps);
        self.left.set(rest.unwrap_or(0));
        if rest.is_none() {
            self.overdrawn.set(true);
        }
        rest.is_some()
    }

    /// Whether work at this depth may go on. Too deep counts as too costly.
    pub fn descend(&self, depth: usize) -> bool {
        if depth > DEEPEST {
            self.overdrawn.set(true);
        }
        depth <= DEEPEST && self.spend(1)
    }

    /// Whether the place in hand has asked for more than was left.
    pub fn is_overdrawn(&self) -> bool {
        self.overdrawn.get()
    }

    /// For the next rule.
    pub fn renew(&self) {
        self.left.set(self.reserve);
        self.overdrawn.set(false);
    }

    /// Does one place's work, and says whether the budget sufficed.
    pub fn covers(&self, work: impl FnOnce()) -> bool {
        let outer = self.overdrawn.replace(false);
        self.left.set(self.left.get().max(ALLOWANCE));
        work();
        self.left.set(self.left.get().max(ALLOWANCE));
        !self.overdrawn.replace(outer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_costly_place_fails_alone() {
        let budget = Budget::for_file(0);
        assert!(!budget.covers(|| assert!(!budget.spend(RESERVE + 1))));
        assert!(budget.covers(|| assert!(budget.spend(ALLOWANCE))));
        assert!(!budget.covers(|| assert!(!budget.spend(ALLOWANCE + 1))));
        budget.renew();
        assert!(budget.covers(|| assert!(budget.spend(RESERVE))));
        assert!(!budget.covers(|| assert!(!budget.descend(DEEPEST + 1))));
    }
}
