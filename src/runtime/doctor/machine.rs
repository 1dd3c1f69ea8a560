//! `doctor` with no file: the toolchain, and what in it does not match.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::python::{Python, Torch};
use super::report::{Machine, Part, Problem};
use super::{Doctor, gpus, output_of};
use crate::host;
use crate::runtime::loader::{Disk, Process, Setting, Via, file_name};
use crate::simulate;
use crate::toolchain::{self, Rocm, Source, entries};
use crate::version::Version;

impl Doctor<'_> {
    pub(super) fn machine(&self) -> Machine {
        let mut problems = Vec::new();
        let (rocm, torch) = (self.search.rocm.as_ref(), self.torch());
        self.check_choice(&mut problems);
        if let Some(rocm) = rocm {
            self.check_runtime(rocm, &mut problems);
        }
        let compiler = rocm.map(|rocm| compiler(rocm, &mut problems)).unwrap_or_default();
        self.check_gpus(&mut problems);
        let ninja = ninja(&mut problems);
        problems.extend(torch.as_ref().and_then(|torch| torch_mismatch(torch, rocm)));
        problems.extend(host::var(simulate::VARIABLE).map(|gpu| {
            let message =
                format!("{} is set, so builds make programs that simulate {}", simulate::VARIABLE, gpu.display());
            Problem::warning("simulated", message, "unset it to build for a real GPU")
        }));
        let rocm = Part {
            path: rocm.map(|rocm| rocm.root.to_string()),
            version: rocm.and_then(|rocm| Some(rocm.version?.to_string())),
            tried: self.search.tried.iter().map(ToString::to_string).collect(),
        };
        let python = match self.python() {
            Some(python) => found(&python.program, Some(python.version.clone())),
            None => not_found(Python::candidates().iter().map(|path| path.display().to_string())),
        };
        let torch = match torch {
            Some(torch) => found(&torch.folder, Some(describe(&torch))),
            None => not_found(self.python().iter().flat_map(|python| python.search.clone())),
        };
        Machine { rocm, compiler, gpus: self.gpus().installed.clone(), ninja, python, torch, problems }
    }

    /// Each tool reads a different one of ROCm's three variables.
    fn check_choice(&self, problems: &mut Vec<Problem>) {
        let Some(chosen) = &self.search.rocm else {
            let fix = "install ROCm, or name its folder with ROCM_PATH or --rocm-path";
            return problems.push(Problem::fault("no-rocm", "cannot find ROCm", fix));
        };
        let flagged = self.search.tried.last().is_some_and(|tried| tried.source == Source::Flag);
        for name in ["ROCM_PATH", "ROCM_HOME", "HIP_PATH"].into_iter().skip(flagged.into()) {
            let Some(folder) = host::var(name).map(PathBuf::from) else { continue };
            let what = match toolchain::find(Some(&folder)).ok().and_then(|search| search.rocm) {
                Some(other) if other.root == chosen.root => continue,
                Some(_) => "another ROCm",
                None => "not a ROCm",
            };
            let message = format!("{name} is {}, which is {what}", folder.display());
            problems.push(Problem::warning(
                "rocm-variable",
                message,
                format!("unset it, or set it to {}", chosen.root),
            ));
        }
    }

    /// Loads, on paper, the runtime that a program linked to this ROCm would get.
    fn check_runtime(&self, rocm: &Rocm, problems: &mut Vec<Problem>) {
        let is_runtime =
            |name: &str| name.starts_with("libamdhip64.so") || super::runtimes::is_hip(name) && name.ends_with(".dll");
        let Some(own) = rocm.runtime_folders().iter().find_map(|folder| entries(folder, is_runtime).pop()) else {
            let message = format!("the ROCm in {} has no HIP runtime", rocm.root);
            return problems.push(Problem::fault("no-runtime", message, "install ROCm's HIP runtime package"));
        };
        if let Some(fix) = rocm.missing_for_links() {
            let message = format!("the ROCm in {} has no libamdhip64.so, so nothing links to it", rocm.root);
            problems.push(Problem::warning("no-link-library", message, format!("to build, {fix}")));
        }
        // `libamdhip64.so.6.4.60400`; a name with no minor number says too little.
        let name = file_name(&own);
        let runtime = name.strip_prefix("libamdhip64.so.").filter(|it| it.contains('.')).and_then(|it| it.parse().ok());
        if let (Some(runtime), Some(headers)) = (runtime, rocm.hip_version) {
            let message = format!("HIP's headers are version {headers}, but its runtime is {runtime}");
            problems.extend(mismatch("runtime-version", headers, runtime, message, "install both from one release"));
        }
        let (disk, mut setting) = (Disk::default(), Setting::of_this_machine());
        let soname = match disk.open(&own) {
            Some((_, Ok(binary))) => binary.links.soname.clone(),
            other => {
                let cause = other.and_then(|(_, read)| read.err()).map_or("it cannot be opened".into(), |it| it.0);
                let message = format!("cannot read {}: {cause}", own.display());
                return problems.push(Problem::fault("broken-runtime", message, "reinstall ROCm's HIP runtime"));
            }
        };
        // LD_LIBRARY_PATH comes before the RUNPATH that would lead a program here.
        let folders = std::env::split_paths(&setting.library_path).filter(|folder| folder.is_absolute());
        let first = folders.filter_map(|folder| Some(folder.join(soname.as_ref()?))).find(|path| path.is_file());
        setting.dll_directories = rocm.runtime_folders();
        if let Some(mut process) = Process::load(&disk, &setting, &[], first.as_ref().unwrap_or(&own)) {
            if first.is_some() {
                process.libraries[process.root].place.via = Via::Variable;
            }
            problems.extend(self.problems(&process));
        }
    }

    fn check_gpus(&self, problems: &mut Vec<Problem>) {
        if self.gpus().installed.is_empty() {
            let fix = "builds need their architectures named; to run kernels, install AMD's driver \
                       (and give a container /dev/kfd and /dev/dri)";
            return problems.push(Problem::warning("no-gpu", "the driver lists no AMD GPU", fix));
        }
        #[cfg(unix)]
        if Path::new("/sys/class/kfd").exists()
            && let Err(cause) =
                rustix::fs::access("/dev/kfd", rustix::fs::Access::READ_OK | rustix::fs::Access::WRITE_OK)
        {
            let fix = "join the group that owns it, usually `render`; give a container /dev/kfd and /dev/dri";
            problems.push(Problem::fault("gpu-access", format!("cannot use /dev/kfd: {cause}"), fix));
        }
        let list = host::var("PYTORCH_ROCM_ARCH").unwrap_or_default().to_string_lossy().into_owned();
        let wanted: Vec<_> = list.split([';', ',', ' ']).filter(|name| !name.is_empty()).collect();
        if !wanted.is_empty() && !wanted.contains(&"native") && !gpus::any_runs(&wanted, self.gpus()) {
            let message = format!("PYTORCH_ROCM_ARCH is {list}, but this machine has {}", self.gpus());
            problems.push(Problem::warning("architecture", message, "add this machine's, to run here what you build"));
        }
    }
}

