//! The macros that a unit gets from outside the project: from the compiler, and from headers that are not read.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::known::{Known, State};
use super::{NVIDIA_MACROS, stand_in};
use crate::mappings::Status;
use crate::role::Role;

/// For each library: the macro by which HIP's header is known, and how the names of its headers start.
const LIBRARIES: [(&str, &[&str]); 6] = [
    ("hipblasVersionMajor", &["cublas", "hipblas"]),
    ("hipfftVersionMajor", &["cufft", "hipfft"]),
    ("hipsolverVersionMajor", &["cusolver", "hipsolver"]),
    ("hipsparseVersionMajor", &["cusparse", "hipsparse"]),
    ("HIPRAND_H_", &["curand", "hiprand"]),
    ("HIPCUB_VERSION", &["cub/", "hipcub/"]),
];
const RUNTIME: [&str; 2] = ["HIP_INCLUDE_HIP_HIP_RUNTIME_H", "HIP_INCLUDE_HIP_HIP_RUNTIME_API_H"];
const TORCH: [&str; 5] = ["ATen/", "c10/", "torch/", "THC/", "caffe2/"];

/// The first words of the macros of the C library, of POSIX and of ROCm.
const SYSTEM: &str = "M INT INT8 INT16 INT32 INT64 UINT UINT8 UINT16 UINT32 UINT64 INTPTR UINTPTR LONG ULONG LLONG ULLONG \
    SHRT CHAR SIZE SSIZE FLT DBL LDBL FP FE HUGE NAN INFINITY NULL EOF EXIT RAND PATH CLOCK CLOCKS MAP MADV PROT O S SO \
    SIG PTHREAD BYTE LITTLE BIG HIP HIPIFY HIPCUB ROCPRIM ROCM THRUST";
const OF_TORCH: &str = "TORCH AT ATEN C10 CAFFE2 PY PYBIND11";

/// What is presumed of a macro that neither the flags nor the project's files define.
#[derive(Default)]
pub struct Outside {
    /// Whether the flags are taken to be all of the build's. If not, any such macro is unknown.
    presumes: bool,
    /// The macros that no flag is taken to define in any case.
    derived: FxHashSet<Vec<u8>>,
    is_c: bool,
    /// A header came that may define anything.
    is_open: bool,
    /// The first words of the macros of the libraries that came, such as `gl` for `GL/gl.h`. In lower case.
    families: FxHashSet<String>,
}

impl Outside {
    pub fn new(presumes: bool, is_c: bool) -> Self {
        Self { presumes, is_c, ..Self::default() }
    }

    /// Whether this macro tells that the header of one of CUDA's libraries was included.
    pub fn is_library_mark(name: &[u8]) -> bool {
        stand_in(name, true).is_some_and(|presence| LIBRARIES.iter().any(|(mark, _)| *mark == presence))
    }

    pub(super) fn start(self, known: &mut Known) {
        known.outside = self;
        LIBRARIES.iter().for_each(|(presence, _)| mark(known, presence, |_| State::Undefined));
        if known.compiler.role == Role::Cuda {
            RUNTIME.iter().for_each(|presence| mark(known, presence, |_| State::Defined(None)));
        }
    }

    pub(super) fn include(known: &mut Known, header: &str) {
        let is_in = |starts: &[&str]| starts.iter().any(|start| header.starts_with(start));
        let is_torch = is_in(&TORCH);
        // These bring other libraries along.
        if is_torch || is_in(&["cusolver", "hipsolver", "cublasLt", "hipblaslt", "cusparseLt", "thrust/", "magma"]) {
            LIBRARIES.iter().for_each(|(presence, _)| mark(known, presence, perhaps));
        }
        let own = LIBRARIES.iter().filter(|(_, starts)| is_in(starts)).map(|(presence, _)| *presence);
        let runtime = RUNTIME.into_iter().filter(|_| is_in(&["cuda_runtime.h", "hip/hip_runtime.h"]));
        let half = is_in(&["cuda_fp16.h", "hip/hip_fp16.h"]).then_some("HIP_INCLUDE_HIP_HIP_FP16_H");
        own.chain(runtime).chain(half).for_each(|presence| mark(known, presence, |_| State::Defined(None)));

        // What the tables lack of CUDA's headers, HIP's do not define.
        if is_torch || known.compiler.tables.header(header).is_none() {
            let first = header.split(['/', '.', '_']).next().unwrap_or(header);
            let families = if is_torch { OF_TORCH } else { first }.split(' ');
            known.outside.families.extend(families.map(str::to_ascii_lowercase));
        }
    }

