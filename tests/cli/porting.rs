//! Guards, collisions and the choice of warps. `tests/sim` proves what the results compute.

use crate::rules::{becomes, stays, translated};
use crate::support::Sandbox;

const NATIVE: &str = "#define HIPIFY_WARP_NATIVE 1\n";

#[test]
fn guards_choose_as_the_stated_cuda_would() {
    becomes("#ifdef __CUDA_ARCH__\n#endif", "#ifdef __HIP_DEVICE_COMPILE__\n#endif");
    becomes(
        "#define NEW (__CUDA_ARCH__ >= 530 && CUDART_VERSION > 9000)",
        "#define NEW (HIPIFY_CUDA_ARCH >= 530 && HIPIFY_CUDA_VERSION > 9000)",
    );
    let sandbox = Sandbox::new(&[("src/k.h", "#if __CUDA_ARCH__ > 1\n#endif")]);
    sandbox.mirror(&["--cuda-arch", "sm_75", "--cuda-version", "11.8"]).ok();
    assert!(
        sandbox
            .read("out/_hipify/arch.h")
            .contains("ARCH 750\n#define HIPIFY_STATED_MAJOR 11\n#define HIPIFY_STATED_MINOR 8\n")
    );
}

#[test]
fn no_test_of_a_library_silently_reads_zero() {
    becomes(
        "#if defined(CUB_VERSION) && CUB_VERSION >= 200300\n#endif",
        "#if defined(HIPCUB_VERSION) && HIPIFY_CUB_VERSION >= 200300\n#endif",
    );
    becomes("#ifdef __CUDA_FP8_TYPES_EXIST__\n#endif", "#ifdef HIPIFY_FP8_H\n#endif");
    translated("#if CUDNN_MAJOR >= 8\n#endif", &[]).1.says("warning[different-meaning]: HIP has no `CUDNN_MAJOR`");
    translated("#if defined(__HIPCC__) || CUDNN_MAJOR >= 8\n#elif defined(CUDNN_MINOR)\n#endif", &[])
        .1
        .says("0 warnings");
}

#[test]
fn a_portable_arm_beats_an_emulation_only_if_it_does_the_job() {
    let with = |fallback: &str| {
        let fast = r#"asm("mma.sync.aligned.m8n8k32.row.col.s32.s4.s4.s32 {%0,%0}, {%1}, {%1}, {%0,%0};" : "+r"(x) : "r"(*p));"#;
        translated(
            &format!("void f(int& x, int* p) {{\n#if __CUDA_ARCH__ >= 750\n{fast}\n#else\n{fallback}\n#endif\n}}"),
            &[],
        )
    };
    let (text, run) = with("x = p[threadIdx.x];");
    assert!(text.contains("#if 0 && (HIPIFY_CUDA_ARCH >= 750)"));
    run.says("note[portable-arm]").omits("slow-emulation");
    for giving_up in ["", "assert(false);", "x = 0;", "(void)x; (void)p;"] {
        with(giving_up).1.says("warning[slow-emulation]").omits("portable-arm");
    }
}

#[test]
fn what_the_project_defines_and_hip_has_is_marked() {
    becomes(
        "__device__ float atomicMax(float* p, float v) { return v; }",
        "__device__ float HIPIFY_OWN atomicMax(float* p, float v) { return v; }",
    );
    becomes("float4 operator+(float4 a, const float4& b);", "float4 HIPIFY_OWN operator+(float4 a, const float4& b);");
    stays("struct S { int max(int a, int b) { return a; } }; S operator+(S a, float4 b); int m = max(1, 2);");
}

#[test]
fn braces_assigned_to_a_pair_of_halves_get_its_type() {
    becomes(
        "half2 a, b[2] = {}; a = {}; if (x) b[i] = {u, v};",
        "half2 a, b[2] = {}; a = hipify_plain<decltype(a)>{}; if (x) b[i] = hipify_plain<decltype(b[0])>{u, v};",
    );
    stays("half2 a; { decltype(b) a = {}; } { struct { int i; } a = {}; } int c; c = {};");
}

#[test]
fn a_member_template_with_a_value_gets_the_keyword_that_nvcc_does_without() {
    let head = "template <class T, int N> void f(T t) {";
    becomes(
        &format!("{head} t.a<N>(1); A<T>::b<2, N>(); T::c<true>(t); }}"),
        &format!("{head} t.template a<N>(1); A<T>::template b<2, N>(); T::template c<true>(t); }}"),
    );
    stays(&format!("{head} t.ptr<float>(); t.ptr<T>(); std::get<0>(t); ns::g<N>(); g<N>(); x = t.a<N && y>(z); }}"));
    stays("template <> template <> void A<int>::b<2>() {} // t.a<1>()");
}

