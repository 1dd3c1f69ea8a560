//! OUT under its lock. A file is ours if it matches the manifest, the journal or what we would write now.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use super::journal::Journal;
use super::state::{self, Stamp, Watched};
use super::{FOLDS_CASE, MANIFEST, Manifest, atomic};
use crate::error::{Error, IoContext, Result};
use crate::paths::Canonical;

/// The folder in OUT for the lock, the journal and the cache.
pub const PRIVATE: &str = ".hipify";

pub struct Output {
    root: Canonical,
    force: bool,
    journal: Journal,
    /// By folded name: the name, and the hashes that make the file ours.
    owned: FxHashMap<String, (String, Vec<u64>)>,
    /// The folders that are known to exist, and whether this run made them.
    folders: Mutex<FxHashMap<String, bool>>,
    conflicts: Mutex<Vec<String>>,
    _lock: File,
}

#[derive(Debug, Clone, Copy)]
pub struct Written {
    pub hash: u64,
    pub changed: bool,
    stamp: Stamp,
}

impl Output {
    /// Waits for any other run in this folder.
    pub fn lock(root: &Canonical, force: bool) -> Result<Self> {
        let private = root.as_path().join(PRIVATE);
        fs::create_dir_all(&private).context("create", root)?;
        let path = private.join("lock");
        let lock = File::options().create(true).truncate(false).write(true).open(&path).context("write", &path)?;
        // Some network file systems have no locks, and one run at a time still works there.
        lock.lock()
            .or_else(|cause| if cause.kind() == ErrorKind::Unsupported { Ok(()) } else { Err(cause) })
            .context("lock", &path)?;
        let (owned, folders, conflicts) = Default::default();
        Ok(Self {
            root: root.clone(),
            force,
            journal: Journal::at(private.join("journal")),
            owned,
            folders,
            conflicts,
            _lock: lock,
        })
    }

    fn state_path(&self) -> PathBuf {
        self.root.as_path().join(PRIVATE).join("state")
    }

    /// The last run's result, if its settings were these and nothing has changed since.
    pub fn recall<T: DeserializeOwned + Send>(&self, fingerprint: u64) -> Option<T> {
        state::recall(&fs::read(self.state_path()).ok()?, fingerprint)
    }

    /// Learns what is ours. Call it before the first write.
    pub fn begin(&mut self) -> Result<()> {
        let _ = fs::remove_file(self.state_path());
        let path = self.path(MANIFEST);
        let manifest = match fs::metadata(&path).map(|found| found.is_file()) {
            Err(_) => Ok(Manifest::default()),
            Ok(true) => Manifest::parse(&fs::read(&path).context("read", &path)?, &path),
            Ok(false) => return Err(Error::io("write", &path, &ErrorKind::AlreadyExists.into())),
        };
        let manifest = manifest.or_else(|error| if self.force { Ok(Manifest::default()) } else { Err(error) })?;
        let interrupted = self.journal.read();
        let all = manifest.hashes().chain(interrupted.iter().map(|(name, hash)| (&name[..], *hash)));
        for (name, hash) in all.filter(|(name, _)| stays_inside(name)) {
            self.owned.entry(folded(name).into_owned()).or_insert_with(|| (name.to_owned(), Vec::new())).1.push(hash);
        }
        for (name, _) in interrupted.iter().filter(|(name, _)| stays_inside(name)) {
            let _ = fs::remove_file(atomic::temporary(&self.path(name)));
        }
        Ok(())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.as_path().join(if cfg!(windows) { name.replace('/', "\\").into() } else { Cow::from(name) }.as_ref())
    }

