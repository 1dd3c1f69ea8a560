//! Strings are never translated, so those that name CUDA's libraries or functions still do at run time.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use crate::diagnostic::Code;
use crate::lex::{Kind, Token};
use crate::mappings::{RowKind, Status};
use crate::translate::{Pass, Phase, Rule};

pub const RULE: Rule = Rule {
    name: "loaded_names",
    task: "tell whether this string is looked up",
    phase: Phase::Review,
    words: LOADERS,
    run: |pass, words| each_string(pass, words, review),
};

const LOADERS: &[&str] = &[
    "dlopen",
    "dlmopen",
    "dlsym",
    "dlvsym",
    "LoadLibrary",
    "LoadLibraryA",
    "LoadLibraryW",
    "LoadLibraryEx",
    "LoadLibraryExA",
    "LoadLibraryExW",
    "GetProcAddress",
    "cuGetProcAddress",
    "cudaGetDriverEntryPoint",
    "cudaGetDriverEntryPointByVersion",
];

/// The stems of NVIDIA's shared libraries, and what ROCm has in their places.
const SHARED: [(&str, &str); 14] = [
    ("cuda", "amdhip64"),
    ("nvcuda", "amdhip64"),
    ("cudart", "amdhip64"),
    ("nvrtc", "hiprtc"),
    ("cublas", "hipblas"),
    ("cublasLt", "hipblaslt"),
    ("cufft", "hipfft"),
    ("curand", "hiprand"),
    ("cusparse", "hipsparse"),
    ("cusolver", "hipsolver"),
    ("cudnn", "MIOpen"),
    ("nccl", "rccl"),
    ("nvToolsExt", "roctx64"),
    ("nvidia-ml", "amd_smi"),
];
pub const OWN_ARM: &str = "under `#ifdef __HIP_PLATFORM_AMD__`";

/// Parts of the names of functions that look a symbol up.
static LOOKS_UP: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let parts = ["sym", "procaddr", "load", "entrypoint", "lookup", "resolve"];
    AhoCorasick::builder().ascii_case_insensitive(true).build(parts).expect("a few short words")
});

/// Strings are often declared far from the call, so all of a file's are read if it has one of the `calls`.
pub fn each_string(pass: &mut Pass, calls: &[Token], review: fn(&mut Pass, Range<usize>)) {
    let source = pass.source;
    if !calls.iter().any(|call| pass.arms.is_live(call.start)) {
        return;
    }
    for literal in source.opaque.iter().filter(|range| range.len() > 2 && source.bytes[range.start] == b'"') {
        let is_header = source.directive_at(literal.start).is_some_and(|directive| directive.verb.includes());
        if !is_header && !pass.orders.is_off(literal.start) {
            pass.attempt(literal.clone(), |pass| review(pass, literal.start + 1..literal.end - 1));
        }
    }
}

fn review(pass: &mut Pass, inner: Range<usize>) {
    let Ok(text) = str::from_utf8(&pass.source.bytes[inner.clone()]) else { return };
    let file = text.rsplit(['/', '\\']).next().filter(|file| !file.contains(' ')).unwrap_or("");
    let stem = match file.split_once(".so") {
        Some((name, _)) => name.strip_prefix("lib"),
        None => file.strip_suffix(".dll").and_then(|name| name.split("64_").next()),
    };
    if let Some((cuda, hip)) = SHARED.iter().find(|(cuda, _)| Some(*cuda) == stem) {
        return pass.report(Code::CudaInString, inner, cuda, || {
            (format!("this string names NVIDIA's `{file}`, and stays as it is"), format!("load {hip} {OWN_ARM}"))
        });
    }
    let row = pass.context.tables.name(text.as_bytes()).filter(|row| row.kind == RowKind::Function);
    if let Some(row) = row.filter(|row| (row.renames() || row.status == Status::None) && is_looked_up(pass, &inner)) {
        pass.report(Code::CudaInString, inner, text, || {
            let help = match row.hip {
                _ if row.status == Status::None => format!("HIP has no such function; do without it {OWN_ARM}"),
                hip if hip.starts_with("hipify") => format!("call it directly, or look up HIP's own name {OWN_ARM}"),
                hip => format!("look up \"{hip}\" {OWN_ARM}"),
            };
            (format!("this string names `{text}`, which ROCm's libraries do not export"), help)
        });
    }
}

/// The other common place for a function's name is an error message.
fn is_looked_up(pass: &Pass, inner: &Range<usize>) -> bool {
    let source = pass.source;
    let literal = Token { kind: Kind::Literal, start: inner.start - 1, end: inner.end + 1 };
    let Some(open) = source.enclosing(literal).filter(|open| open.is(b'(')) else {
        return !source.follows(literal, "<<");
    };
    let mut callee = source.before(open).take_while(|token| !b";{}(=".iter().any(|&end| token.is(end)));
    callee.any(|token| LOOKS_UP.is_match(source.text(token)))
}
