//! A folder that OUT lacks is filled under another name and renamed once, which spares each of its files a rename.

use std::fs;
use std::path::{Path, PathBuf};

use super::{FOLDS_CASE, atomic};
use crate::error::{IoContext, Result};

/// On Windows a scanner that looks into one file holds the whole folder. And two names must not be one folder.
pub const IS_USED: bool = !FOLDS_CASE;

/// The places of the folders that are being filled. Whatever is not published goes when this does.
#[derive(Default)]
pub struct Staging(Vec<PathBuf>);

impl Staging {
    /// Gives the folder to fill. If the run is killed, the journal must tell the next to clear it away.
    pub fn start(&mut self, place: &Path) -> Result<PathBuf> {
        let temporary = atomic::temporary(place);
        fs::create_dir(&temporary).context("create", place)?;
        self.0.push(place.to_owned());
        Ok(temporary)
    }

    pub fn publish(&mut self) -> Result<()> {
        while let Some(place) = self.0.last() {
            fs::rename(atomic::temporary(place), place).context("create", place)?;
            self.0.pop();
        }
        Ok(())
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        self.0.iter().for_each(|place| atomic::clear_temporary(place));
    }
}
