//! Where a path leads.

use std::path::{Path, PathBuf};

use super::Canonical;

/// The kernel gives up at about this many too.
const MOST_LINKS: usize = 40;

/// What lies at the end of all links.
#[derive(Debug, Clone, Hash)]
pub struct Destination {
    pub path: Canonical,
    pub is_file: bool,
    pub is_folder: bool,
}

impl Destination {
    pub fn of(path: &Path) -> Option<Self> {
        let found = path.metadata().ok()?;
        Some(Self { path: Canonical::existing(path).ok()?, is_file: found.is_file(), is_folder: found.is_dir() })
    }
}

/// The places that a link leads to, one after the other. Each one's folder is canonical.
pub fn onward(link: &Path) -> Vec<PathBuf> {
    let next = |link: &Path| {
        let target = link.parent()?.join(link.read_link().ok()?);
        Some(Canonical::existing(target.parent()?).ok()?.as_path().join(target.file_name()?))
    };
    std::iter::successors(next(link), |link| next(link)).take(MOST_LINKS).collect()
}
