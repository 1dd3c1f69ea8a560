//! OUT under its lock. A file is ours if it matches the manifest, the journal or what we would write now.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use super::journal::Journal;
use super::staging::{self, Staging};
use super::state::{self, Stamp, Watched};
use super::{FOLDS_CASE, MANIFEST, Manifest, atomic};
use crate::error::{Error, IoContext, Result};
use crate::paths::{Canonical, joined};

/// The folder in OUT for the lock, the journal and the cache.
pub const PRIVATE: &str = ".hipify";

pub struct Output {
    root: Canonical,
    force: bool,
    journal: Journal,
    /// By folded name: the name, and the hashes that make the file ours.
    owned: FxHashMap<String, (String, Vec<u64>)>,
    folders: Mutex<Folders>,
    conflicts: Mutex<Vec<String>>,
    _lock: File,
}

#[derive(Default)]
struct Folders {
    /// Those that are known to exist, each with where it is for now if it is being staged.
    known: FxHashMap<String, Option<Arc<Path>>>,
    staging: Staging,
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
            atomic::clear_temporary(&self.path(name));
        }
        Ok(())
    }

    fn path(&self, name: &str) -> PathBuf {
        joined(self.root.as_path(), &if cfg!(windows) { name.replace('/', "\\").into() } else { Cow::from(name) })
    }

    /// A file that is in the way is left alone, and [`Self::conflicts`] names it.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<Written> {
        let (hash, (folder, last)) = (xxh3_64(bytes), name.rsplit_once('/').unwrap_or(("", name)));
        if let Some(staged) = self.make_folder(folder)? {
            let written = File::create_new(joined(&staged, last))
                .and_then(|mut file| file.write_all(bytes).and_then(|()| file.metadata()));
            let metadata = written.map_err(|cause| Error::io("write", &self.path(name), &cause))?;
            return Ok(Written { hash, changed: true, stamp: Stamp::of(&metadata) });
        }
        let path = self.path(name);
        if let Ok(found) = fs::symlink_metadata(&path) {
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
        self.journal.add([(name, hash)])?;
        Ok(Written { hash, changed: true, stamp: Stamp::of(&atomic::write(&path, bytes)?) })
    }

    fn is_ours(&self, name: &str, hash: u64) -> bool {
        self.owned.get(&*folded(name)).is_some_and(|(_, hashes)| hashes.contains(&hash))
    }

    /// Gives where the folder is until [`Self::publish`], if that is not its place.
    pub fn make_folder(&self, name: &str) -> Result<Option<Arc<Path>>> {
        self.folder(name, &mut self.folders.lock().unwrap_or_else(|held| held.into_inner()))
    }

    fn folder(&self, name: &str, folders: &mut Folders) -> Result<Option<Arc<Path>>> {
        if let Some(known) = folders.known.get(name).or(name.is_empty().then_some(&None)) {
            return Ok(known.clone());
        }
        let (path, (parent, last)) = (self.path(name), name.rsplit_once('/').unwrap_or(("", name)));
        let staged = match self.folder(parent, folders)?.map(|parent| parent.join(last)) {
            Some(inner) => fs::create_dir(&inner).map(|()| Some(inner)).context("create", &path)?,
            None => match fs::symlink_metadata(&path) {
                Ok(found) if found.is_dir() => None,
                Ok(found) if found.is_symlink() => {
                    let message =
                        format!("{} is a link, and writing through it could change files outside OUT", path.display());
                    return Err(Error::new(message, "remove the link, or choose another output folder"));
                }
                Ok(found) if !found.is_file() || !self.remove(name) => {
                    return Err(Error::io("create", &path, &ErrorKind::AlreadyExists.into()));
                }
                _ if staging::IS_USED => {
                    self.journal.add([(name, 0)]).and_then(|()| folders.staging.start(&path)).map(Some)?
                }
                _ => fs::create_dir(&path).map(|()| None).context("create", &path)?,
            },
        };
        Ok(folders.known.entry(name.to_owned()).or_insert(staged.map(Arc::from)).clone())
    }

    /// Puts the new folders in their places. Call it after the last write.
    pub fn publish(&mut self, manifest: &Manifest) -> Result<()> {
        self.journal.add(manifest.hashes())?;
        self.folders.get_mut().unwrap_or_else(|held| held.into_inner()).staging.publish()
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
        if self.owned.is_empty() {
            return (0, Vec::new());
        }
        let current: FxHashSet<_> = manifest.hashes().map(|(name, _)| folded(name)).collect();
        let stale: Vec<_> = self.owned.iter().filter(|(key, _)| !current.contains(&key[..])).collect();
        let (mut removed, mut kept) = (0, Vec::new());
        for (_, (name, hashes)) in stale {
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
            let _ = atomic::write_with(&self.state_path(), |file| watched.store(fingerprint, result, file));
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
