//! Builds a plan without ninja, which `simulate` does not ask its users to have.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::SystemTime;

use clap::ValueEnum;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::step::NOTE;
use crate::error::{Error, IoContext, Result};
use crate::host;
use crate::plan::command::Tracking;
use crate::plan::command::tools::Tools;
use crate::plan::flags::LinkItem;
use crate::plan::graph::Graph;

/// What an output was made from. It lies beside the output, and is only a cache.
#[derive(PartialEq, Serialize, Deserialize)]
struct Stamp {
    words: Vec<String>,
    files: Vec<(String, Option<(u64, SystemTime)>)>,
}

/// Whether everything was built. `say` gets the tools' messages.
pub fn build(graph: &Graph, tools: &Tools, out: &Path, depth: usize, say: impl Fn(&str) + Sync) -> Result<bool> {
    tools.require_compiler()?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(depth).build();
    let pool = pool.map_err(|cause| Error::new(format!("cannot start the jobs: {cause}"), "ask for fewer with -j"))?;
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
                    inputs: vec![unit.file.clone()],
                }
            })
            .collect();
        let say = &say;
        let failed = pool.install(|| {
            jobs.par_iter().with_max_len(1).map(|job| job.make(out, say)).find_any(|it| !matches!(it, Ok(true)))
        });
        if let Some(failed) = failed {
            return failed;
        }
        let Some(linked) = &target.linked else { continue };
        let inputs = target.units.iter().map(|unit| &unit.object).chain(&linked.inputs).cloned().collect();
        let link = Job {
            output: &linked.output,
            options: Vec::new(),
            words: linked.command.words().cloned().collect(),
            inputs,
        };
        // A library that `-l` names may have changed, and nothing says which file that is.
        if linked.flags.link.iter().any(|item| matches!(item, LinkItem::Library(_))) {
            let _ = fs::remove_file(out.join(&linked.output));
        }
        if !link.make(out, say)? {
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
    inputs: Vec<String>,
}

impl Job<'_> {
    fn make(&self, out: &Path, say: &impl Fn(&str)) -> Result<bool> {
        let stamp_of = |files: Vec<String>| Stamp {
            words: self.words.clone(),
            files: files.iter().map(|file| (file.clone(), host::identity(&out.join(file)))).collect(),
        };
        let record = out.join(format!("{}.stamp", self.output));
        let earlier = fs::read(&record).ok().and_then(|bytes| serde_json::from_slice::<Stamp>(&bytes).ok());
        if earlier.is_some_and(|it| it == stamp_of(it.files.iter().map(|(file, _)| file.clone()).collect())) {
            return Ok(true);
        }
        let folder = record.parent().unwrap_or(out);
        fs::create_dir_all(folder).context("create", folder)?;
        let _ = fs::remove_file(&record);
        let program = std::env::current_exe().context("find", "hipify-rs itself")?;
        let mut step = Command::new(&program);
        step.current_dir(out).arg("step").arg(format!("--output={}", self.output)).args(&self.options);
        let done = step.arg("--").args(&self.words).output().context("run", &program)?;
        let text = String::from_utf8_lossy(&[done.stdout, done.stderr].concat()).into_owned();
        let (headers, said): (Vec<_>, Vec<_>) = text.lines().partition(|line| line.starts_with(NOTE));
        if !said.is_empty() {
            say(&said.join("\n"));
        } else if !done.status.success() {
            say(&format!("making {} ended with {}", self.output, done.status));
        }
        if done.status.success() {
            let headers = headers.iter().map(|line| line[NOTE.len()..].to_owned());
            let files = self.inputs.iter().cloned().chain(headers).chain([self.output.to_owned()]);
            crate::output::write_if_changed(
                &record,
                serde_json::json!(stamp_of(files.collect())).to_string().as_bytes(),
            )?;
        }
        Ok(done.status.success())
    }
}
