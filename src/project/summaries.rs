//! What the project's headers declare, for the rules that look a name up. A header is read for that only once, and
//! only if a file that includes it looks for something.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::reach::{Reach, Reached};
use super::read::read_source;
use super::resolve::{FileResolver, Search};
use super::tree::File;
use crate::lex::encoding;
use crate::preprocess::Include;
use crate::syntax::Summary;
use crate::translate::{self, Catalogue, Cataloguer, Context};

/// Those that have been asked for in this run.
#[derive(Default, Clone)]
pub struct Summaries(Arc<RwLock<Store>>);

/// Numbers and positions depend on the threads' timing, so no answer may show them.
#[derive(Default)]
struct Store {
    numbers: FxHashMap<PathBuf, usize>,
    headers: Vec<Arc<Header>>,
    /// A header has a position once it has been read, with all that it leads to.
    reach: Reach,
    /// By the hash of a name, the positions of the headers that declare it.
    declarers: FxHashMap<u64, Vec<usize>>,
}

struct Header {
    file: File,
    content: OnceLock<Content>,
}

struct Content {
    summary: Arc<Summary>,
    /// The headers' numbers.
    includes: Vec<usize>,
}

impl Summaries {
    fn store(&self) -> RwLockReadGuard<'_, Store> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn store_mut(&self) -> RwLockWriteGuard<'_, Store> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }

    fn number(&self, file: File) -> usize {
        let path = file.path();
        let Store { numbers, headers, .. } = &mut *self.store_mut();
        *numbers.entry(path).or_insert_with(|| {
            headers.push(Arc::new(Header { file, content: OnceLock::new() }));
            headers.len() - 1
        })
    }

    /// Reads these headers and all that they lead to, as far as no earlier search has, and gives them positions.
    fn complete(&self, search: &Search, context: &Context, starts: &[usize]) {
        let (mut waiting, mut new) = (starts.to_vec(), FxHashSet::default());
        while let Some(number) = waiting.pop() {
            let store = self.store();
            if store.reach.position(number).is_none() && new.insert(number) {
                let header = store.headers[number].clone();
                drop(store);
                waiting.extend(&header.content(search, context).includes);
            }
        }
        if new.is_empty() {
            return;
        }
        let Store { headers, reach, declarers, .. } = &mut *self.store_mut();
        let content = |number: usize| headers[number].content.get().expect("it was read");
        let placed = reach.files().len();
        reach.extend(starts.iter().copied(), |number| content(number).includes.iter().copied());
        for (position, &number) in reach.files().iter().enumerate().skip(placed) {
            content(number).summary.names().for_each(|name| declarers.entry(xxh3_64(name)).or_default().push(position));
        }
    }
}

impl Header {
    /// One that cannot be read declares nothing. Its own translation reports why.
    fn content(&self, search: &Search, context: &Context) -> &Content {
        self.content.get_or_init(|| {
            let bytes = read_source(&self.file.path()).map(|(bytes, _)| bytes).unwrap_or_default();
            let summary = translate::summarize(context, &encoding::narrowed(&bytes));
            Content { includes: own_headers(search, &self.file, &summary.includes), summary: Arc::new(summary) }
        })
    }
}

fn own_headers(search: &Search, from: &File, includes: &[Include]) -> Vec<usize> {
    let located = includes.iter().filter_map(|include| search.locate(&from.folder, include));
    located.filter_map(|(file, start)| start.map(|_| search.summaries.number(file))).collect()
}

/// Where a file's search starts.
fn first_headers(search: &Search, file: &File, direct: &[Include]) -> Vec<usize> {
    let forced = search.forced.iter().map(|file| search.summaries.number(file.clone()));
    own_headers(search, file, direct).into_iter().chain(forced).collect()
}

/// One file's headers, breadth first.
pub struct Nearest {
    /// The file's own number. A cycle may lead back to it.
    own: usize,
    found: Vec<Arc<Summary>>,
    waiting: VecDeque<usize>,
    seen: FxHashSet<usize>,
}

impl Nearest {
    pub fn of(search: &Search, file: &File, direct: &[Include]) -> Self {
        let (own, waiting) = (search.summaries.number(file.clone()), first_headers(search, file, direct).into());
        Self { own, found: Vec::new(), waiting, seen: FxHashSet::default() }
    }

    pub fn get(&mut self, search: &Search, context: &Context, nth: usize) -> Option<Arc<Summary>> {
        while self.found.len() <= nth {
            let number = self.waiting.pop_front()?;
            if self.seen.insert(number) {
                let header = search.summaries.store().headers[number].clone();
                let content = header.content(search, context);
                self.found.extend((number != self.own).then(|| content.summary.clone()));
                self.waiting.extend(&content.includes);
            }
        }
        self.found.get(nth).cloned()
    }
}

/// One file's headers, by what they declare.
struct Declarers {
    summaries: Summaries,
    included: Reached,
    /// The file's own position, if a cycle leads back to it.
    own: Option<usize>,
}

impl Cataloguer for FileResolver<'_, '_> {
    fn catalogue(&self, context: &Context, direct: &[Include]) -> Box<dyn Catalogue> {
        let (summaries, starts) = (&self.search.summaries, first_headers(self.search, self.file, direct));
        summaries.complete(self.search, context, &starts);
        let store = summaries.store();
        let included = store.reach.from(starts);
        let own = store.numbers.get(&self.file.path()).and_then(|&number| store.reach.position(number));
        let own = own.filter(|&position| included.count(&[position]) == 1);
        Box::new(Declarers { summaries: summaries.clone(), included, own })
    }
}

impl Catalogue for Declarers {
    fn count(&self, name: &[u8]) -> usize {
        let store = self.summaries.store();
        let Some(all) = store.declarers.get(&xxh3_64(name)) else { return 0 };
        self.included.count(all) - usize::from(self.own.is_some_and(|own| all.binary_search(&own).is_ok()))
    }

    fn declarers(&self, name: &[u8]) -> Vec<Arc<Summary>> {
        let store = self.summaries.store();
        let all = store.declarers.get(&xxh3_64(name)).into_iter().flat_map(|all| self.included.among(all));
        let others = all.filter(|&position| Some(position) != self.own);
        let contents = others.filter_map(|position| store.headers[store.reach.files()[position]].content.get());
        contents.map(|content| content.summary.clone()).collect()
    }
}
