//! The main job, and its other modes: standard output, a diff, and in place.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::{FINDINGS, note, print};
use crate::check::Policy;
use crate::config::{Options, Settings};
use crate::diagnostic::{FileFindings, Finding, Severity, total};
use crate::error::{Error, IoContext, Result};
use crate::mappings::flags;
use crate::output;
use crate::paths::{Canonical, WorkingFolder};
use crate::project::{self, Mirror, Mode, Translation, Unit, Warps};
use crate::report::{Paths, count, diff, text};
use crate::translate::{Context, Role};

const STDIN: &str = "<stdin>";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    options: Options,
    /// Print what would change as a unified diff, and write nothing
    #[arg(long, conflicts_with = "in_place")]
    diff: bool,
    /// Replace the sources with their translations, and keep each original as NAME.prehip
    #[arg(long, conflicts_with = "output")]
    in_place: bool,
}

pub fn run(Args { mut options, diff, in_place }: Args) -> Result<ExitCode> {
    if options.sources.iter().any(|source| source == Path::new("-")) {
        if options.sources.len() > 1 || options.output.is_some() || in_place {
            let message = "standard input can only be translated alone, to standard output";
            return Err(Error::new(message, "drop the other sources, -o and --in-place, or save the text as a file"));
        }
        options.sources.clear();
        let original = project::read_within_limit(std::io::stdin().lock(), 0, STDIN.as_ref())?;
        return one_file(&options.resolve()?, None, &original, diff);
    }
    if in_place {
        return port(options);
    }
    // One file with no -o goes to standard output, even where a config names an output folder.
    let alone = matches!(&options.sources[..], [only] if !only.is_dir()) && options.output.is_none() && !diff;
    if let Some(pipe) = options.sources.first().filter(|only| alone && only.exists() && !only.is_file()) {
        let message = format!("{} is not a regular file", pipe.display());
        return Err(Error::new(message, "to translate a stream, pipe it into `hipify-rs -`"));
    }
    let settings = options.resolve()?;
    if alone {
        one_file(&settings, Some(&settings.sources[0]), &project::read_source(&settings.sources[0])?.0, false)
    } else if diff {
        show_diff(&settings)
    } else {
        // The process is about to end, which frees it faster.
        let mirror = std::mem::ManuallyDrop::new(project::mirror(&settings)?);
        let code = report(&settings, &mirror)?;
        name_flags(&settings, settings.required_output()?, &mirror.units);
        Ok(code)
    }
}

fn port(options: Options) -> Result<ExitCode> {
    // Whatever names a file that the port may have renamed is left out.
    let flags = Options { sources: Vec::new(), cuda_files: Vec::new(), force_includes: Vec::new(), ..options.clone() };
    let digest = output::digest(format!("{:?}", Options { quiet: false, strict: false, jobs: None, ..flags.clone() }));
    let (settings, (root, done)) = match project::finish_in_place(&options.named_sources()?, digest)? {
        Some(finished) => (Options { sources: vec![finished.0.as_path().into()], ..flags }.resolve()?, finished),
        None => {
            let settings = options.resolve()?;
            let ported = project::in_place(&settings, digest)?;
            (settings, ported)
        }
    };
    let summary = format!("changed {} of {} in place", done.changed, count(done.files, "file"));
    let code = finish(&settings, &done.findings, Some(summary + &warps(&done.units)))?;
    name_flags(&settings, &root, &done.units);
    Ok(code)
}

/// Our own builds pass these flags. Whoever compiles a translation must be told of them.
pub fn name_flags(settings: &Settings, folder: &Canonical, units: &[Unit]) {
    if !settings.quiet && units.iter().any(|unit| unit.role == Role::Cuda) {
        let file = text::printable(&format!("{}/{}", Paths::here().show(folder), flags::FILE)).into_owned();
        note(format_args!("compile with @{file}, so that the optimizer keeps CUDA's meaning"));
    }
}

fn one_file(settings: &Settings, path: Option<&PathBuf>, original: &[u8], as_diff: bool) -> Result<ExitCode> {
    let place = match path {
        Some(path) => path.clone(),
        None => Canonical::existing(".").context("read", "the working folder")?.as_path().join(STDIN),
    };
    let is_cuda = path.is_none() || settings.cuda_files.contains(&place);
    let role = if is_cuda { Role::Cuda } else { Role::of(&place).unwrap_or(Role::Header) };
    let (text, findings) = project::single(settings, &Context::new(settings)?, &place, original, role)?;
    print(if as_diff { diff::unified(STDIN, STDIN, original, &text) } else { text })?;
    let path = path.map_or(STDIN.to_owned(), |path| path.to_string_lossy().into_owned());
    finish(settings, &[FileFindings { path, findings }], None)
}

