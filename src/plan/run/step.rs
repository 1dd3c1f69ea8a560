//! What ninja runs for each compile and link, in OUT.

use std::fs;
use std::path::Path;
use std::time::{Instant, SystemTime};

use super::execute::{Execution, Outcome};
use super::headers;
use super::history::{History, Record};
use super::receipt::Disk;
use super::words::Named;
use crate::error::{IoContext, Result};
use crate::host::{self, MemoryMeter};
use crate::origins::Origins;
use crate::output::{self, StepLock};
use crate::paths::{Canonical, WorkingFolder, with_forward_slashes};
use crate::plan::command::Tracking;
use crate::plan::graph::files;
use crate::plan::layout;

/// ninja's depfile syntax cannot spell every Unix file name. Its syntax for MSVC can, but has no long Windows paths.
pub const NOTE: &str = "Note: including file: ";

#[derive(Debug, clap::Args)]
pub struct Step {
    #[arg(long)]
    output: String,
    /// What the plan knows this command line by.
    #[arg(long, default_value = "")]
    key: String,
    /// A link has none.
    #[arg(long)]
    headers: Option<Tracking>,
    /// Hand the headers to ninja in OUTPUT.d, not on standard output.
    #[arg(long)]
    depfile: bool,
    #[arg(long)]
    launcher: Vec<String>,
    #[arg(last = true, required = true)]
    command: Vec<String>,
}

impl Step {
    /// Whether the command succeeded, and what to print.
    pub fn run(&self) -> Result<(bool, Vec<u8>)> {
        let here = WorkingFolder::get().context("read", "the build folder")?;
        let (out, for_tools) = (&here.real, host::folder_for_tools(here.real.as_path()));
        // ninja may have been started in an alias of OUT, from which the plan's `..` leads elsewhere.
        let aliased = here.alias.is_some_and(|alias| alias != for_tools);
        if aliased {
            std::env::set_current_dir(&for_tools).context("run commands in", out)?;
        }
        host::end_with_our_reader();
        let mut outcome = self.make(out, &StepLock::take(out))?;
        for header in &mut outcome.headers {
            if aliased && header.contains("../") {
                *header = with_forward_slashes(&path_clean::clean(out.as_path().join(&header)));
            }
        }
        let (succeeded, mut text) = (outcome.failure.is_none(), Vec::new());
        if succeeded && self.depfile {
            let rule = headers::rule(&headers::escaped(&self.output), &outcome.headers);
            fs::write(self.depfile(), rule).context("write", self.depfile())?;
        } else if succeeded {
            // ninja drops the spaces that follow the note.
            let note = |it: &String| format!("{NOTE}{}{it}\n", if it.starts_with(' ') { "./" } else { "" });
            text.extend(outcome.headers.iter().flat_map(|header| note(header).into_bytes()));
        }
        let said = [outcome.stdout, outcome.stderr].concat();
        if !said.is_empty() {
            text.extend(Origins::recorded(out.as_path()).rewrite(&said, |source| source.display().to_string()));
        }
        if outcome.out_of_memory {
            text.extend(format!("hipify-rs: making {} ran out of memory\n", self.output).bytes());
        } else if let Some(status) = outcome.failure.filter(|_| said.is_empty()) {
            text.extend(format!("hipify-rs: {} ended with {status}\n", self.command[0]).bytes());
        }
        Ok((succeeded, text))
    }

    fn depfile(&self) -> String {
        format!("{}.d", self.output)
    }

    /// An output that has a receipt is whole.
    fn make(&self, out: &Canonical, lock: &StepLock) -> Result<Outcome> {
        let disk = Disk::at(out.as_path());
        disk.void(&self.output);
        let (named, start) = (Named::by(&self.command, self.headers.is_some()), SystemTime::now());
        let outcome = if self.headers.is_some() {
            output::refuse_links(out, self.output.rsplit_once('/').map_or("", |(folder, _)| folder))?;
            self.execute(lock)?
        } else {
            // Objects have a folder of their own, but what is linked lies among the user's files.
            let (ledger, names) = (files::ledger(out), layout::made_by_link(&self.output));
            ledger.claim(&names.iter().map(|name| (&name[..], None)).collect::<Vec<_>>(), false)?;
            ledger.have_made(&names, || self.execute(lock))??
        };
        if outcome.failure.is_none() {
            disk.certify(&self.output, &self.key, named, &outcome.headers, start)?;
        }
        Ok(outcome)
    }

    fn execute(&self, lock: &StepLock) -> Result<Outcome> {
        // An archiver would add to the old file, and a program that is running cannot be written to.
        let _ = fs::remove_file(&self.output);
        let depfile = self.depfile();
        let tracking = self.headers.map(|tracking| (tracking, depfile.as_str()));
        let (meter, start) = (MemoryMeter::start(), Instant::now());
        let execution = Execution { launcher: &self.launcher, words: &self.command, tracking };
        let mut outcome = execution.run_with(&|command| {
            // A launcher may start a server, which would hold the lock for good.
            if self.launcher.is_empty() {
                command.stdin(lock.bequest());
            }
        })?;
        outcome.headers = outcome.headers.into_iter().map(headers::respelled).collect();
        if outcome.failure.is_none() || outcome.out_of_memory {
            let (peak, time) = (meter.peak().filter(|_| self.launcher.is_empty()), start.elapsed().as_millis() as u64);
            History::of(Path::new(".")).append(&Record::new(&self.output, peak, time, outcome.out_of_memory));
        }
        if outcome.failure.is_some() {
            let _ = fs::remove_file(&self.output);
        }
        Ok(outcome)
    }
}