    /// A file that is in the way is left alone, and [`Self::conflicts`] names it.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<Written> {
        let (path, hash) = (self.path(name), xxh3_64(bytes));
        let is_new = self.make_folder(name.rsplit_once('/').map_or("", |(folder, _)| folder))?;
        if let Some(found) = (!is_new).then(|| fs::symlink_metadata(&path).ok()).flatten() {
            let held = if found.is_file() { Some(xxh3_64(&fs::read(&path).context("read", &path)?)) } else { None };
            if held == Some(hash) {
                return Ok(Written { hash, changed: false, stamp: Stamp::of(&found) });
            }
            let cleared = found.is_dir() && self.clear_folder(name);
            if !cleared && !self.force && !held.is_some_and(|held| self.is_ours(name, held)) {
                self.conflicts.lock().unwrap_or_else(|held| held.into_inner()).push(name.to_owned());
                return Ok(Written { hash, changed: false, stamp: Stamp::MISSING });
            }
        }
        self.journal.add(name, hash)?;
        Ok(Written { hash, changed: true, stamp: Stamp::of(&atomic::write(&path, bytes)?) })
    }

    fn is_ours(&self, name: &str, hash: u64) -> bool {
        self.owned.get(&*folded(name)).is_some_and(|(_, hashes)| hashes.contains(&hash))
    }

    /// Says whether this run made it.
    pub fn make_folder(&self, name: &str) -> Result<bool> {
        let known = || self.folders.lock().unwrap_or_else(|held| held.into_inner());
        if let Some(&is_new) = known().get(name).or(name.is_empty().then_some(&false)) {
            return Ok(is_new);
        }
        self.make_folder(name.rsplit_once('/').map_or("", |(parent, _)| parent))?;
        let path = self.path(name);
        let is_new = match fs::create_dir(&path) {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {
                if path.is_symlink() {
                    let message =
                        format!("{} is a link, and writing through it could change files outside OUT", path.display());
                    return Err(Error::new(message, "remove the link, or choose another output folder"));
                }
                if !path.is_dir() && self.remove(name) {
                    fs::create_dir_all(&path).context("create", &path)?;
                } else if !path.is_dir() {
                    return Err(Error::io("create", &path, &cause));
                }
                false
            }
            made => made.map(|()| true).context("create", &path)?,
        };
        known().insert(name.to_owned(), is_new);
        Ok(is_new)
    }

    /// Removes an output if it is still as we wrote it. True if it is gone.
    fn remove(&self, name: &str) -> bool {
        let path = self.path(name);
        let through_link = path.ancestors().skip(1).take(name.matches('/').count()).any(Path::is_symlink);
        match fs::symlink_metadata(&path) {
            Ok(found) if found.is_file() && !through_link => {
                let intact = || fs::read(&path).is_ok_and(|bytes| self.is_ours(name, xxh3_64(&bytes)));
                (self.force && self.owned.contains_key(&*folded(name)) || intact()) && fs::remove_file(&path).is_ok()
            }
            _ => true,
        }
    }

    /// Makes room for a file where our outputs have a folder.
    fn clear_folder(&self, name: &str) -> bool {
        let inside = |other: &&String| other.strip_prefix(name).is_some_and(|rest| rest.starts_with('/'));
        for other in self.owned.values().map(|(other, _)| other).filter(inside) {
            if self.remove(other) {
                self.path(other)
                    .ancestors()
                    .skip(1)
                    .take(other[name.len()..].matches('/').count())
                    .for_each(|folder| drop(fs::remove_dir(folder)));
            }
        }
        !self.path(name).exists()
    }

    /// Removes the outputs that `manifest` no longer has. Those that were edited stay on record, and are returned.
    pub fn remove_stale(&self, manifest: &mut Manifest) -> (usize, Vec<String>) {
        let current: FxHashSet<_> = manifest.hashes().map(|(name, _)| folded(name).into_owned()).collect();
        let (mut removed, mut kept) = (0, Vec::new());
        for (name, hashes) in self.owned.iter().filter(|(key, _)| !current.contains(*key)).map(|(_, entry)| entry) {
            let existed = self.path(name).is_file();
            if self.remove(name) {
                removed += usize::from(existed);
                let is_needed = |folder: &&str| manifest.include_dirs.iter().any(|dir| dir.mirror == *folder);
                let folders =
                    name.rmatch_indices('/').map(|(slash, _)| &name[..slash]).take_while(|folder| !is_needed(folder));
                folders.take_while(|folder| fs::remove_dir(self.path(folder)).is_ok()).for_each(drop);
            } else {
                manifest.support.insert(name.clone(), format!("{:016x}", hashes[0]));
                kept.push(name.clone());
            }
        }
        kept.sort();
        (removed, kept)
    }

    /// An error that names the files which were in the way, if any were.
    pub fn conflicts(&self) -> Result<()> {
        let mut names = self.conflicts.lock().unwrap_or_else(|held| held.into_inner());
        names.sort();
        let line = |name: &String| {
            let why = if self.owned.contains_key(&*folded(name)) {
                "was edited by hand"
            } else {
                "was not written by hipify-rs"
            };
            format!("{} {why}, so it was not overwritten", self.path(name).display())
        };
        let mut lines: Vec<_> = names.iter().take(10).map(line).collect();
        lines.extend((names.len() > 10).then(|| format!("and so were {} more", names.len() - 10)));
        let help = "move your changes to the source and delete the file, or pass --force to overwrite it";
        if lines.is_empty() { Ok(()) } else { Err(Error::new(lines.join("\n  "), help)) }
    }

    /// Writes the manifest, which takes over from the journal.
    pub fn commit(&mut self, manifest: &Manifest, watched: &mut Watched) -> Result<()> {
        let path = self.path(MANIFEST);
        let mut json = serde_json::to_vec_pretty(manifest).map_err(std::io::Error::from).context("write", &path)?;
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
        if let Some(bytes) = watched.store(fingerprint, result) {
            let _ = atomic::write(&self.state_path(), &bytes);
        }
    }
}

fn folded(name: &str) -> Cow<'_, str> {
    if FOLDS_CASE { name.to_lowercase().into() } else { name.into() }
}

/// A manifest is a file like any other, and a damaged one must not lead outside OUT.
fn stays_inside(name: &str) -> bool {
    !name.is_empty() && Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
}
