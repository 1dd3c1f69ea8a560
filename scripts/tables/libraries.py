"""Which headers make up each library, on both sides, and how its names are spelt."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Library:
    name: str
    # Matches the start of the names that are unmistakably this library's. No other name gets a row by itself.
    prefix: str
    cuda_headers: str
    # Empty if the toolchains have none for it.
    hip_headers: str
    # Pairs of CUDA and HIP prefixes: how AMD usually renames.
    renames: str = ""
    # The module of AMD's Python bindings, which tell in which releases a name exists.
    binding: str = ""

    def owns(self, name: str) -> bool:
        return re.match(self.prefix, name) is not None

    def renamed(self, name: str) -> list[str]:
        pairs = (pair.split(">") for pair in self.renames.split())
        return [new + name.removeprefix(old) for old, new in pairs if name.startswith(old)]


HIP_CORE = "hip/hip_runtime.h hip/hip_runtime_api.h hip/hip_gl_interop.h hip/library_types.h hip/hiprtc.h"
HIP_DEVICE = "hip/hip_runtime.h hip/hip_fp16.h hip/hip_bf16.h hip/hip_fp8.h hip/hip_complex.h hip/hip_math_constants.h"

# A name belongs to the first library that owns it.
LIBRARIES = [
    Library(
        "cublaslt",
        r"cublasLt|CUBLASLT_",
        "cublasLt.h",
        "hipblaslt/hipblaslt.h",
        "cublasLt>hipblasLt CUBLASLT_>HIPBLASLT_",
        "hipblaslt",
    ),
    Library(
        "cublas",
        r"cublas[A-Z]|CUBLAS_",
        "cublas_v2.h cublasXt.h",
        "hipblas/hipblas.h",
        "cublas>hipblas CUBLAS_>HIPBLAS_",
        "hipblas",
    ),
    Library(
        "cusparselt",
        r"cusparseLt|CUSPARSELT_|CUSPARSE_COMPUTE_|cusparseComputeType",
        "cusparseLt.h",
        "",
        "cusparseLt>hipsparseLt CUSPARSELT_>HIPSPARSELT_ CUSPARSE_>HIPSPARSELT_",
        "hipsparselt",
    ),
    Library(
        "cusparse",
        r"cusparse[A-Z]|CUSPARSE_",
        "cusparse.h",
        "hipsparse/hipsparse.h",
        "cusparse>hipsparse CUSPARSE_>HIPSPARSE_",
        "hipsparse",
    ),
    Library(
        "cufft",
        r"cufft[A-Z]|CUFFT_|cudaLibXt|cudaXt",
        "cufft.h cufftXt.h",
        "hipfft/hipfft.h hipfft/hipfftXt.h",
        "cufft>hipfft CUFFT_>HIPFFT_ cuda>hip",
        "hipfft",
    ),
    Library(
        "curand",
        r"curand($|[A-Z_])|CURAND_",
        "curand.h curand_kernel.h curand_mtgp32_host.h",
        "hiprand/hiprand.h hiprand/hiprand_kernel.h hiprand/hiprand_mtgp32_host.h",
        "curand>hiprand CURAND_>HIPRAND_",
        "hiprand",
    ),
    Library(
        "cusolver",
        r"cusolver[A-Z]|CUSOLVER(RF|DN)?_|CUDALIBMG_|cudaLibMg",
        "cusolverDn.h cusolverSp.h cusolverRf.h cusolverMg.h cusolverSp_LOWLEVEL_PREVIEW.h",
        "hipsolver/hipsolver.h",
        "cusolver>hipsolver CUSOLVER>HIPSOLVER",
        "hipsolver",
    ),
    Library("cudnn", r"cudnn[A-Z]|CUDNN_", "cudnn.h", "miopen/miopen.h", "cudnn>miopen CUDNN_>MIOPEN_"),
    Library(
        "cutensor",
        r"cutensor[A-Z]|CUTENSOR(MG)?_",
        "cutensor.h cutensorMg.h",
        "",
        "cutensor>hiptensor CUTENSOR_>HIPTENSOR_",
        "hiptensor",
    ),
    Library(
        "cufile",
        r"cuFile|CU[fF]ile|CU_FILE_|CUFILE_|IS_CUFILE_",
        "cufile.h",
        "",
        "cuFile>hipFile CUfile>hipFile CUFILE_>HIPFILE_ IS_CUFILE_>IS_HIPFILE_",
        "hipfile",
    ),
    Library("nccl", r"nccl[A-Z]|NCCL_", "nccl.h", "rccl/rccl.h", "", "rccl"),
    Library(
        "nvtx",
        r"nvtx[A-Z]|NVTX_|NVTX3_",
        "nvtx3/nvToolsExt.h nvtx3/nvToolsExtCuda.h nvtx3/nvToolsExtCudaRt.h nvtx3/nvToolsExtSync.h",
        "roctracer/roctx.h",
        "nvtx>roctx",
        "roctx",
    ),
    Library("rtc", r"nvrtc[A-Z]|NVRTC_", "nvrtc.h", HIP_CORE, "nvrtc>hiprtc NVRTC_>HIPRTC_", "hiprtc"),
    Library(
        "device",
        r"__[a-zA-Z]|nv_(bfloat|half)|CUDART_(?!CB$|VERSION$)|cudaRound|(make_)?cu(Float|Double)?Complex|cuC[a-z]{3,5}$"
        r"|atomic[A-Z]\w+_(block|system)$|h2?tanh(_approx)?$|make_bfloat162$|(make_)?u?(long|longlong|double)4_\d+a$"
        r"|(tex|surf)(1D|2D|3D|Cubemap)",
        "cuda_runtime.h cuda_fp16.h cuda_bf16.h cuda_fp8.h cuda_fp6.h cuda_fp4.h cuComplex.h math_constants.h",
        HIP_DEVICE,
        "__nv_>__hip_ __NV_>__HIP_ CUDART_>HIP_ CUDART_>HIPRT_ cuda>hip make_cu>make_hip cu>hip",
    ),
    Library(
        "runtime",
        r"(make_)?cuda[A-Z]|CUDA_[RC]_\d|CUDART_CB$|CUDA_IPC_HANDLE_SIZE",
        "cuda_runtime.h cuda_profiler_api.h cuda_gl_interop.h cuda_occupancy.h library_types.h",
        HIP_CORE,
        "cuda>hip make_cuda>make_hip CUDA_>HIP_ cudaDevAttr>hipDeviceAttribute",
        "hip",
    ),
    Library(
        "driver",
        r"cu[A-Z]|CU[a-z]{3}|CUGL|CUGPU|CUD3D|CU_|CUDA_|PFN_cu[A-Z]",
        "cuda.h cudaProfiler.h cudaGL.h cudaTypedefs.h",
        HIP_CORE,
        "cu>hipDrv cu>hip CU_>HIP_ CUDA_>HIP_",
        "hip",
    ),
]
BY_NAME = {library.name: library for library in LIBRARIES}

# What the tests include to see the targets of the tables that are not C libraries.
TEMPLATE_HEADERS = {
    "cub": "hipcub/hipcub.hpp",
    "thrust": "thrust/execution_policy.h thrust/system/hip/error.h thrust/system/hip/vector.h",
    "cooperative-groups": "hip/hip_runtime.h hip/hip_cooperative_groups.h",
}

# Without these, ROCm 6.4 hides names that a translation can use.
HIP_DEFINES = ["-DHIP_ENABLE_WARP_SYNC_BUILTINS"]

# The translation rules handle these, so no table may.
RULE_NAMES = re.compile(
    r"__CUDA_ARCH\w*__|__CUDACC\w*__|__NVCC\w*__|CUDA_VERSION|CUDART_VERSION|__CUDA_API_VER_\w+|warpSize"
)


def owner(name: str) -> Library | None:
    return next((library for library in LIBRARIES if library.owns(name)), None)


def includes(headers: str) -> str:
    return "".join(f"#include <{header}>\n" for header in headers.split())
