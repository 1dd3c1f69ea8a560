//! `#include` and `__has_include`: the project's files by their twins, and CUDA's by the tables.

use std::ops::Range;
use std::sync::LazyLock;

use bstr::ByteSlice;
use rustc_hash::FxHashSet;

use super::{libraries, names, reliance, syntax};
use crate::diagnostic::Code;
use crate::lex::{Directive, Kind, Token, Verb};
use crate::mappings::{Needs, Status, compat};
use crate::translate::pass::Pass;
use crate::translate::{Edge, Include, Resolution};

/// Folders and headers of the system, ROCm, Python and torch, which a project may well include with quotes.
const WELL_KNOWN: &str = "ATen c10 torch caffe2 THC TH pybind11 numpy Python.h hip hipblas hipblaslt hipcub hipfft hiprand \
    hipsolver hipsparse rocblas rocprim rocrand rocwmma rccl miopen roctracer thrust sys linux assert.h ctype.h errno.h \
    float.h inttypes.h limits.h math.h memory.h stdarg.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h time.h \
    unistd.h omp.h mpi.h windows.h algorithm array cassert cfloat climits cmath complex cstddef cstdint cstdio cstdlib \
    cstring functional iostream limits map memory random stdexcept string tuple type_traits utility vector";

static KNOWN: LazyLock<FxHashSet<&str>> = LazyLock::new(|| WELL_KNOWN.split_ascii_whitespace().collect());

pub fn directives(pass: &mut Pass) {
    let source = pass.source;
    let (mut late, mut done, mut guard) = (false, source.start(), None);
    for directive in &source.directives {
        let subject = || directive.subject(source.bytes).map(|name| source.text(name));
        late = late || !source.is_blank(done..directive.start) || directive.verb == Verb::Define && subject() != guard;
        guard = if directive.verb == Verb::IfDefined(false) { subject() } else { None };
        done = directive.end;
        if directive.verb.includes()
            && !pass.is_off(directive.start)
            && let Some(name) =
                directive.header_name(source.bytes, directive.body).or_else(|| computed(pass, directive))
        {
            translate(pass, name, Some((directive, late)));
        }
    }
}

pub fn has_include(pass: &mut Pass, word: Token) -> bool {
    let source = pass.source;
    let open = source.next(word).filter(|token| token.is(b'('));
    let name =
        open.zip(source.directive_at(word.start)).and_then(|(open, line)| line.header_name(source.bytes, open.end));
    if let Some(name) = name {
        pass.done = name.end;
        translate(pass, name, None);
    }
    true
}

/// For `#include NAME`, the header name that this file defines NAME as.
fn computed(pass: &mut Pass, directive: &Directive) -> Option<Range<usize>> {
    let source = pass.source;
    let word = source.after(directive.body).next().filter(|token| token.kind == Kind::Word)?;
    let body = syntax::own_macro(pass, source.text(word)).map(|defined| defined.body);
    let name = body.and_then(|body| source.directive_at(body)?.header_name(source.bytes, body));
    if name.is_none() {
        pass.report(Code::UnresolvedInclude, word.range(), &source.string(word), || {
            let help =
                "make sure that it is in SRC, has a C-family name and is not a .cu file or one of CUDA's headers";
            ("a macro names this header, so it was not followed".into(), help.into())
        });
    }
    name
}

/// `name` has its delimiters. Without `included`, the header is only asked about.
fn translate(pass: &mut Pass, name: Range<usize>, included: Option<(&Directive, bool)>) {
    let source = pass.source;
    let inner = name.start + 1..name.end - 1;
    let path = source.bytes[inner.clone()].to_str_lossy();
    let at = included.map_or(name.start, |(directive, _)| directive.start);
    if let Some(needs) = ours(&path) {
        pass.facts.supplied |= needs;
        return point_at(pass, name, needs, at);
    }
    let next = included.is_some_and(|(directive, _)| directive.verb == Verb::IncludeNext);
    let include = Include { name: &path, quoted: source.bytes[name.start] == b'"', next };
    let resolution = if pass.context.tables.has_custom_header(&path) {
        Resolution::Foreign
    } else {
        pass.resolver.resolve(&include)
    };
    let is_own = matches!(resolution, Resolution::Own { .. });
    let is_library = included.is_some() && libraries::include(pass, &path, inner.clone(), is_own);
    let known = if is_own { None } else { pass.context.tables.header(&path) };
    if let Some((_, late)) = included.filter(|_| !is_own) {
        reliance::include(pass, known.as_ref().map_or(&*path, |(_, hip)| hip), at, late);
    }
    if let Resolution::Own { file, spelling } = resolution {
        if let Some(spelling) = spelling {
            pass.edits.replace(name, spelling);
        }
        if let Some((_, late)) = included.filter(|_| pass.arms.is_live(at)) {
            pass.facts.edges.push(Edge { file, at, late, switches: pass.arms.switches(at, source) });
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
                pass.edits.replace(inner, hip);
            }
            _ if !row.needs.is_empty() => point_at(pass, name, row.needs, at),
            Some((directive, _)) if name.start > at => {
                pass.edits.replace(at..name.end.min(directive.end), "/* not needed by HIP */")
            }
            _ => {}
        }
    } else if matches!(resolution, Resolution::Unknown) && !is_library {
        unresolved(pass, &include, inner, included.is_some());
    }
}

/// The compatibility header that an earlier translation included by this path.
fn ours(path: &str) -> Option<Needs> {
    let name = path.trim_start_matches("../").strip_prefix(compat::FOLDER)?.strip_prefix('/')?;
    Some(Needs::named(name)).filter(|needs| !needs.is_empty())
}

/// Makes the include name a compatibility header.
fn point_at(pass: &mut Pass, name: Range<usize>, header: Needs, at: usize) {
    match pass.input.compat_folder.zip(header.names().next()) {
        Some((folder, file)) => {
            pass.facts.named |= header;
            pass.edits.replace(name, format!("\"{folder}/{file}\""));
        }
        None if ours(&String::from_utf8_lossy(&pass.source.bytes[name.start + 1..name.end - 1])).is_some() => {}
        None => {
            pass.need(at, header);
            pass.edits.replace(name, "<hip/hip_runtime.h>");
        }
    }
}

fn unresolved(pass: &mut Pass, include: &Include, inner: Range<usize>, included: bool) {
    let path = include.name;
    // The user may give the compiler an -I that we were not given, and the twin has another name.
    if path.ends_with(".cu") && pass.resolver.folder_holding(path).is_some() {
        pass.edits.replace(inner.end - 2..inner.end, "hip");
    }
    let top = path.as_bytes().find_byte(b'/').filter(|_| !path.starts_with('.')).map_or(path, |slash| &path[..slash]);
    if !included || pass.input.compat_folder.is_none() || !pass.arms.is_live(inner.start) {
        return;
    }
    if let Some(first) = pass.reported(Code::UnresolvedInclude, top) {
        if top != path && first.message.starts_with("cannot find `") {
            first.message = format!("cannot find headers in `{top}/`, so they were not followed");
        }
        return pass.report(Code::UnresolvedInclude, inner, top, Default::default);
    }
    let folder = pass.resolver.folder_holding(path);
    if (include.quoted || folder.is_some()) && !KNOWN.contains(top) {
        pass.report(Code::UnresolvedInclude, inner, top, || {
            let help = match folder {
                Some(folder) => format!("pass -I {folder}, which holds it"),
                None => {
                    "pass the -I folder that holds it, or generate it first; if it is not the project's, ignore this"
                        .into()
                }
            };
            (format!("cannot find `{path}`, so it was not followed"), help)
        });
    }
}
