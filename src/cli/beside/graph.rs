//! Which files are translated, and which of those need an output.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::caller::Wish;
use super::pieces::Piece;
use crate::error::{IoContext, Result};
use crate::paths::Canonical;

/// Equal for all spellings of one entry of one folder.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(PathBuf);

impl Key {
    /// `real` is as [`real_place`] gives it.
    pub fn of(real: &Path) -> Self {
        Self(if cfg!(windows) { real.to_string_lossy().to_lowercase().into() } else { real.to_owned() })
    }
}

pub fn real_folder(file: &Path) -> Result<Canonical> {
    Canonical::planned(file.parent().unwrap_or(file)).context("use", file)
}

/// A link keeps its place, as it does for a compiler.
pub fn real_place(file: &Path) -> Result<PathBuf> {
    Ok(real_folder(file)?.as_path().join(file.file_name().unwrap_or_default()))
}

pub struct File {
    /// As the caller spells it.
    pub source: PathBuf,
    pub changed: bool,
    pub pieces: Vec<Piece>,
    pub wish: Wish,
}

impl File {
    fn includes(&self) -> impl Iterator<Item = Key> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Include { file, .. } => Some(Key::of(file)),
            _ => None,
        })
    }
}

pub type Files = BTreeMap<Key, File>;

/// The named files, and those that they lead to through headers that are taken. Each with whether it is taken.
pub fn with_included(
    files: &Files,
    named: impl Iterator<Item = Key>,
    takes: impl Fn(&Key) -> bool,
) -> BTreeMap<Key, bool> {
    let (mut included, mut waiting) = (BTreeMap::new(), Vec::from_iter(named));
    while let Some(key) = waiting.pop() {
        included.entry(key).or_insert_with_key(|key| {
            let is_taken = takes(key);
            waiting.extend(files[key].includes().filter(|_| is_taken));
            is_taken
        });
    }
    included
}

/// A file needs an output if it changes, moves to another folder, or includes one that has an output.
pub fn needy<'a>(files: &Files, included: &'a BTreeMap<Key, bool>, skips_unchanged: bool) -> BTreeSet<&'a Key> {
    let (mut includers, mut waiting) = (BTreeMap::<Key, Vec<&Key>>::new(), Vec::new());
    for (key, _) in included.iter().filter(|(_, is_taken)| **is_taken) {
        let file = &files[key];
        file.includes().for_each(|included| includers.entry(included).or_default().push(key));
        if file.changed || !skips_unchanged || file.wish.output.parent() != file.source.parent() {
            waiting.push(key);
        }
    }
    let mut needy = BTreeSet::new();
    while let Some(key) = waiting.pop() {
        if needy.insert(key) {
            waiting.extend(includers.get(key).into_iter().flatten());
        }
    }
    needy
}
