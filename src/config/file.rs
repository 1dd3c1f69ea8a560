//! `hipify.toml`, or `[tool.hipify-rs]` in `pyproject.toml`.

use std::path::{Path, PathBuf};

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Deserializer};

use super::Warp;
use crate::error::{Error, IoContext, Result};
use crate::lex::encoding;
use crate::paths::Canonical;
use crate::version::Version;

const FORMAT: u32 = 1;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Keys {
    #[serde(rename = "format")]
    _format: Option<u32>,
    pub sources: Vec<PathBuf>,
    pub output: Option<PathBuf>,
    pub include_dirs: Vec<PathBuf>,
    pub defines: Vec<String>,
    pub undefines: Vec<String>,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub map: Vec<PathBuf>,
    #[serde(deserialize_with = "parsed")]
    pub rocm: Option<Version>,
    pub torch: bool,
    #[serde(deserialize_with = "choice")]
    pub torch_hipify: Option<super::TorchHipify>,
    #[serde(deserialize_with = "choice")]
    pub warp: Option<Warp>,
    #[serde(deserialize_with = "arch")]
    pub cuda_arch: Option<u16>,
    #[serde(deserialize_with = "parsed")]
    pub cuda_version: Option<Version>,
    pub jobs: Option<std::num::NonZeroUsize>,
    pub strict: bool,
    // The commands that own these read them with `File::parse`.
    #[serde(rename = "check")]
    _check: IgnoredAny,
    #[serde(rename = "build")]
    _build: IgnoredAny,
    #[serde(rename = "target")]
    _target: IgnoredAny,
    #[serde(rename = "extension")]
    _extension: IgnoredAny,
}

#[derive(Debug, Clone)]
pub struct File {
    pub path: PathBuf,
    /// What the file's paths are relative to.
    pub folder: Canonical,
    text: String,
}

#[derive(Deserialize)]
struct Pyproject<T> {
    tool: Option<Tool<T>>,
}

#[derive(Deserialize)]
struct Tool<T> {
    #[serde(rename = "hipify-rs")]
    ours: Option<T>,
}

impl File {
    /// The nearest config in `folder` or above it, up to the top of its repository.
    pub fn find(folder: &Path) -> Result<Option<Self>> {
        for folder in folder.ancestors() {
            let (own, pyproject) = (folder.join("hipify.toml"), folder.join("pyproject.toml"));
            if own.is_file() {
                return Self::read(&own).map(Some);
            }
            if pyproject.is_file() {
                let file = Self::read(&pyproject)?;
                if file.text.contains("hipify-rs") && file.section::<IgnoredAny>()?.is_some() {
                    return Ok(Some(file));
                }
            }
            if folder.join(".git").exists() {
                break;
            }
        }
        Ok(None)
    }

    pub fn read(path: &Path) -> Result<Self> {
        let text = encoding::text(&std::fs::read(path).context("read", path)?);
        let path = super::source_path(path)?;
        let folder = Canonical::existing(path.parent().unwrap_or(&path)).context("read", &path)?;
        Ok(Self { path, folder, text })
    }

    /// Our table as a `T`. One that names only its own keys at the top level reads only those.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        self.section()?.ok_or_else(|| {
            Error::new(format!("{} has no [tool.hipify-rs] table", self.path.display()), "add one, or drop --config")
        })
    }

    pub(super) fn keys(&self) -> Result<Keys> {
        #[derive(Deserialize)]
        struct Stamp {
            format: Option<u32>,
        }
        match self.parse::<Stamp>()?.format {
            None | Some(FORMAT) => self.parse(),
            Some(other) => Err(Error::new(
                format!("{} has format {other}, and this hipify-rs reads format {FORMAT}", self.path.display()),
                "upgrade hipify-rs",
            )),
        }
    }

    /// A path in the file, as seen from anywhere.
    pub fn locate(&self, path: &Path) -> PathBuf {
        self.folder.as_path().join(path)
    }

    fn section<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        let parsed = if self.path.file_name().is_some_and(|name| name == "pyproject.toml") {
            toml::from_str::<Pyproject<T>>(&self.text).map(|whole| whole.tool.and_then(|tool| tool.ours))
        } else {
            toml::from_str(&self.text).map(Some)
        };
        parsed.map_err(|cause| {
            let message = format!("{}: {}", self.path.display(), cause.to_string().trim_end());
            Error::new(message, "correct the file; docs/configuration.md lists the keys")
        })
    }
}

/// People write `rocm = 6.4` and `warp = 32` without quotes.
fn scalar<'de, D: Deserializer<'de>>(from: D) -> std::result::Result<String, D::Error> {
    match toml::Value::deserialize(from)? {
        toml::Value::String(text) => Ok(text),
        other => Ok(other.to_string()),
    }
}

fn parsed<'de, D: Deserializer<'de>>(from: D) -> std::result::Result<Option<Version>, D::Error> {
    scalar(from)?.parse().map(Some).map_err(serde::de::Error::custom)
}

fn arch<'de, D: Deserializer<'de>>(from: D) -> std::result::Result<Option<u16>, D::Error> {
    super::options::cuda_arch(&scalar(from)?).map(Some).map_err(serde::de::Error::custom)
}

fn choice<'de, D: Deserializer<'de>, T: clap::ValueEnum>(from: D) -> std::result::Result<Option<T>, D::Error> {
    let text = scalar(from)?;
    T::from_str(&text, false).map(Some).map_err(|_| {
        let names: Vec<_> = T::value_variants().iter().map(super::value_name).collect();
        serde::de::Error::custom(format!("`{text}` is not one of {}", names.join(", ")))
    })
}

fn one_or_many<'de, D: Deserializer<'de>>(from: D) -> std::result::Result<Vec<PathBuf>, D::Error> {
    match toml::Value::deserialize(from)? {
        toml::Value::String(one) => Ok(vec![one.into()]),
        many => many.try_into().map_err(serde::de::Error::custom),
    }
}
