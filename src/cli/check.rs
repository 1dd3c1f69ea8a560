//! `check`: the translator's findings, and no translation.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::{FINDINGS, note, print};
use crate::check::baseline::Baseline;
use crate::check::{Basis, Compiled, FailOn, Outcome, Policy, Survey, compiled, python};
use crate::config::{Options, Settings, source_path};
use crate::diagnostic::{Code, FileFindings, Finding, Severity};
use crate::error::{Error, IoContext, Result};
use crate::output;
use crate::paths::{Canonical, WorkingFolder};
use crate::plan::trial::{self, Trial};
use crate::plan::{Base, Choices, Database};
use crate::project::{self, Mode, Translation};
use crate::report::{Paths, count, github, html, json, overview, sarif};
use crate::translate::{Context, Role};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Sarif,
    Github,
    Html,
}

#[derive(clap::Args)]
#[command(mut_arg("sources", |arg| arg.help("Folders and files to check [default: the config's, else .]")))]
// That has moved SRC to the end, and clap wants these after it.
#[command(mut_arg("nvcc_flags", |arg| arg))]
#[command(mut_arg("output", |arg| arg.value_name("FILE").help("Write the report here, and not to standard output")))]
#[command(mut_arg("strict", |arg| arg.hide(true)))]
#[command(mut_arg("force", |arg| arg.help("Compile every unit again, whatever the cache holds").help_heading("Compiling")))]
#[command(after_help = "\
Examples:
  hipify-rs check csrc -I include --torch         Say what will break, with no ROCm at hand
  hipify-rs check src --compile --arch gfx942     Have the compiler judge each unit too
  hipify-rs check -p build -o report.html         Take the build's flags, and write a report")]
pub struct Args {
    #[command(flatten)]
    options: Options,
    /// Take the sources and their flags from this compile_commands.json, or from the one in this folder
    #[arg(short = 'p', long, value_name = "PATH")]
    compile_commands: Option<PathBuf>,
    /// The form of the report [default: what the extension of -o says, else text]
    #[arg(long)]
    format: Option<Format>,
    /// Exit with 1 if a finding is at least this grave [default: error]
    #[arg(long, value_name = "SEVERITY")]
    fail_on: Option<FailOn>,
    /// The GPUs to check for, such as gfx942 [default: any; with --compile, as for a build, else gfx942]
    #[arg(long, value_name = "GFX")]
    arch: Vec<String>,
    /// Show every kind of finding in the text, however many there are
    #[arg(long)]
    all: bool,
    /// Report only the findings that this file does not know
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Record the present findings in this file, and exit with 0
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "format", "output"])]
    write_baseline: Option<PathBuf>,
    /// Also compile each unit, and report the compiler's errors. It needs ROCm, but no GPU
    #[arg(long, help_heading = "Compiling")]
    compile: bool,
    /// The ROCm to compile with [default: ROCM_PATH, then a search]
    #[arg(long, value_name = "DIR", requires = "compile", help_heading = "Compiling")]
    rocm_path: Option<PathBuf>,
    /// Flags as nvcc takes them
    #[arg(last = true, value_name = "NVCC_FLAGS", help_heading = "Compiling")]
    nvcc_flags: Vec<String>,
}

