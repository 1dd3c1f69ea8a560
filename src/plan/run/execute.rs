//! Runs one compile or link, and finds out what it read, what it cost and why it failed.

use std::fs;
use std::path::Path;
use std::process::{Command, ExitStatus, Output, Stdio};

use bstr::ByteSlice;

use super::headers;
use crate::error::{Error, Result};
use crate::host;
use crate::plan::command::Tracking;

/// What compilers, linkers and shells say when memory runs out.
const OUT_OF_MEMORY: [&str; 9] = [
    "unable to execute command: Killed",
    "Killed signal terminated program",
    "terminated with signal 9",
    "LLVM ERROR: out of memory",
    "out of memory allocating",
    "virtual memory exhausted",
    "instance of 'std::bad_alloc'",
    "fatal error C1060",
    "Compile terminated by signal 9",
];

pub struct Execution<'a> {
    pub launcher: &'a [String],
    pub words: &'a [String],
    /// With the depfile that the command writes, whose name also starts those of other scratch files.
    pub tracking: Option<(Tracking, &'a str)>,
}

#[derive(Default)]
pub struct Outcome {
    pub failure: Option<ExitStatus>,
    pub out_of_memory: bool,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub headers: Vec<String>,
}

impl Execution<'_> {
    pub fn run(&self) -> Result<Outcome> {
        self.run_with(&|_| {})
    }

    /// `prepare` may set each command's folder and variables.
    pub fn run_with(&self, prepare: &dyn Fn(&mut Command)) -> Result<Outcome> {
        // When it is interrupted, clang leaves the files of its passes. Any other program may start a server that
        // outlasts the folder.
        let is_clang = self.words.windows(2).any(|pair| pair == ["-x", "hip"] || pair[1] == "--hip-link");
        let passes = || {
            let line = crate::output::digest((std::env::current_dir().ok(), self.words));
            host::Scratch::named(&format!("hipify-rs-passes-{line:016x}"))
        };
        let scratch = (cfg!(unix) && is_clang && self.launcher.is_empty()).then(passes).and_then(Result::ok);
        let command = |launcher, words| {
            let mut command = command(launcher, words);
            command.envs(scratch.iter().map(|scratch| ("TMPDIR", scratch.path())));
            prepare(&mut command);
            command
        };
        let Some((tracking, depfile)) = self.tracking else {
            return Ok(Outcome::new(capture(&mut command(self.launcher, self.words))?, Vec::new()));
        };
        let log = format!("{depfile}.log");
        let _ = fs::remove_file(&log);
        let prepared = |launcher| {
            let mut command = command(launcher, self.words);
            match tracking {
                Tracking::Hip => command.env("CC_PRINT_HEADERS", "1").env("CC_PRINT_HEADERS_FILE", &log),
                Tracking::Msvc => command.env("VSLANG", "1033"),
                Tracking::Gnu => &mut command,
            };
            command
        };
        let mut output = capture(&mut prepared(self.launcher))?;
        let mut headers = headers::in_depfile(&take(depfile));
        if tracking == Tracking::Hip
            && !self.launcher.is_empty()
            && output.status.success()
            && !Path::new(&log).exists()
        {
            // A cache had the object, so no pass ran. Preprocessing alone fills the log.
            let scratch = format!("{depfile}.i");
            capture(prepared(&[]).args(["-E", "-o", &scratch]))?;
            let _ = (fs::remove_file(&scratch), fs::remove_file(depfile));
        }
        headers.extend(headers::in_log(&take(&log)));
        if tracking == Tracking::Msvc {
            let mut kept = Vec::new();
            for line in output.stdout.lines_with_terminator() {
                match headers::in_note(&line.to_str_lossy()) {
                    Some(header) => headers.push(header.to_owned()),
                    // cl starts with the source's name.
                    None if self.words.iter().any(|word| word.as_bytes().ends_with(line.trim())) => {}
                    None => kept.extend(line),
                }
            }
            output.stdout = kept;
        }
        Ok(Outcome::new(output, headers::distinct(headers)))
    }
}

impl Outcome {
    fn new(Output { status, stdout, stderr }: Output, headers: Vec<String>) -> Self {
        let says = |text: &&str| stderr.contains_str(text) || stdout.contains_str(text);
        let out_of_memory = !status.success() && (was_killed(status) || OUT_OF_MEMORY.iter().any(says));
        Self { failure: (!status.success()).then_some(status), out_of_memory, stdout, stderr, headers }
    }
}

/// The kernel ends the process with SIGKILL, which a shell in between reports as 137. Windows has STATUS_NO_MEMORY.
fn was_killed(status: ExitStatus) -> bool {
    #[cfg(unix)]
    if std::os::unix::process::ExitStatusExt::signal(&status) == Some(9) {
        return true;
    }
    status.code().is_some_and(|code| code == 137 || code as u32 == 0xC000_0017)
}

fn command(launcher: &[String], words: &[String]) -> Command {
    let mut words = launcher.iter().chain(words);
    let mut command = Command::new(words.next().map_or("", String::as_str));
    host::end_with_us(command.args(words).stdin(Stdio::null()));
    command
}

fn capture(command: &mut Command) -> Result<Output> {
    command.output().map_err(|cause| {
        let message = format!("cannot run {}: {cause}", command.get_program().display());
        Error::new(message, "install it, or name another: --rocm-path, --launcher, CXX, CC and AR choose the tools")
    })
}

/// Reads a scratch file and removes it.
fn take(path: &str) -> String {
    let bytes = fs::read(path).unwrap_or_default();
    let _ = fs::remove_file(path);
    String::from_utf8_lossy(&bytes).into_owned()
}
