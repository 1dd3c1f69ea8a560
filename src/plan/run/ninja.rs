//! Runs ninja on a plan.

use std::path::{Path, PathBuf};
use std::process::Command;

use rustc_hash::FxHashMap;

use super::history::{History, Record};
use crate::error::{Error, IoContext, Result};
use crate::output::Lock;
use crate::plan::graph::files;
use crate::plan::graph::ninja::Ninja;
use crate::plan::layout::STATE;
use crate::plan::spec::Kind;
use crate::plan::spec::size::Bytes;
use crate::report::count;
use crate::version::Version;
use crate::{host, toolchain};

const LONGEST_WORKING_FOLDER: usize = 258;

/// Whether everything was built. `options` are ninja's, and `say` reports a second try.
pub fn build(
    plan: &Ninja,
    lock: &Lock,
    costs: &FxHashMap<String, Record>,
    options: &[&str],
    quiet: bool,
    say: impl Fn(String),
) -> Result<bool> {
    let (Ninja { graph, tools, .. }, out) = (plan, &lock.root);
    tools.require_compiler()?;
    let mut links = graph.targets.iter().flat_map(|target| &target.linked).filter(|it| it.kind != Kind::Static);
    links.try_for_each(|linked| tools.require_link_library(&linked.flags.library_dirs))?;
    let ninja = find_ninja()?;
    // The plan is fresh, so this copy does not translate again. Starting with the slowest units keeps one of
    // them from running alone at the end.
    let mut slowest: Vec<_> = graph.targets.iter().flat_map(|target| &target.units).collect();
    slowest.sort_by_cached_key(|unit| std::cmp::Reverse(costs.get(&unit.object).map(|it| it.milliseconds)));
    let file = format!("{STATE}/slowest-first.ninja");
    files::write(out, &file, plan.steps(&slowest)?.as_bytes())?;

    let folder = host::folder_for_tools(out.as_path());
    if cfg!(windows) && folder.to_string_lossy().encode_utf16().count() > LONGEST_WORKING_FOLDER {
        let message = format!("Windows cannot start a program in {out}, whose path is too long");
        return Err(Error::new(message, "choose a shorter OUT; the sources can stay where they are"));
    }
    let history = History::of(out.as_path());
    let (mut width, _family) = (plan.depth, host::Family::start());
    lock.admit_steps();
    loop {
        let start = history.end();
        let mut command = Command::new(&ninja);
        command.current_dir(&folder).args(["-f", &file, "-j", &width.to_string()]).args(options);
        if quiet && takes_quiet(&ninja) {
            command.arg("--quiet");
        }
        if host::end_with_us(command.stdin(lock.bequest())).status().context("run", &ninja)?.success() {
            return Ok(true);
        }
        let Some(killed) = history.since(start).into_iter().find(|record| record.out_of_memory) else {
            return Ok(false);
        };
        let unit = slowest.iter().find(|unit| unit.object == killed.output);
        let source = unit.and_then(|unit| unit.source.as_deref()).map(|it| path_clean::clean(out.as_path().join(it)));
        let step = source.map_or(format!("making {}", killed.output), |it| format!("compiling {}", it.display()));
        if width == 1 {
            let peak = killed.peak.map_or(String::new(), |peak| format!(" at {}", Bytes(peak)));
            return Err(Error::new(
                format!("{step} ran out of memory{peak}, with no other job beside it"),
                "free some memory or raise the limit; splitting the file, or leaving out -G, needs less",
            ));
        }
        width = (width.min(slowest.len()) / 2).max(1);
        say(format!("{step} ran out of memory; trying again with {} at a time", count(width, "job")));
    }
}

/// pip puts ninja beside this program, in a folder that need not be on PATH.
fn find_ninja() -> Result<PathBuf> {
    let beside = || toolchain::which(std::env::current_exe().ok()?.with_file_name("ninja"));
    toolchain::which("ninja")
        .or_else(|| toolchain::which("ninja-build"))
        .or_else(beside)
        .ok_or_else(|| Error::new("cannot find ninja on PATH", "install it, for example with `pip install ninja`"))
}

fn takes_quiet(ninja: &Path) -> bool {
    let version = Command::new(ninja).arg("--version").output().ok();
    version.and_then(|it| String::from_utf8_lossy(&it.stdout).parse::<Version>().ok()) >= Some(Version::new(1, 11))
}
