//! `#include` and `__has_include`: the project's files by their translations, and CUDA's by the tables.

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::diagnostic::Code;
use crate::lex::{Directive, Token, Verb};
use crate::mappings::{Header, Needs, Status, compat};
use crate::preprocess::Include;
use crate::translate::pass::Inclusion;
use crate::translate::rules::api::names;
use crate::translate::{Edge, Library, Pass, Phase, Resolution, Rule};

pub const RULE: Rule =
    Rule { name: "includes", task: "follow this include", phase: Phase::Includes, words: &["__has_include"], run };

/// Folders and headers of the system, ROCm, Python and torch, which a project may well include with quotes.
const WELL_KNOWN: &str = "ATen c10 torch caffe2 THC TH pybind11 numpy Python.h hip hipblas hipblaslt hipcub hipfft hiprand \
    hipsolver hipsparse rocblas rocprim rocrand rocwmma rccl miopen roctracer thrust sys linux assert.h ctype.h errno.h \
    float.h inttypes.h limits.h math.h memory.h stdarg.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h time.h \
    unistd.h omp.h mpi.h windows.h algorithm array cassert cfloat climits cmath complex cstddef cstdint cstdio cstdlib \
    cstring functional iostream limits map memory random stdexcept string tuple type_traits utility vector";

/// Folders of C headers, which have no device code.
const SYSTEM: [&str; 12] =
    ["GL", "OpenGL/", "X11/", "arpa/", "asm/", "bits/", "ext/", "experimental/", "mach", "net", "vulkan/", "gtest/"];

static KNOWN: LazyLock<FxHashSet<&str>> = LazyLock::new(|| WELL_KNOWN.split_ascii_whitespace().collect());

fn run(pass: &mut Pass, words: &[Token]) {
    let (source, arms) = (pass.source, pass.arms);
    let (mut late, mut done) = (false, source.start());
    // A guard's macro, or one that only gives a default, changes no header.
    let sets_macro = |it: &Directive| {
        it.verb == Verb::Define
            && arms.guard.is_none_or(|guard| guard.definition != it.start)
            && it.subject(source.bytes).is_some_and(|name| !arms.is_default(source, name))
    };
    for directive in &source.directives {
        late = late || !source.is_blank(done..directive.start) || sets_macro(directive);
        done = directive.end;
        if directive.verb.includes() && !pass.orders.is_off(directive.start) {
            pass.attempt(directive.start..directive.end, |pass| {
                match directive.header_name(source.bytes, directive.body) {
                    Some(name) => translate(pass, name, Some((directive, late))),
                    None => computed(pass, directive, late),
                }
            });
        }
    }
    pass.each(words, |pass, word| {
        if let Some(name) = Include::asked_for(source, word) {
            translate(pass, name, None);
        }
    });
}

/// `#include NAME`, where this file defines NAME.
fn computed(pass: &mut Pass, directive: &Directive, late: bool) {
    let (source, arms) = (pass.source, pass.arms);
    let Some(word) = directive.subject(source.bytes) else { return };
    let bodies = pass.macros.named(source.text(word)).map(|definition| definition.body.start);
    let bodies = bodies.filter(|&body| arms.is_live(body) || !arms.is_live(word.start));
    let names: Vec<_> = bodies.map(|body| source.directive_at(body)?.header_name(source.bytes, body)).collect();
    if names.is_empty() || names.contains(&None) {
        pass.report(Code::UnresolvedInclude, word.range(), &source.string(word), || {
            let help =
                "make sure that it is in SRC, has a C-family name and is not a .cu file or one of CUDA's headers";
            ("a macro names this header, so it was not followed".into(), help.into())
        });
    }
    names.into_iter().flatten().for_each(|name| translate(pass, name, Some((directive, late))));
}

