//! Strings are never translated, so those that name CUDA's libraries, functions or source still do at run time.

use std::ops::Range;

use super::syntax;
use crate::diagnostic::Code;
use crate::lex::{Kind, Token, is_word_byte, word_end};
use crate::mappings::Status;
use crate::translate::pass::Pass;

pub const LOADERS: &[&str] = &[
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
pub const COMPILERS: &[&str] = &["nvrtcCreateProgram", "nvrtcCompileProgram"];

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
const OWN_ARM: &str = "under `#ifdef __HIP_PLATFORM_AMD__`";

/// What the file does with strings. They are often declared far from the call, so all of its strings are read.
#[derive(Default, Clone, Copy)]
pub struct Uses {
    loads: bool,
    compiles: bool,
}

pub fn loader(pass: &mut Pass, word: Token) -> bool {
    pass.memory.strings.loads |= pass.arms.is_live(word.start);
    false
}

pub fn compiler(pass: &mut Pass, word: Token) -> bool {
    pass.memory.strings.compiles |= pass.arms.is_live(word.start);
    false
}

pub fn apply(pass: &mut Pass) {
    let (source, Uses { loads, compiles }) = (pass.source, pass.memory.strings);
    if !loads && !compiles {
        return;
    }
    for literal in source.opaque.iter().filter(|range| range.len() > 2 && source.bytes[range.start] == b'"') {
        let is_header = source.directive_at(literal.start).is_some_and(|directive| directive.verb.includes());
        if is_header || pass.is_off(literal.start) {
            continue;
        }
        let inner = literal.start + 1..literal.end - 1;
        if loads {
            loaded(pass, inner.clone());
        }
        if compiles {
            compiled(pass, inner);
        }
    }
}

fn loaded(pass: &mut Pass, inner: Range<usize>) {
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
    let row = pass.context.tables.name(text.as_bytes()).filter(|row| row.kind == "function");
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
    let callee = source.before(open).take(12).take_while(|token| !b";{}(=".iter().any(|&end| token.is(end)));
    let loads = |name: String| {
        ["sym", "procaddr", "load", "entrypoint", "lookup", "resolve"].iter().any(|it| name.contains(it))
    };
    callee.map(|token| syntax::lowercase(source, token)).any(loads)
}

fn compiled(pass: &mut Pass, inner: Range<usize>) {
    let (bytes, tables) = (&pass.source.bytes[..inner.end], &pass.context.tables);
    let text = String::from_utf8_lossy(&bytes[inner.clone()]);
    if ["--gpu-architecture", "-arch=", "--use_fast_math", "-use_fast_math"].iter().any(|flag| text.starts_with(flag)) {
        return pass.report(Code::CudaInString, inner, "NVRTC option", || {
            (
                "hipRTC does not know this option of NVRTC's".into(),
                format!("pass clang's, such as --offload-arch, {OWN_ARM}"),
            )
        });
    }
    let header = |at: usize| {
        let name = bytes[at..].trim_ascii_start().strip_prefix(b"<")?;
        let name = str::from_utf8(&name[..name.iter().take(128).position(|&byte| byte == b'>')?]).ok()?;
        tables.header(name).filter(|(_, hip)| hip != name).map(|_| name)
    };
    let is_source = text.contains([';', '{', '#']);
    let mut at = inner.start;
    while is_source && let Some(offset) = bytes[at..].iter().position(|&byte| is_word_byte(byte) || byte == b'\\') {
        let start = at + offset;
        at = if bytes[start] == b'\\' { (start + 2).min(inner.end) } else { word_end(bytes, start) };
        let word = &bytes[start..at];
        let name = match word {
            b"include" => header(at),
            b"__CUDA_ARCH__" => Some("__CUDA_ARCH__"),
            // HIP has the warp functions too, but for whole wavefronts.
            [b'_', b'_', ..] | [b'n', b'v', b'_', ..] => tables
                .name(word)
                .filter(|row| {
                    row.status == Status::None
                        || row.renames() && (!row.hip.starts_with("hipify") || word.ends_with(b"_sync"))
                })
                .map(|row| row.cuda),
            _ => None,
        };
        if let Some(name) = name {
            pass.report(Code::CudaInString, start..at, name, || {
                let help = "move this source to a file that hipify-rs translates, and embed the translation";
                (format!("this source for NVRTC uses `{name}`, and is not translated"), help.into())
            });
        }
    }
}
