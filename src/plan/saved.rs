//! What ninja needs in order to plan again: the command line, and what the environment had chosen.

use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::STATE;
use super::spec::Choices;
use crate::error::{Error, IoContext, Result};
use crate::paths::{Canonical, WorkingFolder};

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

    pub fn path() -> String {
        format!("{STATE}/request.json")
    }

    pub fn read(out: &Canonical) -> Result<Self> {
        let path = out.as_path().join(Self::path());
        let saved = serde_json::from_slice::<Self>(&std::fs::read(&path).context("read", &path)?).ok();
        saved.filter(|saved| saved.format == FORMAT).ok_or_else(|| {
            let message = format!("{} is damaged, or is from another version of hipify-rs", path.display());
            Error::new(message, "run `hipify-rs plan` or `hipify-rs build` again")
        })
    }

    pub fn base(&self, out: &Canonical) -> Base {
        let moved = self.root.as_ref().map(|(old, way)| (old.clone(), path_clean::clean(out.as_path().join(way))));
        let moved = moved.filter(|(old, new)| old != new);
        Base { folder: self.folder.clone(), alias: self.alias.clone(), moved }
    }
}

/// Where the paths of a command line start.
#[derive(Debug, Clone, Default)]
pub struct Base {
    folder: PathBuf,
    /// As [`WorkingFolder::alias`].
    pub(super) alias: Option<PathBuf>,
    /// A folder that has moved since the command was given, and its new place.
    moved: Option<(PathBuf, PathBuf)>,
}

impl Base {
    pub fn at(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), ..Self::default() }
    }

    pub fn working(here: &WorkingFolder) -> Self {
        Self { alias: here.alias.clone(), ..Self::at(here.real.as_path()) }
    }

    /// Where the paths of a file start that was written in this folder.
    pub fn start(&self) -> PathBuf {
        self.alias.clone().filter(|alias| alias.is_dir()).unwrap_or_else(|| self.locate(""))
    }

    pub fn locate(&self, spelled: impl AsRef<Path>) -> PathBuf {
        let spelled = spelled.as_ref();
        let stays = spelled.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        let path = self.alias.as_ref().filter(|_| !stays).unwrap_or(&self.folder).join(spelled);
        let Some((old, new)) = &self.moved else { return path };
        let path = path_clean::clean(path);
        path.strip_prefix(old).map_or_else(|_| path.clone(), |rest| new.join(rest))
    }
}
