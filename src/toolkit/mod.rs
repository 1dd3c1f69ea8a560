//! A folder that passes for a CUDA toolkit. docs/toolkit.md says what is in it, and why.

pub mod compilers;
pub mod environment;
mod folder;
mod headers;
mod libraries;
mod programs;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::{Error, IoContext, Result};
use crate::lex::encoding;
use crate::paths::Canonical;
use crate::version::Version;

const RECORD: &str = "hipify-toolkit.json";
const FORMAT: u32 = 1;
/// Names the toolkit of `run --cuda` and `env --cuda`.
const VARIABLE: &str = "HIPIFY_RS_TOOLKIT";
pub use self::headers::{PROBE, PROBE_ANSWER};

/// All that the toolkit's programs would otherwise take from the environment, which a later build may lack.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub rocm_path: PathBuf,
    /// With none, each compile looks for its own.
    pub arch: Vec<String>,
    /// Whether its programs are for the simulator, which plays the first of `arch`.
    pub simulated: bool,
    #[serde(with = "as_text")]
    pub cuda_version: Version,
    pub cuda_arch: u16,
    /// The folders that a link of CUDA's libraries adds to its RUNPATH.
    pub runpath: Vec<PathBuf>,
    /// The real host compilers, by the place in the toolkit of what stands before each.
    pub compilers: BTreeMap<String, PathBuf>,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    rest: T,
}

#[derive(Debug, Clone)]
pub struct Toolkit {
    pub root: Canonical,
    pub record: Record,
}

impl Toolkit {
    /// The toolkit that has this program in one of its folders.
    pub fn holding(program: &Path) -> Result<Option<Self>> {
        program.ancestors().nth(2).map_or(Ok(None), Self::at)
    }

    pub fn around_this_program() -> Result<Option<Self>> {
        std::env::current_exe().map_or(Ok(None), |program| Self::holding(&program))
    }

    /// The one that the environment names.
    pub fn active() -> Option<Self> {
        Self::at(crate::host::var(VARIABLE)?.as_ref()).ok()?
    }

    fn at(root: &Path) -> Result<Option<Self>> {
        let path = root.join(RECORD);
        if !path.is_file() {
            return Ok(None);
        }
        let text = encoding::text(&std::fs::read(&path).context("read", &path)?);
        let damaged = |cause| {
            Error::new(
                format!("{} is damaged: {cause}", path.display()),
                "delete its folder, and make the toolkit again",
            )
        };
        let Versioned::<serde_json::Value> { format, rest } = serde_json::from_str(&text).map_err(damaged)?;
        if format != FORMAT {
            let message = format!("{} has format {format}, and this hipify-rs reads format {FORMAT}", path.display());
            return Err(Error::new(message, "upgrade hipify-rs, or choose another folder"));
        }
        let record = serde_json::from_value(rest).map_err(damaged)?;
        Ok(Some(Self { root: Canonical::existing(root).context("read", root)?, record }))
    }

    pub fn join(&self, relative: &str) -> PathBuf {
        relative.split('/').fold(self.root.as_path().to_owned(), |path, name| path.join(name))
    }

    pub fn include(&self) -> PathBuf {
        self.join("include")
    }

    pub fn lib(&self, windows: bool) -> PathBuf {
        self.join(libraries::folder(windows))
    }

    /// The GPUs, for people.
    pub fn target(&self) -> String {
        match (&self.record.arch[..], self.record.simulated) {
            ([], _) => "the GPUs of each compile".into(),
            (arch, true) => format!("a simulated {}", arch[0]),
            (arch, false) => arch.join(", "),
        }
    }
}

mod as_text {
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::version::Version;

    pub fn serialize<S: Serializer>(version: &Version, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(version)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Version, D::Error> {
        String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
    }
}
