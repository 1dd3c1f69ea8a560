//! Each output's name must be its own, and must not be a source's.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::Mode;
use super::graph::Graph;
use crate::config::Settings;
use crate::error::{Error, Result};
use crate::mappings::flags;
use crate::output::{FOLDS_CASE, MANIFEST};
use crate::paths::{Canonical, is_reserved_on_windows};

pub struct Outputs<'a> {
    /// OUT, if sources lie in it.
    around_sources: Option<&'a Canonical>,
    sources: &'a [PathBuf],
    /// The node that has each name.
    claimed: FxHashMap<String, usize>,
    checked: bool,
}

impl<'a> Outputs<'a> {
    pub fn new(settings: &'a Settings, mode: Mode, expected: usize) -> Self {
        let holds_sources = |out: &&Canonical| settings.sources.iter().any(|source| source.starts_with(out));
        let around_sources = settings.output.as_ref().filter(|_| mode == Mode::Mirror).filter(holds_sources);
        Self {
            around_sources,
            sources: &settings.sources,
            claimed: FxHashMap::with_capacity_and_hasher(expected, Default::default()),
            checked: mode != Mode::Report,
        }
    }

    pub fn claim(&mut self, graph: &Graph, number: usize) -> Result<()> {
        if !self.checked {
            return Ok(());
        }
        let file = &graph.nodes[number].file;
        let (output, source) = (file.output(), std::cell::LazyCell::new(|| file.path()));
        if let Some(path) = self.around_sources.map(|out| out.as_path().join(&output))
            && (path == *source || self.sources.iter().any(|source| path.starts_with(source)))
        {
            let message = format!(
                "the translation of {} would be written among the sources, as {}",
                source.display(),
                path.display()
            );
            return Err(Error::new(message, "choose an output folder of its own, or pass --in-place"));
        }
        if output == MANIFEST || output == flags::FILE || cfg!(windows) && output.split('/').any(is_reserved_on_windows)
        {
            let message = format!("the translation of {} would have the reserved name {output}", source.display());
            return Err(Error::new(message, "rename the source, or pass --exclude for it"));
        }
        let other = *self.claimed.entry(if FOLDS_CASE { output.to_lowercase() } else { output }).or_insert(number);
        if other != number {
            let (other, output) = (graph.nodes[other].file.path(), file.output());
            let message = format!("{} and {} would both be translated to {output}", other.display(), source.display());
            return Err(Error::new(message, "rename one of them, or pass --exclude for it"));
        }
        Ok(())
    }
}
