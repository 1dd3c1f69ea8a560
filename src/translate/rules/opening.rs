//! Where the prologue goes, and whether it must bring what nvcc includes unasked.

use crate::lex::{Directive, Source, Verb};
use crate::translate::Role;
use crate::translate::pass::Pass;

/// Macros that configure the runtime's or the system's headers, and so must come before them.
const SETTINGS: [&str; 9] = [
    "__CUDA_NO_",
    "__HIP_",
    "HIP_",
    "_USE_MATH_DEFINES",
    "NOMINMAX",
    "_GNU_SOURCE",
    "NDEBUG",
    "PY_SSIZE_T_CLEAN",
    "_CRT_",
];

pub fn place_prologue(pass: &mut Pass) {
    let source = pass.source;
    pass.prologue.at = source.start();
    let guard = i32::from(has_include_guard(source));
    let (mut depth, mut done, mut after_setting, mut first_include) = (0, source.start(), false, None);
    for directive in &source.directives {
        if !source.is_blank(done..directive.start) || directive.end == source.bytes.len() && !directive.verb.includes()
        {
            break;
        }
        match directive.verb {
            verb if verb.includes() => {
                first_include = Some(directive).filter(|_| depth == 0);
                break;
            }
            verb if verb.opens_chain() => depth += 1,
            Verb::Endif => depth -= 1,
            Verb::Define | Verb::Undef => after_setting |= is_setting(source, directive),
            _ => {}
        }
        done = directive.end;
        if after_setting && depth <= guard {
            (pass.prologue.at, after_setting) = (done + 1, false);
        }
    }
    pass.prologue.runtime =
        pass.input.role == Role::Cuda && !first_include.is_some_and(|include| is_runtime(pass, include));
}

fn has_include_guard(source: &Source) -> bool {
    let subject = |directive: &Directive| directive.subject(source.bytes).map(|name| source.text(name));
    matches!(&source.directives[..], [test, define, ..]
        if test.verb == Verb::IfDefined(false) && define.verb == Verb::Define && subject(test) == subject(define) && !is_setting(source, define))
}

fn is_setting(source: &Source, directive: &Directive) -> bool {
    directive
        .subject(source.bytes)
        .is_some_and(|name| SETTINGS.iter().any(|start| source.text(name).starts_with(start.as_bytes())))
}

fn is_runtime(pass: &Pass, include: &Directive) -> bool {
    let bytes = pass.source.bytes;
    let is_own = !pass.facts.edges.is_empty() && pass.facts.edges[0].at == include.start;
    let name = include
        .header_name(bytes, include.body)
        .map(|name| String::from_utf8_lossy(&bytes[name.start + 1..name.end - 1]));
    let hip = name.map(|name| pass.context.tables.header(&name).map_or(name.into_owned(), |(_, hip)| hip));
    !is_own && hip.is_some_and(|hip| hip == "hip/hip_runtime.h")
}
