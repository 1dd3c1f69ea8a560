//! Evidence that code picks its own warp width for ROCm, and so must keep native warps.

use std::ops::Range;

use super::warp_size;
use crate::config::Warp;
use crate::diagnostic::{Code, Locator};
use crate::lex::{Kind, Source, Token, Tokens, Verb};
use crate::preprocess::{definition_of, is_rocm_macro, number};
use crate::syntax::Entity;
use crate::translate::{Pass, Phase, Role, Rule, Width};

pub const RULE: Rule = Rule {
    name: "native_width",
    task: "tell whether this picks a warp's width",
    phase: Phase::Review,
    words: WORDS,
    run,
};

const WORDS: &[&str] = &[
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

fn run(pass: &mut Pass, words: &[Token]) {
    words.iter().for_each(|&word| pass.attempt(word.range(), |pass| mention(pass, word)));
    directives(pass);
}

fn mention(pass: &mut Pass, word: Token) {
    let source = pass.source;
    let name = source.text(word);
    // Under `--warp 32`, torch's names have become 32.
    if pass.context.target.warp == Warp::Lanes32 && !pass.edits.is_free(word.range()) {
        return;
    }
    if name.starts_with(b"C10_") || name.starts_with(b"__") {
        if pass.arms.testing_at(word.start).is_none() {
            record(pass, word.range(), || format!("it uses `{}`", source.string(word)));
        }
    } else if name == b"warp_size" && warp_size::is_torchs_function(pass, word) {
        record(pass, word.range(), || "it uses `at::cuda::warp_size()`".into());
    } else if source.after(word.end).take(3).map(|token| source.text(token)).eq(["=", "64", ";"].map(str::as_bytes)) {
        record_number(pass, word.range(), || format!("it sets `{}` to 64", source.string(word)));
    }
}

fn directives(pass: &mut Pass) {
    let (source, arms) = (pass.source, pass.arms);
    for directive in source.directives.iter().filter(|directive| directive.verb == Verb::Define) {
        let Some(name) = directive.subject(source.bytes).filter(|name| !pass.orders.is_off(name.start)) else {
            continue;
        };
        if is_rocm_macro(source.text(name)) && arms.is_live(name.start) {
            pass.facts.defined_rocm_macros.push(source.string(name));
        }
        if source.says(source.next(name), "64") && after_width(source, name).is_some_and(|rest| rest.is_empty()) {
            let why = || format!("it defines `{}` as 64", source.string(name));
            pass.attempt(name.range(), |pass| record_number(pass, name.range(), why));
        }
    }
    let mut done = 0;
    for arm in arms.all.iter().filter(|arm| arms.is_rocm_only(arm.body.start)) {
        if arm.body.start >= done {
            rocm_arm(pass, arm.body.clone());
            done = arm.body.end;
        }
    }
    if pass.input.role == Role::Hip && pass.facts.supplied.is_empty() && pass.context.target.warp != Warp::Lanes32 {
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
            && !pass.orders.is_off(token.start)
        {
            let lower = source.string(token).to_ascii_lowercase();
            if lower.starts_with("__shfl")
                || lower.contains("warp") && !lower.contains("warps") && !lower.contains("tile")
                || lower.contains("wavefront")
            {
                warp_word = Some(token);
            }
            pass.attempt(token.range(), |pass| {
                if after_width(source, token).is_some() && is_set_to_other_than_32(pass, token) {
                    record(pass, token.range(), || format!("it sets `{}` for ROCm", source.string(token)));
                }
            });
        }
        if let Some(word) = warp_word.take_if(|_| sixty_four) {
            let why = || format!("it uses 64 with `{}` for ROCm", source.string(word));
            pass.attempt(word.range(), |pass| record(pass, word.range(), why));
        }
    }
}

/// Spares nearly every word a closer look.
fn may_name_lanes(word: &[u8]) -> bool {
    word.starts_with(b"__shfl") || word.windows(2).any(|pair| pair[0] | 0x20 == b'w' && pair[1] | 0x20 == b'a')
}

/// What follows the part of a name that speaks of a warp's width. `WARP_TILE_SIZE` has no such part.
fn after_width(source: &Source, word: Token) -> Option<String> {
    let name = source.string(word).to_ascii_lowercase().replace('_', "");
    let is_whole = matches!(&name[..], "warp" | "kwarp" | "wavefront");
    let ends = ["warp", "wave", "wavefront"].iter().flat_map(|group| {
        let measured = ["size", "width", "threads", "lanes"].map(|measure| format!("{group}{measure}"));
        let counted = ["threadsper", "lanesper", "threadsin", "sizeof"].map(|count| format!("{count}{group}"));
        measured.into_iter().chain(counted).filter_map(|part| Some(name.find(&part)? + part.len()))
    });
    ends.max().or(is_whole.then_some(name.len())).map(|end| name[end..].to_owned())
}

fn is_set_to_other_than_32(pass: &Pass, name: Token) -> bool {
    let source = pass.source;
    // A default argument follows `warpSize` wherever that goes, and a function is no width.
    let is_parameter = || {
        let declared = pass.outline.declared_by(name).ok().flatten();
        declared.is_some_and(|it| matches!(it.entity, Entity::Parameter | Entity::ValueParameter))
    };
    let is_set = match definition_of(source, name) {
        Some(directive) => directive.verb == Verb::Define && source.bytes.get(name.end) != Some(&b'('),
        None => source.is_assigned(name) && !is_parameter(),
    };
    let is_value = |token: &Token| !b"=():".iter().any(|&it| token.is(it)) && !source.precedes(*token, ":");
    let is_32 = |first: Token| {
        let follows_us = matches!(source.text(first), b"warpSize" | b"C10_WARP_SIZE" | b"warp_size");
        number(source.text(first)) == Some(32) || follows_us && pass.context.target.warp == Warp::Lanes32
    };
    is_set && source.after(name.end).find(is_value).is_some_and(|first| !is_32(first))
}

/// A 64 that nvcc sees too is no choice for ROCm, whatever its name.
fn record_number(pass: &mut Pass, range: Range<usize>, why: impl FnOnce() -> String) {
    if pass.arms.around(range.start).next().is_some() {
        record(pass, range, why);
    } else if pass.facts.width.is_none() && pass.context.target.warp != Warp::Lanes32 {
        record(pass, range, why);
        pass.facts.width.iter_mut().for_each(|width| width.is_shared = true);
    }
}

/// The first evidence stands, unless it is shared, or a later one depends on no ROCm macro.
fn record(pass: &mut Pass, range: Range<usize>, why: impl FnOnce() -> String) {
    if pass.context.target.warp == Warp::Lanes32 {
        return pass.report(Code::MixedWarps, range, "own width", || {
            let help = "make it 32 for ROCm too, or leave out --warp 32";
            (format!("warps have 32 lanes under --warp 32, but this file picks its own width: {}", why()), help.into())
        });
    }
    if !pass.arms.is_live(range.start) {
        return;
    }
    pass.facts.width.take_if(|width| width.is_shared);
    if pass.facts.width.as_ref().is_some_and(|width| width.rocm_macros.is_empty()) {
        return;
    }
    let rocm_macros = pass.arms.rocm_macros(range.start, pass.source);
    match &mut pass.facts.width {
        Some(width) if !rocm_macros.is_empty() => {
            if pass.source.budget.spend(width.rocm_macros.len()) {
                width.rocm_macros.extend(rocm_macros);
                width.rocm_macros.sort_unstable();
                width.rocm_macros.dedup();
            }
        }
        slot => {
            let is_silenced = pass.orders.ignores(Code::NativeWarps, range.start);
            let place = Locator::new(pass.source.bytes, pass.source.start()).place(range, true);
            *slot = Some(Width { why: why(), place, is_silenced, is_shared: false, rocm_macros });
        }
    }
}
