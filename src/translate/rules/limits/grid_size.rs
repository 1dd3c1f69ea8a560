//! A constant launch of 2^32 threads or more in x. CUDA's own limits keep y and z below that.

use crate::diagnostic::Code;
use crate::lex::Token;
use crate::syntax::{Entity, Expr, Form, Launch};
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
/// What a block of an unknown size is taken to have at least.
const ONE_WARP: i64 = 32;

fn run(pass: &mut Pass, words: &[Token]) {
    let source = pass.source;
    let chevrons = source.chevrons.iter().map(|&at| Token::punct(b'<', at));
    for word in chevrons.chain(words.iter().copied()) {
        pass.attempt(word.range(), |pass| {
            let is_launch = || !word.is(b'<') || Launch::at(source, word.start).is_some();
            if pass.arms.is_live(word.start) && !pass.is_hip_code(word.start) && is_launch() {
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
    let blocks = width(pass, grid?, 0).filter(|&blocks| blocks > TOO_MANY / 2048)?;
    let threads = block.and_then(|it| width(pass, it, 0));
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

/// The `x` of a `dim3`, or the value of a number.
fn width<'a>(pass: &Pass<'a>, size: Expr<'a>, depth: usize) -> Option<i64> {
    let lookup = pass.lookup;
    pass.source.budget.descend(depth).then_some(())?;
    let inner = match size.form() {
        Form::Braces => pass.outline.arguments(size).first().copied(),
        Form::Call if size.callee().is_some_and(|it| matches!(it.word(), b"dim3" | b"make_uint3")) => {
            pass.outline.arguments(size).first().copied()
        }
        Form::Cast => size.operand(0),
        Form::Member if size.word() == b"x" => size.operand(0),
        Form::Name => lookup.declaration_of(size.token()).ok().filter(|it| it.at.is_some()).and_then(|variable| {
            let is_settled = variable.entity == Entity::Macro || variable.mentions("const") || variable.mentions("constexpr");
            let is_local = || variable.at.and_then(|at| lookup.routine_at(at)).is_some();
            let is_changed = |it: Expr| it.change().or_else(|| member(it, "x")?.change()).is_some();
            match is_settled || is_local() && !lookup.uses_before(&variable, size).into_iter().any(is_changed) {
                true => lookup.initializer(&variable).first().copied().filter(|_| variable.entity != Entity::Parameter),
                false => last_set(pass, size, None),
            }
        }),
        _ => None,
    };
    inner.map_or_else(|| lookup.value(size.range()), |it| width(pass, it, depth + 1))
}

fn member<'a>(object: Expr<'a>, name: &str) -> Option<Expr<'a>> {
    object.parent().filter(|it| it.is(Form::Member, name))
}

/// What a variable, its `field` or the `x` of either was last assigned, if that always happens before `used`.
fn last_set<'a>(pass: &Pass<'a>, used: Expr<'a>, field: Option<&str>) -> Option<Expr<'a>> {
    let variable = pass.lookup.declaration_of(used.token()).ok()?;
    let change = pass.lookup.uses_before(&variable, used).into_iter().rev().find_map(|name| {
        let target = field.map_or(Some(name), |field| member(name, field))?;
        member(target, "x").unwrap_or(target).change()
    })?;
    let around = pass.outline.statements_around(change.token().start);
    let is_certain = around.iter().skip(1).all(|it| it.range().contains(&used.range().start))
        && pass.lookup.routine_at(change.token().start).is_some_and(|it| it.body.contains(&used.range().start));
    change.operand(1).filter(|_| is_certain && change.word() == b"=")
}
