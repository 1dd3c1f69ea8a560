//! Translations as JSON, for a caller that names and writes the files itself.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use bstr::ByteSlice;
use clap::Parser;
use serde::Serialize;

use super::print;
use crate::config::{MARK, Options, Settings, Spelling};
use crate::error::{Error, IoContext, Result};
use crate::lex::encoding;
use crate::mappings::compat;
use crate::paths::between;
use crate::project::{self, Mode, Translation};
use crate::translate::Context;

#[derive(clap::Args)]
pub struct Args {
    /// The sources and the flags, one on each line
    request: PathBuf,
}

#[derive(Parser)]
struct Request {
    #[command(flatten)]
    options: Options,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Piece {
    /// Each character stands for one byte, since sources come in any encoding.
    Text(String),
    /// A file of the project, and how the source names it.
    Include { file: String, written: String },
    /// A compatibility header.
    Support { support: String },
}

/// The settings in a file of arguments. A list of sources may be too long for a command line.
pub fn settings(request: &Path) -> Result<Settings> {
    let text = encoding::text(&std::fs::read(request).context("read", request)?);
    let words = ["hipify-rs"].into_iter().chain(text.lines().filter(|line| !line.is_empty())).map(OsString::from);
    let failed = |cause| Error::new(format!("{}: {cause}", request.display()), "install hipify-rs again");
    Request::try_parse_from(words).map_err(failed)?.options.resolve()
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let settings = Settings { spelling: Spelling::Marked, output: None, ..settings(&args.request)? };
    let context = Context::new(&settings)?;
    let keep = |translation: &Translation| {
        Ok((translation.text.to_vec(), translation.is_forward, encoding::narrowed(translation.original).into_owned()))
    };
    let done = project::translate(&settings, &context, Mode::Report, &keep)?;
    let files = done.files.iter().map(|(source, output, (text, is_forward, original))| {
        let forwards_to = |other: &&(_, String, _)| text.contains_str(format!("\"{}\"", between(output, &other.1)));
        let pieces = match is_forward.then(|| done.files.iter().find(forwards_to)).flatten() {
            Some((first, ..)) => forwarding(first),
            None => pieces(text, &between(output, &format!("{}/", compat::FOLDER))),
        };
        let changed = !is_forward && as_written(text) != *original;
        serde_json::json!({"source": source.to_string_lossy(), "changed": changed, "pieces": pieces})
    });
    let support: std::collections::BTreeMap<_, _> = done.compat.texts(&context.target).collect();
    let code = super::translate::finish(&settings, &done.findings, None)?;
    if code != ExitCode::SUCCESS {
        return Ok(code);
    }
    print(serde_json::json!({"files": files.collect::<Vec<_>>(), "support": support}).to_string())?;
    Ok(ExitCode::SUCCESS)
}

fn forwarding(first: &Path) -> Vec<Piece> {
    let file = first.to_string_lossy().into_owned();
    let written = format!("\"{file}\"");
    vec![Piece::Text("#include ".into()), Piece::Include { file, written }, Piece::Text("\n".into())]
}

fn as_written(text: &[u8]) -> Vec<u8> {
    bstr::concat(text.split_str(MARK).enumerate().filter(|(index, _)| index % 3 != 1).map(|(_, part)| part))
}

fn pieces(text: &[u8], compat_folder: &str) -> Vec<Piece> {
    let plain = |bytes: &[u8]| Piece::Text(bytes.iter().copied().map(char::from).collect());
    let (mut parts, mut pieces, opening) = (text.split_str(MARK), Vec::new(), format!("\"{compat_folder}"));
    while let Some(part) = parts.next() {
        let mut stretches = part.split_str(&opening);
        pieces.extend(stretches.next().map(plain));
        for stretch in stretches {
            match stretch.split_once_str("\"").map(|(name, rest)| (name.to_str_lossy(), rest)) {
                Some((name, rest)) if !compat::Needs::named(&name).is_empty() => {
                    pieces.extend([Piece::Support { support: name.into_owned() }, plain(rest)]);
                }
                _ => pieces.extend([plain(opening.as_bytes()), plain(stretch)]),
            }
        }
        let mut next = || parts.next().map(|part| part.to_str_lossy().into_owned());
        pieces.extend(next().zip(next()).map(|(file, written)| Piece::Include { file, written }));
    }
    pieces
}
