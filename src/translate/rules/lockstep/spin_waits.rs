//! A loop that waits for a flag which another thread of its wavefront sets. That thread does not run meanwhile.

use std::ops::Range;

use crate::lex::Token;
use crate::syntax::{Divergence, Expr, Form, Routine, Shape, Spread, Stmt};
use crate::translate::lockstep::{self, Atomic, Cell};
use crate::translate::{Pass, Phase, Rule};

pub const RULE: Rule = Rule {
    name: "spin_waits",
    task: "tell what this loop waits for",
    phase: Phase::Review,
    // Loops are everywhere, so they are only looked for in a file that has a way to poll memory.
    words: &["volatile", "atomicAdd", "atomicAdd_block", "atomicOr", "atomicMax", "atomicCAS", "__ldcv"],
    run,
};

/// A place that reads a flag until it changes, or one that writes it.
#[derive(Clone, Copy)]
struct Access<'a> {
    place: Expr<'a>,
    flag: Cell<'a>,
}

fn run(pass: &mut Pass, words: &[Token]) {
    let (source, outline) = (pass.source, pass.outline);
    let has_atomics = pass.names.iter().any(|name| name.row.cuda.contains("::atomic"));
    if words.is_empty() && !has_atomics || !outline.mentions_device() {
        return;
    }
    // A `for` that starts by setting a variable counts.
    let bare = source.mentions(b"for").filter(|word| source.after(word.end).nth(1).is_some_and(|it| it.is(b';')));
    let loops: Vec<_> = source.mentions(b"while").chain(bare).filter(|&it| pass.is_live_cuda(it.start)).collect();
    let waits: Vec<_> = has_atomics.then(|| source.mentions(b"wait")).into_iter().flatten().collect();
    let divergence = Divergence::new(pass.lookup);
    for word in loops {
        pass.attempt(word.range(), |pass| _ = review(pass, &divergence, word));
    }
    for word in waits {
        pass.attempt(word.range(), |pass| {
            let call = outline.expression_at(word.start).and_then(Expr::call);
            let wait = call.and_then(|place| Some(Access { place, flag: Atomic::of(place)?.cell }));
            if let Some(wait) = wait.filter(|_| pass.is_live_cuda(word.start)) {
                review_wait(pass, &divergence, word, wait, None);
            }
        });
    }
}

fn review<'a>(pass: &mut Pass<'a>, divergence: &Divergence<'a>, word: Token) -> Option<()> {
    let lookup = pass.lookup;
    let spin = *pass.outline.statements_around(word.start).first().filter(|it| it.is_loop())?;
    let (test, wait) = polled(pass, spin)?;
    // A loop that writes the flag itself, or meets others at a barrier, lets them run.
    let is_idle = writes(pass, wait.flag, spin.range()).is_empty() && !has_barrier(pass, spin.range());
    let routine = lookup.routine_at(word.start).filter(|_| is_idle && lookup.may_be_on_device(word.start))?;
    if let Some(drawn) = ticket(pass, test) {
        let spread = divergence.threads_at(test).spread().min(divergence.threads_at(drawn).spread());
        return spread.map(|spread| lockstep::report_lock(pass, word, spread));
    }
    let awaited = test.operands().filter(|it| !it.range().contains(&wait.place.range().start));
    let awaited = awaited.filter_map(|it| divergence.shape(it).spread()).max();
    review_wait(pass, divergence, word, wait, awaited);
    for call in calls_with(pass, &routine, wait.flag) {
        review_wait(pass, divergence, call.place.callee().unwrap_or(call.place).token(), call, awaited);
    }
    Some(())
}

/// The test that alone ends the loop, and its read of memory that others may change.
fn polled<'a>(pass: &Pass<'a>, spin: Stmt<'a>) -> Option<(Expr<'a>, Access<'a>)> {
    let exits: Vec<_> =
        ["break", "return"].iter().flat_map(|it| pass.source.mentions_in(it.as_bytes(), spin.range())).collect();
    let test = match exits[..] {
        [] => spin.condition()?,
        [exit] if spin.is_endless() => {
            spin.body().into_iter().find(|it| it.range().contains(&exit.start))?.condition()?
        }
        _ => return None,
    };
    let mut values = vec![test];
    for name in test.parts().filter(|it| it.form() == Form::Name) {
        for change in pass.outline.uses_in(name.word(), spin.range()).filter_map(Expr::change) {
            match change.word() {
                b"=" => values.extend(change.operand(1)),
                b"&" => {}
                // A loop that counts ends by itself.
                _ => return None,
            }
        }
    }
    Some((test, values.into_iter().find_map(|it| reads_flag(pass, it))?))
}

