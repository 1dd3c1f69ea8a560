//! The libraries that a file includes. A use of one that only NVIDIA's GPUs run is a single finding, however many names
//! it brings.

use crate::diagnostic::Code;
use crate::lex::Token;
use crate::mappings::Header;
use crate::translate::{Pass, Phase, Role, Rule};

pub const RULE: Rule =
    Rule { name: "libraries", task: "tell this header's library", phase: Phase::Review, words: &[], run };

pub struct Library {
    name: &'static str,
    /// How the paths of its headers start.
    headers: &'static [&'static str],
    advice: &'static str,
}

const fn library(name: &'static str, headers: &'static [&'static str], advice: &'static str) -> Library {
    Library { name, headers, advice }
}

static LIBRARIES: [Library; 11] = [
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
    pub fn of(header: &str) -> Option<&'static Self> {
        LIBRARIES.iter().find(|library| library.headers.iter().any(|start| header.starts_with(start)))
    }
}

fn run(pass: &mut Pass, _: &[Token]) {
    let includes = std::mem::take(&mut pass.includes);
    for include in includes.iter().filter(|include| pass.arms.is_live(include.at)) {
        // A file of the project with such a name may be anything. Only a file's first use is reported.
        if let Some(Library { name, advice, .. }) = Library::of(&include.path).filter(|_| !include.is_own)
            && pass.reported(Code::NvidiaLibrary, name).is_none()
        {
            pass.report(Code::NvidiaLibrary, include.range.clone(), name, || {
                let help = format!("keep it out of the HIP build, under `#ifndef __HIP_PLATFORM_AMD__`, and {advice}");
                (format!("{name} runs only on NVIDIA's GPUs"), help)
            });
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
