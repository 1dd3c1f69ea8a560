//! All that decides a compile besides the files that it reads: the compiler, and which headers it could have found.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3;

use super::cache::Cache;
use super::job::Job;
use super::origin::Translations;
use crate::plan::command::strings;
use crate::plan::flags::Language;
use crate::plan::memo::Memo;
use crate::{host, toolchain};

/// Listing more below one include folder would cost more than a compile.
const MOST_NAMES: usize = 500_000;

#[derive(Clone, Copy)]
struct Probed {
    fingerprint: u64,
    is_gcc: bool,
}

#[derive(Default)]
pub struct Prober {
    tools: Memo<(usize, Vec<String>), Option<Probed>>,
    listings: Memo<PathBuf, Option<u64>>,
}

impl Prober {
    /// `None` if the compiler does not tell enough for its results to be kept.
    pub fn fingerprint(&self, job: &Job, translations: &Translations, cache: &Cache) -> Option<u64> {
        self.tools.get(key(job), || self.probe(job, translations, cache)).map(|it| it.fingerprint)
    }

    /// Whether its columns count characters, as GCC's do, and not bytes.
    pub fn counts_characters(&self, job: &Job) -> bool {
        self.tools.get(key(job), || None).is_some_and(|it| it.is_gcc)
    }

    /// Has the compiler say, of an empty file, what it runs and where it looks. That covers its variables too.
    fn probe(&self, job: &Job, translations: &Translations, cache: &Cache) -> Option<Probed> {
        let mut rest = strings(if job.tool.msvc { ["/E", "/Bv"] } else { ["-E", "-v"] });
        rest.extend((job.language == Language::Hip).then(|| "--offload-host-only".into()));
        rest.push(cache.empty_file());
        let outcome = job.execute(rest, None, &translations.out, cache.scratch().ok()?.path()).ok()?;
        let said = String::from_utf8_lossy(&outcome.stderr);
        let mut hasher = Xxh3::new();
        (key(job).1, &said, translations.names).hash(&mut hasher);

        let folders: Vec<PathBuf> = if job.tool.msvc {
            ["CL", "_CL_"].map(host::var).hash(&mut hasher);
            let named = job.tool.flags.iter().filter_map(|flag| flag.strip_prefix("-I")).map(PathBuf::from);
            named.chain(std::env::split_paths(&host::var("INCLUDE").unwrap_or_default())).collect()
        } else {
            let list = said.split_once("search starts here:")?.1.split_once("End of search list")?.0;
            list.lines().filter_map(|line| line.strip_prefix(' ')).map(PathBuf::from).collect()
        };
        let folders = folders.iter().map(|folder| translations.out.as_path().join(folder));
        for folder in folders.filter(|folder| !path_clean::clean(folder).starts_with(&translations.out)) {
            (&folder, self.listings.get(folder.clone(), || listing(&folder))?).hash(&mut hasher);
        }
        // The programs behind a wrapper, and any other file that a flag names.
        let words =
            said.split(['"', '\n']).chain(said.split_whitespace()).chain(job.tool.flags.iter().map(String::as_str));
        let named = words.map(|word| Path::new(word.trim().trim_start_matches('@'))).filter(|path| path.is_absolute());
        let programs = job.tool.program.iter().filter_map(toolchain::which);
        let files: BTreeSet<_> = named.map(Path::to_owned).chain(programs).filter(|path| path.is_file()).collect();
        files
            .iter()
            .filter(|file| !file.starts_with(&cache.folder))
            .for_each(|file| host::identity(file).hash(&mut hasher));
        Some(Probed { fingerprint: hasher.finish(), is_gcc: said.contains("\ngcc version ") })
    }
}

fn key(job: &Job) -> (usize, Vec<String>) {
    (job.mirror, [&job.tool.program[..], &job.tool.flags].concat())
}

/// A digest of the names below a folder. A header that was looked for in vain cannot appear without changing it.
fn listing(folder: &Path) -> Option<u64> {
    let entries = WalkDir::new(folder).follow_links(true).into_iter().filter_entry(|it| it.file_name() != ".git");
    let names = entries.flatten().map(|entry| xxhash_rust::xxh3::xxh3_64(entry.path().as_os_str().as_encoded_bytes()));
    let (count, sum) = names.take(MOST_NAMES).fold((0, 0u64), |(count, sum), name| (count + 1, sum.wrapping_add(name)));
    (count < MOST_NAMES).then_some(sum)
}
