//! The files that a plan keeps in OUT.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use super::json;
use super::ninja::{self, Ninja};
use crate::error::{IoContext, Result};
use crate::output::{self, Inputs, Ledger, Lock};
use crate::paths::{Canonical, with_forward_slashes};
use crate::plan::layout::{self, COMMANDS, NINJA, OBJECTS, PLAN, REQUEST, STATE};
use crate::plan::run::history::History;

/// Makes the folder for our own files, and gives this program's path as OUT sees it.
pub fn prepare(lock: &Lock) -> Result<String> {
    let at = |name: &str| lock.root.as_path().join(name);
    [STATE, OBJECTS].into_iter().try_for_each(|folder| output::refuse_links(&lock.root, folder))?;
    fs::create_dir_all(at(STATE)).context("create", at(STATE))?;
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
            return Ok(link);
        }
    }
    Ok(with_forward_slashes(program.as_path()))
}

/// Writes nothing unless the plan's files and all that it links may be written. `read` are the options files.
pub fn write_all(
    lock: &Lock,
    ninja: &Ninja,
    request: &[u8],
    (inputs, read): (&Inputs, &[PathBuf]),
    force: bool,
) -> Result<()> {
    let (out, graph) = (&lock.root, ninja.graph);
    let texts = [
        (PLAN, json::plan(graph, ninja.tools, ninja.depth)),
        (COMMANDS, json::compile_commands(graph, out)),
        (NINJA, ninja.complete()?.into_bytes()),
    ];
    let files = texts.each_ref().map(|(name, text)| (*name, &text[..]));
    let links = || graph.targets.iter().flat_map(|target| &target.linked);
    let linked: Vec<_> = links().flat_map(|it| layout::made_by_link(&it.output)).collect();
    let wanted: Vec<_> =
        files.iter().map(|&(name, text)| (name, Some(text))).chain(linked.iter().map(|it| (&it[..], None))).collect();

    let mut inputs = inputs.clone();
    read.iter().filter_map(|file| crate::config::source_path(file).ok()).for_each(|it| inputs.add(out, &it, true));
    inputs.refuse(out, wanted.iter().map(|(name, _)| *name))?;
    for link in links() {
        let read: Vec<_> = link.inputs.iter().map(|input| out.as_path().join(input)).collect();
        output::refuse_inputs(&out.as_path().join(&link.output), read.iter().map(PathBuf::as_path))?;
    }
    let ledger = ledger(out);
    ledger.claim(&wanted, force)?;

    write(out, REQUEST, request)?;
    graph.generated.iter().try_for_each(|(name, text)| write(out, name, text.as_bytes()))?;
    ledger.write(lock, &files)
}

/// For a file in [`STATE`].
pub fn write(out: &Canonical, name: &str, bytes: &[u8]) -> Result<()> {
    output::write_if_changed(&out.as_path().join(name), bytes).map(drop)
}

pub fn ledger(out: &Canonical) -> Ledger {
    Ledger::open(out, || recognized(out))
}

/// Our files in an OUT from a release that kept no ledger, or whose ledger was deleted.
fn recognized(out: &Canonical) -> Vec<String> {
    let at = |name: &str| out.as_path().join(name);
    let read = |name: &str| Some(at(name)).filter(|it| it.is_file()).and_then(|it| fs::read(it).ok());
    if !read(NINJA).is_some_and(|text| text.starts_with(ninja::SIGN.as_bytes())) {
        return Vec::new();
    }
    let json = |name| read(name).and_then(|text| serde_json::from_slice::<Value>(&text).ok()).unwrap_or_default();
    let (plan, commands, mut names) = (json(PLAN), json(COMMANDS), vec![NINJA.to_owned()]);
    let is_object = |entry: &Value| entry["output"].as_str().is_some_and(|it| it.starts_with(OBJECTS));
    names.extend(commands.as_array().filter(|all| all.iter().all(is_object)).map(|_| COMMANDS.to_owned()));
    if let Some(targets) = plan["targets"].as_array().filter(|_| plan["architectures"].is_array()) {
        let planned = targets.iter().filter_map(|target| target["output"].as_str());
        names.extend(planned.filter(|name| output::is_binary(&at(name))).flat_map(layout::made_by_link));
        names.push(PLAN.to_owned());
    }
    // The costs also tell what earlier plans linked.
    let history = History::of(out.as_path());
    let modified = |name: &str| crate::host::identity(&at(name)).map(|(_, time)| time);
    let is_as_made = |name: &String| output::is_binary(&at(name)) || modified(name) <= history.modified();
    let made = history.since(0).into_iter().map(|it| it.output).filter(|it| !layout::is_reserved(it) && is_as_made(it));
    names.extend(made.flat_map(|it| layout::made_by_link(&it)));
    names
}
