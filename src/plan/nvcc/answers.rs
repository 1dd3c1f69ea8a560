//! What the stand-in tells the tools that ask what it is.

use std::path::Path;

use super::driver::Driver;
use crate::config::Settings;
use crate::error::Result;
use crate::host;
use crate::paths::with_forward_slashes;
use crate::plan::flags::{self, Arguments};
use crate::toolchain::which;
use crate::toolkit::Toolkit;

/// The answer to an option that only asks a question.
pub fn information(arguments: &Arguments, settings: &Settings, in_toolkit: bool) -> Option<String> {
    let asks = |request| !arguments.values("driver", request).is_empty();
    let (version, arch) = (settings.target.cuda_version, settings.target.cuda_arch);
    let mut text = String::new();
    if asks("help") {
        text = flags::help();
    } else if asks("version") {
        // Build scripts read the release from a line of this form. CMake knows nvcc by the words of the second.
        let ours = env!("CARGO_PKG_VERSION");
        let role = if in_toolkit { "It stands in for nvcc: NVIDIA (R) Cuda compiler driver\n" } else { "" };
        text = format!(
            "nvcc: hipify-rs, which builds for AMD GPUs\n{role}\
             Cuda compilation tools, release {version}, V{version}.0\nBuild hipify-rs/{ours}\n"
        );
    } else {
        text.extend(asks("list-arch").then(|| format!("compute_{arch}\n")));
        text.extend(asks("list-code").then(|| format!("sm_{arch}\n")));
    }
    Some(text).filter(|text| !text.is_empty())
}

/// What nvcc's `-v` starts with, from which tools learn where a toolkit's parts are.
pub fn layout(toolkit: &Toolkit, windows: bool) -> String {
    let [top, bin, include] =
        [toolkit.root.as_path(), &toolkit.join("bin"), &toolkit.include()].map(with_forward_slashes);
    format!(
        "#$ _HERE_={bin}\n#$ TOP={top}\n#$ NVVMIR_LIBRARY_DIR={top}/nvvm/libdevice\n#$ PATH={bin}\n\
         #$ INCLUDES=\"-I{include}\"\n#$ LIBRARIES={}\n# guards choose as for -arch compute_{}\n",
        library_flag(toolkit, windows),
        toolkit.record.cuda_arch
    )
}

fn library_flag(toolkit: &Toolkit, windows: bool) -> String {
    format!("\"{}{}\"", if windows { "/LIBPATH:" } else { "-L" }, with_forward_slashes(&toolkit.lib(windows)))
}

/// What to say if the environment asks for other GPUs than this toolkit has, as in a build folder configured before.
pub fn disagreement(toolkit: &Toolkit) -> Option<String> {
    let ours = &toolkit.record;
    let differs = |other: &Toolkit| {
        !other.record.arch.is_empty() && (other.record.simulated, &other.record.arch) != (ours.simulated, &ours.arch)
    };
    let simulated = host::var(crate::simulate::VARIABLE).filter(|gpu| !ours.simulated || **gpu != *ours.arch[0]);
    let asked = Toolkit::active().filter(differs).map(|other| other.target());
    let asked = asked.or_else(|| Some(format!("a simulated {}", simulated?.display())))?;
    let way_out = "configure a new build folder, with a toolkit that is made in this environment";
    Some(format!("the toolkit in {} builds for {}, and not for {asked}; {way_out}", toolkit.root, toolkit.target()))
}

impl Driver<'_> {
    /// CMake links with the host's own tools, and learns from this line how.
    pub(super) fn tell_host_link(&self) {
        let (tools, is_told) = (self.commands.tools, self.says("verbose") || self.says("dryrun"));
        let Some(toolkit) = self.toolkit.filter(|_| is_told) else { return };
        let folder = library_flag(toolkit, tools.windows);
        let line = if tools.windows {
            format!("link.exe {folder} cudadevrt.lib cudart_static.lib")
        } else {
            let real = which(tools.cxx.last().map_or("c++", String::as_str)).unwrap_or_else(|| "c++".into());
            let linker = with_forward_slashes(&toolkit.before(&real).unwrap_or(real));
            format!("{} {folder} -lcudadevrt -lcudart_static -lrt -lpthread -ldl", tools.syntax().word(&linker))
        };
        self.console.err(format!("# the host's tools link such objects so:\n#$ {line}\n").as_bytes());
    }

    /// CMake runs this program of its own to learn what `CUDA_ARCHITECTURES=native` means, and gives up if it finds no
    /// GPU. The answer is the stated architecture on any AMD GPU, so it gets that with none too.
    pub(super) fn answering_probe(&self, source: &str) -> Result<Vec<String>> {
        let is_probe = Path::new(source).file_name().is_some_and(|name| name == "CMakeCUDACompilerABI.cu");
        let Some(toolkit) = self.toolkit.filter(|_| is_probe) else { return Ok(Vec::new()) };
        let text = format!(
            "#include <hip/hip_runtime.h>\n#undef hipGetDeviceProperties\n\
             #define hipGetDeviceCount(count) (*(count) = 1, hipSuccess)\n\
             #define hipGetDeviceProperties(it, device) ((it)->major = {}, (it)->minor = {}, hipSuccess)\n",
            toolkit.record.cuda_arch / 10,
            toolkit.record.cuda_arch % 10
        );
        Ok(vec!["-include".into(), self.write_scratch("probe.h", text.as_bytes())?])
    }
}
