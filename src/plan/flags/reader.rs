//! What reading any tool's flags needs.

use std::path::PathBuf;

use super::Flags;
use crate::plan::base::Base;

/// Reads flags whose relative paths start at `base`.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub base: &'a Base,
    pub windows: bool,
}

impl Reader<'_> {
    pub(super) fn pre_include(&self, header: &str, flags: &mut Flags) {
        flags.pre_includes.push(Some(self.path(header)).filter(|path| path.is_file()).unwrap_or_else(|| header.into()));
    }

    pub fn path(&self, spelled: &str) -> PathBuf {
        self.base.locate(spelled)
    }
}