    pub(super) fn include_unread(known: &mut Known) {
        known.outside.is_open = true;
        LIBRARIES.iter().for_each(|(presence, _)| mark(known, presence, perhaps));
    }

    pub(super) fn rule_out(&mut self, name: &[u8]) {
        self.derived.insert(name.to_vec());
    }

    /// For a macro of which nothing else is known.
    pub(super) fn presume(known: &Known, name: &[u8]) -> State {
        let (outside, on) = (&known.outside, |is_on| if is_on { State::Defined(Some(1)) } else { State::Undefined });
        let presumes = outside.presumes || outside.derived.contains(name);
        let Some(name) = str::from_utf8(name).ok().filter(|_| presumes) else { return State::Unknown };
        let first = name.split('_').next().unwrap_or(name);
        match name {
            "__cplusplus" if outside.is_c => State::Undefined,
            "__cplusplus" => State::Defined(Some(201_703)),
            "_WIN32" | "_WIN64" => on(cfg!(windows)),
            "_MSC_VER" | "WIN32" if cfg!(windows) => State::Unknown,
            "__linux__" | "__linux" | "__unix__" => on(!cfg!(windows)),
            "__GNUC__" if !cfg!(windows) => State::Defined(None),
            "__clang__" if known.compiler.role != Role::Host => State::Defined(Some(1)),
            "_MSC_VER"
            | "__APPLE__"
            | "__MACH__"
            | "__ANDROID__"
            | "__QNX__"
            | "__CYGWIN__"
            | "__MINGW32__"
            | "__FreeBSD__"
            | "__INTELLISENSE__"
            | "__OPENCL_VERSION__"
            | "__SYCL_DEVICE_ONLY__"
            | "__CUDACC_RTC__"
            | "__CUDACC_RDC__"
            | "__CUDACC_DEBUG__"
            | "__HIPCC_RTC__"
            | "_DEBUG" => State::Undefined,
            "__CUDACC__" | "__NVCC__" | "__HIPCC__" | "__HIP__" => on(known.compiler.role != Role::Host),
            _ if outside.is_open || stand_in(name.as_bytes(), true).is_some() => State::Unknown,
            _ if known.compiler.tables.name(name.as_bytes()).is_some_and(|it| it.status != Status::None) => {
                State::Unknown
            }
            _ if name.starts_with("__cuda_") => State::Undefined,
            // Such names are the system's, and so are its macros that pass for functions.
            _ if first.is_empty() || name.starts_with(char::is_lowercase) => State::Unknown,
            _ if SYSTEM.split(' ').any(|it| it == first) => State::Unknown,
            _ if outside.families.contains(&first.to_ascii_lowercase()) => State::Unknown,
            _ => State::Undefined,
        }
    }
}

/// Changes NVIDIA's macros for which HIP's `presence` stands in.
fn mark(known: &mut Known, presence: &str, change: impl Fn(State) -> State) {
    static PRESENCES: LazyLock<[Option<&str>; NVIDIA_MACROS.len()]> =
        LazyLock::new(|| NVIDIA_MACROS.map(|name| stand_in(name.as_bytes(), true)));
    let marks = NVIDIA_MACROS.iter().zip(&*PRESENCES).filter(|(_, own)| **own == Some(presence));
    for name in marks.map(|(name, _)| name.as_bytes()) {
        known.set(name, known.get(name).map(&change));
    }
}

fn perhaps(state: State) -> State {
    if state == State::Undefined { State::Unknown } else { state }
}
