//! `--in-place`: a one-time port. Nothing is written until everything is translated.

use std::fs;

use super::{Mode, Translated, Translation};
use crate::config::Settings;
use crate::error::{Error, IoContext, Result};
use crate::mappings::{compat, flags};
use crate::output;
use crate::translate::{Context, Role};

/// What each file comes back with says whether it changed.
pub fn in_place(settings: &Settings) -> Result<Translated<bool>> {
    let context = Context::new(settings)?;
    let keep = |&Translation { source, output, original, text, is_forward }: &Translation| {
        let target = source.with_file_name(output.rsplit('/').next().unwrap_or(output));
        let changes = !is_forward && (text != original || target != source);
        if changes && target != source && fs::symlink_metadata(&target).is_ok() {
            let message = format!("{} would become {}, which exists", source.display(), target.display());
            return Err(Error::new(message, "move that file away"));
        }
        Ok(changes.then(|| (target, original.to_vec(), text.to_vec())))
    };
    let Translated { root, files, units, include_dirs, compat, findings, include_graph } =
        super::translate(settings, &context, Mode::InPlace, &keep)?;
    let folder = root.as_path().join(compat::FOLDER);
    let headers = compat.texts(&context.target).map(|(name, text)| (folder.join(name), text));
    let has_cuda = units.iter().any(|unit| unit.role == Role::Cuda);
    for (path, text) in headers.chain(has_cuda.then(|| (root.as_path().join(flags::FILE), flags::text().into()))) {
        let folder = path.parent().unwrap_or(&folder);
        fs::create_dir_all(folder).context("create", folder)?;
        match fs::read(&path) {
            Ok(held) if held != text.as_bytes() => output::replace_source(&path, &path, &held, text.as_bytes())?,
            _ => drop(output::write_if_changed(&path, text.as_bytes())?),
        }
    }
    // Links go first, while their targets still have their names.
    let (links, others): (Vec<_>, Vec<_>) = files.iter().partition(|(source, ..)| source.is_symlink());
    for (source, _, change) in links.into_iter().chain(others) {
        if let Some((target, original, text)) = change {
            output::replace_source(source, target, original, text)?;
        }
    }
    let files = files.into_iter().map(|(source, output, change)| (source, output, change.is_some())).collect();
    Ok(Translated { root, files, units, include_dirs, compat, findings, include_graph })
}
