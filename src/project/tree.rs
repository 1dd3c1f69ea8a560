//! Folders as they were listed once, and where each is mirrored. Whatever else a run wants to know of the disk it also
//! asks here, so that the cache learns of all that its result depends on.

use std::borrow::Cow;
use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use rustc_hash::FxHashMap;

use crate::output::{FOLDS_CASE, Sight, Stamp};
use crate::paths::links::Destination;
use crate::paths::{Canonical, with_forward_slashes};
use crate::translate::Role;

/// The folder in OUT for what lies outside SRC.
const EXTERNAL: &str = "_external/";

pub enum Kind {
    File,
    Folder(OnceLock<Arc<Folder>>),
    Link,
    /// A FIFO, a socket or a device.
    Special,
}

pub struct Entry {
    pub name: Arc<str>,
    pub kind: Kind,
}

pub struct Folder {
    pub path: Canonical,
    /// Relative to OUT, and empty or ending in `/`.
    pub mirror: String,
    /// Whether it is neither in the sources nor linked into them.
    pub is_outside: bool,
    pub stamp: Stamp,
    /// Sorted by [`key`].
    pub entries: Vec<Entry>,
    pub failure: Option<io::Error>,
    /// Names that are not Unicode, which no manifest can hold.
    pub unnameable: Vec<PathBuf>,
}

/// A file, at the place where it was named. For a link that is not where its target is.
#[derive(Clone)]
pub struct File {
    pub folder: Arc<Folder>,
    pub name: Arc<str>,
    pub is_link: bool,
}

impl File {
    pub fn path(&self) -> PathBuf {
        crate::paths::joined(self.folder.path.as_path(), &self.name)
    }

    pub fn identity(&self) -> Option<Canonical> {
        if self.is_link { Canonical::existing(self.path()).ok() } else { Some(self.folder.path.child(&*self.name)) }
    }

    pub fn output(&self) -> String {
        [&self.folder.mirror[..], &output_name(&self.name)].concat()
    }

    /// Equal for one entry of one folder.
    pub fn key(&self) -> (usize, Arc<str>) {
        (Arc::as_ptr(&self.folder) as usize, self.name.clone())
    }
}

pub fn output_name(name: &str) -> Cow<'_, str> {
    if name.ends_with(['u', 'U']) && Role::of(name) == Some(Role::Cuda) {
        [&name[..name.len() - 2], "hip"].concat().into()
    } else {
        name.into()
    }
}

fn key(name: &str) -> Cow<'_, str> {
    if FOLDS_CASE { name.to_lowercase().into() } else { name.into() }
}

impl Folder {
    fn list(path: Canonical, mirror: String, is_outside: bool) -> Self {
        let stamp = Stamp::at(path.as_path());
        let (mut entries, mut unnameable) = (Vec::new(), Vec::new());
        let listed = fs::read_dir(&path).and_then(|listing| {
            for entry in listing {
                let entry = entry?;
                let kind = match entry.file_type()? {
                    kind if kind.is_symlink() => Kind::Link,
                    kind if kind.is_dir() => Kind::Folder(OnceLock::new()),
                    kind if kind.is_file() => Kind::File,
                    _ => Kind::Special,
                };
                match entry.file_name().to_str() {
                    Some(name) => entries.push(Entry { name: name.into(), kind }),
                    None => unnameable.push(entry.path()),
                }
            }
            Ok(())
        });
        entries.sort_unstable_by(|a, b| key(&a.name).cmp(&key(&b.name)));
        Self { path, mirror, is_outside, stamp, entries, failure: listed.err(), unnameable }
    }

    pub fn entry(&self, name: &str) -> Option<&Entry> {
        let wanted = key(name);
        let first = self.entries.partition_point(|entry| key(&entry.name) < wanted);
        let mut same = self.entries[first..].iter().take_while(|entry| key(&entry.name) == wanted);
        same.clone().find(|entry| &*entry.name == name).or_else(|| same.next())
    }
}

pub struct Tree {
    /// The common parent of the sources.
    pub root: Canonical,
    /// The folders whose mirror is given: the sources, and the targets of links.
    anchors: FxHashMap<PathBuf, String>,
    folders: RwLock<FxHashMap<Canonical, Arc<Folder>>>,
    destinations: RwLock<FxHashMap<PathBuf, Option<Destination>>>,
    /// The files that were read, but not as sources.
    consulted: RwLock<Vec<(PathBuf, Stamp)>>,
}

impl Tree {
    pub fn new(root: Canonical) -> Self {
        let (anchors, folders, destinations, consulted) = Default::default();
        Self { root, anchors, folders, destinations, consulted }
    }

    pub fn destination(&self, path: &Path) -> Option<Destination> {
        if let Some(known) = self.destinations.read().unwrap_or_else(PoisonError::into_inner).get(path) {
            return known.clone();
        }
        let found = Destination::of(path);
        let mut all = self.destinations.write().unwrap_or_else(PoisonError::into_inner);
        all.entry(path.to_owned()).or_insert(found).clone()
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.destination(path).is_some()
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.destination(path).is_some_and(|found| found.is_file)
    }

    /// Call it before reading a file that is no source.
    pub fn consult(&self, path: &Path) {
        let stamp = Stamp::at(path);
        self.consulted.write().unwrap_or_else(PoisonError::into_inner).push((path.to_owned(), stamp));
    }

    /// Must come before that folder, or one below it, is first listed.
    pub fn anchor(&mut self, folder: &Canonical, mirror: String) {
        self.anchors.insert(folder.as_path().to_owned(), mirror);
    }

