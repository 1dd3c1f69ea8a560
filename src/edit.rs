//! Range edits over a file's bytes. Rules propose them; this is the one place that applies them.

use std::borrow::Cow;
use std::ops::Range;

#[derive(Debug, Clone)]
struct Edit {
    range: Range<usize>,
    text: Cow<'static, str>,
}

#[derive(Debug, Clone, Default)]
pub struct Edits(Vec<Edit>);

impl Edits {
    /// Replaces `range` with one line of text. The line breaks in `range` are kept, after the text.
    pub fn replace(&mut self, range: Range<usize>, text: impl Into<Cow<'static, str>>) {
        self.0.push(Edit { range, text: text.into() });
    }

    /// Insertions at one place come out in the order they were made, and before a replacement that starts there.
    pub fn insert(&mut self, at: usize, text: impl Into<Cow<'static, str>>) {
        self.replace(at..at, text);
    }

    /// Inserts whole lines, before whatever else is inserted there.
    pub fn insert_first(&mut self, at: usize, lines: String) {
        self.0.insert(0, Edit { range: at..at, text: lines.into() });
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Appends `source` with the edits made to `out`. An edit inside what another replaces is dropped with it.
    pub fn apply(mut self, source: &[u8], out: &mut Vec<u8>) {
        self.0.sort_by_key(|edit| (edit.range.start, !edit.range.is_empty(), std::cmp::Reverse(edit.range.end)));
        out.reserve(source.len() + 16 * self.0.len());
        let mut done = 0;
        for Edit { range, text } in self.0 {
            if range.start < done {
                continue;
            }
            out.extend_from_slice(&source[done..range.start]);
            out.extend_from_slice(text.as_bytes());
            keep_line_breaks(&source[range.clone()], out);
            done = range.end;
        }
        out.extend_from_slice(&source[done..]);
    }
}

fn keep_line_breaks(removed: &[u8], out: &mut Vec<u8>) {
    let mut breaks = memchr::memchr_iter(b'\n', removed).peekable();
    if breaks.peek().is_none() {
        return;
    }
    // A break inside a comment does not end a directive, so it must not end one once the comment is gone.
    let commented = memchr::memmem::find(removed, b"/*").is_some();
    let mut last = 0;
    for at in breaks {
        let line = &removed[..at];
        if commented || line.trim_ascii_end().ends_with(b"\\") {
            out.extend_from_slice(b" \\");
        }
        out.extend_from_slice(if line.ends_with(b"\r") { b"\r\n" } else { b"\n" });
        last = at + 1;
    }
    out.extend(removed[last..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn applied(source: &str, make: impl FnOnce(&mut Edits)) -> String {
        let (mut edits, mut out) = (Edits::default(), Vec::new());
        make(&mut edits);
        edits.apply(source.as_bytes(), &mut out);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn edits_apply_in_order_of_place_and_the_outer_one_wins() {
        let out = applied("abcdef", |edits| {
            edits.replace(2..3, "inner");
            edits.replace(2..5, "X");
            edits.insert(2, "(");
            edits.insert(5, ")");
        });
        assert_eq!(out, "ab(X)f");
    }

    #[test]
    fn replaced_text_keeps_its_line_breaks() {
        assert_eq!(applied("a\r\n  b;", |edits| edits.replace(0..6, "x")), "x\r\n  ;");
        assert_eq!(applied("a \\\nb;", |edits| edits.replace(0..5, "x")), "x \\\n;");
    }
}
