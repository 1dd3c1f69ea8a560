//! `nvcc`, as a command of ours and as this program's name.

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use crate::config::Settings;
use crate::error::Result;
use crate::plan::nvcc::{self, Console};
use crate::project::Mirror;

/// The arguments for nvcc, if the command line is for it. They never pass through our own parser.
pub fn arguments(line: &[OsString]) -> Option<&[OsString]> {
    let (program, args) = line.split_first()?;
    if Path::new(program).file_stem().is_some_and(|name| name.eq_ignore_ascii_case("nvcc")) {
        return Some(args);
    }
    args.split_first().filter(|(command, _)| *command == "nvcc").map(|(_, args)| args)
}

pub fn run(args: &[OsString]) -> Result<ExitCode> {
    nvcc::run(&super::plan::text(args)?, &Terminal).map(ExitCode::from)
}

pub struct Terminal;

impl Console for Terminal {
    fn out(&self, bytes: &[u8]) -> Result<()> {
        super::print(bytes)
    }

    fn err(&self, bytes: &[u8]) {
        let _ = std::io::stderr().write_all(bytes);
    }

    fn findings(&self, settings: &Settings, mirror: &Mirror) -> Result<bool> {
        Ok(super::translate::report(settings, mirror)? == ExitCode::SUCCESS)
    }
}