fn reads_flag<'a>(pass: &Pass<'a>, value: Expr<'a>) -> Option<Access<'a>> {
    let is_volatile = |it: Expr| match it.form() {
        Form::Cast => pass.source.mentions_in(b"volatile", it.token().range()).next().is_some(),
        _ => it.is_named() && pass.lookup.operand(it.token()).is_ok_and(|it| it.mentions("volatile")),
    };
    let flag = |place: Expr<'a>| match Atomic::of(place) {
        Some(atomic) => atomic.only_reads().then_some(atomic.cell),
        None if place.form() == Form::Call => loaded_by(pass, place),
        None => Cell::of(place).filter(|_| is_volatile(place)).map(|it| Cell::around(it.name)),
    };
    value.parts().find_map(|place| Some(Access { place, flag: flag(place)? }))
}

/// The cell that `__ldcv` reads, or a helper that only loads from its first parameter, past the caches.
fn loaded_by<'a>(pass: &Pass<'a>, call: Expr<'a>) -> Option<Cell<'a>> {
    let (name, cell) = (call.callee()?.word(), Cell::of(call.operand(1)?)?);
    let loads = |helper: Routine| {
        let is_read = |it: Expr| it.and_parents().filter_map(Atomic::of).any(|it| it.only_reads());
        let Some(&pointer) = helper.parameters.first() else { return false };
        let is_fresh = pass.source.mentions_in(b"volatile", helper.body.clone()).next().is_some()
            || pass.outline.uses_in(pointer, helper.body.clone()).any(is_read);
        is_fresh && !stores(pass, &helper, pointer)
    };
    (name == b"__ldcv" || pass.lookup.routine_named(name).is_some_and(loads)).then_some(cell)
}

/// Whether a helper writes through a parameter, in C++ or in PTX.
fn stores(pass: &Pass, helper: &Routine, pointer: &[u8]) -> bool {
    let source = pass.source;
    let is_store =
        |token: Token| ["\"st.", "\"red.", "\"atom."].iter().any(|it| source.text(token).starts_with(it.as_bytes()));
    pass.outline.uses_in(pointer, helper.body.clone()).any(|it| lockstep::write_to(it).is_some())
        || helper.parameter(pointer) == Some(0) && source.within(helper.body.clone()).any(is_store)
}

/// The call that drew the number which this test waits for from an atomic counter.
fn ticket<'a>(pass: &Pass<'a>, test: Expr<'a>) -> Option<Expr<'a>> {
    let draws = |&call: &Expr<'a>| {
        let atomic = Atomic::of(call).filter(|it| !it.only_reads());
        atomic.is_some_and(|it| matches!(it.operation, b"atomicAdd" | b"atomicInc" | b"fetch_add"))
    };
    test.operands().filter(|_| test.form() == Form::Binary).map(|it| pass.lookup.origin(it)).find(draws)
}

/// The calls of a helper whose parameter is the flag, each with the flag that it passes.
fn calls_with<'a>(pass: &Pass<'a>, helper: &Routine, flag: Cell) -> Vec<Access<'a>> {
    let Some(nth) = helper.parameter(flag.name.word()).filter(|_| !helper.is_kernel) else { return Vec::new() };
    let access = |place: Expr<'a>| Some(Access { place, flag: Cell::of(place.operand(nth + 1)?)? });
    pass.lookup.calls_of(helper).into_iter().filter_map(access).collect()
}

/// The writes in `range` to cells of the flag's name, also through a helper that is passed one.
fn writes<'a>(pass: &Pass<'a>, flag: Cell<'a>, range: Range<usize>) -> Vec<Access<'a>> {
    let through_helper = |address: Expr<'a>| {
        let call = address.parent()?;
        let helper = pass.lookup.routine_named(call.callee()?.word())?;
        let parameter = helper.parameters.get(call.operands().skip(1).position(|it| it == address)?)?;
        stores(pass, &helper, parameter).then_some(call)
    };
    let write = |name: Expr<'a>| {
        let flag = Cell::around(name);
        let place = lockstep::write_to(name).or_else(|| through_helper(flag.address))?;
        matches!(pass.outline.declared_by(name.token()), Ok(None)).then_some(Access { place, flag })
    };
    // A volatile pointer is often a second name for a plain one.
    let aliased = Cell::of(pass.lookup.origin(flag.name)).filter(|it| it.name != flag.name);
    let names = [flag].into_iter().chain(aliased).flat_map(|it| pass.outline.uses_in(it.name.word(), range.clone()));
    names.filter_map(write).collect()
}

