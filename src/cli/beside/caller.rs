//! Questions to `hipify_rs._beside`. Each is a line of JSON, `[name, details]`, and so is its answer.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::cli::print;
use crate::error::{Error, IoContext, Result};

/// Its paths are absolute, and spelled as the caller wants them back.
#[derive(Deserialize)]
pub struct Request {
    pub root: PathBuf,
    pub sources: Vec<PathBuf>,
    pub flags: Vec<String>,
    pub skips_unchanged: bool,
    /// Whether the sources are only copies, and so may be replaced.
    pub is_copy: bool,
}

#[derive(Deserialize)]
pub struct Wish {
    /// Whether the file is to be translated if another includes it.
    pub takes: bool,
    pub output: PathBuf,
}

/// A source, the file to compile in its place, and torch's words for what happened.
pub type Outcome<'a> = (&'a Path, Option<&'a Path>, &'static str);

pub fn request() -> Result<Request> {
    ask("request", ())
}

/// One for each source, in order.
pub fn wishes(sources: &[PathBuf]) -> Result<Vec<Wish>> {
    ask("wishes", sources)
}

/// The caller makes a new file's folder, and notes both, since it may have to remove them.
pub fn create(path: &Path) -> Result<()> {
    ask("create", path)
}

pub fn report(outcomes: &[Outcome]) -> Result<()> {
    ask("outcomes", outcomes)
}

fn ask<T: DeserializeOwned>(name: &str, details: impl Serialize) -> Result<T> {
    let question = serde_json::to_string(&(name, details))
        .map_err(|cause| Error::new(format!("cannot name a file: {cause}"), "use paths that are valid Unicode"))?;
    print(question + "\n")?;
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer).context("read", "standard input")?;
    serde_json::from_str(&answer)
        .map_err(|cause| Error::new(format!("the Python package gave no {name}: {cause}"), "install hipify-rs again"))
}
