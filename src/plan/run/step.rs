//! What ninja runs for each compile and link, in OUT.

use std::fs;
use std::path::Path;
use std::time::Instant;

use super::execute::Execution;
use super::headers;
use super::history::{History, Record};
use crate::error::{IoContext, Result};
use crate::host::{self, MemoryMeter};
use crate::origins::Origins;
use crate::paths::{WorkingFolder, with_forward_slashes};
use crate::plan::command::Tracking;

/// ninja's depfile syntax cannot spell every Unix file name. Its syntax for MSVC can, but has no long Windows paths.
pub const NOTE: &str = "Note: including file: ";

#[derive(Debug, clap::Args)]
pub struct Step {
    #[arg(long)]
    output: String,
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
        // An archiver would add to the old file, and a program that is running cannot be written to.
        let _ = fs::remove_file(&self.output);
        let depfile = format!("{}.d", self.output);
        let tracking = self.headers.map(|tracking| (tracking, depfile.as_str()));
        let (meter, start) = (MemoryMeter::start(), Instant::now());
        let mut outcome = Execution { launcher: &self.launcher, words: &self.command, tracking }.run()?;
        let (succeeded, out_of_memory) = (outcome.failure.is_none(), outcome.out_of_memory);
        if succeeded || out_of_memory {
            let (peak, time) = (meter.peak().filter(|_| self.launcher.is_empty()), start.elapsed().as_millis() as u64);
            History::of(Path::new(".")).append(&Record::new(&self.output, peak, time, out_of_memory));
        }
        for header in outcome.headers.iter_mut().filter(|header| aliased && header.contains("../")) {
            *header = with_forward_slashes(&path_clean::clean(out.as_path().join(&header)));
        }
        let mut text = Vec::new();
        if !succeeded {
            let _ = fs::remove_file(&self.output);
        } else if self.depfile {
            let rule = headers::rule(&headers::escaped(&self.output), &outcome.headers);
            fs::write(&depfile, rule).context("write", &depfile)?;
        } else {
            text.extend(outcome.headers.iter().flat_map(|header| format!("{NOTE}{header}\n").into_bytes()));
        }
        let said = [outcome.stdout, outcome.stderr].concat();
        if !said.is_empty() {
            text.extend(Origins::recorded(out.as_path()).rewrite(&said, |source| source.display().to_string()));
        }
        if out_of_memory {
            text.extend(format!("hipify-rs: making {} ran out of memory\n", self.output).bytes());
        } else if let Some(status) = outcome.failure.filter(|_| said.is_empty()) {
            text.extend(format!("hipify-rs: {} ended with {status}\n", self.command[0]).bytes());
        }
        Ok((succeeded, text))
    }
}
