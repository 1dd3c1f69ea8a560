//! `hipify-rs run`

use std::ffi::OsString;
use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use crate::error::{Error, Result};
use crate::runtime::environment::{self, Environment};
use crate::runtime::shards;
use crate::toolkit::Toolkit;
use crate::{host, toolchain};

#[derive(clap::Args)]
pub struct Args {
    /// Give OpenMP the share of the CPUs that suits one of N test shards on this machine
    #[arg(long, value_name = "N")]
    shards: Option<NonZeroUsize>,
    #[command(flatten)]
    cuda: super::toolkit::Cuda,
    /// Make PyTorch's `cpp_extension` build through hipify-rs, in each Python that the command starts
    #[arg(long)]
    torch: bool,
    /// The ROCm to use [default: the one that `doctor` shows]
    #[arg(long, value_name = "DIR")]
    rocm_path: Option<PathBuf>,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let toolkit = args.cuda.toolkit(args.rocm_path.as_deref())?;
    let environment = child_environment(args, toolkit.as_ref())?;
    let words = toolkit.map_or_else(|| args.command.clone(), |toolkit| toolkit.command(&args.command));
    let name = &args.command[0];
    // Left to itself, `Command` finds no batch file on Windows.
    let path = environment.get("PATH").filter(|_| cfg!(windows));
    let found = path.and_then(|path| toolchain::which_in(name, path));
    let mut command = Command::new(found.as_deref().map_or(name.as_os_str(), |found| found.as_os_str()));
    let cause = hand_over(command.args(&words[1..]).envs(&environment));
    let help = match cause.kind() {
        io::ErrorKind::NotFound => "check its name and PATH, and the first line if it is a script",
        _ => "check that it is a program for this machine, and that you may run it",
    };
    Err(Error::new(format!("cannot run {}: {cause}", name.display()), help))
}

fn child_environment(args: &Args, toolkit: Option<&Toolkit>) -> Result<Environment> {
    let search =
        toolchain::find(toolkit.map(|it| &it.record.rocm_path).or(args.rocm_path.as_ref()).map(AsRef::as_ref))?;
    // PyTorch's wheels bring their own ROCm, and their tests run in shards too.
    let mut environment = if search.rocm.is_none() && args.shards.is_some() {
        super::note("warning: cannot find ROCm, so the library path stays as it is");
        Environment::new()
    } else {
        environment::rocm_first(&search)?
    };
    super::toolkit::announce(toolkit, &mut environment)?;
    if let Some(count) = args.shards
        && host::var("OMP_NUM_THREADS").is_none()
        && !shards::is_launcher(&args.command)
    {
        environment.insert("OMP_NUM_THREADS", shards::threads(host::cpus(), count.get()).to_string().into());
    }
    if args.torch {
        environment.extend(super::python::environment()?);
        if isolates_builds(&args.command) {
            super::note("warning: an isolated build does not see --torch; pass --no-build-isolation to pip");
        }
    }
    Ok(environment)
}

/// Whether the command is pip's, which by default builds with a PYTHONPATH of its own.
fn isolates_builds(command: &[OsString]) -> bool {
    let names: Vec<_> = command.iter().filter_map(|word| Path::new(word).file_stem()?.to_str()).collect();
    let has = |wanted: &[&str]| names.iter().any(|name| wanted.contains(name));
    has(&["pip", "pip3"])
        && has(&["install", "wheel"])
        && !has(&["--no-build-isolation", "uv"])
        && host::var("PIP_NO_BUILD_ISOLATION").is_none()
}

/// Becomes the command, so that streams, signals and the exit status are its own. Returns only if it cannot start.
#[cfg(unix)]
pub fn hand_over(command: &mut Command) -> io::Error {
    std::os::unix::process::CommandExt::exec(command)
}

/// Ends with the command's whole 32-bit status. Returns only if it cannot start.
#[cfg(windows)]
pub fn hand_over(command: &mut Command) -> io::Error {
    host::leave_interrupts_to_child();
    match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(super::FAILED.into())),
        Err(cause) => cause,
    }
}
