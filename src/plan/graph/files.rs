//! The files that a plan keeps in OUT.

use std::fs::File;
use std::io::Read;

use super::json;
use super::ninja::{self, Ninja};
use crate::error::{Error, IoContext, Result};
use crate::host;
use crate::paths::{Canonical, with_forward_slashes};
use crate::plan::layout::{COMMANDS, NINJA, PLAN, REQUEST, STATE};

/// Takes OUT for one build. Returns the lock, and this program's path as OUT sees it.
pub fn prepare(out: &Canonical, force: bool) -> Result<(File, String)> {
    let at = |name: &str| out.as_path().join(name);
    let mut head = [0; ninja::HEAD.len()];
    let ours =
        File::open(at(NINJA)).and_then(|mut file| file.read_exact(&mut head)).is_ok() && head == ninja::HEAD.as_bytes();
    let foreign = if at(REQUEST).exists() { &[NINJA][..] } else { &[NINJA, PLAN, COMMANDS] };
    if let Some(name) = foreign.iter().find(|name| !ours && !force && at(name).exists()) {
        let message = format!("{} was not written by hipify-rs", at(name).display());
        return Err(Error::new(message, "choose another OUT, or pass --force to overwrite it"));
    }
    let lock = host::lock_folder(&at(STATE))?;
    let program = std::env::current_exe().and_then(Canonical::existing).context("find", "hipify-rs itself")?;
    #[cfg(unix)]
    {
        // ninja runs a step again when its command changes, and pip installs us in a new place for every build.
        let link = format!("{STATE}/hipify-rs");
        let stale = || std::fs::read_link(at(&link)).ok().as_deref() != Some(program.as_path());
        if stale() {
            let _ = (std::fs::remove_file(at(&link)), std::os::unix::fs::symlink(&program, at(&link)));
        }
        if !stale() {
            return Ok((lock, link));
        }
    }
    Ok((lock, with_forward_slashes(program.as_path())))
}

/// `build.ninja` comes last, so that it is newer than all that it was made from.
pub fn write_all(out: &Canonical, ninja: &Ninja, request: &[u8], watched: &[String]) -> Result<()> {
    let (graph, text) = (ninja.graph, ninja.complete(watched)?);
    write(out, REQUEST, request)?;
    graph.generated.iter().try_for_each(|(name, text)| write(out, name, text.as_bytes()))?;
    write(out, PLAN, &json::plan(graph, ninja.tools, ninja.depth))?;
    write(out, COMMANDS, &json::compile_commands(graph, out))?;
    write(out, NINJA, text.as_bytes())
}

pub fn write(out: &Canonical, name: &str, bytes: &[u8]) -> Result<()> {
    crate::output::write_if_changed(&out.as_path().join(name), bytes).map(drop)
}
