//! What building has written in OUT, by the rule of [`super::ownership`]. Several steps add to it at once.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::binary::hash_of;
use super::journal::Journal;
use super::ownership::{Owned, place, refuse_links};
use super::{Lock, atomic};
use crate::error::{Error, IoContext, Result};
use crate::host::Temporaries;
use crate::paths::Canonical;

/// The folder in OUT where building keeps its own files.
pub const PLAN_STATE: &str = ".hipify-plan";

/// Says that the earlier records of a name no longer hold.
const VOID: u64 = 2;
/// The name of the record that says that the ledger is complete.
const COMPLETE: &str = "";

pub struct Ledger {
    root: Canonical,
    journal: Journal,
    hashes: FxHashMap<String, Vec<u64>>,
}

impl Ledger {
    /// `unrecorded` names our files in an OUT that has no ledger yet.
    pub fn open(root: &Canonical, unrecorded: impl FnOnce() -> Vec<String>) -> Self {
        let mut journal = Journal::at(path_in(root));
        journal.keep();
        let mut records = journal.read();
        if records.iter().all(|(name, _)| name != COMPLETE) {
            let held = |name: String| hash_of(&place(root, &name)).map(|hash| (name, hash));
            records.splice(..0, unrecorded().into_iter().filter_map(held));
        }
        let mut hashes = FxHashMap::<_, Vec<_>>::default();
        for (name, hash) in records.into_iter().filter(|(name, _)| name != COMPLETE) {
            if hash == VOID { drop(hashes.remove(&name)) } else { hashes.entry(name).or_default().push(hash) }
        }
        Self { root: root.clone(), journal, hashes }
    }

    /// Fails unless all these names may be written. Under `force`, what is in the way is removed.
    /// A file that has the text which it is to get is not in the way, and does not become ours.
    pub fn claim(&self, wanted: &[(&str, Option<&[u8]>)], force: bool) -> Result<()> {
        let mut owned = Owned::default();
        self.hashes.iter().for_each(|(name, hashes)| hashes.iter().for_each(|hash| owned.add(name, *hash)));
        let mut conflicts = Vec::new();
        for &(name, text) in wanted {
            refuse_links(&self.root, name.rsplit_once('/').map_or("", |(folder, _)| folder))?;
            let path = place(&self.root, name);
            if path.is_dir() {
                return Err(Error::io("write", &path, &ErrorKind::IsADirectory.into()));
            }
            let is_ours = |hash| owned.holds(name, hash) || self.mark(name).exists();
            let serves = |hash| !force && text.map(xxh3_64) == Some(hash);
            if path.symlink_metadata().is_ok() && !hash_of(&path).is_some_and(|hash| is_ours(hash) || serves(hash)) {
                conflicts.push(name.to_owned());
            }
        }
        if !force {
            return owned.refuse(&self.root, conflicts);
        }
        let mut paths = conflicts.iter().map(|name| place(&self.root, name));
        paths.try_for_each(|path| fs::remove_file(&path).context("remove", &path))
    }

    /// Writes files that were claimed. No step runs under the lock, so this also drops the records that are spent.
    pub fn write(mut self, _lock: &Lock, files: &[(&str, &[u8])]) -> Result<()> {
        self.hashes.retain(|name, _| place(&self.root, name).exists());
        let mut changed = Vec::new();
        for &(name, text) in files {
            let path = place(&self.root, name);
            let (held, hash) = (hash_of(&path), xxh3_64(text));
            if held == Some(hash) {
                atomic::clear_temporary(&path);
            } else {
                self.hashes.insert(name.to_owned(), held.into_iter().chain([hash]).collect());
                changed.push((path, text));
            }
        }
        let mut records: Vec<_> =
            self.hashes.iter().flat_map(|(name, hashes)| hashes.iter().map(move |hash| (&name[..], *hash))).collect();
        records.sort_unstable();
        let path = path_in(&self.root);
        path.parent().iter().try_for_each(|folder| fs::create_dir_all(folder).context("create", folder))?;
        atomic::write_if_changed(&path, &Journal::text([(COMPLETE, 0)].into_iter().chain(records)))?;
        changed.iter().try_for_each(|(path, text)| atomic::write(path, text).map(drop))
    }

    /// Has another program write files that were claimed. If this process is stopped they are removed, and if it is
    /// killed outright, what is left there counts as ours.
    pub fn have_made<T>(&self, names: &[String], make: impl FnOnce() -> T) -> Result<T> {
        let unfinished = Temporaries::default();
        for name in names {
            let (path, mark) = (place(&self.root, name), self.mark(name));
            unfinished.add(&path, || ());
            unfinished.add(&mark, || fs::write(&mark, "")).context("write", &mark)?;
        }
        let result = make();
        let made = names.iter().map(|name| (&name[..], hash_of(&place(&self.root, name)).unwrap_or(VOID)));
        unfinished.settle(|| {
            self.journal.add(made.flat_map(|(name, hash)| [(name, VOID), (name, hash)]))?;
            names.iter().for_each(|name| drop(fs::remove_file(self.mark(name))));
            Ok(result)
        })
    }

    /// The file that exists while another program writes this one.
    fn mark(&self, name: &str) -> PathBuf {
        path_in(&self.root).with_file_name(format!("linking-{:016x}", xxh3_64(name.as_bytes())))
    }
}

fn path_in(root: &Canonical) -> PathBuf {
    root.as_path().join(PLAN_STATE).join("written")
}
