//! Code that assumes 32 lanes. Whether a file has native warps is only known later, and `project` drops these
//! findings where it has not.

use std::ops::Range;

use bstr::ByteSlice;

use super::syntax;
use crate::config::Warp;
use crate::diagnostic::Code;
use crate::lex::{Kind, Source, Token, Verb};
use crate::translate::arms::{is_switch, number};
use crate::translate::pass::Pass;

pub const BALLOTS: &[&str] = &["__ballot", "__ballot_sync", "__activemask", "__match_any_sync", "__match_all_sync"];
pub const SHUFFLES: &[&str] = &["__shfl_down", "__shfl_down_sync", "__shfl_xor", "__shfl_xor_sync"];
pub const INDICES: &[&str] =
    &["lane", "lane_id", "laneId", "laneid", "lane_idx", "warp", "warp_id", "warpId", "warpid", "warp_idx", "wid"];

/// A mask that is kept in 32 bits, or given to a function of 32 bits.
pub fn ballot(pass: &mut Pass, word: Token) -> bool {
    let source = pass.source;
    if source.precedes(word, "(")
        && !syntax::follows_type(source, word)
        && is_for_both(pass, word.start)
        && is_narrowed(source, word)
    {
        pass.report(Code::NarrowBallot, word.range(), &source.string(word), || {
            let message = format!("`{}` gives 64 bits under native warps, and this keeps only 32", source.string(word));
            (message, "keep it in an `unsigned long long` and use `__popcll` and `__ffsll`, or pass --warp 32".into())
        });
    }
    false
}

fn is_narrowed(source: &Source, call: Token) -> bool {
    let is_narrow =
        |token: Token| matches!(source.text(token), b"int" | b"unsigned" | b"uint" | b"int32_t" | b"uint32_t");
    let is_narrow_type = |last: Token| is_narrow(last) && !source.says(source.previous(last), "long");
    let counts = |token: Token| matches!(source.text(token), b"__popc" | b"__ffs" | b"__clz" | b"__brev");
    let is_compared = source
        .arguments(call)
        .is_some_and(|(_, close)| ["==", "!=", "?", ">>"].iter().any(|it| source.precedes(close, it)));
    let before: Vec<_> = source.before(call).take(3).collect();
    match before[..] {
        _ if is_compared => false,
        [open, function, ..] if open.is(b'(') && counts(function) => true,
        [close, cast, ..] if close.is(b')') => is_narrow_type(cast),
        [open, close, cast] if open.is(b'(') && close.is(b'>') => is_narrow_type(cast),
        [equals, name, declared] if equals.is(b'=') && name.kind == Kind::Word => {
            let is_name = |token: &Token| source.text(*token) == source.text(name);
            let counted = |used: Token| source.follows(used, "(") && source.before(used).nth(1).is_some_and(counts);
            let earlier = || source.before(name).take(256).filter(is_name).find(|&it| syntax::follows_type(source, it));
            let declared = if syntax::follows_type(source, name) {
                Some(declared)
            } else {
                earlier().and_then(|it| source.previous(it))
            };
            declared.is_some_and(is_narrow_type) || source.after(call.end).take(96).filter(is_name).any(counted)
        }
        _ => false,
    }
}

/// A reduction whose loop starts at 16, and that gives no width of its own.
pub fn shuffle(pass: &mut Pass, word: Token) -> bool {
    let source = pass.source;
    let Some(open) = source.next(word).filter(|open| open.is(b'(') && is_for_both(pass, word.start)) else {
        return false;
    };
    let wanted = if source.text(word).ends_with(b"_sync") { 3 } else { 2 };
    let arguments = syntax::parts(source, open).filter(|parts| parts.len() == wanted);
    let Some(&[offset]) = arguments.as_ref().and_then(|parts| parts.last()).map(Vec::as_slice) else { return false };
    let is_set = |&token: &Token| source.text(token) == source.text(offset) && syntax::follows_type(source, token);
    let declared = source.before(word).take(64).find(is_set);
    let start: Vec<_> = declared.iter().flat_map(|name| source.after(name.end).take(3)).collect();
    if let [equals, first, end] = start[..]
        && equals.is(b'=')
        && end.is(b';')
        && number(source.text(first)) == Some(16)
    {
        assumes_32(pass, first.range(), "reduction", "this loop combines 32 lanes");
    }
    false
}

