//! Evidence that code picks its own warp width for ROCm, and so must keep native warps.

use std::ops::Range;

use super::{lanes, silence, syntax};
use crate::diagnostic::{Code, Locator};
use crate::lex::{Kind, Source, Token, Tokens, Verb};
use crate::translate::arms::{is_switch, number};
use crate::translate::pass::Pass;
use crate::translate::{Role, Width};

pub const WORDS: &[&str] = &[
    "C10_WARP_SIZE",
    "C10_WARP_SIZE_STATIC",
    "__AMDGCN_WAVEFRONT_SIZE",
    "__AMDGCN_WAVEFRONT_SIZE__",
    "__builtin_amdgcn_wavefrontsize",
    "warp_size",
    "kWarpSize",
    "WARP_SIZE",
    "WAVE_SIZE",
    "WAVEFRONT_SIZE",
];

pub fn word(pass: &mut Pass, word: Token) -> bool {
    let source = pass.source;
    let name = source.text(word);
    if name.starts_with(b"C10_") || name.starts_with(b"__") {
        if pass.arms.testing_at(word.start).is_none() {
            record(pass, word.range(), || format!("it uses `{}`", source.string(word)));
        }
    } else if name == b"warp_size" && source.precedes(word, "(") {
        if source
            .before(word)
            .take(6)
            .map(|token| source.text(token))
            .eq([":", ":", "cuda", ":", ":", "at"].map(str::as_bytes))
        {
            record(pass, word.range(), || "it uses `at::cuda::warp_size()`".into());
        }
    } else if source.after(word.end).take(3).map(|token| source.text(token)).eq(["=", "64", ";"].map(str::as_bytes)) {
        record(pass, word.range(), || format!("it sets `{}` to 64", source.string(word)));
    } else {
        lanes::constant(pass, word);
    }
    false
}

pub fn directives(pass: &mut Pass) {
    let (source, arms) = (pass.source, pass.arms);
    for directive in source.directives.iter().filter(|directive| directive.verb == Verb::Define) {
        let Some(name) = directive.subject(source.bytes).filter(|name| !pass.is_off(name.start)) else { continue };
        if is_switch(source.text(name)) && arms.is_live(name.start) {
            pass.facts.defined_switches.push(source.string(name));
        }
        if source.says(source.next(name), "64") && names_width(source, name) {
            record(pass, name.range(), || format!("it defines `{}` as 64", source.string(name)));
        }
    }
    let mut done = 0;
    for arm in arms.all.iter().filter(|arm| arms.is_rocm_only(arm.body.start)) {
        if arm.body.start >= done {
            rocm_arm(pass, arm.body.clone());
            done = arm.body.end;
        }
    }
    if pass.input.role == Role::Hip && pass.facts.supplied.is_empty() {
        record(pass, source.start()..source.start(), || "it is written in HIP".into());
    }
}

/// Looks for a width that is set to anything but 32, or for a statement that speaks of warps and of 64.
fn rocm_arm(pass: &mut Pass, body: Range<usize>) {
    let source = pass.source;
    let (mut warp_word, mut sixty_four, mut end) = (None, false, body.start);
    for token in Tokens::new(source.bytes, body) {
        if token.is(b';') || source.bytes[end..token.start].contains(&b'\n') {
            (warp_word, sixty_four) = (None, false);
        }
        end = token.end;
        if token.kind == Kind::Number {
            sixty_four |= number(source.text(token)) == Some(64);
        } else if token.kind == Kind::Word
            && may_name_lanes(source.text(token))
            && pass.arms.testing_at(token.start).is_none()
            && !pass.is_off(token.start)
        {
            let lower = syntax::lowercase(source, token);
            if lower.starts_with("__shfl")
                || lower.contains("warp") && !lower.contains("warps")
                || lower.contains("wavefront")
            {
                warp_word = Some(token);
            }
            if names_width(source, token) && is_set_to_other_than_32(source, token) {
                record(pass, token.range(), || format!("it sets `{}` for ROCm", source.string(token)));
            }
        }
        if let Some(word) = warp_word.filter(|_| sixty_four) {
            record(pass, word.range(), || format!("it uses 64 with `{}` for ROCm", source.string(word)));
        }
    }
}

/// Spares nearly every word a closer look.
fn may_name_lanes(word: &[u8]) -> bool {
    word.starts_with(b"__shfl") || word.windows(2).any(|pair| pair[0] | 0x20 == b'w' && pair[1] | 0x20 == b'a')
}

fn names_width(source: &Source, word: Token) -> bool {
    let lower = syntax::lowercase(source, word);
    let group =
        lower.contains("warp") && !lower.contains("warps") || lower.contains("wave") && !lower.contains("waves");
    let measure = ["size", "width", "threads", "lanes"].iter().any(|part| lower.contains(part));
    group && (measure || matches!(&lower[..], "warp" | "kwarp" | "wavefront"))
        || lower.contains("warpsize")
        || lower.contains("wavesize")
}

fn is_set_to_other_than_32(source: &Source, name: Token) -> bool {
    let defined = syntax::definition_of(source, name).is_some_and(|directive| directive.verb == Verb::Define);
    let assigned = source.precedes(name, "=") && !source.precedes(name, "==");
    let mut value =
        source.after(name.end).take(8).filter(|token| !token.is(b'=') && !token.is(b'(') && !token.is(b')'));
    // A default argument follows `warpSize` wherever that goes, and a function is no width.
    let is_parameter =
        assigned && !source.after(name.end).take(32).take_while(|t| !t.is(b'{') && !t.is(b',')).any(|t| t.is(b';'));
    let takes_arguments = source.bytes.get(name.end) == Some(&b'(');
    (defined && !takes_arguments || assigned && !is_parameter)
        && value.next().is_some_and(|first| number(source.text(first)) != Some(32))
}

/// The first evidence stands, unless a later one depends on no switch.
fn record(pass: &mut Pass, range: Range<usize>, why: impl FnOnce() -> String) {
    if pass.facts.width.as_ref().is_some_and(|width| width.switches.is_empty()) || !pass.arms.is_live(range.start) {
        return;
    }
    let switches = pass.arms.switches(range.start, pass.source);
    match &mut pass.facts.width {
        Some(width) if !switches.is_empty() => {
            width.switches.extend(switches);
            width.switches.sort_unstable();
            width.switches.dedup();
            width.switches.truncate(16);
        }
        slot => {
            let is_silenced = silence::Comments::of(pass.source).silence(Code::NativeWarps, range.start);
            let place = Locator::new(pass.source.bytes, pass.source.start()).place(range, true);
            *slot = Some(Width { why: why(), place, is_silenced, switches });
        }
    }
}
