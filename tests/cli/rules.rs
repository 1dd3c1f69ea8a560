//! What becomes of names, launches and conditionals. The suites that need ROCm compile and run such code.

use crate::support::{Run, Sandbox};

/// The translation of a header without the lines added above it, and the run.
pub fn translated(text: &str, flags: &[&str]) -> (String, Run) {
    let sandbox = Sandbox::new(&[("src/k.h", text)]);
    let run = sandbox.mirror(flags).ok();
    let translation = sandbox.read("out/k.h");
    (translation.rsplit("\"../src/k.h\"\n").next().unwrap().to_owned(), run)
}

#[track_caller]
pub fn becomes(text: &str, expected: &str) {
    assert_eq!(translated(text, &[]).0, expected);
}

#[track_caller]
pub fn stays(text: &str) {
    becomes(text, text);
}

#[test]
fn names_headers_and_namespaces() {
    becomes(
        "#include \"cublas_v2.h\"\n#include <cub/block/block_scan.cuh>",
        "#include \"hipblas/hipblas.h\"\n#include <hipcub/hipcub.hpp>",
    );
    becomes("#if __has_include(<curand.h>)\n#endif", "#if __has_include(<hiprand/hiprand.h>)\n#endif");
    becomes(
        "using namespace cub; cub::BlockScan<int, 4> s; int cub;",
        "using namespace hipify_cub; hipcub::BlockScan<int, 4> s; int cub;",
    );
    becomes("thrust::cuda::par.on(s);", "thrust::hip::par.on(s);");
}

#[test]
fn fp8_never_becomes_fnuz() {
    assert!(
        !translated("__nv_fp8_e4m3 a; __nv_fp8x4_e5m2 b; f(__NV_E4M3, CUDA_R_8F_E4M3);", &[])
            .0
            .to_lowercase()
            .contains("fnuz")
    );
}

#[test]
fn torch_names_follow_the_generation_of_its_hipify() {
    let text = "#include <ATen/cuda/CUDAContext.h>\nat::cuda::CUDAGuard g;";
    stays(text);
    assert_eq!(
        translated(text, &["--torch-hipify", "2"]).0,
        "#include <ATen/hip/HIPContext.h>\nat::cuda::CUDAGuard g;"
    );
    assert!(translated(text, &["--torch-hipify", "1"]).0.ends_with("at::hip::HIPGuardMasqueradingAsCUDA g;"));
}

#[test]
fn pasted_names() {
    becomes(
        "#define G(t) cublas##t##gemm_v2\n#define R(t) CUBLAS_##t##_T\n",
        "#define G(t) cublas##t##gemm_v2\n#define R(t) HIPBLAS_##t##_T\n",
    );
    let sandbox = Sandbox::new(&[("src/k.cpp", "#define CALL(x) cuda##x\nCALL(Free)(p); CALL(DeviceProp) d;")]);
    sandbox.mirror(&[]).ok();
    assert!(
        sandbox
            .read("out/k.cpp")
            .starts_with("#define cudaDeviceProp hipDeviceProp_t\n#define cudaFree hipFree\n#line 1")
    );
}

#[test]
fn launches_keep_their_chevrons() {
    stays("k<A<B>, 2><<<dim3(a, b), n < 3 ? 1 : 2, 0, s>>>(); x = a << b < c;");
    becomes("k << <g, f<T<int>>(b) >> > (p);", "k <<<g, f<T<int>>(b) >>> (p);");
    becomes("friend S& operator<<<>(S&, T);", "friend S& operator<< <>(S&, T);");
}

#[test]
fn a_conditional_still_reaches_its_hip_arm() {
    stays("#if defined(__CUDACC__)\na\n#elif defined(__HIPCC__)\nb\n#endif");
    stays("#ifdef __CUDA_ARCH__\na\n#else\n#ifdef __HIP_DEVICE_COMPILE__\nb\n#endif\n#endif");
    becomes(
        "#ifdef __CUDACC__\na\n#elif USE_ROCM\nb\n#endif",
        "#if defined(__HIPCC__) && !(USE_ROCM)\na\n#elif USE_ROCM\nb\n#endif",
    );
}

#[test]
fn only_live_arms_are_reported_and_all_are_translated() {
    let under = |condition: &str, flags: &[&str]| {
        let (text, run) = translated(&format!("#if {condition}\nCUctx_flags m; cudaEvent_t e;\n#endif\n"), flags);
        assert!(text.contains("hipEvent_t"));
        run.stderr.contains("missing-name")
    };
    assert!(
        under("FEATURE", &[])
            && under("!defined(USE_ROCM)", &[])
            && under("__CUDA_ARCH__ >= 900", &["--cuda-arch", "90"])
    );
    assert!(!under("0", &[]) && !under("!defined(__HIP_PLATFORM_AMD__)", &[]) && !under("__CUDA_ARCH__ >= 900", &[]));
    assert!(
        !under("FEATURE", &["-UFEATURE"])
            && !under("LEVEL > 2", &["-DLEVEL=2"])
            && !under("!defined(USE_ROCM)", &["--torch"])
    );
}

#[test]
fn a_region_can_be_left_alone() {
    becomes(
        "// hipify-rs: off\ncudaFree\n// hipify-rs: on\ncudaFree",
        "// hipify-rs: off\ncudaFree\n// hipify-rs: on\nhipFree",
    );
}

#[test]
fn a_projects_own_aliases_stay() {
    stays("#define cudaFree hipFree\n");
}
