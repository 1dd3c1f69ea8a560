//! All that a step's output depends on, absences too. ninja knows only the times of the files that were read, so it
//! misses a header that shadows another, a file that an older one replaces, and a new compiler.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, SystemTime};

use rayon::prelude::*;
use regex::bytes::Regex;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::words::{Named, variables};
use crate::error::{IoContext, Result};
use crate::output::{Manifest, Stamp, digest, hash_of, is_binary};
use crate::plan::graph::Graph;
use crate::plan::layout;
use crate::plan::memo::Memo;
use crate::role::Role;
use crate::{host, toolchain};

const FORMAT: u32 = 1;
/// A larger file is known by its size and time, and not by its bytes.
const MOST_HASHED: u64 = 256 << 10;

/// Paths are as OUT sees them.
#[derive(Default, Hash, Serialize, Deserialize)]
struct Dependencies {
    /// That of the command line.
    key: String,
    output: String,
    programs: Vec<String>,
    /// What was read, and where a library may have been.
    files: BTreeSet<String>,
    /// The folders in which the search for a header starts.
    starts: BTreeSet<String>,
    /// What `__has_include` may have asked for, and the includes that climb.
    asked: BTreeSet<String>,
    /// Whether a macro named one of those, so that it may be any header of the project.
    asks_by_macro: bool,
}

impl Dependencies {
    fn is_compile(&self) -> bool {
        !self.starts.is_empty()
    }
}

#[derive(Serialize, Deserialize)]
struct Receipt {
    format: u32,
    dependencies: Dependencies,
    /// Of those, and of what the disk held for them.
    digest: u64,
}

/// A folder's names, by their lower case, which is all that some file systems tell apart.
type Listing = FxHashMap<String, Vec<String>>;

/// Either side may have thousands of names, so it goes through the shorter.
fn among<'a>(listing: &'a Listing, wanted: &FxHashSet<String>) -> impl Iterator<Item = &'a String> + use<'a> {
    let found: Vec<_> = if listing.len() < wanted.len() {
        listing.iter().filter(|(name, _)| wanted.contains(*name)).map(|(_, names)| names).collect()
    } else {
        wanted.iter().filter_map(|name| listing.get(name)).collect()
    };
    found.into_iter().flatten()
}

/// OUT and the world around it. Each file and folder is read once, however many steps depend on it.
pub struct Disk<'a> {
    out: &'a Path,
    files: Memo<String, Option<u64>>,
    listings: Memo<String, Arc<Listing>>,
    programs: Memo<String, Option<(u64, SystemTime)>>,
    headers: Memo<(), u64>,
}

impl<'a> Disk<'a> {
    pub fn at(out: &'a Path) -> Self {
        let (files, listings, programs, headers) = Default::default();
        Self { out, files, listings, programs, headers }
    }

    /// Whether the command with this key would make the output as it is.
    pub fn is_current(&self, output: &str, key: &str) -> bool {
        let Ok(bytes) = fs::read(self.out.join(layout::receipt(output))) else { return false };
        postcard::from_bytes::<Receipt>(&bytes).is_ok_and(|Receipt { format, dependencies, digest }| {
            format == FORMAT
                && dependencies.key == key
                && self.digest(&dependencies, &self.candidates(&dependencies)) == digest
        })
    }

    /// Makes ninja run each step of the graph that is not current.
    pub fn void_stale(&self, graph: &Graph) {
        let steps: Vec<_> = graph.steps().map(|(output, command)| (output, command.key())).collect();
        steps
            .par_iter()
            .filter(|(output, key)| !self.is_current(output, key))
            .for_each(|(output, _)| self.void(output));
    }

    /// ninja runs a step whose receipt is missing.
    pub fn void(&self, output: &str) {
        let _ = fs::remove_file(self.out.join(layout::receipt(output)));
    }

    /// Writes the receipt of a step that began at `start`, unless something that it read has changed since.
    pub fn certify(&self, output: &str, key: &str, named: Named, headers: &[String], start: SystemTime) -> Result<()> {
        let Named { programs, mut files, libraries, starts } = named;
        let has_changed = |file: &String| Stamp::at(&self.out.join(file)).is_since(start);
        // Those are the step's own doing.
        files.retain(|file| !has_changed(file));
        let is_output = |file: &String| same_file::is_same_file(self.out.join(file), self.out.join(output));
        files.extend(libraries.into_iter().filter(|file| !is_output(file).unwrap_or(false)));
        files.extend(headers.iter().cloned());
        files.remove(output);
        let mut dependencies =
            Dependencies { key: key.into(), output: output.into(), programs, files, starts, ..Default::default() };
        if dependencies.is_compile() {
            self.add_searches(&mut dependencies);
        }
        let candidates = self.candidates(&dependencies);
        let digest = self.digest(&dependencies, &candidates);
        if dependencies.files.union(&candidates).any(has_changed) {
            return Ok(());
        }
        let receipt = Receipt { format: FORMAT, digest, dependencies };
        let (path, bytes) = (self.out.join(layout::receipt(output)), postcard::to_stdvec(&receipt).unwrap_or_default());
        path.parent().iter().try_for_each(|folder| fs::create_dir_all(folder).context("create", folder))?;
        // To ninja it is an input of the step, and so must be older than the output.
        let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
        let dated = || fs::File::options().write(true).open(&path)?.set_modified(long_ago);
        fs::write(&path, bytes).and_then(|()| dated()).context("write", &path)
    }

