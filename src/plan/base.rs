//! Where the paths of a command line start.

use std::path::{Component, Path, PathBuf};

use crate::paths::WorkingFolder;

#[derive(Debug, Clone, Default)]
pub struct Base {
    folder: PathBuf,
    /// As [`WorkingFolder::alias`].
    pub alias: Option<PathBuf>,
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

    /// The same, now that the folder `old` is at `new`.
    pub fn moved(self, old: PathBuf, new: PathBuf) -> Self {
        Self { moved: (old != new).then_some((old, new)), ..self }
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
