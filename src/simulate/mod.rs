//! Runs a program's kernels on the CPU, as an AMD GPU would. docs/simulator.md says how.

pub mod code_object;
pub mod helper;
mod ir;
mod kit;
mod matrices;
mod places;
pub mod run;
mod stubs;

use std::path::PathBuf;

use self::kit::Kit;
use crate::error::{Error, Result};
use crate::host;
use crate::toolchain::Search;

/// Makes the device pass write bitcode, even where the command asks for text.
pub const EMITS_BITCODE: [&str; 2] = ["-Xarch_device", "-Wp,-emit-llvm-bc"];

/// Takes the place of HIP's runtime in a simulated program.
pub const LIBRARY: &str = "libhipify-rs-simulator.so";
pub const VARIABLE: &str = "HIPIFY_RS_SIMULATE";
const GPUS: &str = include_str!("gpus.tsv");

/// The name and the row of each GPU that can be simulated.
fn gpus() -> impl Iterator<Item = (&'static str, &'static str)> {
    GPUS.lines().filter_map(|row| Some((row.split_once('\t').filter(|_| !row.starts_with('#'))?.0, row)))
}

/// What a build needs in order to make simulated programs.
#[derive(Debug, Clone)]
pub struct Simulation {
    /// A program plays the first, unless the loader is sent to another's folder.
    pub gpus: Vec<String>,
    kit: PathBuf,
    clang: u32,
    has_new_driver: bool,
}

impl Simulation {
    /// None for a real build. With no `chosen` GPUs, the environment decides.
    pub fn find(chosen: Option<&[String]>, search: &Search) -> Result<Option<Self>> {
        let asked = || host::var(VARIABLE).map(|name| name.to_string_lossy().into_owned()).into_iter().collect();
        let wanted: Vec<String> = chosen.map_or_else(asked, <[_]>::to_vec);
        if wanted.is_empty() {
            return Ok(None);
        }
        if let Some(unknown) = wanted.iter().find(|name| !gpus().any(|(known, _)| known == *name)) {
            let (known, source): (Vec<_>, _) = (gpus().map(|it| it.0).collect(), chosen.map_or(VARIABLE, |_| "--arch"));
            let message = format!("`{unknown}` in {source} is not a GPU that can be simulated");
            return Err(Error::new(message, format!("name one of {}", known.join(", "))));
        }
        if !cfg!(all(target_os = "linux", target_arch = "x86_64")) || search.required()?.is_for_windows() {
            let help = format!("use WSL or a container there, or unset {VARIABLE} to build for a real GPU");
            return Err(Error::new("the simulator runs only on x86-64 Linux, with a ROCm for Linux", help));
        }
        let kit = Kit::of(search.required()?)?;
        Ok(Some(Self { gpus: wanted, kit: kit.folder, clang: kit.version, has_new_driver: kit.has_new_driver }))
    }

    pub fn check_device_level(&self, level: &str) -> Result<()> {
        if level == "0" && self.clang < 20 {
            let message = "clang 19's linker crashes on device code that is not optimized, so it cannot be simulated";
            return Err(Error::new(message, "leave out -G, or use ROCm 7"));
        }
        Ok(())
    }

    /// Holds the simulator under the names of ROCm's libraries.
    pub fn libraries(&self, gpu: &str) -> PathBuf {
        self.kit.join(gpu)
    }

    /// For compiles and links of device code. They make the same code, and keep in it the IR that the back end got.
    /// Only a link can do that, so the old driver's compile stops at the optimized IR, and the link optimizes nothing.
    pub fn offload_flags(&self, compile: Option<&[String]>) -> Vec<String> {
        let mut linker = vec!["-mllvm=-lto-embed-bitcode=optimized", "--lto-partitions=1"];
        let mut words = vec!["--start-no-unused-arguments", "--no-offload-compress"];
        let last =
            |yes: &str, no: &str| compile?.iter().rfind(|it| it.starts_with(yes) || *it == no).map(|it| it != no);
        let links_bitcode = last("--offload-new-driver", "--no-offload-new-driver").unwrap_or(self.has_new_driver)
            || last("-fgpu-rdc", "-fno-gpu-rdc") == Some(true)
            || last("-foffload-lto", "-fno-offload-lto") == Some(true);
        if compile.is_some() && !links_bitcode {
            words.extend(EMITS_BITCODE);
            linker.push("--lto-O0");
        }
        words.extend(linker.into_iter().flat_map(|flag| ["-Xoffload-linker", flag]));
        words.into_iter().chain(["--end-no-unused-arguments"]).map(String::from).collect()
    }
}
