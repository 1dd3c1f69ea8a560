//! `hipify-rs env`

use std::path::PathBuf;
use std::process::ExitCode;

use crate::error::Result;
use crate::runtime::environment;
use crate::runtime::search_path::System;
use crate::runtime::shell::Shell;
use crate::toolchain;

#[derive(clap::Args)]
#[command(after_help = "Apply it with:
  sh    eval \"$(hipify-rs env)\"
  fish  hipify-rs env --shell fish | source
  pwsh  hipify-rs env --shell pwsh | Invoke-Expression
  cmd   hipify-rs env --shell cmd > rocm.cmd && call rocm.cmd")]
pub struct Args {
    /// The language to print
    #[arg(long, value_enum, default_value_t = Shell::usual(System::HOST))]
    shell: Shell,
    #[command(flatten)]
    cuda: super::toolkit::Cuda,
    /// The ROCm to use [default: the one that `doctor` shows]
    #[arg(long, value_name = "DIR")]
    rocm_path: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let toolkit = args.cuda.toolkit(args.rocm_path.as_deref())?;
    let rocm_path = toolkit.as_ref().map(|it| &it.record.rocm_path).or(args.rocm_path.as_ref());
    let mut environment = environment::rocm_first(&toolchain::find(rocm_path.map(AsRef::as_ref))?)?;
    super::toolkit::announce(toolkit.as_ref(), &mut environment)?;
    super::print(args.shell.script(&environment, System::HOST)?)?;
    Ok(ExitCode::SUCCESS)
}
