//! `--include` and `--exclude`.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::error::{Error, Result};

#[derive(Debug, Clone, Default)]
pub struct Selection {
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    included: GlobSet,
    excluded: GlobSet,
}

impl Selection {
    pub fn new(include: Vec<String>, exclude: Vec<String>) -> Result<Self> {
        Ok(Self { included: globs(&include)?, excluded: globs(&exclude)?, include, exclude })
    }

    /// `spellings` name one file or folder from the different places that a user may have in mind.
    pub fn excludes(&self, spellings: &[&str]) -> bool {
        spellings.iter().any(|path| self.excluded.is_match(path))
    }

    pub fn includes(&self, spellings: &[&str]) -> bool {
        self.include.is_empty() || spellings.iter().any(|path| self.included.is_match(path))
    }

    pub fn is_everything(&self) -> bool {
        self.include.is_empty() && self.exclude.is_empty()
    }
}

/// As in `.gitignore`, a pattern with no slash matches at any depth, and a folder's match covers what is in it.
pub fn globs(patterns: &[String]) -> Result<GlobSet> {
    let bad = |cause: globset::Error| Error::new(cause.to_string(), "write a glob such as `tests/**` or `*_sm90.cu`");
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        let pattern = if cfg!(windows) { pattern.replace('\\', "/") } else { pattern.clone() };
        let pattern = pattern.trim_end_matches('/');
        let anywhere = if pattern.contains('/') { "" } else { "**/" };
        for below in ["", "/**"] {
            let whole = format!("{anywhere}{}{below}", pattern.trim_start_matches("./"));
            let mut glob = GlobBuilder::new(&whole);
            set.add(glob.literal_separator(true).case_insensitive(cfg!(windows)).build().map_err(bad)?);
        }
    }
    set.build().map_err(bad)
}
