//! The files that a plan keeps in OUT.

use std::fs::{self, File};
use std::io::Read;

use super::saved::Saved;
use super::{Plan, STATE, json, ninja};
use crate::error::{Error, IoContext, Result};
use crate::paths::{Canonical, with_forward_slashes};

const NINJA: &str = "build.ninja";
const PLAN: &str = "plan.json";
const COMMANDS: &str = "compile_commands.json";

/// Takes OUT for one build. Returns the lock, and this program's path as OUT sees it.
pub fn prepare(out: &Canonical, force: bool) -> Result<(File, String)> {
    let at = |name: &str| out.as_path().join(name);
    let mut head = [0; ninja::HEAD.len()];
    let ours =
        File::open(at(NINJA)).and_then(|mut file| file.read_exact(&mut head)).is_ok() && head == ninja::HEAD.as_bytes();
    let foreign = if at(&Saved::path()).exists() { &[NINJA][..] } else { &[NINJA, PLAN, COMMANDS] };
    if let Some(name) = foreign.iter().find(|name| !ours && !force && at(name).exists()) {
        let message = format!("{} was not written by hipify-rs", at(name).display());
        return Err(Error::new(message, "choose another OUT, or pass --force to overwrite it"));
    }
    fs::create_dir_all(at(STATE)).context("create", at(STATE))?;
    let path = at(STATE).join("lock");
    let lock = File::options().create(true).truncate(false).write(true).open(&path).context("create", &path)?;
    // Some network file systems have no locks.
    let _ = lock.lock();
    let program = std::env::current_exe().and_then(Canonical::existing).context("find", "hipify-rs itself")?;
    #[cfg(unix)]
    {
        // ninja runs a step again when its command changes, and pip installs us in a new place for every build.
        let link = format!("{STATE}/hipify-rs");
        let stale = || fs::read_link(at(&link)).ok().as_deref() != Some(program.as_path());
        if stale() {
            let _ = (fs::remove_file(at(&link)), std::os::unix::fs::symlink(&program, at(&link)));
        }
        if !stale() {
            return Ok((lock, link));
        }
    }
    Ok((lock, with_forward_slashes(program.as_path())))
}

impl Plan {
    /// `build.ninja` comes last, so that it is newer than all that it was made from.
    pub(super) fn write_all(&self, saved: &Saved, watched: &[String]) -> Result<()> {
        let ninja = self.ninja().complete(watched)?;
        let request = serde_json::to_vec(saved).map_err(|cause| {
            Error::new(format!("cannot record the command line: {cause}"), "use paths that are valid Unicode")
        })?;
        self.write(&Saved::path(), &request)?;
        self.graph.generated.iter().try_for_each(|(name, text)| self.write(name, text.as_bytes()))?;
        self.write(PLAN, &json::plan(&self.graph, &self.tools, self.jobs.depth))?;
        self.write(COMMANDS, &json::compile_commands(&self.graph, &self.out))?;
        self.write(NINJA, ninja.as_bytes())
    }

    pub(super) fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        crate::output::write_if_changed(&self.out.as_path().join(name), bytes).map(drop)
    }
}

/// Whether a link's output would take the place of one of these files.
pub fn is_reserved(name: &str) -> bool {
    let first = name.split('/').next().unwrap_or(name);
    [NINJA, PLAN, COMMANDS, STATE, super::graph::OBJECTS].iter().any(|ours| ours.eq_ignore_ascii_case(first))
}
