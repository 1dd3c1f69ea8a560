//! The findings that a project already knows of. Each is known by its line's text, so it may move within its file.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{FileFindings, Finding, Place};
use crate::error::{Error, IoContext, Result};
use crate::lex::encoding;
use crate::paths::{Canonical, spelled_from};

const FORMAT: u32 = 1;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Key {
    /// From the baseline's folder.
    path: String,
    /// Text, so that a code which this version lacks does no harm.
    code: String,
    subject: String,
    text: String,
    /// A hash of the whole line, if `text` is only a part of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    line: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    key: Key,
    count: usize,
}

pub struct Baseline {
    folder: Canonical,
    counts: BTreeMap<Key, usize>,
}

/// What stands for a place when lines move, and when a formatter changes its spaces.
pub fn anchor(place: Option<&Place>) -> String {
    place.map_or("", |place| &place.excerpt).split_whitespace().collect()
}

/// One file's keys.
struct Keys<'a> {
    file: &'a Path,
    path: String,
    /// They are read only if an excerpt may have been cut.
    lines: OnceCell<Vec<(usize, u64)>>,
}

/// For each line, the length and the hash of what is not space.
fn measure_lines(file: &Path) -> Vec<(usize, u64)> {
    let measure = |line: &[u8]| {
        let text: String = String::from_utf8_lossy(line).split_whitespace().collect();
        (text.len(), xxhash_rust::xxh3::xxh3_64(text.as_bytes()))
    };
    let bytes = crate::project::read_source(file).map(|(bytes, _)| bytes).unwrap_or_default();
    let bytes = encoding::narrowed(&bytes);
    bytes.strip_prefix(encoding::BOM).unwrap_or(&bytes).split(|&byte| byte == b'\n').map(measure).collect()
}

impl<'a> Keys<'a> {
    fn of(file: &'a str, folder: &Canonical) -> Self {
        Self { file: file.as_ref(), path: spelled_from(file.as_ref(), folder), lines: OnceCell::new() }
    }

    fn key(&self, finding: &Finding, place: Option<&Place>) -> Key {
        let text = anchor(place);
        let lines = || self.lines.get_or_init(|| measure_lines(self.file));
        let whole = place.filter(|it| it.may_be_cut()).and_then(|it| lines().get(it.line.checked_sub(1)? as usize));
        let line = whole.filter(|(length, _)| *length != text.len()).map(|(_, hash)| format!("{hash:016x}"));
        Key { path: self.path.clone(), code: finding.code.name().into(), subject: finding.subject.clone(), text, line }
    }
}

fn folder_of(path: &Path) -> Result<Canonical> {
    let file = Canonical::planned(path).context("use", path)?;
    Ok(file.parent().unwrap_or(file))
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Stamp {
            format: u32,
        }
        #[derive(Deserialize)]
        struct Stored {
            known: Vec<Entry>,
        }
        let help = "write one with `hipify-rs check --write-baseline FILE`";
        let bytes =
            std::fs::read(path).map_err(|cause| Error { help: help.into(), ..Error::io("read", path, &cause) })?;
        let text = encoding::text(&bytes);
        let damaged = |cause| Error::new(format!("{} is not a baseline: {cause}", path.display()), help);
        let Stamp { format } = serde_json::from_str(&text).map_err(damaged)?;
        if format != FORMAT {
            let message = format!("{} has format {format}, and this hipify-rs reads format {FORMAT}", path.display());
            return Err(Error::new(message, "upgrade hipify-rs"));
        }
        let mut counts = BTreeMap::new();
        for Entry { key, count } in serde_json::from_str::<Stored>(&text).map_err(damaged)?.known {
            let sum: &mut usize = counts.entry(key).or_default();
            *sum = sum.saturating_add(count);
        }
        Ok(Self { folder: folder_of(path)?, counts })
    }

    /// The baseline to be stored at `path`.
    pub fn of(files: &[FileFindings], path: &Path) -> Result<Self> {
        let (folder, mut counts) = (folder_of(path)?, BTreeMap::new());
        for file in files {
            let keys = Keys::of(&file.path, &folder);
            for finding in &file.findings {
                finding.each_place().for_each(|place| *counts.entry(keys.key(finding, place)).or_default() += 1);
            }
        }
        Ok(Self { folder, counts })
    }

    /// Sorted, with one entry to a line, so that it merges well.
    pub fn into_text(self) -> String {
        let line = |(key, count)| format!("\n  {}", serde_json::to_string(&Entry { key, count }).unwrap_or_default());
        let lines: Vec<_> = self.counts.into_iter().map(line).collect();
        format!("{{\"format\": {FORMAT}, \"known\": [{}\n]}}\n", lines.join(","))
    }

    /// Takes the known places out, and says how many they were. One more copy of a known line is new.
    pub fn subtract(mut self, files: &mut Vec<FileFindings>) -> usize {
        let mut known = 0;
        files.retain_mut(|file| {
            let keys = Keys::of(&file.path, &self.folder);
            file.findings.retain_mut(|finding| {
                let places = std::mem::take(&mut finding.places);
                let mut is_new = |place: Option<&Place>| {
                    let mut key = keys.key(finding, place);
                    // An entry from a release that kept no hash is known by its text alone.
                    if !self.counts.contains_key(&key) {
                        key.line = None;
                    }
                    let left = self.counts.get_mut(&key).filter(|left| **left > 0);
                    left.map(|left| (*left, known) = (*left - 1, known + 1)).is_none()
                };
                if places.is_empty() {
                    return is_new(None);
                }
                let new: Vec<_> = places.into_iter().filter(|place| is_new(Some(place))).collect();
                finding.places = new;
                !finding.places.is_empty()
            });
            !file.findings.is_empty()
        });
        known
    }
}