#[test]
fn two_labels_with_one_value_become_one() {
    let (text, run) = translated(
        "switch (e) { case cudaErrorInvalidValue: return 1; case CUDA_ERROR_INVALID_VALUE: return 2; }",
        &[],
    );
    assert_eq!(text.matches("case ").count(), 1);
    run.says("warning[different-meaning]");
}

#[test]
fn only_a_second_launch_bound_is_converted() {
    stays("constexpr int f(int, int); __launch_bounds__(f(1, 2))");
    becomes("__launch_bounds__(128, 4)", "HIPIFY_LAUNCH_BOUNDS(128, 4)");
    stays("#ifdef __HIPCC__\n__launch_bounds__(128, 4)\n#endif");
}

#[test]
fn unported_ptx_is_reported_and_other_assembly_stays() {
    translated("\nasm volatile(\"wgmma.fence.sync.aligned;\");", &[]).1.says("k.h:2:1: warning[unported-ptx]");
    stays("float load(int) __asm(\"llvm.amdgcn.raw.buffer.load.f32\");");
    stays("asm volatile(\"rdtsc\" : \"=a\"(low), \"=d\"(high)); asm volatile(\"\" ::: \"memory\");");
}

#[test]
fn torchs_warp_helpers_get_the_units_width_or_are_reported() {
    let (include, calls) =
        ("#include <ATen/hip/DeviceUtils.cuh>\n", "x = WARP_SHFL(x, 0) + WARP_SHFL_UP(x, 1, 8) + WARP_BALLOT(x);");
    let (text, run) = translated(&format!("{include}{calls}"), &["--torch"]);
    assert_eq!(
        text,
        format!("{include}x = WARP_SHFL(x, 0, hipify_warpSize) + WARP_SHFL_UP(x, 1, 8) + hipify_ballot(x);")
    );
    run.says("0 warnings");
    translated(&format!("{calls} at::native::cuda_utils::WarpReduceSum(x);"), &["--torch"]).1.says("3 warnings");
    translated("#define WARP_SHFL(x, l) x\ny = WARP_SHFL(x, 0) + WarpReduceSum(x);", &["--torch"]).1.says("0 warnings");
}

#[test]
fn each_unit_gets_its_own_warps_and_shares_its_headers() {
    let sandbox = Sandbox::new(&[
        ("src/sum.cuh", "int s = __shfl_xor_sync(~0u, s, 1);"),
        (
            "src/width.h",
            "#ifdef __HIP_PLATFORM_AMD__\n#define WARP_SIZE warpSize\n#else\n#define WARP_SIZE 32\n#endif\n",
        ),
        ("src/plain.cu", "#include \"sum.cuh\"\n"),
        ("src/aware.cu", "#include \"width.h\"\n#include \"sum.cuh\"\n"),
    ]);
    let native = || ["aware", "plain"].map(|unit| sandbox.read(&format!("out/{unit}.hip")).starts_with(NATIVE));
    sandbox.mirror(&[]).ok().says("width.h:2 it sets `WARP_SIZE` for ROCm").says("sum.cuh: warning[mixed-warps]");
    assert_eq!(native(), [true, false]);
    sandbox.mirror(&["--warp", "32"]).ok().says("32-lane warps in 2 units; 0 errors, 0 warnings");
    assert_eq!(native(), [false, false]);
    sandbox.mirror(&["--warp", "native"]).ok();
    assert_eq!(native(), [true, true]);
    sandbox.run(&["src/aware.cu", "-o", "alone"]).ok();
    assert!(sandbox.read("alone/aware.hip").starts_with(NATIVE));
}

#[test]
fn a_width_that_depends_on_a_switch_follows_the_build() {
    let unit = "#ifdef USE_ROCM\nconstexpr int kWarpSize = 64;\n#endif\nint v = __any_sync(~0u, 1);";
    let sandbox = Sandbox::new(&[("src/k.cu", unit)]);
    for (flags, start) in
        [(&[][..], "#if defined(USE_ROCM)\n#define"), (&["--torch"], NATIVE), (&["-UUSE_ROCM"], "#include")]
    {
        sandbox.mirror(flags).ok();
        assert!(sandbox.read("out/k.hip").starts_with(start), "{flags:?}");
    }
}
