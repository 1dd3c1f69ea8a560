//! A loop that a thread leaves with a lock in hand. The others of its wavefront spin on, so it never gets to release it.

use std::ops::Range;

use crate::lex::Token;
use crate::syntax::{Divergence, Expr, Form, Shape, Spread, Stmt};
use crate::translate::lockstep::{self, Atomic, Cell};
use crate::translate::{Pass, Phase, Rule};

pub const RULE: Rule = Rule {
    name: "spin_locks",
    task: "tell whether this is a lock that lanes wait for",
    phase: Phase::Review,
    words: &[
        "atomicCAS",
        "atomicCAS_block",
        "atomicCAS_system",
        "atomicExch",
        "atomicExch_block",
        "atomicExch_system",
        "atomicOr",
        "compare_exchange_strong",
        "compare_exchange_weak",
        "exchange",
        "test_and_set",
    ],
    run,
};

fn run(pass: &mut Pass, words: &[Token]) {
    let divergence = Divergence::new(pass.lookup);
    for &word in words {
        pass.attempt(word.range(), |pass| {
            let is_atomic = || pass.source.text(word).starts_with(b"atomic") || pass.outline.mentions_device();
            if pass.is_live_cuda(word.start) && is_atomic() {
                review(pass, &divergence, word);
            }
        });
    }
}

fn review<'a>(pass: &mut Pass<'a>, divergence: &Divergence<'a>, word: Token) -> Option<()> {
    let call = pass.outline.expression_at(word.start)?.call()?;
    let atomic = Atomic::of(call).filter(|it| !it.only_reads())?;
    if let Some(spin) = loop_around(pass, call) {
        return takes_lock(pass, &atomic, spin.range())
            .then(|| review_loop(pass, divergence, spin, call, atomic.cell))?;
    }
    // A `try_lock`, whose callers have the loop.
    let lookup = pass.lookup;
    let helper = lookup.routine_at(word.start).filter(|it| takes_lock(pass, &atomic, it.body.clone()))?;
    lookup.result_of(&helper).filter(|it| it.range().contains(&word.start))?;
    for attempt in lookup.calls_of(&helper) {
        let given = helper.parameter(atomic.cell.name.word()).and_then(|nth| attempt.operand(nth + 1));
        let object = || attempt.callee().and_then(|it| it.operand(0));
        let lock = given.or_else(object).and_then(Cell::of).unwrap_or(atomic.cell);
        // Arguments that change make it a search, and not a wait.
        let is_steady = |spin: &Stmt| !changes_in(pass, attempt, spin.range());
        if let Some(spin) = loop_around(pass, attempt).filter(is_steady) {
            review_loop(pass, divergence, spin, attempt, lock);
        }
    }
    Some(())
}

fn loop_around<'a>(pass: &Pass<'a>, place: Expr) -> Option<Stmt<'a>> {
    pass.outline.loops_around(place.token().start).next()
}

/// Whether a name in `value` is declared or changed in `range`.
fn changes_in(pass: &Pass, value: Expr, range: Range<usize>) -> bool {
    let is_set = |it: Expr| {
        let is_address = |change: Expr| change.word() == b"&" && value.range().contains(&it.range().start);
        it.change().is_some_and(|change| !is_address(change))
            || matches!(pass.outline.declared_by(it.token()), Ok(Some(_)))
    };
    let mut names = value.parts().filter(|it| it.is_named() && it.call().is_none());
    names.any(|name| pass.outline.uses_in(name.word(), range.clone()).any(is_set))
}

/// Whether each try in `range` expects the same value in the same cell. A retry has a new value, and a probe a new cell.
fn takes_lock(pass: &Pass, atomic: &Atomic, range: Range<usize>) -> bool {
    let is_plain = |value: Expr| value.parts().all(|it| it.form() != Form::Index && !it.is(Form::Unary, "*"));
    let is_steady = |value: Expr| is_plain(value) && !changes_in(pass, value, range.clone());
    let expects_free = match (atomic.operation, &atomic.values[..]) {
        (b"atomicCAS", &[free, _]) => is_steady(free),
        (b"atomicExch" | b"exchange" | b"atomicOr", &[held, ..]) => is_steady(held) && !lockstep::is_zero(held),
        (b"test_and_set", _) => true,
        // A failure overwrites what was expected, so a lock sets that anew.
        (_, &[free, _, ..]) => pass.outline.uses_in(free.word(), range.clone()).any(|it| {
            it.change().and_then(|change| change.operand(1).filter(|_| change.word() == b"=")).is_some_and(is_steady)
        }),
        _ => false,
    };
    expects_free && !changes_in(pass, atomic.cell.address, range)
}

