//! The headers that a compile read, and their spelling in make's syntax.

use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::paths::{Canonical, with_forward_slashes};

/// The prerequisites of every rule in a depfile of GCC or clang.
pub fn in_depfile(text: &str) -> Vec<String> {
    let text = text.replace("\r\n", "\n").replace("\\\n", " ");
    let rules = text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| Some(line.split_once(": ")?.1));
    let mut paths = Vec::new();
    for rule in rules {
        let (mut path, mut chars) = (String::new(), rule.chars().chain([' ']).peekable());
        while let Some(c) = chars.next() {
            match c {
                '\\' => path.push(chars.next_if(|next| " \t#:".contains(*next)).unwrap_or(c)),
                '$' => path.push(chars.next_if_eq(&'$').unwrap_or(c)),
                ' ' => paths.extend(Some(std::mem::take(&mut path)).filter(|path| !path.is_empty())),
                _ => path.push(c),
            }
        }
    }
    paths
}

/// The lines that every pass of clang appends to `CC_PRINT_HEADERS_FILE`.
pub fn in_log(text: &str) -> impl Iterator<Item = String> {
    text.lines().map(|line| line.replace("\\\"", "\"").replace("\\\\", "\\"))
}

/// The header that a line of MSVC's `/showIncludes` names, in any language.
pub fn in_note(line: &str) -> Option<&str> {
    if let Some(path) = line.strip_prefix("Note: including file:") {
        return Some(path.trim());
    }
    let path = line.splitn(3, ": ").nth(2)?.trim();
    Path::new(path).is_file().then_some(path)
}

/// Clang's depfiles have a slash for each backslash, even where that is a letter of a name.
pub fn respelled(path: String) -> String {
    if cfg!(windows) || Path::new(&path).exists() {
        return path;
    }
    let joined = |head: String, part: &str| {
        let is_folder = head.is_empty() || Path::new(&head).is_dir();
        format!("{head}{}{part}", if is_folder { '/' } else { '\\' })
    };
    let mut parts = path.split('/');
    let mended = parts.next().map(|first| parts.fold(first.to_owned(), joined));
    mended.filter(|it| Path::new(it).exists()).unwrap_or(path)
}

/// Each path once. ninja and make fold `..` without asking the disk, which goes wrong past a link, so do it for them.
pub fn distinct(paths: impl IntoIterator<Item = String>) -> Vec<String> {
    let (mut seen, mut folders) = (FxHashSet::default(), FxHashMap::default());
    let mut resolved = |path: String| match path.rfind("/../").filter(|_| Path::new(&path).is_absolute()) {
        Some(at) => {
            let (folder, rest) = path.split_at(at + 3);
            let real = |folder| Canonical::existing(folder).map(|real| with_forward_slashes(real.as_path()));
            let folder = folders.entry(folder.to_owned()).or_insert_with(|| real(folder).unwrap_or(folder.to_owned()));
            format!("{}{rest}", folder.trim_end_matches('/'))
        }
        None => path,
    };
    let paths = paths.into_iter().map(|path| resolved(with_forward_slashes(Path::new(&path))));
    paths.filter(|path| !path.is_empty() && seen.insert(path.clone())).collect()
}

/// Rules for make, in which each path that `change` knows has its new name.
pub fn renamed(text: &str, change: impl Fn(&str) -> Option<String>) -> String {
    static WORD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)(?:\\[ #]|[^ \t\r\n])+").expect("a valid pattern"));
    let word = |found: &Captures| {
        let whole = String::from_utf8_lossy(&found[0]);
        let (path, colon) = whole.split_at(whole.trim_end_matches(':').len());
        let new = in_depfile(&format!("_: {path}")).first().and_then(|path| change(path));
        new.map_or_else(|| whole.to_string(), |new| escaped(&new) + colon)
    };
    String::from_utf8_lossy(&WORD.replace_all(text.as_bytes(), word)).into_owned()
}

pub fn escaped(path: &str) -> String {
    path.replace('$', "$$").replace(' ', "\\ ").replace('#', "\\#")
}

/// `target` is in make's syntax already.
pub fn rule(target: &str, paths: &[String]) -> String {
    let paths: String = paths.iter().map(|path| format!(" \\\n  {}", escaped(path))).collect();
    format!("{target}:{paths}\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_depfile_reads_back() {
        let paths = ["a b.h", "$x#.h", "C:/Program Files/it's.h", "é.h"].map(str::to_owned);
        assert_eq!(in_depfile(&rule("C:/o.o", &paths)), paths);
        assert_eq!(in_depfile("# START\r\no: a\\b.h \\\r\n c.h\r\n\r\nc.h:\r\no: d.h"), ["a\\b.h", "c.h", "d.h"]);
    }

    #[test]
    fn renaming_keeps_the_rules_as_they_are() {
        let change = |path: &str| path.strip_prefix("t $/").map(|rest| format!("my src/{rest}"));
        let text = "a.o: t\\ $$/a.cpp \\\n /usr/x.h t\\ $$/a.h\n\nt\\ $$/a.h:\n";
        assert_eq!(renamed(text, change), "a.o: my\\ src/a.cpp \\\n /usr/x.h my\\ src/a.h\n\nmy\\ src/a.h:\n");
    }

    #[cfg(unix)]
    #[test]
    fn climbing_out_of_a_link_is_resolved_on_the_disk() {
        let folder = tempfile::tempdir().unwrap();
        let root = Canonical::existing(folder.path()).unwrap();
        std::fs::create_dir_all(folder.path().join("usr/lib")).unwrap();
        std::os::unix::fs::symlink("usr/lib", folder.path().join("lib")).unwrap();
        let paths = [format!("{root}/lib/../include/x.h"), format!("{root}/usr/include/x.h"), "a/../y.h".into()];
        assert_eq!(distinct(paths), [format!("{root}/usr/include/x.h"), "a/../y.h".into()]);
    }
}
