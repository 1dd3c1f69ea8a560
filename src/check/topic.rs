//! The library that a finding is about, or else its kind of work.

use crate::diagnostic::{Code, Detail, Finding};
use crate::mappings::is_in_library;

/// The tables, by their libraries' own names.
const LIBRARIES: [(&str, &str); 20] = [
    ("torch", "PyTorch"),
    ("runtime", "CUDA runtime"),
    ("driver", "CUDA driver"),
    ("cublas", "cuBLAS"),
    ("cublaslt", "cuBLASLt"),
    ("cudnn", "cuDNN"),
    ("cufft", "cuFFT"),
    ("cufile", "cuFile"),
    ("curand", "cuRAND"),
    ("cusolver", "cuSOLVER"),
    ("cusparse", "cuSPARSE"),
    ("cusparselt", "cuSPARSELt"),
    ("cutensor", "cuTENSOR"),
    ("nccl", "NCCL"),
    ("nvtx", "NVTX"),
    ("rtc", "NVRTC"),
    ("cub", "CUB"),
    ("thrust", "Thrust"),
    ("cooperative-groups", "Cooperative groups"),
    ("hip", "HIP"),
];

pub fn topic(finding: &Finding) -> &str {
    let subject = &finding.subject[..];
    let in_table = |table: &str| is_in_library(subject, table) || is_in_library(&format!("<{subject}"), table);
    match finding.code {
        Code::NvidiaLibrary => subject,
        _ if matches!(finding.detail, Detail::Ptx | Detail::PtxMatrices(_)) => "Inline PTX",
        _ if finding.detail == Detail::Libcudacxx => "libcu++",
        Code::SharedMemory | Code::DynamicSharedMemory => "Shared memory",
        Code::NarrowBallot | Code::FixedWarpSize | Code::MixedWarps | Code::NativeWarps => "Warps",
        Code::UnresolvedInclude | Code::SkippedFile | Code::MalformedSource => "Files and includes",
        Code::CudaInString => "Strings",
        Code::PythonCapability => "Python",
        Code::ErrorDirective => "Guards",
        Code::CompileError => "Compiler",
        Code::Undecided => "Undecided code",
        _ => LIBRARIES.iter().find(|(table, _)| in_table(table)).map_or("Device code", |(_, name)| name),
    }
}