/// `name` has its delimiters. Without `included`, the header is only asked about.
fn translate(pass: &mut Pass, name: Range<usize>, included: Option<(&Directive, bool)>) {
    let (source, tables) = (pass.source, &pass.context.tables);
    let include = Include::of(source, name.clone(), included.map(|(directive, _)| directive));
    let (path, inner) = (&*include.name, name.start + 1..name.end - 1);
    let at = included.map_or(name.start, |(directive, _)| directive.start);
    if let Some(header) = ours(path) {
        pass.facts.supplied |= header.into();
        return point_at(pass, name, header.into(), at);
    }
    let resolution =
        if tables.has_custom_header(path) { Resolution::Foreign } else { pass.resolver.borrow_mut().resolve(&include) };
    let is_own = matches!(resolution, Resolution::Own { .. });
    let known = if is_own { None } else { tables.header(path) };
    if let Some((_, late)) = included {
        let (range, hip) = (inner.clone(), known.as_ref().map(|(_, hip)| hip.clone()));
        pass.includes.push(Inclusion { at, range, path: include.name.clone(), hip, is_own, late });
    }
    if let Resolution::Own { file, spelling } = resolution {
        if let Some(spelling) = spelling {
            rename(pass, name, spelling);
        }
        if let Some((_, late)) = included.filter(|_| pass.arms.is_live(at)) {
            let (is_conditional, rocm_macros) =
                (pass.arms.around(at).next().is_some(), pass.arms.rocm_macros(at, source));
            pass.facts.edges.push(Edge { file, at, late, is_conditional, rocm_macros });
        } else if included.is_some() {
            pass.facts.dead_includes.push(file);
        }
    } else if let Some((row, hip)) = known {
        if included.is_some() {
            names::report(pass, &row, inner.clone());
        }
        match included {
            _ if row.status == Status::None => {}
            _ if !hip.is_empty() => {
                pass.need(at, if included.is_some() { row.needs } else { Needs::NONE });
                rename(pass, inner, hip);
            }
            _ if !row.needs.is_empty() => point_at(pass, name, row.needs, at),
            Some((directive, _)) if (at..directive.end).contains(&name.start) => {
                rename(pass, at..name.end, "/* not needed by HIP */".into())
            }
            _ => {}
        }
    } else if matches!(resolution, Resolution::Unknown) && (included.is_none() || Library::of(path, false).is_none()) {
        unresolved(pass, &include, inner, included.is_some());
    }
}

/// Several includes may share the macro that holds a name.
fn rename(pass: &mut Pass, range: Range<usize>, text: String) {
    if pass.edits.is_free(range.clone()) {
        pass.edits.replace(range, text);
    }
}

/// The compatibility header that an earlier translation included by this path.
fn ours(path: &str) -> Option<Header> {
    let name = path.trim_start_matches("../").strip_prefix(compat::FOLDER)?.strip_prefix('/')?;
    Header::named(name)
}

/// Makes the include name a compatibility header.
fn point_at(pass: &mut Pass, name: Range<usize>, header: Needs, at: usize) {
    match pass.input.compat_folder.zip(header.names().next()) {
        Some((folder, file)) => {
            pass.facts.named |= header;
            rename(pass, name, format!("\"{folder}/{file}\""));
        }
        None if ours(&String::from_utf8_lossy(&pass.source.bytes[name.start + 1..name.end - 1])).is_some() => {}
        None => {
            pass.need(at, header);
            rename(pass, name, "<hip/hip_runtime.h>".into());
        }
    }
}

fn unresolved(pass: &mut Pass, include: &Include, inner: Range<usize>, included: bool) {
    let path = &*include.name;
    // The user may give the compiler an -I that we were not given, and the translation has another name.
    if path.ends_with(".cu") && pass.resolver.borrow().folder_holding(path).is_some() {
        rename(pass, inner.end - 2..inner.end, "hip".into());
    }
    let top = path.find('/').filter(|_| !path.starts_with(['.', '/'])).map_or(path, |slash| &path[..slash]);
    if !included || pass.input.compat_folder.is_none() || !pass.arms.is_live(inner.start) {
        return;
    }
    if let Some(first) = pass.reported(Code::UnresolvedInclude, top) {
        if top != path {
            first.message = format!("cannot find headers in `{top}/`, so they were not followed");
        }
        return pass.report(Code::UnresolvedInclude, inner, top, <(String, String)>::default);
    }
    if KNOWN.contains(top) {
        return;
    }
    let folder = pass.resolver.borrow().folder_holding(path);
    if include.quoted || folder.is_some() || may_hold_device_code(pass, path) {
        pass.report(Code::UnresolvedInclude, inner, top, || {
            let help = match folder {
                Some(folder) => format!("pass -I {folder}, which holds it"),
                None => {
                    "pass the -I folder that holds it, or generate it first; if it has no CUDA code, ignore this".into()
                }
            };
            (format!("cannot find `{path}`, so it was not followed"), help)
        });
    }
}

/// Untranslated, its guards for `__CUDA_ARCH__` and its warp functions would compile, and mean something else.
fn may_hold_device_code(pass: &Pass, path: &str) -> bool {
    let lower = path.to_ascii_lowercase();
    let is_named_so = lower.ends_with(".cuh") || lower.ends_with(".cu") || lower.contains("cuda");
    let is_cxx_library =
        lower.ends_with(".hpp") || lower.contains('/') && !SYSTEM.iter().any(|it| path.starts_with(it));
    is_named_so || is_cxx_library && pass.may_have_device_code()
}
