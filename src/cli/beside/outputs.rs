//! Gives each translation a name that takes no file of the user's, and spells its includes from there.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::caller::Request;
use super::generated;
use super::graph::{Files, Key, real_folder, real_place};
use super::pieces::Piece;
use crate::cli::note;
use crate::error::Result;
use crate::mappings::compat;
use crate::paths::spelled_from;

pub struct Outputs<'a> {
    request: &'a Request,
    files: &'a Files,
    paths: BTreeMap<&'a Key, PathBuf>,
}

impl<'a> Outputs<'a> {
    pub fn choose(request: &'a Request, files: &'a Files, needy: BTreeSet<&'a Key>) -> Result<Self> {
        let (mut paths, mut claimed) = (BTreeMap::new(), BTreeSet::new());
        for key in needy {
            let (source, wish) = (&files[key].source, &files[key].wish.output);
            let mut output = wish.clone();
            while !(may_write(request, &output, source) && claimed.insert(Key::of(&real_place(&output)?))) {
                output = with_further_suffix(&output);
            }
            if output != *wish {
                let (wish, source, output) = (wish.display(), source.display(), output.display());
                note(format_args!("warning: {wish} is another file, so {source} goes to {output}"));
            }
            paths.insert(key, output);
        }
        Ok(Self { request, files, paths })
    }

    pub fn of(&self, key: &Key) -> Option<&Path> {
        self.paths.get(key).map(PathBuf::as_path)
    }

    /// Says whether the output had to change.
    pub fn write(&self, key: &Key, output: &Path) -> Result<bool> {
        let (file, root, folder) = (&self.files[key], &self.request.root, real_folder(output)?);
        let stays = folder == real_folder(&file.source)?;
        let quoted = |path: &Path| real_place(path).map(|real| format!("\"{}\"", spelled_from(&real, &folder)));
        let mut text = Vec::new();
        for piece in &file.pieces {
            match piece {
                Piece::Text(bytes) => text.extend(bytes),
                Piece::Support(name) => text.extend(quoted(&root.join(compat::FOLDER).join(name))?.bytes()),
                Piece::Include { file, written } => match self.of(&Key::of(file)) {
                    None if stays || written.starts_with(b"<") => text.extend(written),
                    other => text.extend(quoted(other.unwrap_or(file))?.bytes()),
                },
            }
        }
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text);
        if output == file.source { generated::write(output, text) } else { generated::write_marked(root, output, text) }
    }
}

fn may_write(request: &Request, output: &Path, source: &Path) -> bool {
    if output.symlink_metadata().is_err() {
        return true;
    }
    if !output.is_file() {
        return false;
    }
    if same_file::is_same_file(output, source).unwrap_or(false) {
        return request.is_copy;
    }
    // A caller may have copied an unchanged file to its new name.
    let is_duplicate = || fs::read(output).is_ok_and(|held| fs::read(source).is_ok_and(|text| text == held));
    (output.extension().is_some_and(|extension| extension == "hip") && is_duplicate())
        || generated::is_generated(&request.root, output)
}

fn with_further_suffix(path: &Path) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push("_hip");
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}
