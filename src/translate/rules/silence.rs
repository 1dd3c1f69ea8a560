//! `// hipify-rs: ignore` and `// hipify-rs: ignore[CODE, ...]`.

use std::ops::Range;

use memchr::{memchr, memmem, memrchr};

use crate::diagnostic::Code;
use crate::lex::{Source, word_end};
use crate::translate::pass::Pass;

const MARK: &[u8] = b"hipify-rs:";

#[derive(Default)]
pub struct Comments {
    /// The bytes that each covers, and its codes. No codes means all.
    orders: Vec<(Range<usize>, Vec<Code>)>,
    /// Each code that does not exist: where, as it is written, and the complaint.
    unknown: Vec<(usize, String, String)>,
}

/// Comes after every other rule, so that silence never changes a translation.
pub fn apply(pass: &mut Pass) {
    if pass.occurrences.is_empty() {
        return;
    }
    let comments = Comments::of(pass.source);
    pass.occurrences.retain(|(range, finding)| !comments.silence(pass.findings[*finding].code, range.start));
    for (at, name, why) in comments.unknown {
        pass.report(Code::MalformedSource, at..at + MARK.len(), &name, || {
            (why, "write `hipify-rs: ignore[CODE]` with the code that the finding shows".into())
        });
    }
}

impl Comments {
    pub fn of(source: &Source) -> Self {
        let mut comments = Self::default();
        let (mut line, mut seen) = (0..0, 0);
        for at in memmem::find_iter(source.bytes, MARK) {
            let Some(comment) = source.opaque_at(at).filter(|range| source.bytes[range.start] == b'/') else {
                continue;
            };
            let order = source.bytes[at + MARK.len()..comment.end.min(at + 512)].trim_ascii_start();
            let (verb, rest) = order.split_at(word_end(order, 0));
            if verb != b"ignore" || rest.starts_with(b"-") {
                continue;
            }
            let list = rest.trim_ascii_start().strip_prefix(b"[").or_else(|| rest.strip_prefix(b"("));
            let list = list.map(|list| {
                String::from_utf8_lossy(list.split(|byte| b"])\r\n".contains(byte)).next().unwrap_or(list))
            });
            let mut codes = Vec::new();
            for name in list.iter().flat_map(|list| list.split([',', ' '])).filter(|name| !name.is_empty()) {
                match name.parse() {
                    Ok(code) => codes.push(code),
                    Err(why) => comments.unknown.push((at, name.to_owned(), why)),
                }
            }
            if line.is_empty() || memchr(b'\n', &source.bytes[seen..at]).is_some() {
                line = covered(source, &comment);
            }
            seen = at;
            if list.is_none() || !codes.is_empty() {
                comments.orders.push((line.clone(), codes));
            }
        }
        comments
    }

    pub fn silence(&self, code: Code, at: usize) -> bool {
        let from_here = &self.orders[self.orders.partition_point(|(range, _)| range.end <= at)..];
        let mut covering = from_here.iter().take(16).take_while(|(range, _)| range.start <= at);
        covering.any(|(_, codes)| codes.is_empty() || codes.contains(&code))
    }
}

/// A comment's line, and the next one too if the comment has its line to itself.
fn covered(source: &Source, comment: &Range<usize>) -> Range<usize> {
    let bytes = source.bytes;
    let line_end = |at: usize| memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |offset| at + offset + 1);
    let start = memrchr(b'\n', &bytes[..comment.start]).map_or(source.start(), |at| at + 1);
    let end = line_end(comment.end);
    let is_blank = |range: Range<usize>| bytes[range].iter().all(|&byte| byte.is_ascii_whitespace() || byte == b'\\');
    start..if is_blank(start..comment.start) && is_blank(comment.end..end) { line_end(end) } else { end }
}
