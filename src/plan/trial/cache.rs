//! A project's folder in the user's cache: its translations, and each compile's errors. Losing it costs only time.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::job::Job;
use super::messages::Message;
use crate::config::Settings;
use crate::error::{IoContext, Result};
use crate::host;
use crate::output::{self, Stamp, Watched, digest};
use crate::paths::{Canonical, with_forward_slashes};

/// Its number is the format of all that it holds.
const FOLDER: &str = "check-1";
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);

pub struct Cache {
    pub folder: Canonical,
    /// What errors are read and stored by.
    program: Option<(u64, SystemTime)>,
    _lock: File,
}

impl Cache {
    /// Waits while another run works on the same project.
    pub fn open(project: &[&Path]) -> Result<Self> {
        let all = host::cache_folder()?.join(FOLDER);
        let path = all.join(format!("{:016x}", digest(project)));
        let lock = host::lock_folder(&path)?;
        let _ = lock.set_modified(SystemTime::now());
        let is_old = |lock: &File| Some(lock.metadata().ok()?.modified().ok()?.elapsed().ok()? > KEPT_FOR);
        for other in fs::read_dir(&all).into_iter().flatten().flatten().map(|entry| entry.path()) {
            if File::open(other.join("lock")).is_ok_and(|lock| is_old(&lock) == Some(true) && lock.try_lock().is_ok()) {
                let _ = fs::remove_dir_all(other);
            }
        }
        // A run that was killed leaves its objects.
        let _ = fs::remove_dir_all(path.join("scratch"));
        for folder in ["scratch", "results"].map(|name| path.join(name)) {
            fs::create_dir_all(&folder).context("create", &folder)?;
        }
        output::write_if_changed(&path.join("empty.h"), b"")?;
        let program = std::env::current_exe().ok().and_then(|program| host::identity(&program));
        Ok(Self { folder: Canonical::existing(&path).context("read", &path)?, program, _lock: lock })
    }

    /// It stays the same when sources come and go.
    pub fn mirror_for(&self, settings: &Settings) -> Canonical {
        let Settings { include_dirs, defines, undefines, force_includes, target, .. } = settings;
        let folders: Vec<_> = include_dirs.iter().map(Canonical::as_path).collect();
        self.folder.child(format!("{:016x}", digest((folders, defines, undefines, force_includes, target))))
    }

    pub fn scratch(&self) -> Result<tempfile::TempDir> {
        let folder = self.folder.as_path().join("scratch");
        tempfile::tempdir_in(&folder).context("create a folder in", &folder)
    }

    pub fn empty_file(&self) -> String {
        with_forward_slashes(&self.folder.as_path().join("empty.h"))
    }

    pub fn entry(&self, job: &Job, out: &Canonical, fingerprint: u64) -> Entry {
        let name = digest((out.as_path(), &job.file, &job.tool.program, &job.tool.flags));
        Entry {
            file: self.folder.as_path().join(format!("results/{name:016x}")),
            fingerprint: digest((fingerprint, self.program)),
            out: out.clone(),
            unit: job.file.clone(),
        }
    }
}

/// The place of one compile's result.
pub struct Entry {
    file: PathBuf,
    fingerprint: u64,
    out: Canonical,
    unit: String,
}

impl Entry {
    pub fn recall(&self) -> Option<Vec<Message>> {
        output::recall(&fs::read(&self.file).ok()?, self.fingerprint)
    }

    /// `watched` was made before the compile, so nothing is kept of a file that changed meanwhile.
    pub fn remember(&self, mut watched: Watched, headers: &[String], errors: &[Message]) {
        let files: BTreeSet<_> = headers.iter().chain([&self.unit]).map(|name| self.out.as_path().join(name)).collect();
        // A quoted include is looked for beside its file first. The fingerprint has the names in OUT.
        let outside = files.iter().filter(|file| !path_clean::clean(file).starts_with(&self.out));
        let folders: BTreeSet<_> = outside.filter_map(|file| file.parent()).collect();
        files.iter().map(PathBuf::as_path).chain(folders).for_each(|path| watched.input(path, Stamp::at(path)));
        let mut bytes = Vec::new();
        if watched.is_reliable() && watched.store(self.fingerprint, &errors, &mut bytes).is_ok() {
            let _ = output::write_if_changed(&self.file, &bytes);
        }
    }
}
