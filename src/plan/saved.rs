//! What ninja needs in order to plan again: the command line, and what the environment had chosen.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::STATE;
use super::spec::Choices;
use crate::error::{Error, IoContext, Result};
use crate::paths::{Canonical, with_forward_slashes};

const FORMAT: u32 = 1;
/// Stands for the folder that holds both the checkout and OUT, which may move. No argument can hold this character.
const ROOT: &str = "\0";

#[derive(Debug, Serialize, Deserialize)]
pub struct Saved {
    format: u32,
    /// Both as OUT sees them.
    folder: String,
    root: Option<String>,
    args: Vec<String>,
    pub choices: Choices,
    pub depth: usize,
}

impl Saved {
    pub fn path() -> String {
        format!("{STATE}/request.json")
    }

    /// `args` were given in `folder`.
    pub fn new(args: &[String], folder: String, root: Option<(&Canonical, String)>, choices: Choices, depth: usize) -> Self {
        let prefix = root.as_ref().map(|(root, _)| with_forward_slashes(root.as_path()));
        let movable = |arg: &String| match prefix.as_ref().and_then(|prefix| arg.split_once(prefix.as_str())) {
            Some((option, rest)) if !option.contains('/') && (rest.is_empty() || rest.starts_with('/')) => {
                format!("{option}{ROOT}{rest}")
            }
            _ => arg.clone(),
        };
        let args = args.iter().map(movable).collect();
        Self { format: FORMAT, folder, root: root.map(|(_, spelled)| spelled), args, choices, depth }
    }

    pub fn read(out: &Canonical) -> Result<Self> {
        let path = out.as_path().join(Self::path());
        let saved = serde_json::from_slice::<Self>(&std::fs::read(&path).context("read", &path)?).ok();
        saved.filter(|saved| saved.format == FORMAT).ok_or_else(|| {
            let message = format!("{} is damaged, or is from another version of hipify-rs", path.display());
            Error::new(message, "run `hipify-rs plan` or `hipify-rs build` again")
        })
    }

    /// The folder to run in, and the arguments.
    pub fn command(&self, out: &Canonical) -> (PathBuf, Vec<String>) {
        let locate = |path: &str| path_clean::clean(out.as_path().join(Path::new(path)));
        let root = self.root.as_deref().map_or(String::new(), |root| with_forward_slashes(&locate(root)));
        (locate(&self.folder), self.args.iter().map(|arg| arg.replace(ROOT, &root)).collect())
    }
}
