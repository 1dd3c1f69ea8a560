//! The tools, the GPUs and the machine of a build.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::size::Bytes;

/// Choices for the whole build.
#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Building")]
pub struct Choices {
    /// A GPU to compile for, such as gfx942 [default: PYTORCH_ROCM_ARCH, then this machine's]
    #[arg(long, value_name = "GFX")]
    pub arch: Vec<String>,
    /// The ROCm to build with [default: ROCM_PATH, then a search]
    #[arg(long, value_name = "DIR")]
    pub rocm_path: Option<PathBuf>,
    /// A command to put before each compile, such as sccache or ccache
    #[arg(long, value_name = "COMMAND")]
    pub launcher: Option<String>,
    #[command(flatten)]
    pub machine: Machine,
    #[arg(skip)]
    pub cxx: Option<String>,
    #[arg(skip)]
    pub cc: Option<String>,
    #[arg(skip)]
    #[serde(default)]
    pub appended: Option<Appended>,
    /// The GPUs to simulate, or none for a real build. Unset, the environment decides.
    #[arg(skip)]
    #[serde(default)]
    pub simulate: Option<Vec<String>>,
}

/// What hipcc's variables add to each compile and link.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Appended {
    pub compile: Vec<String>,
    pub link: Vec<String>,
}

/// What to take the machine for.
#[derive(Debug, Clone, Copy, Default, clap::Args, Serialize, Deserialize)]
pub struct Machine {
    /// The memory that the jobs share, such as 24G [default: what is available]
    #[arg(long, value_name = "SIZE")]
    pub memory: Option<Bytes>,
    /// The CPUs that the jobs share [default: those that this process may use]
    #[arg(long, value_name = "N")]
    pub cpus: Option<NonZeroUsize>,
}

impl Choices {
    /// These, with `weaker` where they say nothing.
    pub fn or(self, weaker: Self) -> Self {
        Self {
            arch: if self.arch.is_empty() { weaker.arch } else { self.arch },
            rocm_path: self.rocm_path.or(weaker.rocm_path),
            launcher: self.launcher.or(weaker.launcher),
            machine: Machine {
                memory: self.machine.memory.or(weaker.machine.memory),
                cpus: self.machine.cpus.or(weaker.machine.cpus),
            },
            cxx: self.cxx.or(weaker.cxx),
            cc: self.cc.or(weaker.cc),
            appended: self.appended.or(weaker.appended),
            simulate: self.simulate.or(weaker.simulate),
        }
    }
}