pub fn run(mut args: Args) -> Result<ExitCode> {
    let destination = args.options.output.take().or(args.write_baseline.clone()).filter(|path| path != Path::new("-"));
    let format = args.format.or_else(|| destination.as_deref().and_then(format_of)).unwrap_or(Format::Text);
    if !args.compile {
        // Without a compile, `--` only ends the flags.
        args.options.sources.extend(args.nvcc_flags.drain(..).map(PathBuf::from));
    }
    let mut settings = args.options.clone().resolve()?;
    let database = args.compile_commands.as_deref().map(|path| Database::read(path, &settings)).transpose()?;
    if settings.sources.is_empty() {
        settings.sources.push(source_path(Path::new("."))?);
    }
    destination.iter().try_for_each(|path| refuse_inputs(path, &settings, [&args.baseline, &args.compile_commands]))?;
    let trial = args.compile.then(|| prepare(&args, &settings, database.as_ref())).transpose()?;
    let policy = Policy::read(&settings, &trial.as_ref().map_or(args.arch.clone(), Trial::gpus))?;
    let baseline = args.baseline.as_deref().map(Baseline::read).transpose()?;
    let translations = match (&trial, &database) {
        (Some(trial), _) => &trial.settings[..],
        (None, Some(database)) => &database.compiles,
        (None, None) => {
            trial::adopt_build(&mut settings)?;
            std::slice::from_ref(&settings)
        }
    };

    let detailed = format != Format::Text || baseline.is_some() || args.write_baseline.is_some() || args.compile;
    let mut done = survey(&settings, translations, database.as_ref(), detailed, format == Format::Html)?;
    // An included file may have any name.
    let read = || done.files.iter().map(|(source, ..)| source.as_path());
    destination.iter().try_for_each(|path| output::refuse_inputs(path, read()))?;
    let mut basis = Basis { gpus: policy.gpus().to_vec(), compiled: None };
    if let Some(trial) = &trial {
        let listing = args.compile_commands.as_deref().map(source_path).transpose()?;
        let tried = trial.run(&settings.sources.iter().chain(&listing).map(PathBuf::as_path).collect::<Vec<_>>())?;
        compiled::judge(&mut done, &tried);
        let cached = tried.iter().filter(|unit| unit.is_cached).count();
        basis.compiled = Some(Compiled { units: tried.len(), cached, rocm: trial.rocm() });
    }
    let target = translations[0].target;
    let mut findings = policy.apply(done.take_findings());
    if let Some(path) = &args.write_baseline {
        let places = findings.iter().flat_map(|file| &file.findings).map(|finding| finding.count()).sum();
        deliver(destination.as_deref(), &Baseline::of(&findings, path)?.into_text())?;
        note(format_args!("recorded {} in {}", count(places, "finding"), path.display()));
        return Ok(ExitCode::SUCCESS);
    }
    let known = baseline.map_or(0, |baseline| baseline.subtract(&mut findings));
    let mut outcome = Outcome::new(target, basis, findings, &done, known);
    let fail_on = args.fail_on.unwrap_or(policy.fail_on);
    let fails = outcome.each().any(|(_, finding)| fail_on.is_met_by(finding.severity()));
    if settings.quiet {
        let is_wanted = |severity| severity == Severity::Error || fail_on.is_met_by(severity);
        outcome.findings.iter_mut().for_each(|file| file.findings.retain(|it| is_wanted(it.severity())));
    }

    let paths = Paths::here();
    outcome.findings.iter_mut().flat_map(|file| &mut file.findings).for_each(|it| paths.shorten(&mut it.help));
    let report = match format {
        Format::Text if settings.quiet && outcome.each().next().is_none() => String::new(),
        Format::Text => {
            let coloured = overview::render(&outcome, args.all, &paths);
            let plain = destination.is_some()
                || anstream::AutoStream::choice(&std::io::stdout()) == anstream::ColorChoice::Never;
            if plain { anstream::adapter::strip_str(&coloured).to_string() } else { coloured }
        }
        Format::Json => json::render(&outcome, &paths),
        Format::Sarif => sarif::render(&outcome, &paths),
        Format::Github => github::render(&outcome, &paths),
        Format::Html => {
            let title =
                done.root.as_ref().and_then(|root| root.as_path().file_name()).unwrap_or_default().to_string_lossy();
            html::render(&outcome, &title, &done.files, &paths)
        }
    };
    deliver(destination.as_deref(), &report)?;
    if destination.is_some() && !settings.quiet {
        note(overview::summary(&outcome));
    }
    Ok(if fails { FINDINGS.into() } else { ExitCode::SUCCESS })
}

fn prepare(args: &Args, settings: &Settings, database: Option<&Database>) -> Result<Trial> {
    if database.is_some() && !args.nvcc_flags.is_empty() {
        return Err(Error::new("-p gives each source its flags, so none may follow `--`", "drop them, or drop -p"));
    }
    let (mut options, mut torch_flags) = (args.options.clone(), Default::default());
    if settings.target.torch.is_some() && database.is_none() {
        let extension = trial::torch::extension(settings)?;
        options.include_dirs.extend(extension.include_dirs);
        torch_flags = extension.flags;
    }
    let request = trial::Request {
        names_sources: !options.sources.is_empty(),
        names_rocm: options.rocm.is_some(),
        settings: Settings { sources: settings.sources.clone(), ..options.resolve()? },
        choices: Choices { arch: args.arch.clone(), rocm_path: args.rocm_path.clone(), ..Choices::default() },
        nvcc_flags: args.nvcc_flags.clone(),
        torch_flags,
        base: Base::working(&WorkingFolder::get().context("read", "the working folder")?),
    };
    Trial::prepare(request, database)
}

