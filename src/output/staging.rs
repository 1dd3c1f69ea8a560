//! Files and folders are made under other names, and take their places together when the run is known to be good.
//! A folder that OUT lacks is renamed once, which spares each of its files a rename.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{FOLDS_CASE, atomic};
use crate::error::{IoContext, Result};

/// On Windows a scanner that looks into one file holds the whole folder. And two names must not be one folder.
pub const TAKES_FOLDERS: bool = !FOLDS_CASE;

/// The places of what is being made. Whatever is not published goes when this does.
#[derive(Default)]
pub struct Staging(Vec<PathBuf>);

impl Staging {
    /// Gives the name to make it under. If the run is killed, the journal must tell the next to clear it away.
    pub fn start(&mut self, place: &Path) -> PathBuf {
        self.0.push(place.to_owned());
        atomic::temporary(place)
    }

    pub fn publish(&mut self) -> Result<()> {
        let rename = |place: &PathBuf| atomic::rename(&atomic::temporary(place), place).context("write", place);
        self.0.par_iter().with_min_len(64).try_for_each(rename)?;
        self.0.clear();
        Ok(())
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        self.0.iter().for_each(|place| atomic::clear_temporary(place));
    }
}
