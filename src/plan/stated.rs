//! What a toolkit states, from flags, the config and the environment.

use std::path::PathBuf;

use super::command::tools::Tools;
use super::flags::Flags;
use super::spec::Choices;
use super::spec::keys::Sections;
use crate::config::Settings;
use crate::error::Result;
use crate::toolchain::{self, Rocm};
use crate::toolkit::{Record, compilers};

pub struct Stated {
    pub record: Record,
    pub rocm: Rocm,
    /// The folder of the simulator's libraries, if it takes the place of ROCm's.
    pub simulator: Option<PathBuf>,
}

impl Stated {
    pub fn of(choices: Choices, settings: &Settings) -> Result<Self> {
        let (_, spec) = Sections::read(settings)?;
        let choices = choices.or(spec.choices);
        let tools = Tools::find(toolchain::find(choices.rocm_path.as_deref())?, &choices, &Flags::default())?;
        tools.require_compiler()?;
        tools.require_link_library(&[])?;
        let rocm = tools.search.required()?.clone();
        let simulator = tools.simulation.as_ref().map(|it| it.libraries(&it.gpus[0]));
        let has_runpath = !tools.windows && !rocm.is_the_systems() && spec.rocm_runpath != Some(false);
        let runpath = simulator.iter().cloned().chain(rocm.runtime_folders().into_iter().filter(|_| has_runpath));
        let record = Record {
            rocm_path: rocm.root.as_path().to_owned(),
            arch: tools.architectures.clone(),
            simulated: simulator.is_some(),
            cuda_version: settings.target.cuda_version,
            cuda_arch: settings.target.cuda_arch,
            runpath: runpath.collect(),
            compilers: if tools.windows { Default::default() } else { compilers::find() },
        };
        Ok(Self { record, rocm, simulator })
    }
}

impl Record {
    /// Makes one run of a toolkit's program translate as the toolkit states, and returns how it builds.
    pub(super) fn impose(&self, settings: &mut Settings) -> Choices {
        (settings.target.cuda_version, settings.target.cuda_arch) = (self.cuda_version, self.cuda_arch);
        Choices {
            arch: self.arch.clone(),
            rocm_path: Some(self.rocm_path.clone()),
            simulate: Some(if self.simulated { self.arch.clone() } else { Vec::new() }),
            ..Choices::default()
        }
    }
}
