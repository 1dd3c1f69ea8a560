//! Before ROCm 7 each runtime call replaces the last error, even with success. CUDA keeps it until it is read.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::diagnostic::Code;
use crate::lex::{Kind, Token};
use crate::mappings::{self, RowKind};
use crate::syntax::{Entity, Expr, Form, Space};
use crate::translate::{Name, Pass, Phase, Rule};

pub const RULE: Rule = Rule {
    name: "last_error",
    task: "tell which calls come before this",
    phase: Phase::Review,
    words: &["cudaGetLastError", "cudaPeekAtLastError"],
    run,
};

/// A read of the last error, or a call of a function or macro that makes one.
#[derive(Clone, Copy)]
struct Query<'a> {
    function: Token,
    call: Expr<'a>,
    /// The helper makes a runtime call of its own first.
    is_late: bool,
}

fn run<'a>(pass: &mut Pass<'a>, words: &[Token]) {
    if pass.context.target.rocm.major >= 7 || words.is_empty() {
        return;
    }
    let mut calls: Vec<_> = pass.names.iter().filter(|it| sets_error(it)).map(|it| it.first.start).collect();
    calls.extend(&pass.source.chevrons);
    calls.retain(|&at| pass.arms.is_live(at));
    calls.sort_unstable();
    let (mut queries, mut helpers) = (Vec::<Query<'a>>::new(), FxHashSet::default());
    for &word in words.iter().filter(|it| pass.arms.is_live(it.start)) {
        pass.attempt(word.range(), |pass| {
            let Some(call) = pass.outline.expression_at(word.start).and_then(Expr::call) else { return };
            if pass.lookup.space_at(word.start) == Ok(Space::Device) || follows_failure(pass, call) {
                return;
            }
            queries.push(Query { function: word, call, is_late: false });
            let Some(helper) = pass.lookup.routine_at(word.start).filter(|it| helpers.insert(it.name.start)) else {
                return;
            };
            let is_late = !between(&calls, helper.body.start..word.start).is_empty();
            let uses = pass.lookup.calls_of(&helper).into_iter().filter(|_| !is_discarded(pass, call));
            queries.extend(uses.map(|call| Query { function: word, call, is_late }));
        });
    }
    queries.sort_by_key(|it| it.call.range().end);
    for (number, &query) in queries.iter().enumerate() {
        pass.attempt(query.call.range(), |pass| _ = review(pass, query, &queries[..number], &calls));
    }
}

fn sets_error(name: &Name) -> bool {
    let cuda = name.row.cuda;
    let is_about_errors = cuda.ends_with("LastError") || cuda.starts_with("cudaGetError");
    name.row.kind == RowKind::Function
        && cuda.starts_with("cuda")
        && !is_about_errors
        && mappings::is_in_library(cuda, "runtime")
}

fn between(places: &[usize], range: Range<usize>) -> &[usize] {
    let rest = &places[places.partition_point(|&at| at < range.start)..];
    &rest[..rest.partition_point(|&at| at < range.end)]
}

/// Whether it only asks for the error of a call that is known to have failed.
fn follows_failure(pass: &Pass, call: Expr) -> bool {
    pass.outline.branches_around(call).iter().any(|branch| {
        let operator = if branch.truth == Some(true) { "!=" } else { "==" };
        branch.condition.is(Form::Binary, operator) && branch.condition.operands().any(|it| it.word() == b"cudaSuccess")
    })
}

/// Whether the call is a statement of its own.
fn is_discarded(pass: &Pass, call: Expr) -> bool {
    let statement = || pass.outline.statements_around(call.range().start).first().copied();
    call.and_parents().skip(1).all(|it| it.is(Form::Cast, "void"))
        && statement().is_some_and(|it| it.condition().is_none() && pass.source.bytes[it.range()].ends_with(b";"))
}

fn review(pass: &mut Pass, query: Query, earlier: &[Query], calls: &[usize]) -> Option<()> {
    let (word, at) = (query.call.callee().unwrap_or(query.call).token(), query.call.range().start);
    let only_clears = word == query.function && is_discarded(pass, query.call);
    let routine = pass.lookup.routine_at(at).filter(|_| !only_clears && !pass.is_hip_code(at))?;
    let start = earlier.last().map_or(0, |it| it.call.range().end).max(routine.body.start);
    let call_at = |&place: &usize| {
        let head = pass.outline.expression_at(place)?;
        head.call().filter(|&it| {
            reaches(pass, it, at) && pass.lookup.routine_at(place).is_some_and(|it| it.body == routine.body)
        })
    };
    let before: Vec<_> = between(calls, start..query.call.range().end).iter().filter_map(call_at).collect();
    let is_lost = |(number, &call): (usize, &Expr)| {
        let next = before[number + 1..].iter().take_while(|_| pass.source.budget.spend(1));
        let next = next.map(|it| it.range().start).find(|&next| reaches(pass, call, next));
        let next = next.or(query.is_late.then_some(at));
        is_discarded(pass, call) && next.is_some_and(|next| !may_read_error(pass, call.range().end..next))
    };
    before.iter().enumerate().rev().any(is_lost).then_some(())?;
    let name = pass.source.string(query.function);
    pass.report(Code::DifferentMeaning, word.range(), &name, || {
        (
            format!("before ROCm 7, `{name}` tells only of the latest call, so the error of an unchecked one before that is lost"),
            "check each call's result, and read the error straight after each launch; or build with ROCm 7".into(),
        )
    });
    Some(())
}

/// Whether the code at `later` can run after `call`.
fn reaches(pass: &Pass, call: Expr, later: usize) -> bool {
    !pass.arms.exclude_each_other(call.range().start, later)
        && !pass.outline.branches_around(call).iter().any(|it| it.instead.contains(&later))
}

/// Whether a statement in `range` only calls a header's macro or function, as the check after a launch does.
fn may_read_error(pass: &Pass, range: Range<usize>) -> bool {
    let is_check = |word: Token| {
        let call = pass.outline.expression_at(word.start).filter(|it| it.token() == word).and_then(Expr::call);
        let is_bare =
            |it: Expr| it.range().end <= range.end && it.operands().skip(1).all(|it| it.form() == Form::Literal);
        call.is_some_and(|it| is_bare(it) && is_discarded(pass, it))
            && match pass.lookup.declaration_of(word) {
                Ok(found) => found.at.is_none() && matches!(found.entity, Entity::Macro | Entity::Function),
                Err(_) => {
                    let name = pass.source.string(word).to_ascii_lowercase();
                    name.contains("check") || name.contains("error")
                }
            }
    };
    pass.source.within(range.clone()).filter(|it| it.kind == Kind::Word).any(is_check)
}
