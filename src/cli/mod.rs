//! Our commands, and other tools' flags turned into our settings.

mod beside;
mod check;
mod cmake;
mod completions;
mod doctor;
mod env;
mod explain;
mod nvcc;
mod perl;
mod plan;
mod python;
mod request;
mod run;
mod simulate;
mod toolkit;
mod translate;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::error::{Error, Result};

/// The job was done, and there are findings or faults to act on.
const FINDINGS: u8 = 1;
/// The job could not be done.
const FAILED: u8 = 2;

/// Ports CUDA sources to HIP, and builds them for AMD GPUs.
#[derive(Parser)]
#[command(name = "hipify-rs", bin_name = "hipify-rs", version)]
#[command(args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
#[command(after_help = "\
Examples:
  hipify-rs check src -I include                         Say what will break on AMD GPUs
  hipify-rs src -o out -I include                        Translate a folder
  hipify-rs kernel.cu > kernel.hip                       Translate one file
  hipify-rs build src -o out --arch gfx942 --link app    Translate, compile and link
  hipify-rs explain cudaMalloc                           Say what becomes of a name

`hipify-rs help COMMAND` lists a command's flags.")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    translate: translate::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Say what will break on AMD, without writing a translation
    Check(check::Args),
    /// Say what a finding's code means, or what becomes of a name or a header
    Explain(explain::Args),
    /// Translate, and write a ninja file that builds the result
    Plan(plan::Args),
    /// Plan, and run ninja
    Build(plan::Args),
    /// Build a program and run it on the CPU, as AMD GPUs would
    Simulate(simulate::Args),
    /// Write a folder that passes for a CUDA toolkit, and builds for AMD GPUs
    Toolkit(toolkit::Args),
    /// Stand in for nvcc
    Nvcc,
    /// Stand in for hipify-perl
    Perl,
    /// Print how many compiles fit on this machine at once
    Jobs(plan::JobsArgs),
    /// Print an environment in which ROCm's libraries load first
    Env(env::Args),
    /// Run a command in that environment
    Run(run::Args),
    /// Examine the ROCm toolchain, say why a library, a program or a wheel would not load, or list a file's kernels
    Doctor(doctor::Args),
    /// Print a script that completes these commands in a shell
    Completions(completions::Args),
    /// Print the help of a command
    Help { command: Option<String> },
    /// For the CMake module
    #[command(hide = true, subcommand)]
    Cmake(cmake::Command),
    /// For `hipify_rs.hipify_python`
    #[command(hide = true)]
    Beside,
    /// For a simulated program
    #[command(hide = true, subcommand)]
    Simulator(crate::simulate::helper::Request),
    /// Plans again, for ninja
    #[command(hide = true)]
    Replan,
    /// Runs one compile or link, for ninja
    #[command(hide = true)]
    Step(crate::plan::Step),
}

pub fn main(args: Vec<OsString>) -> ExitCode {
    let result = dispatch(args);
    crate::host::await_ending();
    result.unwrap_or_else(|error| {
        note(format_args!("error: {error}"));
        ExitCode::from(FAILED)
    })
}

fn dispatch(args: Vec<OsString>) -> Result<ExitCode> {
    if let Some(code) = toolkit::stand_in(&args)? {
        return Ok(code);
    }
    if let Some(args) = nvcc::arguments(&args) {
        return nvcc::run(args);
    }
    if let Some(args) = perl::arguments(&args) {
        return perl::run(args);
    }
    refuse_typo(&args)?;
    let cli = parse(&args);
    match cli.command {
        Some(Command::Check(args)) => check::run(args),
        Some(Command::Explain(args)) => explain::run(&args),
        Some(Command::Plan(plan)) => plan::run(plan, &args, false),
        Some(Command::Build(plan)) => plan::run(plan, &args, true),
        Some(Command::Simulate(args)) => simulate::run(args),
        Some(Command::Simulator(request)) => simulate::help(&request),
        Some(Command::Toolkit(args)) => toolkit::run(&args),
        Some(Command::Nvcc) => nvcc::run(&[]),
        Some(Command::Jobs(args)) => plan::jobs(&args),
        Some(Command::Env(args)) => env::run(&args),
        Some(Command::Run(args)) => run::run(&args),
        Some(Command::Doctor(args)) => doctor::run(&args),
        Some(Command::Completions(args)) => completions::run(&args),
        Some(Command::Help { command }) => match command {
            Some(name) if !commands().contains(&name) => Err(no_command(&name, &suggestion(&name))),
            _ => dispatch(
                ["hipify-rs"].into_iter().chain(command.as_deref()).chain(["--help"]).map(Into::into).collect(),
            ),
        },
        Some(Command::Perl) => perl::run(&[]),
        Some(Command::Cmake(command)) => cmake::run(&command),
        Some(Command::Beside) => beside::run(),
        Some(Command::Replan) => plan::again(),
        Some(Command::Step(step)) => plan::step(&step),
        None if args.len() <= 1 && crate::config::Options::default().resolve()?.sources.is_empty() => {
            note(Cli::command().render_help().ansi());
            Ok(FAILED.into())
        }
        None => translate::run(cli.translate),
    }
}

fn commands() -> Vec<String> {
    Cli::command().get_subcommands().filter(|it| !it.is_hide_set()).map(|it| it.get_name().to_owned()).collect()
}

fn suggestion(word: &str) -> Option<String> {
    let distance = |name: &String| strsim::damerau_levenshtein(&word.to_lowercase(), name);
    commands().into_iter().min_by_key(distance).filter(|name| distance(name) <= (name.len() / 3).max(1))
}

fn no_command(word: &str, suggestion: &Option<String>) -> Error {
    let help = suggestion.as_ref().map(|name| format!("did you mean `hipify-rs {name}`?"));
    Error::new(format!("`{}` is no command", word.escape_debug()), help.unwrap_or("`hipify-rs help` lists them".into()))
}

/// A first word that names no file, and is nearly a command.
fn refuse_typo(args: &[OsString]) -> Result<()> {
    let is_bare = |word: &&str| word.bytes().all(|byte| byte.is_ascii_alphabetic());
    let word = args.get(1).and_then(|word| word.to_str()).filter(is_bare);
    let word = word.filter(|word| !Command::has_subcommand(word) && std::fs::symlink_metadata(word).is_err());
    let Some((word, found)) = word.map(|word| (word, suggestion(word))).filter(|it| it.1.is_some()) else {
        return Ok(());
    };
    let error = no_command(word, &found);
    Err(Error { message: error.message + ", and no file or folder has that name", ..error })
}

/// `hipify-rs toolkit -o OUT` translates a folder of that name, as it did before there was such a command.
fn parse(args: &[OsString]) -> Cli {
    Cli::try_parse_from(args).unwrap_or_else(|error| {
        let mut args = args.to_vec();
        let is_later = |word: &OsString| ["toolkit", "completions", "help"].iter().any(|name| word == name);
        let folder = args.get_mut(1).filter(|word| is_later(word) && std::path::Path::new(word).exists());
        let retried = folder.filter(|_| error.use_stderr()).map(|word| *word = format!("./{}", word.display()).into());
        retried.and_then(|()| Cli::try_parse_from(args).ok()).unwrap_or_else(|| error.exit())
    })
}

/// Writes to standard output. A closed pipe is no error: the reader has what it wanted.
fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::io("write to", "standard output".as_ref(), &cause))
        }
        _ => Ok(()),
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic when that is closed.
fn note(line: impl std::fmt::Display) {
    let _ = writeln!(anstream::stderr(), "{line}");
}
