//! Where the prologue goes, what it must set first, and whether it must bring what nvcc includes unasked.

use crate::lex::{Directive, Kind, Source, Token, Verb};
use crate::mappings::Header;
use crate::translate::{Pass, Phase, Role, Rule};

pub const RULE: Rule = Rule { name: "prologue", task: "place the first lines", phase: Phase::Finish, words: &[], run };

/// How the macros start that configure the runtime's or the system's headers, and so must come before them.
const SETTINGS: [&str; 14] = [
    "__CUDA_NO_",
    "__HIP_",
    "HIP_",
    "_USE_MATH_DEFINES",
    "NOMINMAX",
    "WIN32_LEAN_AND_MEAN",
    "_WIN32_WINNT",
    "_FILE_OFFSET_BITS",
    "_TIME_BITS",
    "_GLIBCXX_",
    "__STDC_",
    "NDEBUG",
    "PY_SSIZE_T_CLEAN",
    "_CRT_",
];
/// In a CUDA file it comes too late, because nvcc has read the runtime's header by then.
const PER_THREAD: &str = "CUDA_API_PER_THREAD_DEFAULT_STREAM";

fn run(pass: &mut Pass, _: &[Token]) {
    let source = pass.source;
    pass.prologue.at = source.start();
    let guard = pass.arms.guard.and_then(|guard| source.directive_at(guard.definition));
    let guard = i32::from(guard.is_some_and(|definition| !is_setting(pass, definition)));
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
            Verb::Define | Verb::Undef => after_setting |= is_setting(pass, directive),
            _ => {}
        }
        done = directive.end;
        if after_setting && depth <= guard {
            (pass.prologue.at, after_setting) = (done + 1, false);
        }
    }
    // An earlier translation has put `vectors.h` above the runtime's header.
    let has_vectors = pass.facts.supplied.includes(Header::Vectors) || pass.prologue.has_pasted_vectors;
    pass.prologue.runtime = pass.input.role == Role::Cuda
        && !has_vectors
        && !first_include.is_some_and(|include| is_runtime(pass, include));
    if pass.input.role != Role::Cuda {
        note_settings(pass);
    }
}

fn is_setting(pass: &Pass, directive: &Directive) -> bool {
    directive.subject(pass.source.bytes).map(|name| pass.source.text(name)).is_some_and(|name| {
        SETTINGS.iter().any(|start| name.starts_with(start.as_bytes()))
            || is_feature_test(name)
            || name == PER_THREAD.as_bytes() && pass.input.role != Role::Cuda
    })
}

/// `_GNU_SOURCE`, `_POSIX_C_SOURCE` and their kin.
fn is_feature_test(name: &[u8]) -> bool {
    name.starts_with(b"_") && name.ends_with(b"_SOURCE")
}

/// The prologue cannot always go below a setting, which may follow an include or stand in a header. So it repeats
/// those that choose what the runtime's and the system's headers declare, if the file always makes them in time.
fn note_settings(pass: &mut Pass) {
    let (source, arms) = (pass.source, pass.arms);
    let end = pass.includes.iter().find(|it| it.hip.is_some()).map_or(usize::MAX, |it| it.at);
    let definitions = source.directives.iter().take_while(|it| it.start < end).filter(|it| it.verb == Verb::Define);
    for name in definitions.filter_map(|it| it.subject(source.bytes)) {
        let word = source.text(name);
        let hip_name = match word {
            _ if word == PER_THREAD.as_bytes() => "HIP_API_PER_THREAD_DEFAULT_STREAM".into(),
            _ if is_feature_test(word) || word == b"_FILE_OFFSET_BITS" => source.string(name),
            _ => continue,
        };
        let is_always = arms.around(name.start).count() == usize::from(arms.is_default(source, name));
        if let Some(value) = plain_value(source, name).filter(|_| is_always && arms.is_live(name.start)) {
            pass.facts.settings.push((name.start, format!("#ifndef {hip_name}\n#define {hip_name}{value}\n#endif\n")));
        }
    }
}

/// Nothing, or a blank and a number.
fn plain_value(source: &Source, name: Token) -> Option<String> {
    match source.after(name.end).take(2).collect::<Vec<_>>()[..] {
        [] => Some(String::new()),
        [number] if number.kind == Kind::Number => Some(format!(" {}", source.string(number))),
        _ => None,
    }
}

fn is_runtime(pass: &Pass, include: &Directive) -> bool {
    pass.includes.first().is_some_and(|it| it.at == include.start && it.foreign() == Some("hip/hip_runtime.h"))
}
