//! A constant launch of 2^32 threads or more in x. CUDA's own limits keep y and z below that.

use crate::diagnostic::Code;
use crate::lex::Token;
use crate::syntax::{Binding, Entity, Expr, Form, Launch, calculate, is_builtin_type};
use crate::translate::{Pass, Phase, Rule};

pub const RULE: Rule = Rule {
    name: "grid_size",
    task: "work out the size of this launch",
    phase: Phase::Review,
    words: &[
        "cudaLaunchKernel",
        "cudaLaunchCooperativeKernel",
        "cudaLaunchKernelEx",
        "cudaLaunchKernelExC",
        "cuLaunchKernel",
        "cuLaunchCooperativeKernel",
    ],
    run,
};

const TOO_MANY: i64 = 1 << 32;
/// CUDA refuses more too.
const MOST_BLOCKS: i64 = i32::MAX as i64;
/// What a block of an unknown size is taken to have at least.
const ONE_WARP: i64 = 32;

fn run(pass: &mut Pass, words: &[Token]) {
    let source = pass.source;
    let chevrons = source.chevrons.iter().map(|&at| Token::punct(b'<', at));
    for word in chevrons.chain(words.iter().copied()) {
        pass.attempt(word.range(), |pass| {
            let is_launch = || !word.is(b'<') || Launch::at(source, word.start).is_some();
            if pass.is_live_cuda(word.start) && is_launch() {
                review(pass, word);
            }
        });
    }
}

fn review(pass: &mut Pass, word: Token) -> Option<()> {
    let place = pass.outline.expression_at(word.start)?;
    let launch = if place.form() == Form::Launch { place } else { place.call()? };
    let (grid, block) = match place.word() {
        _ if place.form() == Form::Launch => (launch.operand(1), launch.operand(2)),
        b"cudaLaunchKernel" | b"cudaLaunchCooperativeKernel" => (launch.operand(2), launch.operand(3)),
        b"cuLaunchKernel" | b"cuLaunchCooperativeKernel" => (launch.operand(2), launch.operand(5)),
        _ => {
            let config = launch.operand(1)?.operand(0)?;
            (last_set(pass, config, Some("gridDim")), last_set(pass, config, Some("blockDim")))
        }
    };
    let blocks = width(pass, grid?, &[], 0).filter(|blocks| (TOO_MANY / 1024..=MOST_BLOCKS).contains(blocks))?;
    let threads = block.and_then(|it| width(pass, it, &[], 0));
    (blocks.saturating_mul(threads.unwrap_or(ONE_WARP)) >= TOO_MANY).then_some(())?;
    let threads = threads.map_or(format!("{ONE_WARP} or more"), |it| it.to_string());
    let size = format!("{blocks} blocks of {threads} threads");
    pass.report(Code::GridSize, grid?.range(), &size, || {
        (
            format!("this launches {size}, and AMD GPUs take fewer than 2^32 threads in each dimension"),
            "launch fewer blocks and let each thread loop, or spread the grid over y".into(),
        )
    });
    Some(())
}

/// The values of the parameters of the helper that is being followed.
type Arguments<'a> = [(&'a [u8], Option<i64>)];

/// The `x` of a `dim3`, or the value of a number.
fn width<'a>(pass: &Pass<'a>, size: Expr<'a>, given: &Arguments, depth: usize) -> Option<i64> {
    pass.source.budget.descend(depth).then_some(())?;
    let of = |inner: Option<Expr<'a>>| width(pass, inner?, given, depth + 1);
    match (size.form(), size.word()) {
        (Form::Braces, _) => of(pass.outline.arguments(size).first().copied()),
        (Form::Cast, _) | (Form::Member, b"x") => of(size.operand(0)),
        (Form::Binary, b"!=") => Some((of(size.operand(0))? != of(size.operand(1))?).into()),
        (Form::Binary, operator) => calculate(of(size.operand(0))?, operator, of(size.operand(1))?),
        (Form::Choice, _) => of(size.operand(if of(size.operand(0))? != 0 { 1 } else { 2 })),
        // HIP gives CUDA's number here, though it cannot launch as many whole blocks.
        (Form::Index, _) if size.operand(0)?.is(Form::Member, "maxGridSize") => {
            (of(size.operand(1))? == 0).then_some(MOST_BLOCKS)
        }
        (Form::Call, _) => result(pass, size, given, depth),
        (Form::Name, name) => match given.iter().find(|it| it.0 == name) {
            Some(&(_, value)) => value,
            None => named(pass, size, depth),
        },
        _ => pass.lookup.value(size.range()),
    }
}