fn review_loop<'a>(
    pass: &mut Pass<'a>,
    divergence: &Divergence<'a>,
    spin: Stmt<'a>,
    attempt: Expr<'a>,
    lock: Cell<'a>,
) -> Option<()> {
    let is_spin = ends_only_by(pass, spin, attempt) && !releases(pass, spin, attempt, lock);
    (is_spin && pass.lookup.may_be_on_device(attempt.token().start)).then_some(())?;
    let spread = divergence.threads_at(attempt).spread()?;
    let has_own_lock = match lock.shape(divergence) {
        Shape::Thread => true,
        shape => shape == Shape::Warp && spread == Spread::Warps,
    };
    (!has_own_lock).then(|| lockstep::report_lock(pass, attempt.callee().unwrap_or(attempt).token(), spread))
}

/// Whether the loop goes on until the attempt succeeds. One that counts, or has another way out, does not hang.
fn ends_only_by(pass: &Pass, spin: Stmt, attempt: Expr) -> bool {
    let assigned = attempt.and_parents().find(|it| it.is_assignment()).and_then(|it| it.operand(0)).map(Expr::word);
    let depends =
        |test: Expr| test.parts().any(|it| it == attempt || it.form() == Form::Name && Some(it.word()) == assigned);
    let jumps = ["break", "return", "goto"].map(|word| pass.source.mentions_in(word.as_bytes(), spin.range()).count());
    let jumps: usize = jumps.iter().sum();
    let decided = || {
        let around = pass.outline.statements_around(attempt.token().start).into_iter();
        let nested = around.take_while(|it| it.range() != spin.range());
        nested.chain(spin.body()).filter(|it| it.keyword() == b"if" && it.condition().is_some_and(depends))
    };
    if spin.is_endless() {
        let leaves = |it: Stmt| [true, false].into_iter().any(|truth| it.arm(truth).and_then(Stmt::jump).is_some());
        return jumps == 1 && decided().any(leaves);
    }
    let Some(condition) = spin.condition().filter(|_| jumps == 0) else { return false };
    let mut changes = condition.parts().filter(|it| it.form() == Form::Name).flat_map(|name| {
        pass.outline.uses_in(name.word(), spin.range()).filter_map(Expr::change).filter(|it| it.word() != b"&")
    });
    if depends(condition) {
        return changes.all(|it| it.word() == b"=");
    }
    let changes: Vec<_> = changes.collect();
    let sets_flag = |test: Stmt| changes.iter().all(|it| it.word() == b"=" && test.range().contains(&it.range().start));
    !changes.is_empty() && decided().any(sets_flag)
}

/// Whether the loop may also give the lock back.
fn releases(pass: &Pass, spin: Stmt, attempt: Expr, lock: Cell) -> bool {
    let (source, lookup, name) = (pass.source, pass.lookup, lock.name.word());
    let rest = attempt.range().end..spin.range().end;
    let hands_on = |it: Expr| {
        let mut calls = Cell::around(it).address.and_parents().skip(1).take(2).filter(|it| it.form() == Form::Call);
        calls.next().is_some_and(|call| Atomic::of(call).is_none())
    };
    let may_release = |callee: Token| match lookup.routine_named(source.text(callee)) {
        Some(routine) => pass.outline.uses_in(name, routine.body).any(|it| lockstep::write_to(it).is_some()),
        None => lookup.operand(callee).is_ok(),
    };
    let is_callee = |word: &Token| {
        pass.outline.expression_at(word.start).is_some_and(|it| it.token() == *word && it.call().is_some())
    };
    pass.outline.uses_in(name, rest.clone()).any(|it| lockstep::write_to(it).is_some() || hands_on(it))
        || source.within(rest).filter(is_callee).any(may_release)
}
