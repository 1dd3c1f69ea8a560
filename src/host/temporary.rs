//! Files and folders that go if the user or the system ends this process.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError, RwLock};

/// Each with the number of its group.
static ALL: Mutex<Vec<(u64, PathBuf)>> = Mutex::new(Vec::new());
/// The ending takes this for good, and so waits for whatever must not be cut short.
static ALIVE: RwLock<()> = RwLock::new(());

/// A group of paths. Dropping it leaves them where they are.
pub struct Temporaries(u64);

impl Default for Temporaries {
    fn default() -> Self {
        static NEXT: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(0);
        Self(NEXT.fetch_add(1, std::sync::atomic::Ordering::Relaxed))
    }
}

impl Temporaries {
    /// `make` creates it. They are removed in this order.
    pub fn add<T>(&self, path: &Path, make: impl FnOnce() -> T) -> T {
        uninterrupted(|| {
            all().push((self.0, path.to_owned()));
            make()
        })
    }

    /// Does something that makes them permanent, or that removes them, with no ending in between.
    pub fn settle<T>(&self, deed: impl FnOnce() -> T) -> T {
        uninterrupted(|| {
            all().retain(|(group, _)| *group != self.0);
            deed()
        })
    }
}

impl Drop for Temporaries {
    fn drop(&mut self) {
        self.settle(|| ());
    }
}

/// An ending waits for this. Calls must not be nested.
pub fn uninterrupted<T>(deed: impl FnOnce() -> T) -> T {
    static WATCH: Once = Once::new();
    WATCH.call_once(|| super::signals::before_ending(remove_all));
    let _alive = ALIVE.read().unwrap_or_else(PoisonError::into_inner);
    deed()
}

fn all() -> MutexGuard<'static, Vec<(u64, PathBuf)>> {
    ALL.lock().unwrap_or_else(PoisonError::into_inner)
}

fn remove_all() {
    std::mem::forget(ALIVE.write());
    for (_, path) in all().iter() {
        // Other threads and children may still be writing in a folder.
        let _ = fs::remove_file(path).is_ok() || (0..20).any(|_| !path.exists() || fs::remove_dir_all(path).is_ok());
    }
}
