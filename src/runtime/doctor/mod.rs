//! Examines the machine, says whether files would load on it, or lists their kernels.

mod gpus;
mod kernels;
mod machine;
mod missing;
mod occupancy;
mod python;
mod report;
mod runtimes;
mod symbols;
mod text;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;
use std::time::Duration;

use self::python::{Python, Torch};
use self::report::{Dependency, File, Problem, Report, Status};
pub use self::{kernels::list_kernels, report::Severity, text::text};
use super::binary::{Binary, Unreadable};
use super::loader::{Disk, Outcome, Process, Setting, file_name};
use super::search_path::System;
use super::wheel::{Wheel, unreadable};
use crate::error::{Error, IoContext, Result};
use crate::host;
use crate::toolchain::{self, Gpus, Search};

pub struct Request<'a> {
    /// With none, the machine is examined.
    pub files: &'a [PathBuf],
    pub plugins: &'a [PathBuf],
    pub dll_directories: &'a [PathBuf],
    /// Whether the process has imported torch already.
    pub torch: bool,
    pub rocm_path: Option<&'a Path>,
}

pub fn examine(request: &Request) -> Result<Report> {
    let search = toolchain::find(request.rocm_path)?;
    let doctor = Doctor { request, search, python: OnceCell::new(), gpus: OnceCell::new() };
    let (mut files, disk) = (Vec::new(), Disk::default());
    for path in request.files {
        path.metadata().context("read", path)?;
        let absolute = std::path::absolute(path).context("read", path)?;
        if path.is_file() && path.extension().is_some_and(|it| it.eq_ignore_ascii_case("whl")) {
            files.extend(doctor.wheel(&absolute)?);
        } else {
            files.push(doctor.file(&disk, &absolute)?);
        }
    }
    Ok(Report { version: report::VERSION, machine: request.files.is_empty().then(|| doctor.machine()), files })
}

/// What takes a process to find out is asked for only when it is needed.
struct Doctor<'a> {
    request: &'a Request<'a>,
    search: Search,
    python: OnceCell<Option<Python>>,
    gpus: OnceCell<Gpus>,
}

