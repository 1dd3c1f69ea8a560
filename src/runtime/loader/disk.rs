//! The files that a loader can see: the real ones, and a wheel's as if it were installed.

use std::cell::RefCell;
use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::runtime::binary::{self, Binary, Unreadable};
use crate::runtime::identity::Identity;
use crate::runtime::wheel::Wheel;
use crate::toolchain::entries;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum FileId {
    Real(Identity),
    Member(PathBuf),
}

type Reading = Result<Rc<Binary>, Unreadable>;

#[derive(Default)]
pub struct Disk {
    wheel: Option<Wheel>,
    read: RefCell<FxHashMap<Identity, Reading>>,
}

impl Disk {
    pub fn with(wheel: Wheel) -> Self {
        Self { wheel: Some(wheel), ..Self::default() }
    }

    pub fn wheel(&self) -> Option<&Wheel> {
        self.wheel.as_ref()
    }

    /// `None` when there is no such file, or the user may not open it: a loader goes on to the next place.
    pub fn open(&self, path: &Path) -> Option<(FileId, Reading)> {
        let path = self.settled(path);
        if let Some(member) = self.wheel().and_then(|wheel| wheel.members.get(&path)) {
            return Some((FileId::Member(path), Ok(member.binary.clone())));
        }
        let identity = Identity::of(&path)?;
        if let Some(known) = self.read.borrow().get(&identity) {
            return Some((FileId::Real(identity), known.clone()));
        }
        // Opening a pipe would wait for ever.
        let reading = match path.is_file().then(|| File::open(&path)) {
            None => Err(Unreadable("it is not a regular file".into())),
            Some(Err(cause)) if cause.kind() == ErrorKind::PermissionDenied => return None,
            Some(file) => file.map_err(Unreadable::from).and_then(|file| binary::read(&file)).map(Rc::new),
        };
        self.read.borrow_mut().insert(identity.clone(), reading.clone());
        Some((FileId::Real(identity), reading))
    }

    /// `name` in `folder`, spelled as it is there if only the letter case differs.
    pub fn ignoring_case(&self, folder: &Path, name: &str) -> PathBuf {
        let (folder, matches) = (self.settled(folder), |other: &str| other.eq_ignore_ascii_case(name));
        let mut members = self.wheel.iter().flat_map(|wheel| wheel.members.keys());
        let member = members.find(|it| it.parent() == Some(&folder) && matches(&file_name(it))).cloned();
        let exact = folder.join(name);
        let listed = || (!cfg!(windows) && !exact.exists()).then(|| entries(&folder, matches).pop()).flatten();
        member.or_else(listed).unwrap_or(exact)
    }

    /// A path for people: a wheel's file is named inside the wheel, and `..` is folded where that changes nothing.
    pub fn show(&self, path: &Path) -> String {
        let path = self.settled(path);
        if let Some(wheel) = self.wheel()
            && let Some(member) = wheel.members.get(&path)
        {
            return format!("{}/{}", wheel.path.display(), member.name);
        }
        let clean = path_clean::clean(&path);
        if Identity::of(&clean) == Identity::of(&path) { clean } else { path }.display().to_string()
    }

    /// A wheel's folders are not on the disk, so the disk cannot follow `..` out of them.
    fn settled(&self, path: &Path) -> PathBuf {
        let from_wheel = self.wheel().is_some_and(|wheel| path.starts_with(&wheel.site) || !path.exists());
        if from_wheel { path_clean::clean(path) } else { path.to_owned() }
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
