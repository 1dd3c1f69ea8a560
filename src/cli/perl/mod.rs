//! `perl`, as a command of ours and as this program's name `hipify-perl`.

mod flags;
mod launch;
mod stats;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use bstr::ByteSlice;

use self::flags::Flags;
use self::stats::Stats;
use super::{note, print};
use crate::config::{Options, Settings, source_path};
use crate::diagnostic::{Code, Finding, Severity};
use crate::error::{IoContext, Result};
use crate::lex::{Tokens, encoding};
use crate::output::write_if_changed;
use crate::paths::Canonical;
use crate::project;
use crate::report::text::printable;
use crate::translate::{Context, Role};

const ROC: &str = include_str!("../../../mappings/perl/roc.toml");

/// The arguments for hipify-perl, if the command line is for it. They never pass through our own parser.
pub fn arguments(line: &[OsString]) -> Option<&[OsString]> {
    let (program, args) = line.split_first()?;
    if Path::new(program).file_stem().is_some_and(|name| name.eq_ignore_ascii_case("hipify-perl")) {
        return Some(args);
    }
    args.split_first().filter(|(command, _)| *command == "perl").map(|(_, args)| args)
}

pub fn run(args: &[OsString]) -> Result<ExitCode> {
    let flags = Flags::parse(args);
    flags.complaints.iter().for_each(note);
    if flags.has("help") {
        note(flags::help());
    }
    if flags.has("version") {
        note("HIP version 7.0.0");
    }
    let settings = Options::default().resolve()?;
    let job = Job { context: context(&settings, flags.has("roc"))?, settings, flags };
    if job.output().is_some() && job.flags.files.len() > 1 {
        note("warning: with -o, each file's translation replaces the one before");
    }
    // One file may be its own output, and then gets a backup.
    let sources = job.flags.files.iter().map(PathBuf::as_path).filter(|_| job.flags.files.len() > 1);
    job.output().map_or(Ok(()), |output| crate::output::refuse_inputs(output, sources.chain(job.settings.files())))?;
    let prints_stats = job.flags.has("print-stats") || job.flags.has("examine");
    let mut total = Stats::default();
    for file in job.flags.files.iter().filter(|file| !job.skips(file)) {
        let stats = job.file(file)?;
        if prints_stats && !stats.is_empty() {
            note(stats.render(&file.to_string_lossy()));
        }
        total.add(stats);
    }
    if prints_stats && job.flags.files.len() > 1 {
        note(total.render("GLOBAL") + "\n");
    }
    Ok(ExitCode::SUCCESS)
}

fn context(settings: &Settings, roc: bool) -> Result<Context> {
    if !roc {
        return Context::new(settings);
    }
    let scratch = crate::host::Scratch::new()?;
    let path = Canonical::existing(scratch.write("roc.toml", ROC)?).context("read", scratch.path())?;
    // The project's own maps come later, and so win.
    Context::new(&Settings { maps: [&[path], &settings.maps[..]].concat(), ..settings.clone() })
}

struct Job {
    flags: Flags,
    settings: Settings,
    context: Context,
}

impl Job {
    fn output(&self) -> Option<&Path> {
        self.flags.value("o").filter(|_| !self.flags.has("inplace")).map(Path::new)
    }

    fn skips(&self, file: &Path) -> bool {
        let folder = Canonical::existing(file).ok().and_then(|file| file.parent());
        let excluded = |name| Canonical::existing(name).ok().filter(|named| Some(named) == folder.as_ref());
        if let Some(folder) = self.flags.list("exclude-dirs").find_map(excluded) {
            note(format_args!("Skipping the file: {} in the excluded directory: {folder} ", file.display()));
        } else if self.flags.list("exclude-files").any(|name| file.as_os_str() == name) {
            note(format_args!("Skipping the excluded file: {} ", file.display()));
        } else if file.is_dir() {
            note(format_args!("warning: {} is a folder; `hipify-rs SRC -o OUT` translates those", file.display()));
        } else {
            return false;
        }
        true
    }

