//! One run's writes to OUT. No file there changes until all are made, and none is known to be in the way.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use super::journal::{self, Journal};
use super::ownership::{self, Inputs, Owned, folded};
use super::staging::{self, Staging};
use super::state::{self, Stamp, Watched};
use super::{Lock, MANIFEST, Manifest, atomic};
use crate::error::{Error, IoContext, Result};
use crate::host::Temporaries;
use crate::paths::joined;

const STATE: &str = "state";

pub struct Output<'a> {
    lock: &'a Lock,
    force: bool,
    owned: Owned,
    // Before the journal, which must outlast what it names.
    pending: Mutex<Pending>,
    journal: Journal,
    temporaries: Temporaries,
}

#[derive(Default)]
struct Pending {
    /// The folders that are known to exist, each with where it is for now if it is being staged.
    folders: FxHashMap<String, Option<Arc<Path>>>,
    staging: Staging,
    /// The names that a file has and a folder wants, or the other way round.
    exchanged: Vec<String>,
    /// The user's files that have our names: those that differ from what we would write, and those that do not.
    conflicts: Vec<String>,
    found: Vec<String>,
}

#[derive(Debug, Clone, Copy)]
pub struct Written {
    pub hash: u64,
    pub changed: bool,
    stamp: Stamp,
}

impl<'a> Output<'a> {
    /// The last run's result, if its settings were these and nothing has changed since.
    pub fn recall<T: DeserializeOwned + Send>(lock: &Lock, fingerprint: u64) -> Option<T> {
        state::recall(&fs::read(lock.private(STATE)).ok()?, fingerprint)
    }

    /// Learns what is ours, and clears away what a killed run left.
    pub fn begin(lock: &'a Lock, force: bool) -> Result<Self> {
        let _ = fs::remove_file(lock.private(STATE));
        atomic::clear_temporary(&lock.private(STATE));
        let manifest = Manifest::read(lock.root.as_path());
        let manifest = manifest.or_else(|error| if force { Ok(Manifest::default()) } else { Err(error) })?;
        let (journal, mut owned) = (Journal::at(lock.private(journal::NAME)), Owned::default());
        manifest.ours().for_each(|(name, hash)| owned.add(name, hash));
        for (name, hash) in journal.read().into_iter().filter(|(name, _)| ownership::stays_inside(name)) {
            atomic::clear_temporary(&ownership::place(&lock.root, &name));
            if hash != journal::BEGUN {
                owned.add(&name, hash);
            }
        }
        Ok(Self { lock, force, owned, pending: Mutex::default(), journal, temporaries: Temporaries::default() })
    }

    fn path(&self, name: &str) -> PathBuf {
        ownership::place(&self.lock.root, name)
    }