fn found(path: &Path, version: Option<String>) -> Part {
    Part { path: Some(path.display().to_string()), version, tried: Vec::new() }
}

fn not_found(tried: impl Iterator<Item = String>) -> Part {
    Part { tried: tried.collect(), ..Part::default() }
}

/// A program with the first line of its `--version`.
fn tool(path: &Path, problems: &mut Vec<Problem>) -> Part {
    let answer = output_of(Command::new(path), &["--version"]).inspect_err(|cause| {
        problems.push(Problem::fault(
            "broken-tool",
            format!("{} does not run: {cause}", path.display()),
            "reinstall it",
        ));
    });
    found(path, answer.ok().and_then(|text| Some(text.lines().next()?.trim().to_owned())))
}

fn compiler(rocm: &Rocm, problems: &mut Vec<Problem>) -> Part {
    rocm.compiler().map(|compiler| tool(&compiler.path, problems)).unwrap_or_else(|| {
        let message = format!("the ROCm in {} has neither amdclang++ nor hipcc", rocm.root);
        problems.push(Problem::warning("no-compiler", message, "to build, install ROCm's HIP development package"));
        not_found(rocm.tool_folders().iter().map(|folder| folder.display().to_string()))
    })
}

fn ninja(problems: &mut Vec<Problem>) -> Part {
    ["ninja", "ninja-build"].iter().find_map(toolchain::which).map(|path| tool(&path, problems)).unwrap_or_else(|| {
        problems.push(Problem::warning("no-ninja", "cannot find ninja", "to build, run `pip install ninja`"));
        not_found(host::var("PATH").iter().map(|path| format!("PATH: {}", path.display())))
    })
}

fn describe(torch: &Torch) -> String {
    let backend = match (&torch.hip, &torch.cuda) {
        (Some(hip), _) => format!("HIP {hip}"),
        (None, Some(cuda)) => format!("CUDA {cuda}"),
        (None, None) => "the CPU only".into(),
    };
    format!("{} for {backend}", torch.version.as_deref().unwrap_or("a build"))
}

fn torch_mismatch(torch: &Torch, rocm: Option<&Rocm>) -> Option<Problem> {
    let Some(hip) = &torch.hip else {
        let message = format!("torch is {}", describe(torch));
        return Some(Problem::warning(
            "torch-backend",
            message,
            "to build its extensions, install a ROCm build of torch",
        ));
    };
    let (theirs, rocm) = (hip.parse().ok()?, rocm?);
    let (message, fix) = rocm.differs_from_torchs(theirs)?;
    mismatch("torch-version", theirs, rocm.hip_version?, message, &fix)
}

/// HIP keeps its interface within one major version.
fn mismatch(code: &'static str, one: Version, other: Version, message: String, fix: &str) -> Option<Problem> {
    (one != other).then(|| Problem::fault(code, message, fix).only_a_warning_if(one.major == other.major))
}
