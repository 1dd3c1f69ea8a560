//! Code that assumes 32 lanes. Whether a file has native warps is only known later, and `project` drops these
//! findings where it has not.

use std::cell::LazyCell;
use std::ops::Range;

use bstr::ByteSlice;

use crate::config::Warp;
use crate::diagnostic::Code;
use crate::lex::{Kind, Source, Token, Verb};
use crate::preprocess::{definition_of, is_rocm_macro, number};
use crate::syntax::{Entity, expression};
use crate::translate::{Pass, Phase, Rule};

pub const RULE: Rule =
    Rule { name: "fixed_warps", task: "tell whether this assumes 32 lanes", phase: Phase::Review, words: WORDS, run };

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "__shfl_down", "__shfl_down_sync", "__shfl_xor", "__shfl_xor_sync",
    "warp_size", "kWarpSize", "WARP_SIZE", "WAVE_SIZE", "WAVEFRONT_SIZE",
    "lane", "lane_id", "laneId", "laneid", "lane_idx", "warp", "warp_id", "warpId", "warpid", "warp_idx", "wid",
];

fn run(pass: &mut Pass, words: &[Token]) {
    let source = pass.source;
    let has_warp_functions =
        LazyCell::new(|| source.words.iter().any(|it| is_warp_function(&source.bytes[it.clone()])));
    for &word in words {
        pass.attempt(word.range(), |pass| match source.text(word) {
            name if name.starts_with(b"__shfl") => shuffle(pass, word),
            b"warp_size" | b"kWarpSize" | b"WARP_SIZE" | b"WAVE_SIZE" | b"WAVEFRONT_SIZE" => {
                if is_set_to_32(source, word) && *has_warp_functions && is_for_both(pass, word.start) {
                    assumes_32(pass, word.range(), "constant", "this sets the size of a warp to 32");
                }
            }
            _ => index(pass, word),
        });
    }
}

/// `#define WARP_SIZE 32` or `kWarpSize = 32;`.
fn is_set_to_32(source: &Source, name: Token) -> bool {
    let rest = source.after(name.end).take(3).map(|token| source.text(token));
    match definition_of(source, name).map(|directive| directive.verb) {
        Some(Verb::Define) => rest.eq([b"32"]),
        _ => rest.eq(["=", "32", ";"].map(str::as_bytes)),
    }
}

/// A reduction whose loop starts at 16, and that gives no width of its own.
fn shuffle(pass: &mut Pass, word: Token) {
    let source = pass.source;
    let arguments = is_for_both(pass, word.start).then(|| expression::call_arguments(source, word)).flatten();
    let arguments = arguments.filter(|all| all.len() == width_position(source, word)).unwrap_or_default();
    if let Some(&[offset]) = arguments.last().map(Vec::as_slice)
        && let Ok(variable) = pass.lookup.in_file().declaration_of(offset)
        && variable.entity == Entity::Variable
        && number(&variable.value) == Some(16)
        && let Some(start) = variable.at.and_then(|name| source.after(name).nth(2))
    {
        assumes_32(pass, start.range(), "reduction", "this loop combines 32 lanes");
    }
}

fn width_position(source: &Source, shuffle: Token) -> usize {
    if source.text(shuffle).ends_with(b"_sync") { 3 } else { 2 }
}

/// `lane = x % 32`, `warp = x >> 5` and their kin.
fn index(pass: &mut Pass, word: Token) {
    let source = pass.source;
    if !source.bytes[word.end..].trim_ascii_start().starts_with(b"=") || !source.is_assigned(word) {
        return;
    }
    let mut value = source.after(word.end).skip(1).take_while(|token| !b";,{".iter().any(|&end| token.is(end)));
    let divides = |token: &Token| match (token.kind == Kind::Number).then(|| number(source.text(*token))).flatten() {
        Some(32) => source.follows(*token, "%") || source.follows(*token, "/"),
        Some(31) => source.follows(*token, "&"),
        Some(5) => source.follows(*token, ">>"),
        _ => false,
    };
    if let Some(literal) = value.find(divides).filter(|_| is_for_both(pass, word.start) && meets_a_warp(pass, word)) {
        assumes_32(pass, literal.range(), "index", "this splits threads into warps of 32");
    }
}

/// Whether the rest of this block deals in whole warps. Groups of 32 that never do are right on any GPU.
fn meets_a_warp(pass: &Pass, word: Token) -> bool {
    let (source, end) = (pass.source, pass.outline.block_at(word.start).map_or(0, |block| block.end));
    source.within(word.end..end).filter(|token| token.kind == Kind::Word).any(|token| match source.text(token) {
        // As often as not, these are a header's own 32.
        b"WARP_SIZE" | b"kWarpSize" => false,
        name if name.starts_with(b"__shfl") => !has_width_32(source, token),
        name if is_warp_function(name) => true,
        name if name.find(b"arp").or_else(|| name.find(b"ARP")).is_none() => false,
        name => {
            let lower = name.to_ascii_lowercase();
            lower.ends_with(b"warp_size") || lower.ends_with(b"warpsize") || lower.contains_str("reduce")
        }
    })
}

fn has_width_32(source: &Source, shuffle: Token) -> bool {
    let arguments = expression::call_arguments(source, shuffle).unwrap_or_default();
    matches!(arguments.get(width_position(source, shuffle)..), Some([width]) if width.iter().map(|&it| source.text(it)).eq([b"32"]))
}

fn is_warp_function(name: &[u8]) -> bool {
    ["__shfl", "__ballot", "__any", "__all", "__activemask", "__match_", "__reduce_"]
        .iter()
        .any(|it| name.starts_with(it.as_bytes()))
}

fn assumes_32(pass: &mut Pass, range: Range<usize>, subject: &str, what: &str) {
    pass.report(Code::FixedWarpSize, range, subject, || {
        let help = "write it with the unit's own warp size; if groups of 32 are meant, give each shuffle a width of 32";
        (format!("{what}, but a unit that compiles it has native warps, of 64 lanes on gfx9"), help.into())
    });
}

/// False where a conditional shows that the author has thought of ROCm or of the width.
pub fn is_for_both(pass: &Pass, at: usize) -> bool {
    let (source, arms) = (pass.source, pass.arms);
    let mut words = arms.around(at).flat_map(|own| arms.siblings(own)).flat_map(|arm| arms.words(arm, source));
    let is_width = |word: &[u8]| word.ends_with(b"WARP_SIZE") || word.ends_with(b"WAVEFRONT_SIZE");
    pass.context.target.warp != Warp::Lanes32
        && !pass.is_hip_code(at)
        && !words.any(|word| is_rocm_macro(source.text(word)) || is_width(source.text(word)))
}