fn result<'a>(pass: &Pass<'a>, call: Expr<'a>, given: &Arguments, depth: usize) -> Option<i64> {
    let (lookup, name, arguments) = (pass.lookup, call.callee()?.word(), pass.outline.arguments(call));
    let nth = |nth: usize| width(pass, *arguments.get(nth)?, given, depth + 1);
    if name == b"sizeof" || arguments.is_empty() {
        return lookup.value(call.range());
    }
    let first = nth(0)?;
    match name {
        b"dim3" | b"make_uint3" => Some(first),
        b"min" => Some(first.min(nth(1)?)),
        b"max" => Some(first.max(nth(1)?)),
        b"ceil_div" => Some(first.checked_sub(1)?.checked_div(nth(1)?)? + 1),
        _ if is_builtin_type(name) || name.ends_with(b"_t") => Some(first),
        _ => {
            let helper = lookup.routine_named(name)?;
            let rest = (1..helper.parameters.len()).map(nth);
            let given: Vec<_> = helper.parameters.iter().copied().zip([Some(first)].into_iter().chain(rest)).collect();
            let is_changed = |it: &&[u8]| pass.outline.uses_in(it, helper.body.clone()).any(|it| it.change().is_some());
            let result = lookup.result_of(&helper).filter(|_| !helper.parameters.iter().any(is_changed))?;
            width(pass, result, &given, depth + 1)
        }
    }
}

fn named<'a>(pass: &Pass<'a>, name: Expr<'a>, depth: usize) -> Option<i64> {
    let lookup = pass.lookup;
    let is_own =
        |it: &Binding| it.at.is_some() && matches!(it.entity, Entity::Variable | Entity::Parameter | Entity::Macro);
    let Some(variable) = lookup.declaration_of(name.token()).ok().filter(is_own) else {
        return lookup.value(name.range());
    };
    let is_settled = variable.entity == Entity::Macro || variable.mentions("const") || variable.mentions("constexpr");
    let is_local = || variable.at.and_then(|at| lookup.routine_at(at)).is_some();
    let is_unchanged = || is_local() && last_change(pass, &variable, name, None).is_none();
    let value = match is_settled || is_unchanged() {
        true => lookup.initializer(&variable).first().copied().filter(|_| variable.entity != Entity::Parameter),
        false => last_set(pass, name, None),
    };
    width(pass, value?, &[], depth + 1)
}

/// The last change before `used` of a variable, its `field`, or the `x` of either.
fn last_change<'a>(pass: &Pass<'a>, variable: &Binding, used: Expr, field: Option<&str>) -> Option<Expr<'a>> {
    let member = |object: Expr<'a>, name: &str| object.parent().filter(|it| it.is(Form::Member, name));
    pass.lookup.changes_before(variable, used).find_map(|name| {
        let target = field.map_or(Some(name), |field| member(name, field))?;
        member(target, "x").unwrap_or(target).change().filter(|it| it.range().end <= used.range().start)
    })
}

/// What that change assigns, if it always happens before `used`.
fn last_set<'a>(pass: &Pass<'a>, used: Expr<'a>, field: Option<&str>) -> Option<Expr<'a>> {
    let change = last_change(pass, &pass.lookup.declaration_of(used.token()).ok()?, used, field)?;
    let around = pass.outline.statements_around(change.token().start);
    let is_certain = around.iter().skip(1).all(|it| it.range().contains(&used.range().start))
        && pass.lookup.routine_at(change.token().start).is_some_and(|it| it.body.contains(&used.range().start));
    change.operand(1).filter(|_| is_certain && change.word() == b"=")
}