    fn file(&self, file: &Path) -> Result<Stats> {
        // It may be a pipe, such as /dev/stdin, which has no folder of its own.
        let original = project::read_within_limit(fs::File::open(file).context("open", file)?, 0, file)?;
        let place = source_path(if file.is_file() { file } else { Path::new(".") })?;
        let place = if file.is_file() { place } else { place.join("stream.cu") };
        let narrowed = encoding::narrowed(&original);
        let (mut text, findings) = self.translate(&place, &narrowed)?;
        let mut stats = Stats::of(&narrowed, &text, &self.context.tables);
        let mut warnings = self.warnings(&findings);
        if self.flags.has("hip-kernel-execution-syntax") {
            let (rewritten, left) = launch::rewrite(&text);
            let line = |at: usize| (1 + line_breaks(&narrowed)).saturating_sub(line_breaks(&text[at..])) as u32;
            let why = "this launch stays as <<<...>>>, which HIP compiles: the macro might misread it";
            warnings.extend(left.into_iter().map(|at| (line(at), why.to_owned())));
            text = rewritten;
        }
        if !self.flags.has("quiet-warnings") {
            warnings.sort();
            stats.warnings = warnings.len();
            for (line, message) in warnings {
                note(format_args!("  {}:{line}: warning: {}", file.display(), printable(&message)));
            }
        }
        match self.output() {
            _ if self.flags.has("no-output") || self.flags.has("examine") => {}
            _ if self.flags.has("inplace") => in_place(file, &original, &text)?,
            Some(output) if file.is_file() && same_file::is_same_file(file, output).unwrap_or(false) => {
                in_place(file, &original, &text)?
            }
            Some(output) => write(output, &text)?,
            None => print(&text)?,
        }
        Ok(stats)
    }

    /// Whatever its name, a file with device code gets the runtime's header, as it does from hipify-perl.
    fn translate(&self, place: &Path, bytes: &[u8]) -> Result<(Vec<u8>, Vec<Finding>)> {
        let is_device_code = Tokens::new(bytes, 0..bytes.len()).any(|token| {
            matches!(token.text(bytes), b"__global__" | b"__device__" | b"__shared__")
                || token.is(b'<') && bytes[token.start..].starts_with(b"<<<")
        });
        let role = match Role::of(place) {
            Some(Role::Host) | None if is_device_code => Role::Cuda,
            role => role.unwrap_or(Role::Header),
        };
        let (mut text, mut findings) = project::single(&self.settings, &self.context, place, bytes, role)?;
        // Its users give it each header in turn.
        findings.retain(|finding| finding.code != Code::SkippedFile);
        if role == Role::Header && is_device_code && !text.contains_str("hip/hip_runtime.h") {
            let end = if text.contains_str("\r\n") { "\r\n" } else { "\n" };
            let at = if text.starts_with(encoding::BOM) { encoding::BOM.len() } else { 0 };
            text.splice(at..at, format!("#include <hip/hip_runtime.h>{end}#line 1{end}").into_bytes());
        }
        Ok((text, findings))
    }

    fn warnings(&self, findings: &[Finding]) -> Vec<(u32, String)> {
        let mut warnings = Vec::new();
        for finding in findings.iter().filter(|finding| finding.severity() >= Severity::Warning) {
            if !self.flags.list("whitelist").any(|name| name == finding.subject) {
                let lines = (0..finding.count()).map(|index| finding.places.get(index).map_or(1, |place| place.line));
                warnings.extend(lines.map(|line| (line, format!("{} [{}]", finding.headline(), finding.code.name()))));
            }
        }
        warnings
    }
}

fn line_breaks(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

/// The file itself is what is translated, even when there is a backup: it may have been edited since.
fn in_place(file: &Path, original: &[u8], text: &[u8]) -> Result<()> {
    let mut backup = file.as_os_str().to_owned();
    backup.push(".prehip");
    let backup = PathBuf::from(backup);
    let modified = |path: &Path| fs::metadata(path).and_then(|it| it.modified()).ok();
    let is_first = fs::symlink_metadata(&backup).is_err();
    if modified(&backup) > modified(file) && fs::read(&backup).is_ok_and(|held| held != original) {
        let (backup, file) = (backup.display(), file.display());
        note(format_args!("warning: {backup} is newer than {file}, but is not read; to start from it, copy it back"));
    }
    if is_first || text != original {
        let backup = crate::output::port::backup_of(file, original);
        write_if_changed(&backup, original)?;
        let permissions = fs::metadata(file).context("read", file)?.permissions();
        fs::set_permissions(&backup, permissions).context("write", &backup)?;
    }
    write(file, text)
}

/// Writes through a link, and keeps the file's permissions.
fn write(path: &Path, text: &[u8]) -> Result<()> {
    let held = fs::metadata(path).ok();
    if held.as_ref().is_some_and(|held| !held.is_file()) || path.starts_with("/dev") {
        return fs::write(path, text).context("write", path);
    }
    let path = Canonical::planned(path).context("write", path)?;
    write_if_changed(path.as_path(), text)?;
    held.map_or(Ok(()), |held| fs::set_permissions(&path, held.permissions()).context("write", &path))
}
