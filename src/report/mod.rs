//! Findings and changes, in the forms that people and tools read.

pub mod diff;
pub mod github;
pub mod html;
pub mod json;
pub mod overview;
pub mod sarif;
pub mod text;

use std::path::Path;

use crate::paths::WorkingFolder;

/// Shows paths from the working folder, where that is short enough to be of use.
pub struct Paths(Option<WorkingFolder>);

impl Paths {
    pub fn here() -> Self {
        Self(WorkingFolder::get().ok())
    }

    /// Spells the `-I` folders in a sentence from the working folder, if they lie below it.
    pub fn shorten(&self, sentence: &mut String) {
        if let Some(base) =
            self.0.as_ref().map(|here| &here.real).filter(|base| base.parent().is_some() && sentence.contains("-I "))
        {
            let below = format!("-I {base}{}", std::path::MAIN_SEPARATOR);
            *sentence = sentence.replace(&below, "-I ").replace(&format!("-I {base},"), "-I .,");
        }
    }

    pub fn show(&self, path: impl AsRef<Path>) -> String {
        let path = path.as_ref();
        let relative = self.0.as_ref().filter(|_| path.is_absolute()).map(|here| here.spell(path));
        relative.filter(|near| !near.starts_with("../../../")).unwrap_or_else(|| path.display().to_string())
    }
}

/// `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
