//! File identity. Every path is canonical before it is compared or made relative.

pub mod links;
mod windows;
mod working;

use std::ffi::OsStr;
use std::fmt;
use std::io;
use std::path::{Component, Path, PathBuf};

pub use self::windows::is_reserved_on_windows;
pub use self::working::WorkingFolder;

/// An absolute path with no link, alias, `.` or `..` in it, so that equal files have equal paths.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Canonical(PathBuf);

impl Canonical {
    pub fn existing(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        match dunce::canonicalize(path) {
            Ok(real) => Ok(Self(plain(real))),
            Err(cause) if cfg!(windows) => Self::by_listing(path).ok_or(cause),
            Err(cause) => Err(cause),
        }
    }

    /// Some Windows drives, RAM disks among them, cannot tell a file's final path. Its folder's listing has its name.
    fn by_listing(path: &Path) -> Option<Self> {
        let path = plain(std::path::absolute(path).ok()?);
        if path.symlink_metadata().ok()?.is_symlink() {
            return None;
        }
        let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else {
            return Some(Self(path.as_os_str().to_ascii_uppercase().into()));
        };
        let parent = Self::existing(parent).ok()?;
        let mut names = parent.0.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
        Some(parent.child(names.find(|listed| listed.eq_ignore_ascii_case(name)).as_deref().unwrap_or(name)))
    }

    /// The path that a file or folder has, or will have once it is made.
    pub fn planned(path: impl AsRef<Path>) -> io::Result<Self> {
        let absolute = std::path::absolute(path)?;
        let mut missing = io::Error::from(io::ErrorKind::NotFound);
        for ancestor in absolute.ancestors() {
            match Self::existing(ancestor) {
                Ok(found) => {
                    let tail = absolute.strip_prefix(ancestor).unwrap_or(Path::new(""));
                    let whole = path_clean::clean(found.0.join(tail));
                    // Folding `..` may lead back to something that exists, and is a link.
                    let climbs = tail.components().any(|part| part == Component::ParentDir);
                    return if climbs { Self::planned(whole) } else { Ok(Self(whole)) };
                }
                Err(error) if error.kind() == io::ErrorKind::NotFound => missing = error,
                Err(error) => return Err(error),
            }
        }
        Err(missing)
    }

    /// An entry of this folder that the caller knows is no link. It is canonical without asking the disk.
    pub fn child(&self, name: impl AsRef<OsStr>) -> Self {
        Self(self.0.join(name.as_ref()))
    }

    pub fn parent(&self) -> Option<Self> {
        self.0.parent().map(|parent| Self(parent.to_owned()))
    }

    pub fn as_path(&self) -> &Path {
        &self.0
    }

    /// Whether `other` is this folder or lies below it.
    pub fn contains(&self, other: &Self) -> bool {
        other.0.starts_with(&self.0)
    }

    /// The deepest folder that holds both. Two drives have none.
    pub fn common_ancestor(&self, other: &Self) -> Option<Self> {
        self.0.ancestors().find(|ancestor| other.0.starts_with(ancestor)).map(|found| Self(found.to_owned()))
    }

    /// This path as seen from the folder `base`, with forward slashes: relative, or absolute across drives.
    pub fn spelled_from(&self, base: &Self) -> String {
        spelled_from(&self.0, base)
    }
}

/// [`Canonical::spelled_from`] for a path whose folder is canonical but whose last name may be a link.
pub fn spelled_from(path: &Path, base: &Canonical) -> String {
    let found = base.0.ancestors().enumerate().find_map(|(ups, shared)| Some((ups, path.strip_prefix(shared).ok()?)));
    match found {
        None => with_forward_slashes(path),
        Some((0, rest)) if rest.as_os_str().is_empty() => ".".to_owned(),
        Some((ups, rest)) => ("../".repeat(ups) + &with_forward_slashes(rest)).trim_end_matches('/').to_owned(),
    }
}

/// As [`Path::join`], with one allocation.
pub fn joined(folder: &Path, name: &str) -> PathBuf {
    let mut path = PathBuf::with_capacity(folder.as_os_str().len() + 1 + name.len());
    path.as_mut_os_string().push(folder);
    path.push(name);
    path
}

pub fn with_forward_slashes(path: &Path) -> String {
    let text = path.to_string_lossy();
    if cfg!(windows) { windows::with_forward_slashes(&text) } else { text.into_owned() }
}

/// The way from the file `from` to the file `to`, both relative to one folder and spelled with `/`.
pub fn between(from: &str, to: &str) -> String {
    let mut folder = from.rfind('/').map_or("", |slash| &from[..=slash]);
    let mut ups = String::with_capacity(32 + to.len());
    while !to.starts_with(folder) {
        folder = folder[..folder.len() - 1].rfind('/').map_or("", |slash| &folder[..=slash]);
        ups.push_str("../");
    }
    ups + &to[folder.len()..]
}

fn plain(path: PathBuf) -> PathBuf {
    path.to_str().filter(|_| cfg!(windows)).and_then(windows::without_verbatim_prefix).map_or(path, PathBuf::from)
}

impl AsRef<Path> for Canonical {
    fn as_ref(&self) -> &Path {
        &self.0
    }
}

impl fmt::Display for Canonical {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.display().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_way_between_two_files() {
        assert_eq!(between("k.hip", "a/b.h"), "a/b.h");
        assert_eq!(between("a/k.hip", "a/b.h"), "b.h");
        assert_eq!(between("a/b/k.hip", "a/bc/x.h"), "../bc/x.h");
        assert_eq!(between("a/b/k.hip", "x.h"), "../../x.h");
    }

    #[test]
    fn a_path_that_does_not_exist_yet_is_spelled_like_one_that_does() {
        let folder = tempfile::tempdir().unwrap();
        let root = Canonical::existing(folder.path()).unwrap();
        let planned = Canonical::planned(folder.path().join("new/../out/deep/")).unwrap();
        assert_eq!(planned.spelled_from(&root), "out/deep");
        assert_eq!(root.spelled_from(&planned), "../..");
        assert_eq!(root.spelled_from(&root), ".");
    }
}
