//! What the project's headers declare, for the rules that look a name up. A header is read for that only once, and
//! only when a search gets as far as it.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::read::read_source;
use super::resolve::Search;
use super::tree::File;
use crate::lex::encoding;
use crate::preprocess::Include;
use crate::syntax::Summary;
use crate::translate::{self, Context};

/// Those that have been asked for in this run.
#[derive(Default)]
pub struct Summaries(Mutex<FxHashMap<PathBuf, Arc<OnceLock<Header>>>>);

struct Header {
    summary: Arc<Summary>,
    includes: Vec<File>,
}

/// One file's headers, breadth first.
pub struct Nearest {
    found: Vec<Arc<Summary>>,
    waiting: VecDeque<File>,
    seen: FxHashSet<PathBuf>,
}

impl Nearest {
    pub fn of(search: &Search, file: &File, direct: &[Include]) -> Self {
        let waiting = own_files(search, file, direct).into_iter().chain(search.forced.iter().cloned()).collect();
        Self { found: Vec::new(), waiting, seen: FxHashSet::from_iter([file.path()]) }
    }

    pub fn get(&mut self, search: &Search, context: &Context, nth: usize) -> Option<Arc<Summary>> {
        while self.found.len() <= nth {
            let file = self.waiting.pop_front()?;
            if self.seen.insert(file.path()) {
                let mut all = search.summaries.0.lock().unwrap_or_else(PoisonError::into_inner);
                let slot = all.entry(file.path()).or_default().clone();
                drop(all);
                let header = slot.get_or_init(|| read(search, context, &file));
                self.found.push(header.summary.clone());
                self.waiting.extend(header.includes.iter().cloned());
            }
        }
        self.found.get(nth).cloned()
    }
}

/// One that cannot be read declares nothing. Its own translation reports why.
fn read(search: &Search, context: &Context, file: &File) -> Header {
    let bytes = read_source(&file.path()).map(|(bytes, _)| bytes).unwrap_or_default();
    let summary = translate::summarize(context, &encoding::narrowed(&bytes));
    Header { includes: own_files(search, file, &summary.includes), summary: Arc::new(summary) }
}

fn own_files(search: &Search, from: &File, includes: &[Include]) -> Vec<File> {
    let located = includes.iter().filter_map(|include| search.locate(&from.folder, include));
    located.filter_map(|(file, start)| start.map(|_| file)).collect()
}
