//! A warp function or a barrier in two arms of a branch. CUDA pairs the two calls, and AMD GPUs run one arm at a time.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::lex::Token;
use crate::syntax::{Divergence, Expr, Form, Group, Spread};
use crate::translate::{Pass, Phase, Rule, lockstep};

pub const RULE: Rule = Rule {
    name: "split_calls",
    task: "tell whether lanes reach this call together",
    phase: Phase::Review,
    words: &[
        "__all_sync",
        "__any_sync",
        "__ballot_sync",
        "__match_all_sync",
        "__match_any_sync",
        "__reduce_add_sync",
        "__reduce_and_sync",
        "__reduce_max_sync",
        "__reduce_min_sync",
        "__reduce_or_sync",
        "__reduce_xor_sync",
        "__shfl_down_sync",
        "__shfl_sync",
        "__shfl_up_sync",
        "__shfl_xor_sync",
        "__syncthreads",
        "__syncthreads_and",
        "__syncthreads_count",
        "__syncthreads_or",
        "__syncwarp",
        "__uni_sync",
        "this_thread_block",
        "thread_block",
        "thread_block_tile",
        "tiled_partition",
    ],
    run,
};

/// Those of cooperative groups. They are common words, so only a file that has groups is searched for them.
const METHODS: [&str; 11] =
    ["all", "any", "ballot", "match_all", "match_any", "reduce", "shfl", "shfl_down", "shfl_up", "shfl_xor", "sync"];

/// A call of one of the words, or of a helper that always makes one.
#[derive(Clone, Copy)]
struct Site<'a> {
    function: &'a [u8],
    word: Token,
    call: Expr<'a>,
    mask: Option<Expr<'a>>,
    /// The object of a method, which may be a cooperative group.
    group: Option<Expr<'a>>,
}

fn run<'a>(pass: &mut Pass<'a>, words: &[Token]) {
    let (mut sites, mut helpers) = (Vec::<Site<'a>>::new(), FxHashSet::default());
    let source = pass.source;
    let (functions, groups): (Vec<Token>, Vec<Token>) =
        words.iter().partition(|&&it| source.text(it).starts_with(b"__"));
    let methods = METHODS.iter().filter(|_| !groups.is_empty()).flat_map(|it| source.mentions(it.as_bytes()));
    for word in methods.chain(functions).collect::<Vec<Token>>() {
        pass.attempt(word.range(), |pass| sites.extend(direct(pass, word)));
    }
    let mut done = 0;
    while let Some(&site) = sites.get(done) {
        pass.attempt(site.word.range(), |pass| sites.extend(through_helper(pass, site, &mut helpers)));
        done += 1;
    }
    sites.sort_by_key(|site| (site.function, site.word.start));
    let (divergence, mut reported) = (Divergence::new(pass.lookup), FxHashSet::default());
    for alike in sites.chunk_by(|a, b| a.function == b.function) {
        for &site in &alike[..alike.len() - 1] {
            pass.attempt(site.word.range(), |pass| {
                let Some((partner, spread)) = partner(pass, &divergence, site, alike) else { return };
                for site in [site, partner].into_iter().filter(|it| reported.insert(it.word.start)) {
                    report(pass, site, spread);
                }
            });
        }
    }
}

fn direct<'a>(pass: &Pass<'a>, word: Token) -> Option<Site<'a>> {
    let call = pass.is_live_cuda(word.start).then(|| pass.outline.expression_at(word.start))??.call()?;
    let function = pass.source.text(word);
    let (mask, group) = match function.starts_with(b"__") {
        true => (call.operand(1).filter(|_| !is_barrier(function)), None),
        false => (None, Some(call.callee()?.operand(0).or(call.operand(1))?)),
    };
    Some(Site { function, word, call, mask, group })
}

fn is_barrier(function: &[u8]) -> bool {
    function.starts_with(b"__syncthreads")
}

/// The calls of the helper that holds `site`. `known` has each helper and function that was followed.
fn through_helper<'a>(pass: &Pass<'a>, site: Site<'a>, known: &mut FxHashSet<(usize, &'a [u8])>) -> Vec<Site<'a>> {
    let Some(helper) = pass.lookup.routine_at(site.word.start).filter(|it| !it.is_kernel) else { return Vec::new() };
    let key = (helper.name.start, site.function);
    if known.contains(&key) || !pass.outline.branches_around(site.call).is_empty() {
        return Vec::new();
    }
    known.insert(key);
    let passed = site.mask.and_then(|mask| helper.parameter(mask.word()));
    let outer = |call: Expr<'a>| {
        let word = call.callee().unwrap_or(call).token();
        let mask = passed.map_or(Some(site.mask), |nth| call.operand(nth + 1).map(Some))?;
        pass.is_live_cuda(word.start).then_some(Site { word, call, mask, ..site })
    };
    pass.lookup.calls_of(&helper).into_iter().filter_map(outer).collect()
}

/// The first call further down that other threads make in place of this one, and who those threads are.
fn partner<'a>(
    pass: &Pass<'a>,
    divergence: &Divergence<'a>,
    site: Site<'a>,
    alike: &[Site<'a>],
) -> Option<(Site<'a>, Spread)> {
    let first_in = |range: &Range<usize>| {
        alike.get(alike.partition_point(|it| it.word.start < range.start)).filter(|it| it.word.start < range.end)
    };
    pass.outline.branches_around(site.call).into_iter().find_map(|branch| {
        let other =
            *first_in(&branch.instead).filter(|it| !pass.arms.exclude_each_other(site.word.start, it.word.start))?;
        let spread = divergence.shape(branch.condition).spread()?;
        let least = parted_by(pass, site).filter(|&it| Some(it) == parted_by(pass, other))?;
        (spread >= least && have_one_mask(pass, divergence, site, other, branch.condition)).then_some((other, spread))
    })
}

/// Who must not go different ways before this call.
fn parted_by<'a>(pass: &Pass<'a>, site: Site<'a>) -> Option<Spread> {
    match site.group.map(|it| pass.lookup.group(it)) {
        None if is_barrier(site.function) => Some(Spread::Warps),
        Some(Some(Group::Block)) => Some(Spread::Warps),
        None | Some(Some(Group::Tile(Some(32)))) => Some(Spread::Lanes),
        // Smaller groups may well go different ways, each as a whole.
        _ => None,
    }
}

/// Whether each call names the lanes of the other. A mask that is made within an arm has only that arm's.
fn have_one_mask<'a>(pass: &Pass<'a>, divergence: &Divergence<'a>, one: Site<'a>, other: Site<'a>, test: Expr) -> bool {
    let is_full = |site: Site<'a>| site.mask.is_none_or(|it| divergence.shape(it).is_all_ones());
    let is_common = |mask: Expr<'a>| {
        let origin = pass.lookup.origin(mask);
        let is_made_in_arm =
            origin.form() == Form::Call && !(origin.range().end <= test.range().start && origin != mask);
        !is_made_in_arm && divergence.shape(mask).spread() < Some(Spread::Lanes)
    };
    is_full(one) && is_full(other)
        || one.mask.zip(other.mask).is_some_and(|(a, b)| a.reads_as(b) && is_common(a) && is_common(b))
}

fn report(pass: &mut Pass, site: Site, spread: Spread) {
    let function = String::from_utf8_lossy(site.function);
    lockstep::report(pass, site.word, &function, spread, |threads| {
        (
            format!("{threads} can part here, and on AMD GPUs a `{function}` does not meet the one in the other arm"),
            "choose the arguments in the branch, and make one call after it".into(),
        )
    });
}
