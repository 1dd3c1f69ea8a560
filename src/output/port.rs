//! `--in-place` as a transaction. All new files are first made under other names, and a failure there changes nothing.
//! Then a record is put in place, and only renames remain. Whoever finds that record finishes them.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::ownership::{place, refuse_links, stays_inside};
use super::{Lock, MANIFEST, PRIVATE, atomic};
use crate::error::{Error, IoContext, Result};
use crate::host::Temporaries;
use crate::paths::spelled_from;

const FORMAT: u32 = 1;
/// The record's names in the private folder: while the files are being made, and from then on.
const DRAFT: &str = "port-draft.json";
const RECORD: &str = "port.json";

/// A file to write.
pub struct Change<'a> {
    pub target: PathBuf,
    pub text: &'a [u8],
    /// The file that gives way to it and stays as a backup, with what it held when it was read.
    pub source: Option<(&'a Path, &'a [u8])>,
}

#[derive(Serialize, Deserialize)]
struct Record {
    format: u32,
    steps: Vec<Step>,
    /// What the caller wants to say when all is done.
    report: serde_json::Value,
}

/// Names are relative to the locked folder.
#[derive(Serialize, Deserialize)]
struct Step {
    target: String,
    hash: u64,
    replaced: Option<Replaced>,
}

#[derive(Serialize, Deserialize)]
struct Replaced {
    source: String,
    backup: String,
    hash: u64,
}

/// The file that exists while a folder is half ported.
pub fn record_in(folder: &Path) -> PathBuf {
    folder.join(PRIVATE).join(RECORD)
}

pub fn unfinished(folder: &Path) -> Error {
    let message = format!("{} is half ported, because a run with --in-place was stopped", folder.display());
    Error::new(message, "run that command again to finish it")
}

/// The first of NAME.prehip, NAME.prehip.1 and so on that is free, or holds this text already.
pub fn backup_of(source: &Path, original: &[u8]) -> PathBuf {
    let numbered = |number: u32| {
        let mut name = source.as_os_str().to_owned();
        name.push(if number == 0 { ".prehip".to_owned() } else { format!(".prehip.{number}") });
        PathBuf::from(name)
    };
    let holds = |path: &Path| holds(path, xxh3_64(original));
    let serves = |path: &PathBuf| fs::symlink_metadata(path).map_or(true, |found| found.is_file() && holds(path));
    (0..).map(numbered).find(serves).expect("the numbers do not end")
}

pub fn apply(lock: &Lock, changes: &[Change], report: &impl Serialize) -> Result<()> {
    discard_draft(lock);
    if changes.is_empty() {
        return Ok(());
    }
    let name = |path: &Path| spelled_from(path, &lock.root);
    let replaced = |(source, original): (&Path, &[u8])| Replaced {
        source: name(source),
        backup: name(&backup_of(source, original)),
        hash: xxh3_64(original),
    };
    let step =
        |it: &Change| Step { target: name(&it.target), hash: xxh3_64(it.text), replaced: it.source.map(replaced) };
    let record =
        Record { format: FORMAT, steps: changes.iter().map(step).collect(), report: serde_json::json!(report) };
    let (draft, temporaries) = (lock.private(DRAFT), Temporaries::default());
    let prepare = || {
        let own = if lock.root.as_path().join(MANIFEST).exists() { draft.clone() } else { lock.private("") };
        temporaries.add(&own, || ());
        atomic::write(&draft, serde_json::json!(record).to_string().as_bytes())?;
        changes.iter().zip(&record.steps).try_for_each(|(change, step)| step.prepare(lock, change, &temporaries))?;
        record.steps.iter().try_for_each(|step| step.check(lock, "run the command again"))
    };
    let prepared = prepare();
    temporaries.settle(|| {
        let commit = |()| atomic::rename(&draft, &lock.private(RECORD)).context("write", &draft);
        prepared.and_then(commit).inspect_err(|_| discard_draft(lock))?;
        record.finish(lock)
    })
}

/// Finishes the port that was stopped in this folder, if one was, and gives its report. If somebody has begun to undo
/// that port, as with `git checkout` or `git clean`, the rest is undone too.
pub fn resume(lock: &Lock) -> Result<Option<serde_json::Value>> {
    let path = lock.private(RECORD);
    if !path.exists() {
        return Ok(None);
    }
    let record = Record::read(&path)?;
    if record.steps.iter().any(|step| step.is_undone(lock)) {
        record.steps.iter().try_for_each(|step| step.undo(lock))?;
        return fs::remove_file(&path).context("remove", &path).and(Ok(None));
    }
    let help = "move it away, run the command again, and then make your change in the ported file";
    record.steps.iter().try_for_each(|step| step.check(lock, help))?;
    record.finish(lock).and(Ok(Some(record.report)))
}

/// Removes all that a run made before it had changed anything.
fn discard_draft(lock: &Lock) {
    let draft = lock.private(DRAFT);
    for step in Record::read(&draft).iter().flat_map(|record| &record.steps) {
        step.names().for_each(|name| atomic::clear_temporary(&place(&lock.root, name)));
        let folders = step.target.rmatch_indices('/').map(|(slash, _)| place(&lock.root, &step.target[..slash]));
        folders.take_while(|folder| step.replaced.is_none() && fs::remove_dir(folder).is_ok()).for_each(drop);
    }
    atomic::clear_temporary(&draft);
    let _ = fs::remove_file(draft);
}