impl Doctor<'_> {
    fn python(&self) -> Option<&Python> {
        self.python.get_or_init(Python::find).as_ref()
    }

    fn torch(&self) -> Option<Torch> {
        self.python()?.torch()
    }

    fn gpus(&self) -> &Gpus {
        self.gpus.get_or_init(|| toolchain::gpus(self.search.rocm.as_ref()))
    }

    /// Examines each file that no other in the wheel loads. The rest may count on what they inherit from those.
    fn wheel(&self, path: &Path) -> Result<Vec<File>> {
        let site = self.python().map_or_else(|| path.join("lib/python3/site-packages"), |python| python.site.clone());
        let disk = Disk::with(Wheel::read(path, &site)?);
        let members = || disk.wheel().into_iter().flat_map(|wheel| &wheel.members);
        let plugins = self.plugins(&disk)?;
        let is_wanted = |place: &PathBuf| {
            let names = members().flat_map(|(_, it)| it.binary.links.needed.iter().chain(&it.binary.contents.preloads));
            plugins.contains(place) || names.into_iter().any(|name| name.eq_ignore_ascii_case(&file_name(place)))
        };
        let mut roots: Vec<_> = members().map(|(place, _)| place).filter(|place| !is_wanted(place)).collect();
        if roots.is_empty() {
            roots.extend(members().map(|(place, _)| place));
        }
        if roots.is_empty() {
            let (path, format) = (path.display().to_string(), "a wheel with no library or program".into());
            return Ok(vec![File {
                path,
                format,
                architectures: Vec::new(),
                needs: Vec::new(),
                kernels: None,
                problems: Vec::new(),
            }]);
        }
        roots.into_iter().map(|root| self.file(&disk, root)).collect()
    }

    fn file(&self, disk: &Disk, path: &Path) -> Result<File> {
        let root = readable(disk, path)?;
        let mut setting = Setting::of_this_machine();
        let mut before = Vec::new();
        if self.request.torch {
            let help = "activate the environment that has it; `hipify-rs doctor` shows where it looked";
            let torch = self.torch().ok_or_else(|| Error::new("--torch: cannot find torch", help))?;
            before = torch.libraries();
            setting.dll_directories.push(torch.folder.join("lib"));
        }
        if root.is_python_module() {
            setting.python_rpath = self.python().and_then(|python| python.rpath(disk, &setting)).unwrap_or_default();
        }
        if root.target.system == System::Windows {
            setting.python_folder = cfg!(windows).then(|| Some(self.python()?.home.clone())).flatten();
            setting.dll_directories.extend_from_slice(self.request.dll_directories);
            // delvewheel puts DLLs in `NAME.libs`, and has the package add that folder.
            let folders = disk.wheel().into_iter().flat_map(|wheel| wheel.members.keys()).filter_map(|it| it.parent());
            setting.dll_directories.extend(folders.filter(|it| file_name(it).ends_with(".libs")).map(Path::to_owned));
        }
        let vanished = || unreadable(&disk.show(path), &Unreadable("it changed while it was read".into()));
        let mut process = Process::load(disk, &setting, &before, path).ok_or_else(vanished)?;
        self.plugins(disk)?.iter().for_each(|plugin| process.open_plugin(plugin));
        Ok(File {
            path: disk.show(path),
            format: format!("{} {}", root.target, if root.is_program { "program" } else { "library" }),
            architectures: root.contents.architectures.iter().cloned().collect(),
            needs: tree(&process, &process.load_order(), process.root),
            kernels: None,
            problems: self.problems(&process),
        })
    }

    /// Each plugin's absolute path, or the bare name that the loader is to search for.
    fn plugins(&self, disk: &Disk) -> Result<Vec<PathBuf>> {
        let locate = |plugin: &PathBuf| match disk.wheel().and_then(|wheel| wheel.place_of(plugin)) {
            Some(member) => Ok(member.clone()),
            None if plugin.components().count() == 1 && !plugin.exists() => Ok(plugin.clone()),
            None => {
                let path = std::path::absolute(plugin).context("read", plugin)?;
                readable(disk, &path).and(Ok(path))
            }
        };
        self.request.plugins.iter().map(locate).collect()
    }

    fn problems(&self, process: &Process) -> Vec<Problem> {
        let mut problems = self.missing(process);
        problems.extend(self.wrong_runtimes(process));
        problems.extend(runtimes::doubles(process));
        problems.extend(symbols::old_libraries(process));
        problems.extend(symbols::undefined(process));
        problems.extend(runtimes::cuda_leftovers(process));
        problems.extend(runtimes::simulated(process));
        problems.extend(self.other_gpus(process));
        problems
    }
}

/// A file that the user named, or why it cannot be examined.
fn readable(disk: &Disk, path: &Path) -> Result<Rc<Binary>> {
    match disk.open(path) {
        Some((_, Ok(binary))) => Ok(binary),
        Some((_, Err(cause))) => Err(unreadable(&disk.show(path), &cause)),
        None => {
            let cause = path.metadata().err().unwrap_or_else(|| std::io::ErrorKind::PermissionDenied.into());
            Err(Error::io("read", path, &cause))
        }
    }
}

/// A library's own needs are listed once, under the first to ask for it.
fn tree(process: &Process, order: &[(usize, Option<usize>)], asker: usize) -> Vec<Dependency> {
    let mut listed = Vec::new();
    let needs = process.libraries[asker].needs.iter().map(|need| {
        let (name, when, status) = (need.name.clone(), need.when, Status::Missing);
        let bare = Dependency { name, when, status, path: None, via: None, architectures: vec![], needs: vec![] };
        let index = match need.outcome {
            Outcome::Missing(_) => return bare,
            Outcome::Provided(by) => return Dependency { status: Status::Provided, via: Some(by), ..bare },
            Outcome::Loaded(index) => index,
        };
        let library = &process.libraries[index];
        let is_first = order.contains(&(index, Some(asker))) && !listed.contains(&index);
        listed.push(index);
        Dependency {
            status: if is_first { Status::Found } else { Status::Repeated },
            path: Some(process.disk.show(&library.place.path)),
            via: Some(library.place.via.describe(process.target.system)),
            architectures: library.binary.contents.architectures.iter().cloned().collect(),
            needs: if is_first { tree(process, order, index) } else { Vec::new() },
            ..bare
        }
    });
    needs.collect()
}

/// What a tool prints, or why it failed.
fn output_of(mut command: Command, args: &[&str]) -> std::result::Result<String, String> {
    command.args(args);
    let output = host::output_within(command, Duration::from_secs(20)).map_err(|cause| cause.to_string())?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    Err(complaint.lines().next().map_or_else(|| output.status.to_string(), str::to_owned))
}
