//! `simulate`, and the command that simulated programs run.

use std::ffi::OsString;
use std::io::Read;
use std::path::PathBuf;
use std::process::ExitCode;

use super::{FAILED, FINDINGS, note, print};
use crate::config::Options;
use crate::error::{Error, IoContext, Result};
use crate::host;
use crate::paths::WorkingFolder;
use crate::plan::{Base, Choices, Plan, Request};
use crate::report::count;
use crate::simulate::helper;
use crate::simulate::run::{Run, Runner, Verdict};

#[derive(clap::Args)]
#[command(mut_arg("output", |arg| arg.help("The folder to build in [default: one in your cache]")))]
pub struct Args {
    #[command(flatten)]
    options: Options,
    /// A GPU to run as
    #[arg(long, value_name = "GFX", value_delimiter = ',', default_values = ["gfx942", "gfx1100"], help_heading = "Simulating")]
    arch: Vec<String>,
    /// An argument for the program
    #[arg(long = "arg", value_name = "A", allow_hyphen_values = true, help_heading = "Simulating")]
    arguments: Vec<OsString>,
    /// Fail a kernel in which no thread ends for this long, or with 0 take nothing for a hang [default: 60]
    #[arg(long, value_name = "SECONDS", help_heading = "Simulating")]
    timeout: Option<u32>,
    /// The ROCm to build with [default: ROCM_PATH, then a search]
    #[arg(long, value_name = "DIR", help_heading = "Simulating")]
    rocm_path: Option<PathBuf>,
    /// Flags as nvcc takes them
    #[arg(last = true, value_name = "NVCC_FLAGS")]
    nvcc_flags: Vec<String>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let Args { mut options, mut arch, arguments, timeout, rocm_path, nvcc_flags } = args;
    let mut seen = std::collections::BTreeSet::new();
    arch.retain(|gpu| seen.insert(gpu.clone()));
    let here = WorkingFolder::get().context("read", "the working folder")?;
    if options.output.is_none() {
        // Each way to build a program has a folder of its own, so going back to one builds nothing.
        let key = format!(
            "{} {:?} {:?}",
            here.real,
            Options { quiet: false, jobs: None, ..options.clone() },
            (&arch, &rocm_path, &nvcc_flags)
        );
        let hash = xxhash_rust::xxh3::xxh3_64(key.as_bytes());
        options.output = Some(host::cache_folder()?.join(format!("programs/{hash:016x}")));
    }
    // Programs print their own name, and look for files by it.
    let first = options.sources.first().and_then(|source| std::path::absolute(source).ok());
    let name = first.as_ref().and_then(|it| it.file_stem()?.to_str()).filter(|name| !name.contains('.'));
    let link = format!("_simulated/{}", name.unwrap_or("program"));
    let plan = Plan::make(Request {
        options,
        choices: Choices { rocm_path, simulate: Some(arch), ..Choices::default() },
        link: Some(link.clone()),
        preload: Vec::new(),
        nvcc_flags,
        targets: None,
        args: Vec::new(),
        base: Base::working(&here),
        earlier: None,
    })?;
    let translated =
        super::translate::finish_for_build(&plan.settings, &plan.mirror.findings, None)? == ExitCode::SUCCESS;
    plan.warnings().for_each(|warning| note(format_args!("warning: {warning}")));
    let simulation = plan.simulation().cloned().filter(|_| translated);
    let Some(simulation) = simulation else { return Ok(FAILED.into()) };
    if !plan.build_without_ninja(|said| note(said.trim_end()))? {
        note("error: the program did not build, so nothing was simulated");
        return Ok(FAILED.into());
    }
    let (program, quiet) = (plan.out.as_path().join(link), plan.settings.quiet);
    let built = host::identity(&program);
    drop(plan);

    let (mut runner, mut runs) = (Runner::new(&simulation, &program, &arguments, timeout), Vec::new());
    for gpu in &simulation.gpus {
        if !quiet {
            note(format_args!("running as {gpu}"));
        }
        if host::identity(&program) != built {
            let message = format!("another run has rebuilt {} meanwhile", program.display());
            return Err(Error::new(message, "run this one again, or give each a folder of its own with -o"));
        }
        runs.push(runner.run(gpu)?);
    }
    Ok(conclude(&runs, quiet))
}

fn conclude(runs: &[Run], quiet: bool) -> ExitCode {
    runs.iter().skip(1).for_each(|other| compare(&runs[0], other));
    for Run { gpu, lanes, verdict, .. } in runs {
        match verdict {
            Verdict::Passed if quiet => {}
            Verdict::Passed => note(format_args!("{gpu} ({lanes} lanes): passed")),
            Verdict::Failed(why) => note(format_args!("{gpu} ({lanes} lanes): failed: {why}")),
            Verdict::NotSimulated(what) => note(format_args!("{gpu} ({lanes} lanes): {what}")),
        }
    }
    // A failure is an answer, even if another run has none.
    if runs.iter().any(|run| matches!(run.verdict, Verdict::Failed(_))) {
        FINDINGS.into()
    } else if runs.iter().any(|run| matches!(run.verdict, Verdict::NotSimulated(_))) {
        FAILED.into()
    } else {
        ExitCode::SUCCESS
    }
}

fn compare(a: &Run, b: &Run) {
    const SHOWN: usize = 3;
    let sides = [(a, a.lines_missing_from(b)), (b, b.lines_missing_from(a))];
    let passed = |run: &Run| matches!(run.verdict, Verdict::Passed);
    let most = sides[0].1.len().max(sides[1].1.len());
    let how = match most {
        0 if passed(a) == passed(b) => return,
        0 => "in how they end".to_owned(),
        _ => format!("in {} of output", count(most, "line")),
    };
    note(format_args!("the runs as {} ({} lanes) and as {} ({} lanes) differ {how}", a.gpu, a.lanes, b.gpu, b.lanes));
    for (run, lines) in &sides {
        lines.iter().take(SHOWN).for_each(|line| note(format_args!("  only {}: {line:.200}", run.gpu)));
    }
}

pub fn help(request: &helper::Request) -> Result<ExitCode> {
    let mut input = Vec::new();
    std::io::stdin().read_to_end(&mut input).context("read", "standard input")?;
    print(request.answer(&input)?).map(|()| ExitCode::SUCCESS)
}
