//! Settings from arguments that the Python package or the CMake module sent. They may not fit on a command line.

use std::ffi::OsString;
use std::fmt::Display;

use clap::Parser;

use crate::config::{Options, Settings};
use crate::error::{Error, Result};

#[derive(Parser)]
struct Request {
    #[command(flatten)]
    options: Options,
}

/// `origin` says where the arguments came from.
pub fn settings(arguments: impl Iterator<Item = impl Into<OsString>>, origin: impl Display) -> Result<Settings> {
    let words = [OsString::from("hipify-rs")].into_iter().chain(arguments.map(Into::into));
    let failed = |cause| Error::new(format!("{origin}: {cause}"), "install hipify-rs again");
    Request::try_parse_from(words).map_err(failed)?.options.resolve()
}
