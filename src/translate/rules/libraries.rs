//! Libraries that only NVIDIA's GPUs run. A use of one is a single decision, however many names it brings.

use std::ops::Range;

use crate::diagnostic::{Code, Finding};
use crate::translate::pass::Pass;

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

    pub fn has_header(&self, path: &str) -> bool {
        // A framework for unit tests is also called CUTE.
        self.headers.iter().any(|start| path.starts_with(start)) && !(path.starts_with("cute/") && path.ends_with(".h"))
    }
}

/// Says whether `path` is a header of such a library. Only a file's first use is reported. A file of the project with
/// such a name may be anything, unless copies of that library can be told.
pub fn include(pass: &mut Pass, path: &str, range: Range<usize>, is_own: bool) -> bool {
    let applies = |library: &&Library| library.has_header(path) && (!is_own || library.mark.is_some());
    let Some(library) = LIBRARIES.iter().find(applies) else { return false };
    if pass.reported(Code::NvidiaLibrary, library.name).is_none() {
        pass.report(Code::NvidiaLibrary, range, library.name, || {
            let finding = library.finding();
            (finding.message, finding.help)
        });
    }
    true
}
