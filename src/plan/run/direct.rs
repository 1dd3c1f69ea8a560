//! Builds a plan without ninja, which `simulate` does not ask its users to have.

use std::fs;
use std::process::Command;

use clap::ValueEnum;
use rayon::prelude::*;

use super::receipt::Disk;
use super::step::NOTE;
use crate::error::{Error, IoContext, Result};
use crate::host;
use crate::output::Lock;
use crate::plan::command::Tracking;
use crate::plan::command::tools::Tools;
use crate::plan::graph::Graph;

/// Whether everything was built. `say` gets the tools' messages.
pub fn build(graph: &Graph, tools: &Tools, lock: &Lock, depth: usize, say: impl Fn(&str) + Sync) -> Result<bool> {
    tools.require_compiler()?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(depth).build();
    let pool = pool.map_err(|cause| Error::new(format!("cannot start the jobs: {cause}"), "ask for fewer with -j"))?;
    let (out, _family) = (lock.root.as_path(), host::Family::start());
    lock.admit_steps();
    for target in &graph.targets {
        let jobs: Vec<_> = (target.units.iter())
            .map(|unit| {
                let tracking = Tracking::of(unit.language, &unit.command.tool).to_possible_value();
                let mut options = Vec::from_iter(tracking.map(|it| format!("--headers={}", it.get_name())));
                options.extend(tools.launcher.iter().map(|word| format!("--launcher={word}")));
                Job {
                    output: &unit.object,
                    options,
                    words: unit.command.words().cloned().collect(),
                    key: unit.command.key(),
                }
            })
            .collect();
        let (say, disk) = (&say, &Disk::at(out));
        let failed = pool.install(|| {
            jobs.par_iter().with_max_len(1).map(|job| job.make(lock, disk, say)).find_any(|it| !matches!(it, Ok(true)))
        });
        if let Some(failed) = failed {
            return failed;
        }
        let Some(linked) = &target.linked else { continue };
        let link = Job {
            output: &linked.output,
            options: Vec::new(),
            words: linked.command.words().cloned().collect(),
            key: linked.command.key(),
        };
        if !link.make(lock, &Disk::at(out), say)? {
            return Ok(false);
        }
    }
    Ok(true)
}

struct Job<'a> {
    output: &'a str,
    /// Those of `hipify-rs step`.
    options: Vec<String>,
    words: Vec<String>,
    key: String,
}

impl Job<'_> {
    fn make(&self, lock: &Lock, disk: &Disk, say: &impl Fn(&str)) -> Result<bool> {
        if disk.is_current(self.output, &self.key) {
            return Ok(true);
        }
        let out = lock.root.as_path();
        out.join(self.output).parent().iter().try_for_each(|it| fs::create_dir_all(it).context("create", it))?;
        let program = std::env::current_exe().context("find", "hipify-rs itself")?;
        let mut step = Command::new(&program);
        step.current_dir(out).args(["step", &format!("--key={}", self.key), &format!("--output={}", self.output)]);
        step.args(&self.options).arg("--").args(&self.words).stdin(lock.bequest());
        let done = host::end_with_us(&mut step).output().context("run", &program)?;
        let text = String::from_utf8_lossy(&[done.stdout, done.stderr].concat()).into_owned();
        let said: Vec<_> = text.lines().filter(|line| !line.starts_with(NOTE)).collect();
        if !said.is_empty() {
            say(&said.join("\n"));
        } else if !done.status.success() {
            say(&format!("making {} ended with {}", self.output, done.status));
        }
        Ok(done.status.success())
    }
}
