//! Whether two paths name one file, as a loader sees it.

use std::path::Path;

/// Linux's loader goes by inode, so hard links and bind mounts are one file too.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Identity(#[cfg(unix)] (u64, u64), #[cfg(not(unix))] crate::paths::Canonical);

impl Identity {
    /// `None` for what does not exist.
    #[cfg(unix)]
    pub fn of(path: &Path) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        path.metadata().ok().map(|it| Self((it.dev(), it.ino())))
    }

    #[cfg(not(unix))]
    pub fn of(path: &Path) -> Option<Self> {
        crate::paths::Canonical::existing(path).ok().map(Self)
    }
}
