//! `#include` and `__has_include`: the project's files by their translations, and CUDA's by the tables.

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::diagnostic::Code;
use crate::lex::{Directive, Source, Token, Tokens, Verb, is_word_byte};
use crate::mappings::{Header, Needs, Status, compat};
use crate::preprocess::Include;
use crate::syntax::{Binding, Entity, Unknown, expression};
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

/// `#include NAME`.
fn computed(pass: &mut Pass, directive: &Directive, late: bool) {
    let (source, arms) = (pass.source, pass.arms);
    let Some(word) = directive.subject(source.bytes) else { return };
    if let Some(path) = built_name(pass, word).filter(|it| !it.ends_with(".cu")) {
        return built(pass, directive, word, path);
    }
    let bodies = pass.macros.named(source.text(word)).map(|definition| definition.body.start);
    let bodies = bodies.filter(|&body| arms.is_live(body) || !arms.is_live(word.start));
    let names: Vec<_> = bodies.map(|body| source.directive_at(body)?.header_name(source.bytes, body)).collect();
    if names.is_empty() && !named_by_header(pass, word, directive.start, late) || names.contains(&None) {
        pass.report(Code::UnresolvedInclude, word.range(), &source.string(word), || {
            let help =
                "make sure that it is in SRC, has a C-family name and is not a .cu file or one of CUDA's headers";
            ("a macro names this header, so it was not followed".into(), help.into())
        });
    }
    names.into_iter().flatten().for_each(|name| translate(pass, name, Some((directive, late))));
}

/// Follows each header that another file's macro may name. That file keeps the names, so they must hold for HIP too.
fn named_by_header(pass: &mut Pass, word: Token, at: usize, late: bool) -> bool {
    let bodies = pass.lookup.macro_bodies(pass.source.text(word));
    // An empty one stands for a definition from outside.
    let bodies: Vec<_> = bodies.iter().filter(|body| !body.is_empty()).collect();
    let mut follow = |body: &[u8]| {
        let Some(include) = Include::spelled(body) else { return false };
        let resolution = pass.resolver.borrow_mut().resolve(&include);
        match resolution {
            Resolution::Own { file, spelling } => {
                own(pass, file, at, late);
                spelling.is_none()
            }
            Resolution::Foreign => pass.context.tables.header(&include.name).is_none(),
            Resolution::Unknown => false,
        }
    };
    let missed = bodies.iter().filter(|body| !follow(body)).count();
    !bodies.is_empty() && missed == 0
}

/// For `#include IN_STD(tuple)`, the name in angle brackets. Several definitions must come to the same header of CUDA's.
fn built_name(pass: &Pass, word: Token) -> Option<String> {
    let definitions = match pass.lookup.declaration_of(word) {
        Err(Unknown::Ambiguous) => pass.lookup.macros_named(pass.source.text(word)),
        found => vec![found.ok().filter(|it| it.entity == Entity::Macro)?],
    };
    let mut names: Vec<_> = definitions.iter().map(|it| spelled(pass.source, word, it)).collect::<Option<_>>()?;
    let target = |name: &str| pass.context.tables.header(name).map(|(row, hip)| (row.cuda, hip));
    let last = names.pop()?;
    names.iter().all(|name| target(name).is_some() && target(name) == target(&last)).then_some(last)
}

fn spelled(source: &Source, word: Token, definition: &Binding) -> Option<String> {
    let words =
        |text: &[u8]| -> Vec<Vec<u8>> { Tokens::new(text, 0..text.len()).map(|it| it.text(text).to_vec()).collect() };
    let mut parameters = words(&definition.specifiers);
    parameters.retain(|it| is_word_byte(it[0]));
    let arguments = expression::call_arguments(source, word).filter(|it| it.len() == parameters.len())?;
    let expand = |part: Vec<u8>| match parameters.iter().position(|it| *it == part) {
        Some(position) => arguments[position].iter().flat_map(|&it| source.text(it)).copied().collect(),
        None => part,
    };
    let name: Vec<u8> = words(&definition.value).into_iter().filter(|it| it != b"#").flat_map(expand).collect();
    String::from_utf8(name.strip_prefix(b"<")?.strip_suffix(b">")?.to_vec()).ok()
}

/// Spells the name out if the header is one of CUDA's. The macro stays, because other files may use it.
fn built(pass: &mut Pass, directive: &Directive, word: Token, path: String) {
    let Some((_, close)) = pass.source.arguments(word) else { return };
    let (range, include) = (word.start..close.end, Include { name: path.clone().into(), quoted: false, next: false });
    let resolution = pass.resolver.borrow_mut().resolve(&include);
    match (resolution, pass.context.tables.header(&path)) {
        (Resolution::Own { file, spelling }, _) => {
            spelling.into_iter().for_each(|spelling| rename(pass, range.clone(), spelling));
            own(pass, file, directive.start, true);
        }
        (_, Some((row, hip))) => {
            names::report(pass, &row, range.clone());
            match hip.is_empty() {
                _ if row.status == Status::None => {}
                true if row.needs.is_empty() => rename(pass, range.clone(), "<hip/hip_runtime_api.h>".into()),
                true => point_at(pass, range.clone(), row.needs, directive.start),
                false => {
                    pass.need(directive.start, row.needs);
                    rename(pass, range.clone(), format!("<{hip}>"));
                }
            }
            let (at, hip) = (directive.start, Some(hip));
            pass.includes.push(Inclusion { at, range, path: path.into(), hip, is_own: false, late: true });
        }
        (Resolution::Unknown, None) => unresolved(pass, &include, range, true),
        (Resolution::Foreign, None) => {}
    }
}

fn own(pass: &mut Pass, file: usize, at: usize, late: bool) {
    if pass.arms.is_live(at) {
        let (is_conditional, rocm_macros) =
            (pass.arms.around(at).next().is_some(), pass.arms.rocm_macros(at, pass.source));
        pass.facts.edges.push(Edge { file, at, late, is_conditional, rocm_macros });
    } else {
        pass.facts.dead_includes.push(file);
    }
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
        if let Some((_, late)) = included {
            own(pass, file, at, late);
        }
    } else if let Some((row, hip)) = known {
        if included.is_some() {
            names::report(pass, &row, inner.clone());
        }
        if included.is_some() && matches!(row.library, "cub" | "thrust") {
            pass.need(at, Header::BroughtAlong);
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
    } else if matches!(resolution, Resolution::Unknown) && (included.is_none() || Library::of(path).is_none()) {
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