    fn pending(&self) -> MutexGuard<'_, Pending> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The file takes its place in [`Self::publish`], which also names any that is in the way.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<Written> {
        let (hash, (folder, last)) = (xxh3_64(bytes), name.rsplit_once('/').unwrap_or(("", name)));
        let fill = |file: std::io::Result<fs::File>| {
            let made = file.and_then(|mut it| it.write_all(bytes).and_then(|()| it.metadata()));
            let metadata = made.map_err(|cause| Error::io("write", &self.path(name), &cause))?;
            Ok(Written { hash, changed: true, stamp: Stamp::of(&metadata) })
        };
        if let Some(staged) = self.make_folder(folder)? {
            return fill(fs::File::create_new(joined(&staged, last)));
        }
        let path = self.path(name);
        if let Ok(found) = fs::symlink_metadata(&path) {
            let held = if found.is_file() { Some(xxh3_64(&fs::read(&path).context("read", &path)?)) } else { None };
            if held == Some(hash) {
                if !self.force && !self.owned.names(name) {
                    self.pending().found.push(name.to_owned());
                }
                return Ok(Written { hash, changed: false, stamp: Stamp::of(&found) });
            }
            if path.is_dir() {
                self.pending().exchanged.push(name.to_owned());
            } else if !self.force && !held.is_some_and(|held| self.owned.holds(name, held)) {
                self.pending().conflicts.push(name.to_owned());
                return Ok(Written { hash, changed: false, stamp: Stamp::MISSING });
            }
        }
        self.journal.add([(name, journal::BEGUN)])?;
        let temporary = self.pending().staging.start(&path);
        self.temporaries.add(&temporary, || fill(atomic::create(&temporary)))
    }

    /// Gives where the folder is until [`Self::publish`], if that is not its place.
    pub fn make_folder(&self, name: &str) -> Result<Option<Arc<Path>>> {
        self.folder(name, &mut self.pending())
    }

    fn folder(&self, name: &str, pending: &mut Pending) -> Result<Option<Arc<Path>>> {
        if let Some(known) = pending.folders.get(name).or(name.is_empty().then_some(&None)) {
            return Ok(known.clone());
        }
        let (path, (parent, last)) = (self.path(name), name.rsplit_once('/').unwrap_or(("", name)));
        let staged = match self.folder(parent, pending)? {
            Some(parent) => Some(parent.join(last)),
            None => {
                ownership::refuse_link(&path)?;
                let is_in_the_way = path.exists() && !path.is_dir();
                pending.exchanged.extend(is_in_the_way.then(|| name.to_owned()));
                if is_in_the_way || staging::TAKES_FOLDERS && !path.exists() {
                    self.journal.add([(name, journal::BEGUN)])?;
                    atomic::clear_temporary(&path);
                    Some(pending.staging.start(&path))
                } else {
                    None
                }
            }
        };
        match &staged {
            Some(staged) => self.temporaries.add(staged, || fs::create_dir(staged)).context("create", &path)?,
            None if !path.exists() => fs::create_dir(&path).context("create", &path)?,
            None => {}
        }
        Ok(pending.folders.entry(name.to_owned()).or_insert(staged.map(Arc::from)).clone())
    }

    /// Puts all that was written in its place. Call it after the last write.
    pub fn publish(&mut self, manifest: &mut Manifest, inputs: &Inputs) -> Result<()> {
        let Pending { mut staging, exchanged, conflicts, mut found, .. } = std::mem::take(&mut *self.pending());
        let names = manifest.hashes().map(|(name, _)| name).chain(exchanged.iter().map(String::as_str));
        inputs.refuse(&self.lock.root, names.chain([MANIFEST]))?;
        self.owned.refuse(&self.lock.root, conflicts)?;
        for name in &exchanged {
            self.clear(name, inputs)?;
        }
        found.sort();
        manifest.found = found;
        self.journal.add(manifest.ours())?;
        self.journal.keep();
        self.temporaries.settle(|| staging.publish())
    }

    /// Removes an output if it is still as we wrote it. True if it is gone.
    fn remove(&self, name: &str) -> bool {
        let path = self.path(name);
        let through_link = path.ancestors().skip(1).take(name.matches('/').count()).any(Path::is_symlink);
        match fs::symlink_metadata(&path) {
            Ok(found) if found.is_file() && !through_link => {
                let intact = || fs::read(&path).is_ok_and(|bytes| self.owned.holds(name, xxh3_64(&bytes)));
                (self.force || intact()) && fs::remove_file(&path).is_ok()
            }
            _ => true,
        }
    }

    /// Frees a name that one of our files has, or a folder of them.
    fn clear(&self, name: &str, inputs: &Inputs) -> Result<()> {
        let is_inside = |other: &&str| Path::new(other).starts_with(name) && !inputs.has(other);
        for other in self.owned.each().map(|(other, _)| other).filter(is_inside) {
            self.remove(other);
        }
        let path = self.path(name);
        let folders = walkdir::WalkDir::new(&path).follow_root_links(false).contents_first(true).into_iter().flatten();
        folders.filter(|entry| entry.file_type().is_dir()).for_each(|entry| drop(fs::remove_dir(entry.path())));
        fs::symlink_metadata(&path).map_or(Ok(()), |_| Err(Error::io("write", &path, &ErrorKind::AlreadyExists.into())))
    }

    /// Removes the outputs that `manifest` no longer has. Those that were edited stay on record, and are returned.
    /// One that has become an input is the user's from now on.
    pub fn remove_stale(&self, manifest: &mut Manifest, inputs: &Inputs) -> (usize, Vec<String>) {
        if self.owned.each().next().is_none() {
            return (0, Vec::new());
        }
        let current: FxHashSet<_> = manifest.hashes().map(|(name, _)| folded(name)).collect();
        let is_stale = |(name, _): &(&str, u64)| !current.contains(&folded(name)) && !inputs.has(name);
        let stale: Vec<_> = self.owned.each().filter(is_stale).collect();
        let (mut removed, mut kept) = (0, Vec::new());
        for (name, hash) in stale {
            let existed = self.path(name).is_file();
            if self.remove(name) {
                removed += usize::from(existed);
                let is_needed = |folder: &&str| manifest.include_dirs.iter().any(|dir| dir.mirror == *folder);
                let folders =
                    name.rmatch_indices('/').map(|(slash, _)| &name[..slash]).take_while(|folder| !is_needed(folder));
                folders.take_while(|folder| fs::remove_dir(self.path(folder)).is_ok()).for_each(drop);
            } else {
                manifest.support.insert(name.to_owned(), format!("{hash:016x}"));
                kept.push(name.to_owned());
            }
        }
        kept.sort();
        (removed, kept)
    }

    /// Writes the manifest, which takes over from the journal.
    pub fn commit(&mut self, manifest: &Manifest, watched: &mut Watched) -> Result<()> {
        let path = self.path(MANIFEST);
        // Growing it step by step would copy megabytes.
        let size: usize = manifest.files.iter().map(|file| file.source.len() + file.output.len() + 96).sum();
        let mut json = Vec::with_capacity(size + (16 << 10));
        serde_json::to_writer_pretty(&mut json, manifest).map_err(std::io::Error::from).context("write", &path)?;
        json.push(b'\n');
        atomic::write_if_changed(&path, &json)?;
        watched.output(&path, Stamp::at(&path));
        self.journal.clear();
        Ok(())
    }

    pub fn watch(&self, name: &str, written: &Written, watched: &mut Watched) {
        watched.output(&self.path(name), written.stamp);
    }

    pub fn remember(&self, fingerprint: u64, watched: Watched, result: &impl Serialize) {
        if watched.is_reliable() {
            let _ = atomic::write_with(&self.lock.private(STATE), |file| watched.store(fingerprint, result, file));
        }
    }
}
