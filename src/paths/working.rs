//! The working folder. Windows keeps the name that it was entered by, and folds `..` against that name: from `B:\`,
//! an alias of `C:\work`, `..\x` is `B:\x`.

use std::io;
use std::path::{Path, PathBuf};

use super::{Canonical, spelled_from, with_forward_slashes};

pub struct WorkingFolder {
    pub real: Canonical,
    /// The name that it was entered by, if that is another.
    pub alias: Option<PathBuf>,
}

impl WorkingFolder {
    pub fn get() -> io::Result<Self> {
        let entered = std::env::current_dir()?;
        let real = Canonical::existing(&entered)?;
        Ok(Self { alias: Some(entered).filter(|entered| entered != real.as_path()), real })
    }

    /// As [`spelled_from`] this folder, but absolute where the alias would lead that way astray.
    pub fn spell(&self, path: &Path) -> String {
        let relative = spelled_from(path, &self.real);
        let ups = relative.split('/').take_while(|name| *name == "..").count();
        let strays = |alias: &PathBuf| {
            let above = alias.ancestors().nth(ups).and_then(|above| Canonical::existing(above).ok());
            above.as_ref().map(Canonical::as_path) != self.real.as_path().ancestors().nth(ups)
        };
        if ups > 0 && self.alias.as_ref().is_some_and(strays) { with_forward_slashes(path) } else { relative }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_way_out_of_the_alias_is_absolute() {
        let folder = tempfile::tempdir().unwrap();
        let root = Canonical::existing(folder.path()).unwrap();
        let at = |name: &str| root.as_path().join(name);
        std::fs::create_dir_all(at("deep/work/src")).unwrap();
        std::os::unix::fs::symlink("deep/work", at("b")).unwrap();
        let here = WorkingFolder { real: Canonical::existing(at("b/src")).unwrap(), alias: Some(at("b/src")) };
        assert_eq!(here.spell(&at("deep/work/src/k.cu")), "k.cu");
        assert_eq!(here.spell(&at("deep/work/a.h")), "../a.h");
        assert_eq!(here.spell(&at("deep/b.h")), format!("{root}/deep/b.h"));
    }
}
