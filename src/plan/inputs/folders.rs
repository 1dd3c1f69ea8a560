//! The folders in which translation looks for sources. Links are followed as `project::walk` follows them.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use walkdir::{DirEntry, WalkDir};

use crate::output::PRIVATE;
use crate::paths::Canonical;
use crate::plan::layout::NINJA;

/// What marks a build folder, a virtual environment, or another run's OUT.
const GENERATED: [&str; 4] = [NINJA, "pyvenv.cfg", "conda-meta", PRIVATE];

/// The canonical paths of a folder and of those below it or linked into it, but for hidden and generated ones.
pub fn folders(top: &Path, out: Option<&Canonical>) -> Vec<PathBuf> {
    let Ok(top) = Canonical::existing(top) else { return Vec::new() };
    let out = out.filter(|out| !out.contains(&top));
    let is_wanted = |entry: &DirEntry, real: &Canonical| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let is_generated = out.is_some_and(|out| out.contains(real))
            || GENERATED.iter().any(|mark| real.as_path().join(mark).exists());
        !(is_hidden || is_generated || leads_back(entry, real, &top))
    };
    let mut found = FxHashSet::default();
    let enters = |entry: &DirEntry| {
        let real = entry.file_type().is_dir().then(|| Canonical::existing(entry.path()).ok()).flatten();
        real.is_some_and(|real| (entry.depth() == 0 || is_wanted(entry, &real)) && found.insert(real))
    };
    // Translation reports what cannot be listed.
    WalkDir::new(&top).follow_links(true).into_iter().filter_entry(enters).for_each(drop);
    let mut found: Vec<_> = found.iter().map(|folder| folder.as_path().to_owned()).collect();
    found.sort_unstable();
    found
}

/// Whether a link's target lies above the link, or above the top of the walk.
fn leads_back(entry: &DirEntry, target: &Canonical, top: &Canonical) -> bool {
    let folder = || Canonical::existing(entry.path().parent()?).ok();
    entry.path_is_symlink() && (target.contains(top) || folder().is_some_and(|folder| target.contains(&folder)))
}

#[cfg(all(test, unix))]
mod tests {
    use std::collections::BTreeSet;
    use std::fs;

    use super::*;
    use crate::config::Options;
    use crate::project::{self, Mode};
    use crate::translate::Context;

    #[test]
    fn links_lead_to_the_folders_that_translation_reads() {
        let temporary = tempfile::tempdir().unwrap();
        let root = Canonical::existing(temporary.path()).unwrap();
        let at = |name: &str| root.as_path().join(name);
        let read = ["far/lib", "far/lib/deep", "farther", "top/src", "top/src/inner"];
        for folder in read.into_iter().chain(["far", "top", "out/part", "venv"]) {
            fs::create_dir_all(at(folder)).unwrap();
            fs::write(at(folder).join("k.cu"), "").unwrap();
        }
        fs::write(at("venv/pyvenv.cfg"), "").unwrap();
        for (link, target) in [
            ("top/src/outside", "far/lib"),
            ("top/src/outside_again", "far/lib"),
            ("far/lib/onward", "farther"),
            ("top/src/second_name", "top/src/inner"),
            ("top/src/inner/loop", "top/src"),
            ("top/src/above", "top"),
            ("far/lib/above_itself", "far"),
            ("far/lib/above_the_top", "top"),
            ("top/src/dangling", "nowhere"),
            ("top/src/built", "out/part"),
            ("top/src/environment", "venv"),
        ] {
            std::os::unix::fs::symlink(at(target), at(link)).unwrap();
        }

        let options =
            Options { sources: vec![at("top/src")], output: Some(at("out")), no_config: true, ..Options::default() };
        let settings = options.resolve().unwrap();
        let done = project::translate(&settings, &Context::new(&settings).unwrap(), Mode::Report, &|_| Ok(())).unwrap();
        let translated: BTreeSet<_> =
            done.files.iter().map(|(source, ..)| fs::canonicalize(source.parent().unwrap()).unwrap()).collect();
        assert_eq!(Vec::from_iter(translated), read.map(at));
        assert_eq!(folders(&at("top/src"), settings.output.as_ref()), read.map(at));
    }
}
