//! The one rule for all that we write. A file is ours if a record says that we wrote it, and it is still as we wrote it.
//! Any other is replaced or removed only under `--force`. An input never is, and nothing is written through a link.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::FOLDS_CASE;
use crate::error::{Error, Result};
use crate::paths::{Canonical, links, with_forward_slashes};

/// What we wrote in one folder.
#[derive(Default)]
pub struct Owned {
    /// By folded name: the name, and the hashes that make the file ours.
    files: FxHashMap<String, (String, Vec<u64>)>,
}

impl Owned {
    /// A record is a file like any other, and a damaged one must not lead outside the folder.
    pub fn add(&mut self, name: &str, hash: u64) {
        if stays_inside(name) {
            let entry = self.files.entry(folded(name).into_owned());
            entry.or_insert_with(|| (name.to_owned(), Vec::new())).1.push(hash);
        }
    }

    /// Whether we once wrote a file of this name.
    pub fn names(&self, name: &str) -> bool {
        self.files.contains_key(&*folded(name))
    }

    pub fn holds(&self, name: &str, hash: u64) -> bool {
        self.files.get(&*folded(name)).is_some_and(|(_, hashes)| hashes.contains(&hash))
    }

    /// Each name, with its oldest hash.
    pub fn each(&self) -> impl Iterator<Item = (&str, u64)> {
        self.files.values().map(|(name, hashes)| (&name[..], hashes[0]))
    }

    /// An error that names the files which are in the way, if any are.
    pub fn refuse(&self, root: &Canonical, mut names: Vec<String>) -> Result<()> {
        names.sort();
        let line = |name: &String| {
            let why = if self.names(name) { "was edited by hand" } else { "was not written by hipify-rs" };
            format!("{} {why}, so it was not overwritten", place(root, name).display())
        };
        let mut lines: Vec<_> = names.iter().take(10).map(line).collect();
        lines.extend((names.len() > 10).then(|| format!("and so were {} more", names.len() - 10)));
        let help = "move your changes to the source and delete the file, or pass --force to overwrite it";
        if lines.is_empty() { Ok(()) } else { Err(Error::new(lines.join("\n  "), help)) }
    }
}

/// The names in OUT that a run reads: its inputs, and the links and files that those lead to.
#[derive(Debug, Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Inputs(FxHashSet<String>);

impl Inputs {
    /// The folder of `file` is canonical.
    pub fn add(&mut self, root: &Canonical, file: &Path, may_be_link: bool) {
        let onward = if may_be_link { links::onward(file) } else { Vec::new() };
        for path in onward.iter().map(PathBuf::as_path).chain([file]) {
            // Comparing the bytes first spares most files the slow walk over their components.
            if path.as_os_str().as_encoded_bytes().starts_with(root.as_path().as_os_str().as_encoded_bytes())
                && let Ok(name) = path.strip_prefix(root)
            {
                self.0.insert(folded(&with_forward_slashes(name)).into_owned());
            }
        }
    }

    pub fn has(&self, name: &str) -> bool {
        !self.0.is_empty() && self.0.contains(&*folded(name))
    }

    pub fn refuse<'a>(&self, root: &Canonical, targets: impl IntoIterator<Item = &'a str>) -> Result<()> {
        targets.into_iter().find(|name| self.has(name)).map_or(Ok(()), |name| Err(is_input(&place(root, name))))
    }
}

/// For a file that the user named as an output. Other tools replace that unasked, and so do we, unless we read it.
pub fn refuse_inputs<'a>(target: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let same = |input: &Path| same_file::is_same_file(target, input).unwrap_or(false);
    if target.is_file() && inputs.into_iter().any(same) { Err(is_input(target)) } else { Ok(()) }
}

fn is_input(path: &Path) -> Error {
    let message = format!("cannot write {}, because this run reads it, by that name or through a link", path.display());
    Error::new(message, "choose another output; not even --force overwrites an input")
}

/// Fails if this folder of OUT, or one between it and OUT, is a link.
pub fn refuse_links(root: &Canonical, folder: &str) -> Result<()> {
    let mut way = Path::new(folder).ancestors().filter(|part| !part.as_os_str().is_empty());
    way.try_for_each(|part| refuse_link(&root.as_path().join(part)))
}

pub(super) fn refuse_link(folder: &Path) -> Result<()> {
    if !folder.is_symlink() {
        return Ok(());
    }
    let message = format!("{} is a link, and writing through it could change files outside OUT", folder.display());
    Err(Error::new(message, "remove the link, or choose another output folder"))
}

/// The path of a name that is spelled with `/`.
pub(super) fn place(root: &Canonical, name: &str) -> PathBuf {
    crate::paths::joined(root.as_path(), &if cfg!(windows) { name.replace('/', "\\").into() } else { Cow::from(name) })
}

pub(super) fn folded(name: &str) -> Cow<'_, str> {
    if FOLDS_CASE { name.to_lowercase().into() } else { name.into() }
}

pub(super) fn stays_inside(name: &str) -> bool {
    !name.is_empty() && Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
}