    fn add_searches(&self, dependencies: &mut Dependencies) {
        static ASKS: LazyLock<Regex> = LazyLock::new(|| {
            // A macro may stand for `__has_include`, so any call on a name in quotes or angle brackets counts.
            let asked = r#"__has_include(?:_next)?\s*\(\s*(?:["<]([^">\n]+)|\w)|\([ \t]*["<]([\w./+-]+\.\w+)[">]"#;
            Regex::new(&format!(r#"(?-u){asked}|include[ \t]*["<](\.\./[^">\n]+)"#)).expect("a valid pattern")
        });
        for file in &dependencies.files {
            // A quoted include is first looked for beside its file. In OUT, it may also climb from there.
            let is_translation = Path::new(file).components().all(|part| matches!(part, Component::Normal(_)));
            let folders = Path::new(file).ancestors().skip(1).take(if is_translation { usize::MAX } else { 1 });
            dependencies.starts.extend(folders.map(|folder| folder.to_string_lossy().into_owned()));
            let text = fs::read(self.out.join(file)).unwrap_or_default();
            for found in ASKS.captures_iter(&text) {
                match found.iter().skip(1).flatten().next() {
                    Some(name) => _ = dependencies.asked.insert(String::from_utf8_lossy(name.as_bytes()).into_owned()),
                    None => dependencies.asks_by_macro |= is_translation,
                }
            }
        }
    }

    fn digest(&self, dependencies: &Dependencies, candidates: &BTreeSet<String>) -> u64 {
        let files: Vec<_> = dependencies.files.iter().map(|file| self.file(file)).collect();
        let identity = |name: &String| self.programs.get(name.clone(), || host::identity(&toolchain::which(name)?));
        let programs: Vec<_> = dependencies.programs.iter().map(identity).collect();
        let any_header = dependencies.asks_by_macro.then(|| self.headers());
        let variables: Vec<_> = variables(dependencies.is_compile()).iter().map(|name| host::var(name)).collect();
        // What was linked may have been stripped or signed since.
        let output = &dependencies.output;
        let made = if dependencies.is_compile() { self.file(output) } else { hash_of(&self.out.join(output)) };
        digest((dependencies, files, programs, candidates, any_header, variables, made))
    }

    fn file(&self, name: &str) -> Option<u64> {
        self.files.get(name.to_owned(), || {
            let path = self.out.join(name);
            let found = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
            let (size, time) = (found.len(), found.modified().ok()?);
            Some(if size > MOST_HASHED { digest((size, time)) } else { xxh3_64(&fs::read(path).ok()?) })
        })
    }

    /// Every file that a search may have found. The compiler does not say how the includes were spelled,
    /// so this takes each file below the starts whose path is made of the same names as one that was wanted.
    fn candidates(&self, dependencies: &Dependencies) -> BTreeSet<String> {
        let wanted = || dependencies.files.iter().chain(&dependencies.asked).map(|path| path.rsplit(['/', '\\']));
        let folded = |name: &str| name.to_ascii_lowercase();
        let files: FxHashSet<_> = wanted().filter_map(|mut parts| parts.next()).map(folded).collect();
        let folders: FxHashSet<_> = wanted().flat_map(|parts| parts.skip(1)).map(folded).collect();
        let deepest = wanted().map(Iterator::count).max().unwrap_or(0);
        let (mut seen, mut found) = (dependencies.starts.clone(), BTreeSet::new());
        let mut next = Vec::from_iter(seen.iter().cloned());
        // The depth ends a walk round a loop of links.
        for _ in 0..deepest {
            for folder in std::mem::take(&mut next) {
                let listing = self.listing(&folder);
                let path = |name: &String| if folder.is_empty() { name.clone() } else { format!("{folder}/{name}") };
                found.extend(among(&listing, &files).map(path).filter(|it| self.may_be_header(it, dependencies)));
                next.extend(among(&listing, &folders).map(path).filter(|it| seen.insert(it.clone())));
            }
        }
        for name in dependencies.asked.iter().filter(|name| name.starts_with("../")) {
            let places = dependencies.starts.iter().map(|start| Path::new(start).join(name).display().to_string());
            found.extend(places.filter(|it| self.file(it).is_some()));
        }
        found
    }

    /// A program in OUT may well be called `array`.
    fn may_be_header(&self, name: &str, dependencies: &Dependencies) -> bool {
        dependencies.files.contains(name) || self.out.join(name).is_file() && !is_binary(&self.out.join(name))
    }

    fn listing(&self, folder: &str) -> Arc<Listing> {
        self.listings.get(folder.to_owned(), || {
            let entries = fs::read_dir(self.out.join(folder)).into_iter().flatten().flatten();
            let mut listing = Listing::default();
            for name in entries.filter_map(|entry| entry.file_name().into_string().ok()) {
                listing.entry(name.to_ascii_lowercase()).or_default().push(name);
            }
            listing.into()
        })
    }

    /// A digest of the names of the project's headers.
    fn headers(&self) -> u64 {
        self.headers.get((), || {
            let files = Manifest::read(self.out).unwrap_or_default().files;
            let is_header = |name: &&String| Role::of(name).is_none_or(|role| role == Role::Header);
            digest(files.iter().map(|entry| &entry.output).filter(is_header).collect::<Vec<_>>())
        })
    }
}