    /// The mirror of a folder that lies in the sources or is linked into them.
    pub fn inner_mirror(&self, folder: &Path) -> Option<String> {
        let (anchor, mirror) = folder.ancestors().find_map(|above| Some((above, self.anchors.get(above)?)))?;
        Some(joined(mirror, folder.strip_prefix(anchor).ok()?))
    }

    pub fn mirror_of(&self, folder: &Canonical) -> String {
        let path = folder.as_path();
        self.inner_mirror(path).unwrap_or_else(|| {
            match self
                .root
                .as_path()
                .ancestors()
                .enumerate()
                .find_map(|(ups, above)| Some((ups, path.strip_prefix(above).ok()?)))
            {
                Some((0, rest)) => joined(EXTERNAL, rest),
                Some((ups, rest)) => joined(&format!("{EXTERNAL}_up{ups}/"), rest),
                None => {
                    let drive =
                        path.components().next().map(|first| first.as_os_str().to_string_lossy()).unwrap_or_default();
                    let drive = drive.replace(|c: char| !c.is_alphanumeric(), "_");
                    let rest: PathBuf = path.components().filter(|part| matches!(part, Component::Normal(_))).collect();
                    joined(&format!("{EXTERNAL}_drive_{}/", drive.trim_matches('_')), &rest)
                }
            }
        })
    }

    pub fn folder(&self, path: &Canonical) -> Arc<Folder> {
        self.folder_with(path, || (self.mirror_of(path), self.inner_mirror(path.as_path()).is_none()))
    }

    /// Within SRC, the parent's mirror spares the search for an anchor.
    fn child(&self, parent: &Folder, name: &str) -> Arc<Folder> {
        let path = parent.path.child(name);
        let follows_parent = !parent.is_outside && !self.anchors.contains_key(path.as_path());
        if follows_parent {
            self.folder_with(&path, || ([&parent.mirror, name, "/"].concat(), false))
        } else {
            self.folder(&path)
        }
    }

    fn folder_with(&self, path: &Canonical, mirror: impl FnOnce() -> (String, bool)) -> Arc<Folder> {
        if let Some(known) = self.folders.read().unwrap_or_else(|held| held.into_inner()).get(path) {
            return known.clone();
        }
        let (mirror, is_outside) = mirror();
        let listed = Arc::new(Folder::list(path.clone(), mirror, is_outside));
        self.folders.write().unwrap_or_else(|held| held.into_inner()).entry(path.clone()).or_insert(listed).clone()
    }

    /// The folder that an entry is, or links to.
    pub fn subfolder(&self, parent: &Folder, entry: &Entry) -> Option<Arc<Folder>> {
        match &entry.kind {
            Kind::Folder(cached) => Some(cached.get_or_init(|| self.child(parent, &entry.name)).clone()),
            Kind::Link => {
                let target = self.destination(&parent.path.as_path().join(&*entry.name))?;
                target.is_folder.then(|| self.folder(&target.path))
            }
            _ => None,
        }
    }

    /// The file that the compiler opens for `name` in the folder `start`.
    pub fn find(&self, start: &Arc<Folder>, name: &str) -> Option<File> {
        if Path::new(name).has_root() {
            return self.file_at(&start.path.as_path().join(name));
        }
        let mut parts = name.split(|c| c == '/' || cfg!(windows) && c == '\\');
        let last = parts.next_back()?;
        let mut folder = Cow::Borrowed(start);
        for part in parts.filter(|part| !matches!(*part, "" | ".")) {
            folder = Cow::Owned(match part {
                ".." => folder.path.parent().map_or_else(|| folder.clone().into_owned(), |parent| self.folder(&parent)),
                _ => self.subfolder(&folder, folder.entry(part)?)?,
            });
        }
        self.file_in(&folder, last)
    }

    pub fn file_at(&self, path: &Path) -> Option<File> {
        self.file_in(&self.folder(&self.destination(path.parent()?)?.path), path.file_name()?.to_str()?)
    }

    /// All that it has learnt from the disk.
    pub fn seen(&self) -> Vec<(PathBuf, Sight)> {
        let folders = self.folders.read().unwrap_or_else(PoisonError::into_inner);
        let consulted = self.consulted.read().unwrap_or_else(PoisonError::into_inner);
        let destinations = self.destinations.read().unwrap_or_else(PoisonError::into_inner);
        let listed = folders.values().map(|folder| (folder.path.as_path().to_owned(), folder.stamp));
        let stamps = listed.chain(consulted.iter().cloned()).map(|(path, stamp)| (path, Sight::Stamp(stamp)));
        stamps.chain(destinations.iter().map(|(path, it)| (path.clone(), Sight::Destination(it.clone())))).collect()
    }

    fn file_in(&self, folder: &Arc<Folder>, name: &str) -> Option<File> {
        let on_disk = || self.is_file(&folder.path.as_path().join(name));
        let (name, is_link) = match folder.entry(name) {
            Some(Entry { name, kind: Kind::File }) => (name.clone(), false),
            Some(Entry { name, kind: Kind::Link }) if on_disk() => (name.clone(), true),
            // A folder may let us in and still not let us list it.
            None if folder.failure.is_some() && on_disk() => (name.into(), true),
            _ => return None,
        };
        Some(File { folder: folder.clone(), name, is_link })
    }
}

fn joined(mirror: &str, rest: &Path) -> String {
    if rest.as_os_str().is_empty() { mirror.to_owned() } else { format!("{mirror}{}/", with_forward_slashes(rest)) }
}
