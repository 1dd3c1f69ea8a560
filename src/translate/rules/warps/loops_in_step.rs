//! Loops whose lanes work together, and that must not be taken apart at a branch. `in_step.h` says why.

use memchr::memmem;
use rustc_hash::FxHashSet;

use crate::lex::{Source, Token};
use crate::mappings::Header;
use crate::syntax::{Space, Stmt};
use crate::translate::{Pass, Phase, Rule};

pub const RULE: Rule =
    Rule { name: "loops_in_step", task: "keep this loop's lanes in step", phase: Phase::Enclose, words: WORDS, run };

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "__shfl_sync", "__shfl_up_sync", "__shfl_down_sync", "__shfl_xor_sync", "__shfl", "__shfl_up", "__shfl_down",
    "__shfl_xor", "__ballot_sync", "__any_sync", "__all_sync", "__ballot", "__any", "__all", "__match_any_sync",
    "__match_all_sync", "__reduce_add_sync", "__reduce_min_sync", "__reduce_max_sync", "__reduce_and_sync",
    "__reduce_or_sync", "__reduce_xor_sync", "__syncwarp", "__syncthreads", "__syncthreads_count", "__syncthreads_and",
    "__syncthreads_or", "atomicCAS", "atomicCAS_block", "atomicCAS_system", "atomicExch", "atomicExch_block",
    "atomicExch_system",
];

fn run(pass: &mut Pass, words: &[Token]) {
    let mut seen = FxHashSet::default();
    let mut mark_around = |pass: &mut Pass, at: usize, most: usize| {
        let loops = pass.outline.loops_around(at).take(most);
        loops.take_while(|it| seen.insert(it.range().start)).for_each(|it| _ = mark(pass, it));
    };
    for word in words {
        pass.attempt(word.range(), |pass| mark_around(pass, word.start, usize::MAX));
    }
    // What a helper does in an endless loop is out of sight.
    if pass.may_have_device_code() {
        for keyword in endless_loops(pass.source).filter(|it| !pass.orders.is_off(it.start)).collect::<Vec<_>>() {
            pass.attempt(keyword.range(), |pass| {
                if pass.lookup.space_at(keyword.start) == Ok(Space::Device) {
                    mark_around(pass, keyword.start, 1);
                }
            });
        }
    }
}

/// The keywords of `while (true)`, `while (1)` and `for (;;)`.
fn endless_loops<'a>(source: &'a Source) -> impl Iterator<Item = Token> + 'a {
    let heads = ["(true)", "(1)", "(;;)"].into_iter().flat_map(|head| memmem::find_iter(source.bytes, head));
    let keywords =
        heads.filter(|&at| source.opaque_at(at).is_none()).filter_map(|at| source.previous(Token::punct(b'(', at)));
    keywords.filter(|&it| matches!(source.text(it), b"while" | b"for"))
}

fn mark(pass: &mut Pass, it: Stmt) -> Option<()> {
    let (source, start, repeated) = (pass.source, it.range().start, it.inner().next()?);
    let (body, first) = (repeated.range(), source.after(repeated.range().start).next()?);
    let has = |wanted: &[u8]| source.within(body.clone()).any(|token| source.text(token) == wanted);
    let is_marked = || source.after(body.start).take(2).any(|it| source.text(it).ends_with(b"_IN_STEP"));
    let is_wanted = !pass.is_hip_code(start) && !it.runs_once() && !is_unrolled(source, start) && has(b"if");
    // No jump may pass the marker.
    (is_wanted && !is_marked() && !repeated.may_be_entered()).then_some(())?;
    // Some pragmas, and local labels, must come first in their block.
    let inside = source.bytes[first.end..].trim_ascii_start();
    if first.is(b'{') && !inside.starts_with(b"#pragma") && !inside.starts_with(b"__label__") {
        pass.edits.insert_outside(first.end, " HIPIFY_IN_STEP ");
    } else {
        pass.edits.insert_outside(source.previous(first)?.end, " HIPIFY_EACH_IN_STEP ");
    }
    pass.need(start, Header::InStep);
    Some(())
}

/// With a plain `#pragma unroll` no loop is left.
fn is_unrolled(source: &Source, start: usize) -> bool {
    let before = source.bytes[..start].trim_ascii_end();
    before.ends_with(b"pragma unroll") || before.ends_with(b"_Pragma(\"unroll\")")
}
