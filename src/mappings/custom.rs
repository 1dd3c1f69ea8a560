//! A project's own mappings, from `--map`.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use crate::error::{Error, IoContext, Result};
use crate::lex::{encoding, is_word_byte};

const FORMAT: u32 = 1;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Custom {
    format: Option<u32>,
    pub names: BTreeMap<String, String>,
    pub headers: BTreeMap<String, String>,
    /// hipify_torch's form, which does not say which keys are headers.
    custom_map: BTreeMap<String, String>,
}

impl Custom {
    /// Adds a file's mappings, over any that are there.
    pub fn read(&mut self, path: &Path) -> Result<()> {
        let bad = |cause: &dyn std::fmt::Display| {
            let message = format!("{}: {}", path.display(), cause.to_string().trim_end());
            Error::new(message, r#"write [names] and [headers] tables in TOML, or {"custom_map": {"from": "to"}}"#)
        };
        let text = encoding::text(&std::fs::read(path).context("read", path)?);
        let mut file: Self = if text.trim_start().starts_with('{') {
            serde_json::from_str(&text).map_err(|cause| bad(&cause))?
        } else {
            toml::from_str(&text).map_err(|cause| bad(&cause))?
        };
        if let Some(other) = file.format.filter(|&format| format != FORMAT) {
            let message = format!("{} has format {other}, and this hipify-rs reads format {FORMAT}", path.display());
            return Err(Error::new(message, "upgrade hipify-rs"));
        }
        for (from, to) in file.custom_map {
            if from.contains(['.', '/']) {
                file.headers.insert(from, to);
            } else {
                file.names.insert(from, to);
            }
        }
        if let Some((from, _)) = file.names.iter().chain(&file.headers).find(|(_, to)| to.contains(['\n', '\r'])) {
            return Err(bad(&format!("the replacement for `{from}` has a line break")));
        }
        for (from, to) in file.names {
            let is_identifier =
                |part: &str| part.bytes().all(is_word_byte) && part.starts_with(|c: char| !c.is_numeric());
            // `a::` stands for the namespace.
            let name = from.trim_end_matches("::");
            if !name.split("::").all(is_identifier) {
                return Err(bad(&format!("`{from}` is not a name, a qualified name or a header")));
            }
            let to = if name.len() < from.len() { to.trim_end_matches("::").to_owned() } else { to };
            self.names.insert(name.to_owned(), to);
        }
        let bare = |name: &str| name.trim_start_matches("#include").trim_matches(['<', '>', '"', ' ']).to_owned();
        self.headers.extend(file.headers.iter().map(|(from, to)| (bare(from), bare(to))));
        Ok(())
    }
}
