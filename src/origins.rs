//! From translations back to the files that the user edits, for a compiler's messages and the simulator's.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::output::Manifest;

/// No path that we look for has more spaces in it.
const MOST_WORDS: usize = 32;

pub struct Origins {
    /// Where the compiler ran, and then OUT, which `#line` is relative to.
    bases: [PathBuf; 2],
    /// Translations and sources alike lead to the source.
    sources: FxHashMap<PathBuf, PathBuf>,
    extensions: FxHashSet<Box<OsStr>>,
}

impl Origins {
    /// Each pair is a translation below `out`, and its source's absolute path.
    pub fn new(from: &Path, out: &Path, pairs: impl Iterator<Item = (String, PathBuf)>) -> Self {
        let both = |(translation, source): (String, PathBuf)| {
            [(out.join(translation), source.clone()), (source.clone(), source)]
        };
        let sources: FxHashMap<_, _> = pairs.flat_map(both).collect();
        let extensions = sources.keys().filter_map(|path| Some(path.extension()?.into())).collect();
        Self { bases: [from.to_owned(), out.to_owned()], sources, extensions }
    }

    /// Those of the translations in `out`, by its manifest. A folder without one has none.
    pub fn recorded(out: &Path) -> Self {
        let files = Manifest::read(out).unwrap_or_default().files;
        Self::new(out, out, files.into_iter().map(|it| (it.output, path_clean::clean(out.join(it.source)))))
    }

    /// The source of the file that a compiler spelled so.
    pub fn source(&self, spelled: impl AsRef<Path>) -> Option<&Path> {
        let found = self.bases.iter().find_map(|base| self.sources.get(&path_clean::clean(base.join(&spelled))));
        found.map(PathBuf::as_path)
    }

    /// `text`, with `show`'s spelling of the source for each path that stands before a line number or a quote.
    pub fn rewrite(&self, text: &[u8], show: impl Fn(&Path) -> String) -> Vec<u8> {
        let mut result = Vec::with_capacity(text.len());
        for line in text.lines_with_terminator() {
            let mut copied = 0;
            // Quoted source code must stay as it is.
            let is_excerpt = line.trim_start_with(|c| c == ' ' || c.is_ascii_digit()).starts_with(b"|");
            for end in memchr::memchr3_iter(b':', b'(', b'"', line).filter(|_| !is_excerpt) {
                let before = &line[copied..end];
                let extension = before.rsplit_str(".").next().and_then(|it| it.to_str().ok()).unwrap_or_default();
                if !self.extensions.contains(OsStr::new(extension)) || (line[end] == b'"' && !line.starts_with(b"# ")) {
                    continue;
                }
                let starts = memchr::memrchr2_iter(b' ', b'"', before).map(|at| at + 1).take(MOST_WORDS).chain([0]);
                let found = starts.filter_map(|start| Some((start, self.source(before[start..].to_str().ok()?)?)));
                if let Some((start, source)) = found.last() {
                    result.extend(&before[..start]);
                    result.extend(show(source).bytes());
                    copied = end;
                }
            }
            result.extend(&line[copied..]);
        }
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn translations_and_marked_sources_are_named_by_their_originals() {
        let pairs = [("k.hip", "/w/src/k.cu"), ("my inc/a.h", "/w/src/my inc/a.h"), ("a.h", "/w/src/a.h")];
        let out = Path::new("/w/out");
        let origins =
            Origins::new(out, out, pairs.into_iter().map(|(translation, source)| (translation.into(), source.into())));
        let cases = [
            ("In file included from ../src/k.cu:2:", "In file included from /w/src/k.cu:2:"),
            (
                "./my inc/a.h:1:9: error: (lambda at k.hip:3:1)",
                "/w/src/my inc/a.h:1:9: error: (lambda at /w/src/k.cu:3:1)",
            ),
            ("a.h(7): error C2065", "/w/src/a.h(7): error C2065"),
            ("# 1 \"k.hip\" 2", "# 1 \"/w/src/k.cu\" 2"),
            ("   12 | puts(\"a.h: no\");", "   12 | puts(\"a.h: no\");"),
            ("/usr/include/a.h:1: note", "/usr/include/a.h:1: note"),
        ];
        for (line, expected) in cases {
            assert_eq!(origins.rewrite(line.as_bytes(), |path| path.display().to_string()).as_bstr(), expected);
        }
    }
}
