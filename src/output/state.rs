//! A cache that lets a run with nothing to do only `stat`. Losing it costs time and nothing else.

use std::fs::{self, Metadata};
use std::hash::{Hash, Hasher};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::paths::links::Destination;

/// A digest of the metadata that a change to a file changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    /// Of size, modification time and identity.
    content: u64,
    /// When it last changed, in nanoseconds. On Unix no program can set this back, but a rename moves it too.
    changed: u64,
}

impl Stamp {
    pub const MISSING: Self = Self { content: 0, changed: 0 };

    pub fn of(metadata: &Metadata) -> Self {
        let modified = metadata.modified().map_or(0, nanoseconds);
        #[cfg(unix)]
        let (identity, changed) = {
            use std::os::unix::fs::MetadataExt;
            (
                metadata.ino(),
                (metadata.ctime() as u64).wrapping_mul(1_000_000_000).wrapping_add(metadata.ctime_nsec() as u64),
            )
        };
        #[cfg(not(unix))]
        let (identity, changed) = (metadata.created().map_or(0, nanoseconds) * u64::from(metadata.is_dir()), modified);
        let parts = [metadata.len(), modified, identity].map(u64::to_le_bytes);
        Self { content: xxh3_64(parts.as_flattened()), changed }
    }

    pub fn at(path: &Path) -> Self {
        fs::metadata(path).map_or(Self::MISSING, |metadata| Self::of(&metadata))
    }

    /// Whether it changed after this time, and not in the future.
    pub fn is_since(self, time: SystemTime) -> bool {
        nanoseconds(time) < self.changed && self.changed <= nanoseconds(SystemTime::now())
    }

    fn digest(self) -> u64 {
        self.content ^ self.changed
    }
}

fn nanoseconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as u64)
}

/// What a run saw at a path.
#[derive(Debug, Clone)]
pub enum Sight {
    /// Of a file that it read, or a folder that it listed.
    Stamp(Stamp),
    /// Of a path that it followed, through however many links, or found missing.
    Destination(Option<Destination>),
}

/// What a path's digest covers.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum Kind {
    Input,
    /// Not the time of change, which its rename moved.
    Output,
    Destination,
}

impl Kind {
    fn digest_now(self, path: &Path) -> u64 {
        match self {
            Self::Input => Stamp::at(path).digest(),
            Self::Output => Stamp::at(path).content,
            Self::Destination => digest(Destination::of(path)),
        }
    }
}

pub fn digest(value: impl Hash) -> u64 {
    let mut hasher = Xxh3::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The files and folders that a result depends on.
pub struct Watched {
    /// Paths, each ended by `\0`.
    paths: String,
    /// One for each.
    digests: Vec<(u64, Kind)>,
    started: u64,
    reliable: bool,
}

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    fingerprint: u64,
    paths: &'a str,
    digests: Vec<(u64, Kind)>,
}

/// The file starts with this, and ends with a hash of all before that.
const MAGIC: &[u8] = b"hipify-rs state 2\n";

impl Default for Watched {
    /// Make it before reading anything.
    fn default() -> Self {
        Self { paths: String::new(), digests: Vec::new(), started: nanoseconds(SystemTime::now()), reliable: true }
    }
}

impl Watched {
    /// Makes room for paths of so many bytes in all.
    pub fn reserve(&mut self, bytes: usize) {
        self.paths.reserve(bytes);
    }

    pub fn input(&mut self, path: &Path, stamp: Stamp) {
        // A second change within one tick of the file system's clock would leave the stamp as it is.
        let tick = if stamp.changed.is_multiple_of(1_000_000_000) {
            Duration::from_secs(2)
        } else {
            Duration::from_millis(if cfg!(windows) { 20 } else { 10 })
        };
        self.reliable &= stamp.changed.saturating_add(tick.as_nanos() as u64) < self.started;
        self.add(path, (stamp.digest(), Kind::Input));
    }

    pub fn saw(&mut self, path: &Path, sight: &Sight) {
        match sight {
            Sight::Stamp(stamp) => self.input(path, *stamp),
            Sight::Destination(destination) => self.add(path, (digest(destination), Kind::Destination)),
        }
    }

    pub(super) fn output(&mut self, path: &Path, stamp: Stamp) {
        self.add(path, (stamp.content, Kind::Output));
    }

    fn add(&mut self, path: &Path, digest: (u64, Kind)) {
        self.reliable &= path.to_str().inspect(|text| self.paths.extend([text, "\0"])).is_some();
        self.digests.push(digest);
    }

    /// Whether the stamps can be trusted to show a change.
    pub fn is_reliable(&self) -> bool {
        self.reliable
    }

    /// Streams the cache out, because megabytes of fresh memory would cost more than the writing.
    pub fn store(self, fingerprint: u64, result: &impl Serialize, file: impl Write) -> io::Result<()> {
        let mut file = BufWriter::with_capacity(64 << 10, Summed(file, Xxh3::new()));
        file.write_all(MAGIC)?;
        let stored = Stored { fingerprint, paths: &self.paths, digests: self.digests };
        postcard::to_io(&(stored, result), &mut file).map_err(io::Error::other)?;
        let Summed(mut file, sum) = file.into_inner().map_err(io::IntoInnerError::into_error)?;
        file.write_all(&sum.digest().to_le_bytes())
    }
}

/// Hashes what passes through it.
struct Summed<W>(W, Xxh3);

impl<W: Write> Write for Summed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&length| self.1.update(&bytes[..length]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// The stored result, if nothing that it depends on has changed.
pub fn recall<T: DeserializeOwned + Send>(bytes: &[u8], fingerprint: u64) -> Option<T> {
    let (bytes, _) = bytes.split_last_chunk().filter(|(bytes, sum)| xxh3_64(bytes).to_le_bytes() == **sum)?;
    let (stored, rest) = postcard::take_from_bytes::<Stored>(bytes.strip_prefix(MAGIC)?).ok()?;
    if stored.fingerprint != fingerprint {
        return None;
    }
    let watched: Vec<_> = stored.paths.split('\0').zip(stored.digests).collect();
    let is_same = |&(path, (digest, kind)): &(&str, (u64, Kind))| digest == kind.digest_now(path.as_ref());
    let (same, result) =
        rayon::join(|| watched.par_iter().with_min_len(64).all(is_same), || postcard::from_bytes(rest).ok());
    result.filter(|_| same)
}