/// `lane = x % 32`, `warp = x >> 5` and their kin.
pub fn index(pass: &mut Pass, word: Token) -> bool {
    let source = pass.source;
    if !source.bytes[word.end..].trim_ascii_start().starts_with(b"=") || source.precedes(word, "==") {
        return false;
    }
    let mut value = source.after(word.end).skip(1).take(24).take_while(|token| !token.is(b';') && !token.is(b','));
    let divides = |token: &Token| match number(source.text(*token)).filter(|_| token.kind == Kind::Number) {
        Some(32) => source.follows(*token, "%") || source.follows(*token, "/"),
        Some(31) => source.follows(*token, "&"),
        Some(5) => source.follows(*token, ">>"),
        _ => false,
    };
    if let Some(literal) = value.find(divides).filter(|_| is_for_both(pass, word.start) && meets_a_warp(source, word)) {
        assumes_32(pass, literal.range(), "index", "this splits threads into warps of 32");
    }
    false
}

/// Whether the rest of this block deals in whole warps. Groups of 32 that never do are right on any GPU.
fn meets_a_warp(source: &Source, word: Token) -> bool {
    let mut depth = 0;
    let block = source.after(word.end).take(1024).take_while(|token| {
        depth += i32::from(token.is(b'{')) - i32::from(token.is(b'}'));
        depth >= 0
    });
    block.filter(|token| token.kind == Kind::Word).any(|token| match source.text(token) {
        // As often as not, these are a header's own 32.
        b"WARP_SIZE" | b"kWarpSize" => false,
        name if name.starts_with(b"__shfl") => !has_width_32(source, token),
        name if is_warp_function(name) => true,
        name if name.find(b"arp").or_else(|| name.find(b"ARP")).is_none() => false,
        _ => {
            let lower = syntax::lowercase(source, token);
            lower.ends_with("warp_size") || lower.ends_with("warpsize") || lower.contains("reduce")
        }
    })
}

fn has_width_32(source: &Source, shuffle: Token) -> bool {
    let wanted = if source.text(shuffle).ends_with(b"_sync") { 4 } else { 3 };
    let parts = source.next(shuffle).and_then(|open| syntax::parts(source, open)).unwrap_or_default();
    parts.len() == wanted && matches!(parts[wanted - 1][..], [width] if source.text(width) == b"32")
}

fn is_warp_function(name: &[u8]) -> bool {
    ["__shfl", "__ballot", "__any", "__all", "__activemask", "__match_", "__reduce_"]
        .iter()
        .any(|it| name.starts_with(it.as_bytes()))
}

/// `#define WARP_SIZE 32` or `kWarpSize = 32;`.
pub fn constant(pass: &mut Pass, name: Token) {
    let source = pass.source;
    let rest = || source.after(name.end).take(3).map(|token| source.text(token));
    let defined = syntax::definition_of(source, name).is_some_and(|directive| directive.verb == Verb::Define);
    let is_32 = if defined { rest().eq([b"32"]) } else { rest().eq(["=", "32", ";"].map(str::as_bytes)) };
    let has_warp_functions = || source.words.iter().any(|word| is_warp_function(&source.bytes[word.clone()]));
    if is_32 && *pass.memory.has_warp_functions.get_or_init(has_warp_functions) && is_for_both(pass, name.start) {
        assumes_32(pass, name.range(), "constant", "this sets the size of a warp to 32");
    }
}

fn assumes_32(pass: &mut Pass, range: Range<usize>, subject: &str, what: &str) {
    pass.report(Code::FixedWarpSize, range, subject, || {
        let help = "write it with the unit's own warp size; if groups of 32 are meant, give each shuffle a width of 32";
        (format!("{what}, but a unit that compiles it has native warps, of 64 lanes on gfx9"), help.into())
    });
}

/// False where a conditional shows that the author has thought of ROCm or of the width.
fn is_for_both(pass: &Pass, at: usize) -> bool {
    let (source, arms) = (pass.source, pass.arms);
    let deciding = arms.around(at).flat_map(|own| arms.chain(arms.all[own].first).take(16));
    let mut words = deciding.flat_map(|arm| arms.all[arm].directive.tokens(source.bytes).take(64));
    let is_width = |word: &[u8]| word.ends_with(b"WARP_SIZE") || word.ends_with(b"WAVEFRONT_SIZE");
    pass.context.target.warp != Warp::Lanes32
        && !pass.is_hip_code(at)
        && !words.any(|word| is_switch(source.text(word)) || is_width(source.text(word)))
}