fn holds(path: &Path, hash: u64) -> bool {
    fs::read(path).is_ok_and(|held| xxh3_64(&held) == hash)
}

impl Record {
    fn read(path: &Path) -> Result<Self> {
        let record = serde_json::from_slice::<Self>(&fs::read(path).context("read", path)?).ok();
        let is_sound = |it: &Self| it.format == FORMAT && it.steps.iter().flat_map(Step::names).all(stays_inside);
        record.filter(is_sound).ok_or_else(|| {
            let message = format!("{} is damaged, or is from a later version of hipify-rs", path.display());
            Error::new(message, "upgrade hipify-rs; or delete that file, and give each NAME.prehip its name back")
        })
    }

    fn finish(&self, lock: &Lock) -> Result<()> {
        self.steps.iter().try_for_each(|step| step.finish(lock))?;
        fs::remove_file(lock.private(RECORD)).context("remove", lock.private(RECORD))
    }
}

impl Step {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.replaced.iter().flat_map(|it| [&it.source[..], &it.backup]).chain([&self.target[..]])
    }

    fn prepare(&self, lock: &Lock, change: &Change, temporaries: &Temporaries) -> Result<()> {
        let folder = self.target.rsplit_once('/').map_or("", |(folder, _)| folder);
        refuse_links(&lock.root, folder)?;
        let folder = place(&lock.root, folder);
        if !folder.exists() {
            temporaries.add(&folder, || fs::create_dir_all(&folder)).context("create", &folder)?;
        }
        let source = change.source.map(|(source, _)| fs::metadata(source).context("read", source)).transpose()?;
        let make = |name: &str, text: &[u8]| {
            let path = place(&lock.root, name);
            atomic::clear_temporary(&path);
            let temporary = atomic::temporary(&path);
            let mut file = temporaries.add(&temporary, || fs::File::create_new(&temporary)).context("write", &path)?;
            source.iter().try_for_each(|it| file.set_permissions(it.permissions())).context("write", &path)?;
            file.write_all(text).context("write", &path)
        };
        // A link's backup is a copy, because the file that it leads to may be ported too.
        if let Some(((_, original), replaced)) =
            change.source.filter(|it| it.0.is_symlink()).zip(self.replaced.as_ref())
        {
            make(&replaced.backup, original)?;
        }
        make(&self.target, change.text)
    }

    fn is_due(&self, lock: &Lock) -> bool {
        atomic::temporary(&place(&lock.root, &self.target)).exists()
    }

    /// Whether it is neither still to do nor done.
    fn is_undone(&self, lock: &Lock) -> bool {
        let original = self.replaced.as_ref().filter(|it| holds(&place(&lock.root, &it.source), it.hash));
        !self.is_due(lock) && (original.is_some() || !place(&lock.root, &self.target).exists())
    }

    /// A ported file that was edited since stays.
    fn undo(&self, lock: &Lock) -> Result<()> {
        self.names().for_each(|name| atomic::clear_temporary(&place(&lock.root, name)));
        let target = place(&lock.root, &self.target);
        let Some(replaced) = &self.replaced else { return Ok(()) };
        let [source, backup] = [&replaced.source, &replaced.backup].map(|name| place(&lock.root, name));
        let is_ported = holds(&target, self.hash);
        if (is_ported || !target.exists()) && (source == target || !source.exists()) && holds(&backup, replaced.hash) {
            atomic::rename(&backup, &source).context("write", &source)?;
        }
        if is_ported && source != target && source.exists() {
            fs::remove_file(&target).context("remove", &target)?;
        }
        Ok(())
    }

    /// Fails if the step is still to do, and would lose what somebody has written meanwhile.
    fn check(&self, lock: &Lock, help: &str) -> Result<()> {
        let at = |name: &str| place(&lock.root, name);
        let is_in_the_way = |name: &&str| {
            let Ok(found) = at(name).symlink_metadata() else { return false };
            match &self.replaced {
                Some(it) if it.source == *name && found.is_symlink() => false,
                Some(it) if it.source == *name || it.backup == *name => !holds(&at(name), it.hash),
                _ => true,
            }
        };
        let is_due = self.is_due(lock);
        match self.names().filter(|_| is_due).find(is_in_the_way) {
            Some(name) => Err(Error::new(format!("{} has changed since the port began", at(name).display()), help)),
            None => Ok(()),
        }
    }

    /// It may be stopped anywhere, and run again.
    fn finish(&self, lock: &Lock) -> Result<()> {
        let target = place(&lock.root, &self.target);
        if !self.is_due(lock) {
            return Ok(());
        }
        if let Some(replaced) = &self.replaced {
            let [source, backup] = [&replaced.source, &replaced.backup].map(|name| place(&lock.root, name));
            if atomic::temporary(&backup).exists() {
                atomic::rename(&atomic::temporary(&backup), &backup).context("write", &backup)?;
            }
            if source.is_symlink() || source.exists() && backup.exists() {
                fs::remove_file(&source).context("remove", &source)?;
            } else if source.exists() {
                atomic::rename(&source, &backup).context("write", &backup)?;
            }
        }
        atomic::rename(&atomic::temporary(&target), &target).context("write", &target)
    }
}
