//! What ninja needs in order to plan again: the command line, and what the environment had chosen.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::base::Base;
use super::layout::REQUEST;
use super::spec::Choices;
use crate::error::{Error, IoContext, Result};
use crate::paths::Canonical;

const FORMAT: u32 = 1;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Saved {
    pub format: u32,
    pub args: Vec<String>,
    /// Where they were given.
    pub folder: PathBuf,
    pub alias: Option<PathBuf>,
    pub config: Option<PathBuf>,
    /// The folder that holds the checkout and OUT, and the way to it from OUT.
    pub root: Option<(PathBuf, String)>,
    pub choices: Choices,
    pub first_torch_hipify: bool,
    pub depth: usize,
}

impl Saved {
    pub fn new() -> Self {
        Self { format: FORMAT, ..Self::default() }
    }

    pub fn read(out: &Canonical) -> Result<Self> {
        let path = out.as_path().join(REQUEST);
        let saved = serde_json::from_slice::<Self>(&std::fs::read(&path).context("read", &path)?).ok();
        saved.filter(|saved| saved.format == FORMAT).ok_or_else(|| {
            let message = format!("{} is damaged, or is from another version of hipify-rs", path.display());
            Error::new(message, "run `hipify-rs plan` or `hipify-rs build` again")
        })
    }

    pub fn to_json(&self) -> Result<Vec<u8>> {
        serde_json::to_vec(self).map_err(|cause| {
            Error::new(format!("cannot record the command line: {cause}"), "use paths that are valid Unicode")
        })
    }

    pub fn base(&self, out: &Canonical) -> Base {
        let mut base = Base::at(&self.folder);
        base.alias.clone_from(&self.alias);
        match &self.root {
            Some((old, way)) => base.moved(old.clone(), path_clean::clean(out.as_path().join(way))),
            None => base,
        }
    }
}
