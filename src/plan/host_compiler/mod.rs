//! Stands before GCC or clang in a toolkit. A command that uses CUDA is translated; any other is left as it is.

mod arguments;
mod compile;
mod link;
mod usage;

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use self::arguments::Line;
use super::nvcc::Console;
use super::quote::Syntax;
use crate::error::{IoContext, Result};
use crate::host::{self, Scratch};
use crate::toolkit::{Toolkit, compilers};

pub enum Verdict {
    /// The real compiler is to get the command as it came.
    Untouched,
    Done(u8),
}

/// One command for the real compiler.
struct Call<'a> {
    toolkit: &'a Toolkit,
    compiler: &'a Path,
    line: Line,
    console: &'a dyn Console,
}

pub fn run(toolkit: &Toolkit, compiler: &Path, args: &[OsString], console: &dyn Console) -> Result<Verdict> {
    let Some(line) = Line::read(args) else { return Ok(Verdict::Untouched) };
    let mut call = Call { toolkit, compiler, line, console };
    let uses_cuda = call.uses_cuda();
    let links_cuda = call.link_to_rocm()?;
    if uses_cuda {
        return call.translate_and_compile().map(Verdict::Done);
    }
    if !links_cuda {
        return Ok(Verdict::Untouched);
    }
    let (mut command, _response) = call.command(&call.line.words())?;
    Ok(Verdict::Done(exit_code(command.status().context("run", compiler)?)))
}

impl Call<'_> {
    /// The compiler with these arguments, and the response file that it may need.
    fn command(&self, words: &[String]) -> Result<(Command, Option<Scratch>)> {
        let mut command = Command::new(self.compiler);
        host::end_with_us(command.env("PATH", compilers::path_without_toolkits()));
        if words.iter().map(String::len).sum::<usize>() < 60_000 {
            command.args(words);
            return Ok((command, None));
        }
        let scratch = Scratch::new()?;
        command.arg(format!("@{}", scratch.write("arguments.rsp", Syntax::Gnu.line(words))?.display()));
        Ok((command, Some(scratch)))
    }
}

fn exit_code(status: std::process::ExitStatus) -> u8 {
    status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1)
}
