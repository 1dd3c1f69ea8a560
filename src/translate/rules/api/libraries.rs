//! The libraries that a file includes. A use of one that only NVIDIA's GPUs run is a single finding, however many names
//! it brings.

use crate::diagnostic::{Code, Finding};
use crate::lex::Token;
use crate::mappings::Header;
use crate::translate::{Pass, Phase, Role, Rule};

pub const RULE: Rule =
    Rule { name: "libraries", task: "tell this header's library", phase: Phase::Review, words: &[], run };

pub struct Library {
    pub name: &'static str,
    /// How the paths of its headers start.
    pub headers: &'static [&'static str],
    /// The end of the path of a header by which a copy in the project is known.
    pub mark: Option<&'static str>,
    advice: &'static str,
}

const fn library(name: &'static str, headers: &'static [&'static str], advice: &'static str) -> Library {
    Library { name, headers, mark: None, advice }
}

pub static LIBRARIES: [Library; 12] = [
    Library {
        mark: Some("cutlass/cutlass.h"),
        ..library(
            "CUTLASS",
            &["cutlass/", "cute/"],
            "write these kernels with Composable Kernel or rocWMMA, or call hipBLASLt",
        )
    },
    library("ThunderKittens", &["kittens.cuh"], "write these kernels with HipKittens"),
    library("TensorRT", &["NvInfer", "NvOnnxParser"], "run the model with MIGraphX"),
    library("OptiX", &["optix.h", "optix_"], "trace rays with HIP RT"),
    library("cuQuantum", &["custatevec.h", "cutensornet.h", "cudensitymat.h"], "use hipTensor or kernels of your own"),
    library(
        "MathDx",
        &["cufftdx", "cublasdx", "cusolverdx", "curanddx"],
        "call hipFFT, hipBLAS or hipSOLVER from the host",
    ),
    library("nvCOMP", &["nvcomp.h", "nvcomp/"], "compress with hipCOMP"),
    library("cuDSS", &["cudss.h"], "solve with hipSOLVER's sparse functions"),
    library("NVENC", &["nvEncodeAPI.h"], "encode with AMD's AMF"),
    library("NPP", &["nppi_", "npps_"], "use AMD's RPP"),
    library("RAPIDS", &["cudf/", "cuml/", "cuvs/", "cugraph/"], "use AMD's ROCm-DS ports, such as hipDF and hipVS"),
    library("nvJPEG2000", &["nvjpeg2k.h"], "decode on the CPU"),
];

impl Library {
    pub fn finding(&self) -> Finding {
        let help = format!("keep it out of the HIP build, under `#ifndef __HIP_PLATFORM_AMD__`, and {}", self.advice);
        Finding::new(Code::NvidiaLibrary, self.name, format!("{} runs only on NVIDIA's GPUs", self.name), help)
    }

    /// A file of the project with such a name may be anything, unless copies of that library can be told.
    pub fn of(header: &str, is_own: bool) -> Option<&'static Self> {
        LIBRARIES.iter().find(|library| library.has_header(header) && (!is_own || library.mark.is_some()))
    }

    fn has_header(&self, path: &str) -> bool {
        // A framework for unit tests is also called CUTE.
        self.headers.iter().any(|start| path.starts_with(start)) && !(path.starts_with("cute/") && path.ends_with(".h"))
    }
}

fn run(pass: &mut Pass, _: &[Token]) {
    let includes = std::mem::take(&mut pass.includes);
    for include in includes.iter().filter(|include| pass.arms.is_live(include.at)) {
        // Only a file's first use is reported.
        if let Some(library) = Library::of(&include.path, include.is_own)
            && pass.reported(Code::NvidiaLibrary, library.name).is_none()
        {
            let Finding { message, help, .. } = library.finding();
            pass.report(Code::NvidiaLibrary, include.range.clone(), library.name, || (message, help));
        }
        if let Some(header) = include.foreign() {
            note_reliance(pass, header, include.at);
        }
    }
    pass.includes = includes;
}

fn note_reliance(pass: &mut Pass, header: &str, at: usize) {
    let is_in = |folders: &[&str]| folders.iter().any(|folder| header.starts_with(folder));
    if is_in(&["hipcub/", "thrust/", "rocprim/"]) {
        pass.facts.relies.rocprim = true;
        if matches!(pass.input.role, Role::Cuda | Role::Header) {
            pass.need(at, Header::RocprimLanes);
        }
    }
    // These two parts of torch keep to an older C++ than the rest.
    pass.facts.relies.torch |=
        is_in(&["ATen/", "c10/", "THC/", "torch/"]) && !is_in(&["torch/csrc/stable/", "torch/headeronly/"]);
}
