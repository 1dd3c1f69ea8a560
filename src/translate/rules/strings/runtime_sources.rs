//! Source text and options for NVRTC. Strings are never translated, so they are still CUDA's at run time.

use std::ops::Range;

use super::loaded_names::{OWN_ARM, each_string};
use crate::diagnostic::Code;
use crate::lex::{is_word_byte, word_end};
use crate::mappings::Status;
use crate::translate::{Pass, Phase, Rule};

pub const RULE: Rule = Rule {
    name: "runtime_sources",
    task: "read this source for NVRTC",
    phase: Phase::Review,
    words: &["nvrtcCreateProgram", "nvrtcCompileProgram"],
    run: |pass, words| each_string(pass, words, review),
};

fn review(pass: &mut Pass, inner: Range<usize>) {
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
        let name = str::from_utf8(&name[..name.iter().position(|byte| b"<>".contains(byte))?]).ok()?;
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
