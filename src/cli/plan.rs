//! `plan` and `build`, and the commands that their ninja file runs.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use super::{FINDINGS, note, print};
use crate::config::Options;
use crate::error::{Error, IoContext, Result};
use crate::paths::{Canonical, WorkingFolder};
use crate::plan::jobs::{Cost, Limits};
use crate::plan::{Base, Choices, Language, Machine, Plan, Request, Saved, Step};
use crate::report::count;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    options: Options,
    /// What to link, in OUT: a shared library (.so, .dll, .pyd), a static one (.a, .lib) or else a program
    #[arg(long, value_name = "FILE", help_heading = "Building")]
    link: Option<String>,
    /// Open this library first when the result loads, so that plugins find it
    #[arg(long, value_name = "SONAME", help_heading = "Building")]
    preload: Vec<String>,
    /// Show the nvcc options that were dropped, and each command
    #[arg(short, long, help_heading = "Building")]
    verbose: bool,
    /// Go on with the other files after one fails to compile
    #[arg(short, long, help_heading = "Building")]
    keep_going: bool,
    /// For the Python package: a JSON list of targets, instead of the config's
    #[arg(long, hide = true)]
    targets: Option<PathBuf>,
    /// For the Python package: print what the plan was made from, as a JSON list
    #[arg(long, hide = true)]
    list_inputs: bool,
    #[command(flatten)]
    choices: Choices,
    /// Flags as nvcc takes them
    #[arg(last = true, value_name = "NVCC_FLAGS")]
    nvcc_flags: Vec<String>,
}

#[derive(clap::Args)]
pub struct JobsArgs {
    /// The sources are a PyTorch extension, whose compiles need more memory
    #[arg(long)]
    torch: bool,
    #[command(flatten)]
    machine: Machine,
}

/// The saved command line, which starts with `plan` or `build`.
#[derive(Parser)]
struct Again {
    #[command(flatten)]
    args: Args,
}

impl Args {
    fn request(self, args: Vec<String>, base: Base, earlier: Option<Saved>) -> Request {
        let Self { options, link, preload, choices, nvcc_flags, targets, .. } = self;
        Request { options, choices, link, preload, nvcc_flags, targets, args, base, earlier }
    }
}

/// `line` is the whole command line.
pub fn run(args: Args, line: &[OsString], build: bool) -> Result<ExitCode> {
    let (verbose, keep_going, list_inputs) = (args.verbose, args.keep_going, args.list_inputs);
    let here = WorkingFolder::get().context("read", "the working folder")?;
    let plan = Plan::make(args.request(text(&line[1..])?, Base::working(&here), None))?;
    if list_inputs {
        return print(serde_json::json!(plan.inputs).to_string()).map(|()| ExitCode::SUCCESS);
    }
    let code = super::translate::report_for_build(&plan.settings, &plan.mirror)?;
    plan.warnings().for_each(|warning| note(format_args!("warning: {warning}")));
    if verbose {
        plan.dropped().for_each(|(option, reason)| note(format_args!("dropped {option}: {reason}")));
    }
    let quiet = plan.settings.quiet;
    if !quiet {
        let (units, outputs) = plan.summary();
        let outputs = if outputs.is_empty() { String::new() } else { format!(" and link {}", outputs.join(", ")) };
        note(format_args!(
            "planned to compile {}{outputs} in {}",
            count(units, "file"),
            here.spell(plan.out.as_path())
        ));
        note(&plan.jobs);
    }
    if !build || code != ExitCode::SUCCESS {
        return Ok(code);
    }
    let options = [(verbose, "-v"), (keep_going, "-k0")].into_iter().filter_map(|(on, option)| on.then_some(option));
    let built = plan.build(&options.collect::<Vec<_>>(), quiet, |line| note(format_args!("warning: {line}")))?;
    Ok(if built { ExitCode::SUCCESS } else { FINDINGS.into() })
}

/// Plans again in the working folder, for ninja.
pub fn again() -> Result<ExitCode> {
    let out = Canonical::existing(".").context("read", "the build folder")?;
    let saved = Saved::read(&out)?;
    let parsed = Again::try_parse_from(&saved.args).map_err(|cause| {
        Error::new(format!("the recorded command line no longer holds: {cause}"), "run `hipify-rs plan` again")
    });
    let (mut args, base) = (parsed?.args, saved.base(&out));
    let Options { sources, include_dirs, maps, cuda_files, force_includes, .. } = &mut args.options;
    for path in [sources, include_dirs, maps, cuda_files, force_includes].into_iter().flatten() {
        *path = base.locate(&path);
    }
    let (output, config) = (Some(out.as_path().to_owned()), saved.config.as_ref().map(|file| base.locate(file)));
    args.options = Options { output, no_config: config.is_none(), config, force: false, quiet: true, ..args.options };
    // These may have been relative, and were saved whole.
    args.choices.rocm_path = args.choices.rocm_path.and(saved.choices.rocm_path.clone());
    args.choices.launcher = args.choices.launcher.and(saved.choices.launcher.clone());
    let plan = Plan::make(args.request(Vec::new(), base, Some(saved)))?;
    // ninja asks each time that it runs, and the findings need saying only once.
    if plan.mirror.is_recalled && !plan.settings.strict {
        return Ok(ExitCode::SUCCESS);
    }
    super::translate::report_for_build(&plan.settings, &plan.mirror)
}

pub fn step(step: &Step) -> Result<ExitCode> {
    let (succeeded, said) = step.run()?;
    print(said)?;
    Ok(if succeeded { ExitCode::SUCCESS } else { FINDINGS.into() })
}

pub fn jobs(args: &JobsArgs) -> Result<ExitCode> {
    let jobs = Limits::new(args.machine, None)?.choose_blind(Cost::assumed(Language::Hip, args.torch));
    note(&jobs);
    print(format!("{}\n", jobs.depth)).map(|()| ExitCode::SUCCESS)
}

/// Plans are text.
pub fn text(args: &[OsString]) -> Result<Vec<String>> {
    let invalid = |arg: OsString| Error::new(format!("{} is not valid Unicode", arg.display()), "rename it");
    args.iter().map(|arg| arg.clone().into_string().map_err(invalid)).collect()
}