fn has_barrier(pass: &Pass, range: Range<usize>) -> bool {
    let barriers = ["__syncthreads", "__syncthreads_or", "__syncthreads_and", "sync"];
    barriers.iter().any(|it| pass.source.mentions_in(it.as_bytes(), range.clone()).next().is_some())
}

/// `awaited` is how the value that ends the wait differs between threads.
fn review_wait<'a>(
    pass: &mut Pass<'a>,
    divergence: &Divergence<'a>,
    word: Token,
    wait: Access<'a>,
    awaited: Option<Spread>,
) {
    let Some(routine) = pass.lookup.routine_at(word.start) else { return };
    let is_shared = pass.lookup.operand(wait.flag.name.token()).is_ok_and(|it| it.mentions("__shared__"));
    let is_in_block =
        |write: &Access<'a>| is_shared || !depends_on_block(pass, wait.place) && !depends_on_block(pass, write.place);
    let setters = writes(pass, wait.flag, routine.body).into_iter().filter(is_in_block);
    let spread = setters.filter_map(|write| {
        let parted = parting(pass, divergence, wait, write).or_else(|| parting(pass, divergence, write, wait));
        parted.or_else(|| held_up(pass, divergence, wait, write, awaited))
    });
    if let Some(spread) = spread.max() {
        lockstep::report(pass, word, "a wait", spread, |threads| {
            (
                format!("this can hang: {threads} run in lockstep, so the one that sets the flag cannot run meanwhile"),
                "set the flag first and order the two with `__syncthreads()`, or keep the roles 64 threads apart"
                    .into(),
            )
        });
    }
}

/// Whether a branch on the way picks blocks, so that the other side may be another block.
fn depends_on_block<'a>(pass: &Pass<'a>, place: Expr<'a>) -> bool {
    let is_block = |it: Expr<'a>| {
        it.word() == b"blockIdx" || pass.lookup.origin(it).operand(0).is_some_and(|it| it.word() == b"blockIdx")
    };
    let mut tests = pass.outline.branches_around(place).into_iter().flat_map(|it| it.condition.parts());
    tests.any(|it| it.is(Form::Binary, "==") && it.operands().any(is_block))
}

/// Who goes different ways at a branch that has the two in different arms.
fn parting<'a>(pass: &Pass<'a>, divergence: &Divergence<'a>, first: Access<'a>, second: Access) -> Option<Spread> {
    let mut branches = pass.outline.branches_around(first.place).into_iter();
    let branch = branches.find(|it| it.instead.contains(&second.place.range().start))?;
    let before = divergence.threads_at(branch.condition).spread();
    let is_barred = has_barrier(pass, first.place.range().end..second.place.range().start);
    divergence.shape(branch.condition).spread().min(before).filter(|_| !is_barred)
}

/// Who is held up by the wait on the way to a later write that the wait may need.
fn held_up<'a>(
    pass: &Pass<'a>,
    divergence: &Divergence<'a>,
    wait: Access<'a>,
    write: Access<'a>,
    awaited: Option<Spread>,
) -> Option<Spread> {
    let between = wait.place.range().end..write.place.range().start;
    let is_later = !between.is_empty() && !has_barrier(pass, between);
    let [waiters, writers] = is_later.then(|| [wait, write].map(|it| divergence.threads_at(it.place)))?;
    if let Some((waiter, writer)) = waiters.number.zip(writers.number) {
        let spread = if waiter / 32 == writer / 32 { Spread::Lanes } else { Spread::Warps };
        return Some(spread).filter(|_| waiter != writer && waiter / 64 == writer / 64);
    }
    let [read, written] = [wait, write].map(|it| it.flag.shape(divergence).spread());
    let role = |it: Access<'a>| {
        let tests = pass.outline.branches_around(it.place).into_iter().map(|it| it.condition);
        tests.filter_map(|test| Some((test, divergence.shape(test).spread()?))).next()
    };
    let roles = role(wait).zip(role(write)).filter(|(a, b)| !a.0.reads_as(b.0)).map(|(a, b)| a.1.min(b.1));
    match (wait.flag.is_same(write.flag), read) {
        // A thread clears its own flag.
        (true, Some(_)) if matches!(wait.flag.shape(divergence), Shape::Thread | Shape::Lane | Shape::Warp) => None,
        // The data lead several threads to one flag, as in a hash table.
        (true, Some(_)) => roles,
        (true, None) => awaited.min(waiters.spread()).or(roles),
        // Each thread or warp has a flag, and waits for that of another.
        (false, _) => written.filter(|_| read.is_some()).min(waiters.spread()),
    }
}
