//! Range edits over a file's bytes. Rules propose them; this is the one place that applies them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

/// The order of edits: by place, insertions before a replacement, and then as they were made.
type Key = (usize, bool, isize);

#[derive(Debug, Clone)]
struct Edit {
    end: usize,
    text: Cow<'static, str>,
}

/// No two of them overlap. One that would is refused, and [`Edits::has_refused_since`] tells its maker so.
#[derive(Debug, Clone, Default)]
pub struct Edits {
    sorted: BTreeMap<Key, Edit>,
    /// In the order of their making. `None` was refused.
    made: Vec<Option<Key>>,
}

/// A moment in the making of edits.
#[derive(Debug, Clone, Copy)]
pub struct Mark(usize);

impl Edits {
    /// Replaces `range` with one line of text. The line breaks in `range` are kept, after the text.
    pub fn replace(&mut self, range: Range<usize>, text: impl Into<Cow<'static, str>>) {
        let key = self.is_free(range.clone()).then_some((range.start, !range.is_empty(), self.next_rank()));
        self.sorted.extend(key.map(|key| (key, Edit { end: range.end, text: text.into() })));
        self.made.push(key);
    }

    /// Insertions at one place come out in the order they were made, and before a replacement that starts there.
    pub fn insert(&mut self, at: usize, text: impl Into<Cow<'static, str>>) {
        self.replace(at..at, text);
    }

    /// Inserts before all that has been inserted there, so that it can open brackets around that.
    pub fn insert_outside(&mut self, at: usize, text: &'static str) {
        let key = self.is_free(at..at).then(|| (at, false, -self.next_rank()));
        self.sorted.extend(key.map(|key| (key, Edit { end: at, text: text.into() })));
        self.made.push(key);
    }

    fn next_rank(&self) -> isize {
        self.made.len() as isize + 1
    }

    /// Inserts whole lines at the start of a line, before whatever else is inserted there.
    pub fn insert_first(&mut self, at: usize, lines: String) {
        debug_assert!(self.is_free(at..at), "lines go inside a replacement at {at}");
        self.sorted.insert((at, false, isize::MIN), Edit { end: at, text: lines.into() });
    }

    pub fn is_empty(&self) -> bool {
        self.sorted.is_empty()
    }

    /// Whether an edit of `range` would overlap no other.
    pub fn is_free(&self, range: Range<usize>) -> bool {
        // As edits do not overlap, the last that starts before the end of `range` also ends last.
        self.sorted.range(..(range.end, false, isize::MIN)).next_back().is_none_or(|(_, edit)| edit.end <= range.start)
    }

    pub fn mark(&self) -> Mark {
        Mark(self.made.len())
    }

    pub fn has_refused_since(&self, mark: Mark) -> bool {
        self.made[mark.0..].contains(&None)
    }

    pub fn undo_since(&mut self, mark: Mark) {
        self.made.drain(mark.0..).flatten().for_each(|key| _ = self.sorted.remove(&key));
    }

    /// Appends `source` with the edits made to `out`.
    pub fn apply(self, source: &[u8], out: &mut Vec<u8>) {
        debug_assert!(!self.has_refused_since(Mark(0)), "edits overlap");
        out.reserve(source.len() + 16 * self.sorted.len());
        let mut done = 0;
        for ((start, ..), Edit { end, text }) in self.sorted {
            out.extend_from_slice(&source[done..start]);
            out.extend_from_slice(text.as_bytes());
            keep_line_breaks(&source[start..end], out);
            done = end;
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
    fn an_edit_that_overlaps_another_is_refused() {
        let mut edits = Edits::default();
        edits.replace(2..5, "X");
        edits.insert(7, "Y");
        let overlapping = [2..3, 4..6, 0..3, 3..3, 1..6, 2..5, 6..8];
        for range in overlapping.iter().cloned().chain([0..2, 2..2, 5..5, 5..7, 7..7, 7..8]) {
            let mark = edits.mark();
            edits.replace(range.clone(), "");
            assert_eq!(edits.has_refused_since(mark), overlapping.contains(&range), "{range:?}");
            edits.undo_since(mark);
        }
        let mut out = Vec::new();
        edits.apply(b"abcdefgh", &mut out);
        assert_eq!(out, b"abXfgYh");
    }

    #[test]
    fn edits_apply_in_order_of_place() {
        let out = applied("abcdef", |edits| {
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
