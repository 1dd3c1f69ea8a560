//! Runs a simulated program once for each GPU, and compares the runs.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;
use std::process::{ChildStdin, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use bstr::ByteSlice;
use rustc_hash::FxHashMap;

use super::Simulation;
use crate::error::{IoContext, Result};
use crate::host;

/// Beyond this, output is shown but not compared.
const MOST_KEPT: usize = 64 << 20;

pub enum Verdict {
    Passed,
    /// How the program ended, or what the simulator found.
    Failed(String),
    NotSimulated(String),
}

pub struct Run {
    pub gpu: String,
    pub lanes: &'static str,
    pub verdict: Verdict,
    output: Vec<u8>,
}

pub struct Runner<'a> {
    simulation: &'a Simulation,
    command: Command,
    /// None where each run can read the real input.
    input: Option<Arc<Input>>,
}

impl<'a> Runner<'a> {
    pub fn new(simulation: &'a Simulation, program: &Path, arguments: &[OsString], timeout: Option<u32>) -> Self {
        let mut command = Command::new(program);
        command.args(arguments).stdout(Stdio::piped()).env("HIPIFY_RS_SIMULATE_PARENT", std::process::id().to_string());
        command.envs(timeout.map(|seconds| ("HIPIFY_RS_SIMULATE_TIMEOUT", seconds.to_string())));
        let input = (simulation.gpus.len() > 1 && !io::stdin().is_terminal()).then(Arc::default);
        if input.is_some() {
            command.stdin(Stdio::piped());
        }
        Self { simulation, command, input }
    }

    /// Passes the program's output on as it comes.
    pub fn run(&mut self, gpu: &str) -> Result<Run> {
        let program = self.command.get_program().to_owned();
        let scratch = host::Scratch::new()?;
        let found = scratch.write("verdict", "")?;
        let mut search = self.simulation.libraries(gpu).into_os_string();
        host::var("LD_LIBRARY_PATH").iter().for_each(|earlier| search.extend([":".as_ref(), earlier.as_os_str()]));
        self.command.env("LD_LIBRARY_PATH", search).env("HIPIFY_RS_SIMULATE_VERDICT", &found);
        let mut child = self.command.spawn().context("run", &program)?;
        if let Some((input, pipe)) = self.input.clone().zip(child.stdin.take()) {
            thread::spawn(move || input.feed(pipe));
        }
        let (mut output, mut piece) = (Vec::new(), [0; 8192]);
        while let Some(length @ 1..) = child.stdout.as_mut().and_then(|pipe| pipe.read(&mut piece).ok()) {
            // The verdict counts even if nobody reads on.
            let _ = io::stdout().write_all(&piece[..length]).and_then(|()| io::stdout().flush());
            output.extend(piece[..length].iter().take(MOST_KEPT - output.len()));
        }
        let status = child.wait().context("run", &program)?;
        let found = fs::read(&found).context("read", &found)?;
        Ok(Run { gpu: gpu.to_owned(), lanes: column(gpu, 1), verdict: verdict(status, &found.to_str_lossy()), output })
    }
}

fn column(gpu: &str, index: usize) -> &'static str {
    super::gpus().find(|(name, _)| *name == gpu).and_then(|(_, row)| row.split('\t').nth(index)).unwrap_or_default()
}

/// `found` is what `runtime/process.cpp` wrote.
fn verdict(status: ExitStatus, found: &str) -> Verdict {
    match (found.lines().next().and_then(|line| line.split_once('\t')), status.code()) {
        (Some(("unsupported", what)), _) => Verdict::NotSimulated(what.to_owned()),
        (Some((_, what)), _) => Verdict::Failed(what.to_owned()),
        (None, Some(0)) => Verdict::Passed,
        (None, Some(code)) => Verdict::Failed(format!("the program exited with {code}")),
        (None, None) => Verdict::Failed(format!("the host's code ended with {status}")),
    }
}

impl Run {
    /// The lines that this run printed and `other` did not. Blocks print in any order, so order does not count, and
    /// nor does the GPU's name.
    pub fn lines_missing_from(&self, other: &Self) -> Vec<String> {
        let mut theirs = FxHashMap::<_, usize>::default();
        other.output.lines().for_each(|line| *theirs.entry(other.nameless(line)).or_default() += 1);
        let is_extra = |line: &&[u8]| {
            theirs.get_mut(&self.nameless(line)).filter(|left| **left > 0).map(|left| *left -= 1).is_none()
        };
        self.output.lines().filter(is_extra).map(|line| line.to_str_lossy().into_owned()).collect()
    }

    fn nameless(&self, line: &[u8]) -> Vec<u8> {
        line.replace(column(&self.gpu, 12), "").replace(&self.gpu, "")
    }
}

/// Standard input, kept so that each run reads the same. It may never end, so no run waits for that.
#[derive(Default)]
struct Input {
    bytes: Mutex<Vec<u8>>,
}

impl Input {
    fn feed(&self, mut pipe: ChildStdin) -> Option<()> {
        let mut sent = 0;
        loop {
            let known = self.bytes.lock().ok()?[sent..].to_vec();
            pipe.write_all(&known).ok()?;
            sent += known.len();
            // An earlier run's feeder may still be waiting here, and then it reads for this one.
            let (mut stdin, mut piece) = (io::stdin().lock(), [0; 8192]);
            if self.bytes.lock().ok()?.len() == sent {
                let length = stdin.read(&mut piece).ok().filter(|length| *length > 0)?;
                self.bytes.lock().ok()?.extend(&piece[..length]);
            }
        }
    }
}
