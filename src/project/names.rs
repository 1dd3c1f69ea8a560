//! Each output's name must be its own, and must not be a source's.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::Mode;
use super::tree::File;
use crate::config::Settings;
use crate::error::{Error, Result};
use crate::output::{FOLDS_CASE, MANIFEST};
use crate::paths::{Canonical, is_reserved_on_windows};

pub struct Outputs<'a> {
    /// OUT, if sources lie in it.
    around_sources: Option<&'a Canonical>,
    sources: &'a [PathBuf],
    claimed: FxHashMap<String, File>,
    checked: bool,
}

impl<'a> Outputs<'a> {
    pub fn new(settings: &'a Settings, mode: Mode) -> Self {
        let holds_sources = |out: &&Canonical| settings.sources.iter().any(|source| source.starts_with(out));
        let around_sources = settings.output.as_ref().filter(|_| mode == Mode::Mirror).filter(holds_sources);
        Self {
            around_sources,
            sources: &settings.sources,
            claimed: FxHashMap::default(),
            checked: mode != Mode::Report,
        }
    }

    pub fn claim(&mut self, file: &File) -> Result<()> {
        if !self.checked {
            return Ok(());
        }
        let (output, source) = (&file.output()[..], std::cell::LazyCell::new(|| file.path()));
        if let Some(path) = self.around_sources.map(|out| out.as_path().join(output))
            && (path == *source || self.sources.iter().any(|source| path.starts_with(source)))
        {
            let message = format!(
                "the translation of {} would be written among the sources, as {}",
                source.display(),
                path.display()
            );
            return Err(Error::new(message, "choose an output folder of its own, or pass --in-place"));
        }
        if output == MANIFEST || cfg!(windows) && output.split('/').any(is_reserved_on_windows) {
            let message = format!("the translation of {} would have the reserved name {output}", source.display());
            return Err(Error::new(message, "rename the source, or pass --exclude for it"));
        }
        match self.claimed.insert(if FOLDS_CASE { output.to_lowercase() } else { output.to_owned() }, file.clone()) {
            Some(other) => Err(Error::new(
                format!("{} and {} would both be translated to {output}", other.path().display(), source.display()),
                "rename one of them, or pass --exclude for it",
            )),
            None => Ok(()),
        }
    }
}
