//! Orders to us in comments: `hipify-rs: off`, `hipify-rs: on`, `hipify-rs: ignore` and `hipify-rs: ignore[CODE, ...]`.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::{memchr, memmem, memrchr};
use regex::bytes::Regex;

use crate::diagnostic::Code;
use crate::lex::Source;

const MARK: &str = "hipify-rs:";

static MARKS: LazyLock<memmem::Finder> = LazyLock::new(|| memmem::Finder::new(MARK));
/// What follows the mark: a verb, and perhaps a list in brackets.
static ORDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)^\s*([\w-]+)(?:(?:\s*\[|\()([^\])\r\n]*))?").expect("a valid pattern"));

#[derive(Default)]
pub struct Orders {
    off: Vec<Range<usize>>,
    /// Some lines, and the codes that are ignored in them.
    ignored: Vec<(Range<usize>, Vec<Code>)>,
    pub unknown_codes: Vec<UnknownCode>,
}

pub struct UnknownCode {
    pub place: Range<usize>,
    pub name: String,
    pub complaint: String,
}

impl Orders {
    pub fn of(source: &Source) -> Self {
        let (mut orders, end) = (Self::default(), source.bytes.len());
        let mut marks = MARKS.find_iter(source.bytes).peekable();
        // The last comment that ignored something, and the lines that it covers.
        let (mut last, mut lines) = (0..0, 0..0);
        while let Some(at) = marks.next() {
            let Some(comment) = source.opaque_at(at).filter(|range| source.bytes[range.start] == b'/') else {
                continue;
            };
            let text = &source.bytes[at + MARK.len()..comment.end.min(*marks.peek().unwrap_or(&end))];
            let Some(order) = ORDER.captures(text) else { continue };
            let opens_comment = || source.bytes[..at].trim_ascii_end().len() == comment.start + 2;
            match (&order[1], orders.off.last_mut().filter(|region| region.end == end)) {
                (b"off", None) if opens_comment() => orders.off.push(comment.start..end),
                (b"on", Some(open)) if opens_comment() => open.end = comment.start,
                (b"ignore", _) => {
                    if last.is_empty() || last != comment && source.bytes[last.start..comment.end].contains(&b'\n') {
                        lines = covered(source, &comment);
                    }
                    last = comment;
                    orders.ignore(at..at + MARK.len(), lines.clone(), order.get(2).map(|list| list.as_bytes()));
                }
                _ => {}
            }
        }
        orders
    }

    pub fn has_off(&self) -> bool {
        !self.off.is_empty()
    }

    /// Whether `at` lies between `off` and `on`.
    pub fn is_off(&self, at: usize) -> bool {
        self.off.get(self.off.partition_point(|range| range.end <= at)).is_some_and(|range| range.start <= at)
    }

    pub fn ignores(&self, code: Code, at: usize) -> bool {
        let from_here = &self.ignored[self.ignored.partition_point(|(lines, _)| lines.end <= at)..];
        from_here.iter().take_while(|(lines, _)| lines.start <= at).any(|(_, codes)| codes.contains(&code))
    }

    fn ignore(&mut self, place: Range<usize>, lines: Range<usize>, list: Option<&[u8]>) {
        let mut codes = self.ignored.pop_if(|(last, _)| *last == lines).map(|(_, codes)| codes).unwrap_or_default();
        codes.extend(if list.is_none() { Code::ALL } else { &[] });
        for name in String::from_utf8_lossy(list.unwrap_or_default()).split([',', ' ']).filter(|it| !it.is_empty()) {
            match name.parse() {
                Ok(code) => codes.push(code),
                Err(complaint) => {
                    self.unknown_codes.push(UnknownCode { place: place.clone(), name: name.into(), complaint })
                }
            }
        }
        codes.sort_unstable();
        codes.dedup();
        self.ignored.push((lines, codes));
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
