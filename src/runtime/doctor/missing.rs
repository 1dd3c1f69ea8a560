//! Libraries that are not found, and the fix that fits each.

use std::path::Path;

use super::report::Problem;
use super::{Doctor, runtimes};
use crate::paths::{Canonical, spelled_from};
use crate::runtime::loader::{Attempt, Need, Outcome, Process, Via, When, file_name};
use crate::runtime::search_path::System;
use crate::toolchain::entries;

impl Doctor<'_> {
    pub(super) fn missing(&self, process: &Process) -> Vec<Problem> {
        let root = &process.libraries[process.root].binary;
        let loader = root.links.interpreter.as_ref().filter(|path| root.is_program && !process.finds(path));
        let mut problems = Vec::from_iter(loader.map(|path| {
            let message = format!("the program's loader, {}, is not found", path.display());
            Problem::fault("missing", message, "it was built for another system; build it for this one")
        }));
        for (asker, _) in process.load_order() {
            let library = &process.libraries[asker];
            for need in &library.needs {
                let Outcome::Missing(attempts) = &need.outcome else { continue };
                let verb = if matches!(need.when, When::Linked | When::Delayed) { "needs" } else { "opens" };
                let file = process.disk.show(&library.place.path);
                let message = format!("{file} {verb} {}, which is not found", need.name);
                let problem = match plugin_fix(process, asker, &need.name) {
                    Some(fix) => Problem::fault("plugin", message, fix),
                    None => Problem::fault("missing", message, self.fix(process, asker, need, attempts)),
                };
                let problem = Problem { tried: tried(process, need, attempts), ..problem };
                problems.push(problem.only_a_warning_if(need.when == When::Delayed));
            }
        }
        problems
    }

    fn fix(&self, process: &Process, asker: usize, need: &Need, attempts: &[Attempt]) -> String {
        let (name, system) = (need.name.as_str(), process.target.system);
        let holds = |folder: &&Path| process.find_in(folder, name).is_some();
        let rocm = self.search.rocm.iter().flat_map(|rocm| rocm.runtime_folders()).collect::<Vec<_>>();
        let in_rocm = rocm.iter().map(AsRef::as_ref).find(holds);
        if let Some(refused) = attempts.last().filter(|attempt| attempt.refusal.is_some()) {
            return format!("replace or remove {}", process.disk.show(&refused.place.path));
        }
        if runtimes::is_cuda(name) {
            return "it is CUDA's: link ROCm's counterpart instead".into();
        }
        if is_torchs(name) {
            return match self.request.torch {
                true => "this torch does not have it: install the torch that the file was built with".into(),
                false => "it is PyTorch's: `import torch` first, and check that with `hipify-rs doctor --torch`".into(),
            };
        }
        let near = process.lineage(asker).flat_map(|it| process.own_folders(it));
        let mut near: Vec<_> = near.chain([process.libraries[asker].folder().to_owned()]).collect();
        near.extend(
            process.disk.wheel().iter().flat_map(|it| it.members.keys()).filter_map(|it| Some(it.parent()?.into())),
        );
        near.extend(process.setting.path.iter().filter(|_| system == System::Windows).cloned());
        let Some(folder) = in_rocm.or_else(|| near.iter().map(AsRef::as_ref).find(holds)) else {
            return another_release(&rocm, name).unwrap_or_else(|| match process.is_pyd() {
                true => "put it beside the module, or pass its folder to os.add_dll_directory before the import".into(),
                false => format!("install it, or add its folder to {}", system.variable()),
            });
        };
        let shown = process.disk.show(folder);
        match system {
            System::Windows if process.is_pyd() && need.when == When::Linked => format!(
                "it is in {shown}, but Python ignores PATH: pass that folder to os.add_dll_directory before the \
                 import, and check that with --dll-directory"
            ),
            _ if in_rocm.is_some() && system == System::Linux => {
                format!("it is in {shown}: use `hipify-rs run -- COMMAND`, or link with -Wl,-rpath,{shown}")
            }
            System::Windows => format!("add {shown} to PATH (`hipify-rs run` does so for ROCm)"),
            System::Linux => {
                let library = &process.libraries[asker];
                let inherited =
                    process.lineage(asker).skip(1).any(|it| process.own_folders(it).iter().any(|it| it == folder));
                let why =
                    if inherited { "a RUNPATH serves only the file that has it, and turns RPATH off; " } else { "" };
                let (file, entry) = (file_name(&library.place.path), from_origin(folder, library.folder()));
                format!("it is in {shown}; {why}link {file} with -Wl,-rpath,'{entry}'")
            }
        }
    }
}

/// The fix for a library that a plugin cannot find although it lies beside it, or the root could.
fn plugin_fix(process: &Process, asker: usize, name: &str) -> Option<String> {
    let library = Some(&process.libraries[asker]).filter(|library| library.for_plugin)?;
    let (root, on_search_path) = (&process.libraries[process.root], process.find_for(process.root, name));
    let path =
        on_search_path.clone().or_else(|| [library, root].iter().find_map(|it| process.find_in(it.folder(), name)))?;
    let entry = from_origin(path.parent()?, root.folder());
    let runpath = match process.target.system {
        _ if on_search_path.is_some() => String::new(),
        System::Linux => format!(", with {entry} in its RUNPATH"),
        System::Windows => ", and put the DLL beside it".into(),
    };
    Some(format!(
        "it is at {}, but a plugin inherits no search path: build {} with `--preload {name}`{runpath}",
        process.disk.show(&path),
        file_name(&root.place.path),
    ))
}

fn from_origin(folder: &Path, origin: &Path) -> String {
    let way = Canonical::planned(folder).and_then(|to| Ok(spelled_from(to.as_path(), &Canonical::planned(origin)?)));
    match way.as_deref() {
        Ok(".") => "$ORIGIN".into(),
        Ok(way) => format!("$ORIGIN/{way}"),
        Err(_) => folder.display().to_string(),
    }
}

fn is_torchs(name: &str) -> bool {
    let stem = name.trim_start_matches("lib").split('.').next().unwrap_or(name);
    let (family, part) = stem.split_once('_').unwrap_or((stem, "cpu"));
    ["torch", "c10"].contains(&family) && ["cpu", "hip", "cuda", "python"].contains(&part)
}

/// ROCm has `libamdhip64.so.7` where `.so.6` is wanted, or `amdhip64_7.dll` for `amdhip64_6.dll`.
fn another_release(rocm: &[impl AsRef<Path>], name: &str) -> Option<String> {
    let unnumbered = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
    let is_sibling = |other: &str| other != name && unnumbered(other) == unnumbered(name);
    let other = rocm.iter().find_map(|folder| entries(folder.as_ref(), is_sibling).pop())?;
    Some(format!("it was built with another ROCm than the one with {}: rebuild it, or use that ROCm", other.display()))
}

fn tried(process: &Process, need: &Need, attempts: &[Attempt]) -> Vec<String> {
    let system = process.target.system;
    let line = |attempt: &Attempt| {
        let refusal = attempt.refusal.as_ref().map(|why| format!(": {why}")).unwrap_or_default();
        format!("{} [{}]{refusal}", process.disk.show(&attempt.place.path), attempt.place.via.describe(system))
    };
    let mut lines: Vec<_> = attempts.iter().map(line).collect();
    if system == System::Linux
        && attempts.iter().all(|attempt| attempt.place.via != Via::Cache)
        && let Some(at) = attempts.iter().position(|attempt| attempt.place.via == Via::System)
    {
        lines.insert(at, format!("/etc/ld.so.cache, which lists no {}", need.name));
    }
    lines
}
