//! A translation, cut at the includes whose names depend on where the files go.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use crate::config::MARK;
use crate::mappings::compat;

pub enum Piece {
    Text(Vec<u8>),
    /// A file of the project, and how the source names it.
    Include {
        file: PathBuf,
        written: Vec<u8>,
    },
    /// A compatibility header.
    Support(String),
}

/// The whole of a further name of the file `first`.
pub fn forwarding(first: &Path) -> Vec<Piece> {
    let written = format!("\"{}\"", first.display()).into_bytes();
    vec![Piece::Text("#include ".into()), Piece::Include { file: first.to_owned(), written }, Piece::Text("\n".into())]
}

/// A marked text, with its includes as the source has them.
pub fn as_written(text: &[u8]) -> Vec<u8> {
    bstr::concat(text.split_str(MARK).enumerate().filter(|(index, _)| index % 3 != 1).map(|(_, part)| part))
}

pub fn cut(text: &[u8], compat_folder: &str) -> Vec<Piece> {
    let plain = |bytes: &[u8]| Piece::Text(bytes.to_vec());
    let (mut parts, mut pieces, opening) = (text.split_str(MARK), Vec::new(), format!("\"{compat_folder}"));
    while let Some(part) = parts.next() {
        let mut stretches = part.split_str(&opening);
        pieces.extend(stretches.next().map(plain));
        for stretch in stretches {
            match stretch.split_once_str("\"").map(|(name, rest)| (name.to_str_lossy(), rest)) {
                Some((name, rest)) if compat::Header::named(&name).is_some() => {
                    pieces.extend([Piece::Support(name.into_owned()), plain(rest)]);
                }
                _ => pieces.extend([plain(opening.as_bytes()), plain(stretch)]),
            }
        }
        if let (Some(file), Some(written)) = (parts.next(), parts.next()) {
            pieces.push(Piece::Include { file: file.to_str_lossy().into_owned().into(), written: written.to_vec() });
        }
    }
    pieces
}
