//! The Python in use, and its PyTorch. PyTorch is read and never imported: that takes seconds, and may be what fails.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;

use crate::config::torch::assigned;
use crate::runtime::loader::{Disk, Process, Setting};
use crate::{host, toolchain};

/// The working folder is dropped first, so that nothing in it is imported or taken for torch.
const PROBE: &str = "import sys; sys.path[:] = filter(None, sys.path); import importlib.util, json, sysconfig; \
    torch = importlib.util.find_spec('torch'); print(json.dumps(dict(version=sys.version.split()[0], \
    real=sys.executable, \
    home=sys.base_prefix, site=sysconfig.get_path('platlib'), search=sys.path, torch=torch and torch.origin)))";

#[derive(Deserialize)]
pub struct Python {
    #[serde(skip)]
    pub program: PathBuf,
    /// What `program` starts, if that is a launcher such as pyenv's.
    real: PathBuf,
    pub version: String,
    /// On Windows, the folder of the real `python.exe` behind a virtual environment's.
    pub home: PathBuf,
    pub site: PathBuf,
    pub search: Vec<String>,
    torch: Option<PathBuf>,
}

pub struct Torch {
    pub folder: PathBuf,
    pub version: Option<String>,
    pub hip: Option<String>,
    pub cuda: Option<String>,
}

impl Python {
    /// The active virtual environment's, then PATH's.
    pub fn candidates() -> Vec<PathBuf> {
        let program = if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" };
        let active = host::var("VIRTUAL_ENV").map(|prefix| Path::new(&prefix).join(program));
        // Windows's `python3` is often only a link to its store.
        let names = if cfg!(windows) { ["python", "python3"] } else { ["python3", "python"] };
        active.into_iter().chain(names.map(PathBuf::from)).collect()
    }

    pub fn find() -> Option<Self> {
        Self::candidates().iter().filter_map(toolchain::which).find_map(|program| {
            let output = super::output_of(Command::new(&program), &["-c", PROBE]).ok()?;
            Some(Self { program, ..serde_json::from_str(output.lines().last()?).ok()? })
        })
    }

    /// The interpreter's RPATH, which serves every module that it imports. Conda's has one.
    pub fn rpath(&self, disk: &Disk, setting: &Setting) -> Option<Vec<PathBuf>> {
        let process = Process::load(disk, setting, &[], &self.real)?;
        process.libraries[process.root].binary.links.runpath.is_none().then(|| process.own_folders(process.root))
    }

    pub fn torch(&self) -> Option<Torch> {
        let folder = self.torch.as_ref()?.parent()?.to_owned();
        let text = std::fs::read_to_string(folder.join("version.py")).unwrap_or_default();
        let value = |name| assigned(&text, name);
        Some(Torch { version: value("__version__"), hip: value("hip"), cuda: value("cuda"), folder })
    }
}

impl Torch {
    /// What `import torch` loads, in order.
    pub fn libraries(&self) -> Vec<PathBuf> {
        let lib = self.folder.join("lib");
        let mut all = toolchain::entries(&lib, |name| name.ends_with(".dll"));
        all.extend(["libtorch_global_deps.so", "libtorch_python.so"].map(|name| lib.join(name)));
        all
    }
}
