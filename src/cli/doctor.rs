//! `hipify-rs doctor`

use std::path::PathBuf;
use std::process::ExitCode;

use crate::error::{Error, Result};
use crate::runtime::doctor::{self, Request, Severity};

#[derive(clap::Args)]
pub struct Args {
    /// Libraries, programs or wheels. They are read, never loaded [default: examine the machine]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A library that FILE opens at run time: a path, or a name to search for
    #[arg(long, value_name = "LIBRARY", requires = "files")]
    plugin: Vec<PathBuf>,
    /// Load FILE as if after `import torch`
    #[arg(long, requires = "files")]
    torch: bool,
    /// Windows: a folder that the program passes to os.add_dll_directory
    #[arg(long, value_name = "DIR", requires = "files")]
    dll_directory: Vec<PathBuf>,
    /// List each kernel's registers, spills, shared memory and occupancy instead. FILE may be an object or a code object
    #[arg(long, requires = "files", conflicts_with_all = ["plugin", "torch", "dll_directory"])]
    kernels: bool,
    /// The ROCm to compare with [default: the first one found]
    #[arg(long, value_name = "DIR")]
    rocm_path: Option<PathBuf>,
    /// The form of the report
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let request = Request {
        files: &args.files,
        plugins: &args.plugin,
        dll_directories: &args.dll_directory,
        torch: args.torch,
        rocm_path: args.rocm_path.as_deref(),
    };
    let report = if args.kernels { doctor::list_kernels(&args.files) } else { doctor::examine(&request) }?;
    super::print(match args.format {
        Format::Text => {
            let mut page = anstream::AutoStream::new(Vec::new(), anstream::stdout().current_choice());
            let _ = std::io::Write::write_all(&mut page, doctor::text(&report).as_bytes());
            page.into_inner()
        }
        Format::Json => {
            let unwritable = |cause| Error::new(format!("cannot write the report: {cause}"), "use --format text");
            (serde_json::to_string_pretty(&report).map_err(unwritable)? + "\n").into_bytes()
        }
    })?;
    Ok(if report.count(Severity::Fault) > 0 { ExitCode::from(super::FINDINGS) } else { ExitCode::SUCCESS })
}