fn show_diff(settings: &Settings) -> Result<ExitCode> {
    let here = WorkingFolder::get().context("read", "the working folder")?;
    let compare = |&Translation { source, output, original, text, is_forward }: &Translation| {
        let new = source.with_file_name(output.rsplit('/').next().unwrap_or(output));
        let [old, new] = [source, &new].map(|path| here.spell(path));
        Ok(if is_forward { Vec::new() } else { diff::unified(&old, &new, original, text) })
    };
    let done = project::translate(settings, &Context::new(settings)?, Mode::Report, &compare)?;
    let changes: Vec<_> = done.files.iter().map(|(.., change)| change).filter(|change| !change.is_empty()).collect();
    changes.iter().try_for_each(print)?;
    let summary = format!("{} of {} would change", changes.len(), count(done.files.len(), "file"));
    finish(settings, &done.findings, Some(summary + &warps(&done.units)))
}

/// Prints a mirror's findings and summary, and gives the exit code that they call for.
pub fn report(settings: &Settings, mirror: &Mirror) -> Result<ExitCode> {
    finish(settings, &mirror.findings, Some(summary(settings, mirror)?))
}

/// The same for a translation that a build is about to compile.
pub fn report_for_build(settings: &Settings, mirror: &Mirror) -> Result<ExitCode> {
    finish_for_build(settings, &mirror.findings, Some(summary(settings, mirror)?))
}

fn summary(settings: &Settings, mirror: &Mirror) -> Result<String> {
    let (files, out) = (count(mirror.manifest.files.len(), "file"), Paths::here().show(settings.required_output()?));
    let removed = if mirror.removed == 0 { String::new() } else { format!(", {} removed", mirror.removed) };
    Ok(format!("translated {files} into {out} ({} written{removed}){}", mirror.written, warps(&mirror.units)))
}

fn warps(units: &[Unit]) -> String {
    let with = |warps| units.iter().filter(|unit| unit.warps == warps).count();
    match (with(Warps::Lanes32), with(Warps::Native)) {
        (0, 0) => String::new(),
        (emulated, 0) => format!("; 32-lane warps in {}", count(emulated, "unit")),
        (0, native) => format!("; native warps in {}", count(native, "unit")),
        (emulated, native) => format!("; 32-lane warps in {}, native in {native}", count(emulated, "unit")),
    }
}

/// As [`finish`], but an error that need not fail the compile is a warning. Even a quiet build shows those.
pub fn finish_for_build(settings: &Settings, findings: &[FileFindings], summary: Option<String>) -> Result<ExitCode> {
    let mut findings = findings.to_vec();
    for file in &mut findings {
        file.findings.retain(|finding| finding.severity() == Severity::Error || !settings.quiet || settings.strict);
        file.findings.iter_mut().for_each(Finding::defer);
    }
    show(settings, &findings, if settings.quiet { Severity::Warning } else { Severity::Note }, summary)
}

/// Prints the findings that are not silenced, and gives the exit code that they call for.
pub fn finish(settings: &Settings, findings: &[FileFindings], summary: Option<String>) -> Result<ExitCode> {
    show(settings, findings, if settings.quiet { Severity::Error } else { Severity::Note }, summary)
}

fn show(settings: &Settings, findings: &[FileFindings], least: Severity, summary: Option<String>) -> Result<ExitCode> {
    let findings = &Policy::read(settings, &[])?.view(findings);
    let _ = anstream::stderr().write_all(text::render(findings, least, &Paths::here()).as_bytes());
    let (errors, warnings) = (total(findings, Severity::Error), total(findings, Severity::Warning));
    if let Some(summary) = summary.filter(|_| !settings.quiet) {
        note(format_args!("{}; {}, {}", text::printable(&summary), count(errors, "error"), count(warnings, "warning")));
    }
    Ok(if settings.strict && errors + warnings > 0 { FINDINGS.into() } else { ExitCode::SUCCESS })
}
