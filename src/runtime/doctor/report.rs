//! What `doctor` found. These types are its JSON, so their fields are promises.

use serde::Serialize;

use crate::runtime::loader::When;

pub const VERSION: u32 = 1;

#[derive(Serialize)]
pub struct Report {
    pub version: u32,
    /// Only when no file is named.
    pub machine: Option<Machine>,
    pub files: Vec<File>,
}

impl Report {
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        let of_machine = self.machine.iter().flat_map(|machine| &machine.problems);
        of_machine.chain(self.files.iter().flat_map(|file| &file.problems))
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.problems().filter(|problem| problem.severity == severity).count()
    }
}

#[derive(Serialize)]
pub struct Machine {
    pub rocm: Part,
    pub compiler: Part,
    pub gpus: Vec<String>,
    pub ninja: Part,
    pub python: Part,
    pub torch: Part,
    pub problems: Vec<Problem>,
}

/// One piece of the toolchain. It has no path if it was not found.
#[derive(Serialize, Default)]
pub struct Part {
    pub path: Option<String>,
    pub version: Option<String>,
    pub tried: Vec<String>,
}

#[derive(Serialize)]
pub struct File {
    pub path: String,
    pub format: String,
    pub architectures: Vec<String>,
    pub needs: Vec<Dependency>,
    /// Only with `--kernels`, which leaves `needs` empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kernels: Option<Vec<Kernel>>,
    pub problems: Vec<Problem>,
}

#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kernel {
    pub architecture: String,
    pub name: String,
    pub symbol: String,
    pub vector_registers: u32,
    pub accumulator_registers: u32,
    pub scalar_registers: u32,
    pub vector_spills: u32,
    pub scalar_spills: u32,
    /// For each thread.
    pub scratch_bytes: u32,
    /// For each block, without what a launch adds.
    pub shared_bytes: u32,
    pub max_threads: u32,
    /// Wavefronts on a SIMD. A GPU that we do not know has neither.
    pub occupancy: Option<u32>,
    pub max_occupancy: Option<u32>,
}

#[derive(Serialize)]
pub struct Dependency {
    pub name: String,
    pub when: When,
    pub status: Status,
    pub path: Option<String>,
    /// What led the loader there, or who provides it.
    pub via: Option<&'static str>,
    pub architectures: Vec<String>,
    pub needs: Vec<Dependency>,
}

#[derive(Serialize, Clone, Copy, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Found,
    /// Found, and listed with its own needs elsewhere in the tree.
    Repeated,
    Provided,
    Missing,
}

#[derive(Serialize, Clone, Copy, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Fault,
    Warning,
}

#[derive(Serialize)]
pub struct Problem {
    pub severity: Severity,
    pub code: &'static str,
    pub message: String,
    pub tried: Vec<String>,
    pub fix: String,
}

impl Problem {
    pub fn fault(code: &'static str, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { severity: Severity::Fault, code, message: message.into(), tried: Vec::new(), fix: fix.into() }
    }

    pub fn warning(code: &'static str, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::fault(code, message, fix).only_a_warning_if(true)
    }

    pub fn only_a_warning_if(self, harmless: bool) -> Self {
        Self { severity: if harmless { Severity::Warning } else { self.severity }, ..self }
    }
}