fn survey(
    settings: &Settings,
    translations: &[Settings],
    database: Option<&Database>,
    detailed: bool,
    keeps_text: bool,
) -> Result<Survey> {
    let pack = |original: &[u8], text: &[u8]| if keeps_text { html::pack(original, text) } else { String::new() };
    let mut survey = Survey::default();
    for settings in translations {
        let mut context = Context::new(settings)?;
        context.detailed = detailed;
        let keep = |translation: &Translation| Ok(pack(translation.original, translation.text));
        survey.add(project::translate(settings, &context, Mode::Report, &keep)?);
    }
    if survey.files.is_empty() {
        let place = if database.is_some() { "the compile commands for " } else { "" };
        let message = format!("found no C, C++ or CUDA file in {place}{}", settings.sources[0].display());
        return Err(Error::new(message, "name the folder that holds the sources, and see that --exclude leaves some"));
    }
    let mut report = |path: &Path, finding| {
        survey.report(FileFindings { path: path.to_string_lossy().into_owned(), findings: vec![finding] });
    };
    for path in database.iter().flat_map(|database| &database.missing) {
        let (message, help) = ("the build compiles it, but it does not exist", "if it is generated, build first");
        report(path, Finding::new(Code::SkippedFile, "not generated", message, help));
    }
    let mut scripts = Vec::new();
    for path in python::files(settings) {
        let Ok((text, _)) = project::read_source(&path) else { continue };
        if let Some(finding) = python::finding(&text) {
            report(&path, finding);
            scripts.push((path, String::new(), pack(&text, &text)));
        }
    }
    survey.files.extend(scripts);
    Ok(survey)
}

fn format_of(path: &Path) -> Option<Format> {
    let name = path.file_name()?.to_str()?.to_ascii_lowercase();
    let extensions =
        [(".sarif", Format::Sarif), (".sarif.json", Format::Sarif), (".json", Format::Json), (".html", Format::Html)];
    extensions.into_iter().find(|(extension, _)| name.ends_with(extension)).map(|(_, format)| format)
}

/// A slip such as `check -o a.cu b.cu` must not cost a source.
fn refuse_inputs(path: &Path, settings: &Settings, others: [&Option<PathBuf>; 2]) -> Result<()> {
    let real = Canonical::planned(path).ok();
    let config = settings.file.iter().map(|file| file.path.as_path());
    let mut inputs = config
        .chain(others.into_iter().flatten().map(PathBuf::as_path))
        .chain(settings.maps.iter().map(Canonical::as_path));
    let is_input = inputs.any(|input| Canonical::existing(input).is_ok_and(|input| Some(input) == real));
    let is_source = Role::of(path).or_else(|| Role::of(real.as_ref()?)).is_some()
        || path.extension().is_some_and(|end| end == "py")
        || path.ends_with("compile_commands.json");
    if !path.is_dir() && !is_input && !is_source {
        return Ok(());
    }
    let what = if path.is_dir() { "a folder" } else { "an input's name" };
    Err(Error::new(format!("cannot write to {}, which is {what}", path.display()), "name a file such as report.html"))
}

fn deliver(destination: Option<&Path>, text: &str) -> Result<()> {
    match destination {
        None => print(text),
        // A device or a pipe must be written to, and not replaced.
        Some(path) if path.exists() && !path.is_file() => {
            std::fs::File::create(path).and_then(|mut file| file.write_all(text.as_bytes())).context("write", path)
        }
        Some(path) => {
            let file = Canonical::planned(path).context("write", path)?;
            file.parent().iter().try_for_each(|folder| std::fs::create_dir_all(folder).context("make", folder))?;
            output::write_if_changed(file.as_path(), text.as_bytes()).map(drop)
        }
    }
}
