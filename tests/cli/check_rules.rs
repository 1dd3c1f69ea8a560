//! What each rule reports, and what it leaves alone. A line that ends in `//~ CODE` has that finding; no other has any.

use crate::check::{MISSING, found};
use crate::support::Sandbox;

const NATIVE: &str = "#ifdef __HIP__\n#define LANES_PER_WAVE 64 // hipify-rs: ignore\n#endif\n";

#[track_caller]
fn expect_in(files: &[(&str, &str)], flags: &[&str]) {
    let mut marked = Vec::new();
    for (name, text) in files {
        let marks = text.lines().zip(1..).filter_map(|(line, number)| Some((line.split_once("//~ ")?.1, number)));
        marked.extend(marks.map(|(code, number)| format!("{name}:{number} {code}")));
    }
    let mut places = found(&Sandbox::new(files), flags);
    places.sort();
    marked.sort();
    assert_eq!(places, marked);
}

#[track_caller]
fn expect(text: &str, flags: &[&str]) {
    expect_in(&[("k.cu", text)], flags);
}

#[track_caller]
fn expect_nothing(text: &str, flags: &[&str]) {
    expect(&text.replace("//~", "//"), flags);
}

#[test]
fn what_hip_never_compiles_is_not_reported() {
    for guard in ["#ifndef __HIP_PLATFORM_AMD__", "#if 0", "#ifndef USE_ROCM", "#if __CUDA_ARCH__ >= 900"] {
        let body = format!("{MISSING}#include <optix.h>\n__shared__ int a[99999]; dlopen(\"libcuda.so\");\n");
        expect(&format!("{guard}\n{body}#endif\n"), &["-DUSE_ROCM"]);
    }
    expect("#ifndef USE_ROCM\nCUctx_flags a; //~ missing-name\n#endif\n", &[]);
    expect_in(&[("k.h", "#if __CUDACC_VER_MAJOR__ < 11\nvoid f() { asm(\"exit;\"); }\n#endif\n")], &[]);
}

#[test]
fn a_feature_that_another_file_turns_on_only_for_nvidia_is_off() {
    let config = "#if __CUDA_ARCH__ >= 900\n#define HAS_TMA\n#define BOTH\n#else\n#define BOTH\n#endif\n\
        #ifndef GIVEN\n#define GIVEN\n#endif\n";
    let uses = "\
#ifdef HAS_TMA
CUctx_flags a;
#endif
#if !defined(HAS_TMA)
CUctx_flags b; //~ missing-name
#else
CUctx_flags c;
#endif
#if defined(BOTH)
CUctx_flags d; //~ missing-name
#endif
#ifdef GIVEN
CUctx_flags e; //~ missing-name
#endif
#ifdef FROM_THE_BUILD
CUctx_flags f; //~ missing-name
#endif
";
    let files = [("config.h", config), ("k.cu", uses)];
    expect_in(&files, &["-DGIVEN"]);
    Sandbox::new(&files).run(&["check"]).says("5 | CUctx_flags b;");
    assert!(found(&Sandbox::new(&files), &["-DHAS_TMA"]).contains(&"k.cu:2 missing-name".into()));
}

#[test]
fn a_condition_is_decided_by_what_an_included_file_defines() {
    let config =
        "#ifndef CONFIG_H\n#define CONFIG_H\n#define AMPERE 800\n#ifndef LEVEL\n#define LEVEL 0\n#endif\n#endif\n";
    let uses = "\
#if __CUDA_ARCH__ >= AMPERE
CUctx_flags a; //~ missing-name
#else
void f() { asm(\"exit;\"); }
#endif
#if LEVEL
CUctx_flags b; //~ missing-name
#endif
";
    let (including, alone) = (format!("#include \"config.h\"\n{uses}"), uses.replace("); }", "); } //~ unported-ptx"));
    expect_in(&[("config.h", config), ("a.cu", &including), ("b.cu", &alone)], &[]);
}

#[test]
fn a_header_that_only_dead_arms_include_is_not_reported() {
    let reported = "CUctx_flags a; //~ missing-name\n";
    let unit = "#include \"config.h\"\n#ifndef __HIP__\n#include \"outer.h\"\n#endif\n#ifdef HAS_TMA\n#include \"tma.h\"\n#endif\n";
    let files = [
        ("k.cu", unit),
        ("config.h", "#include \"both.h\"\n#if __CUDA_ARCH__ >= 900\n#define HAS_TMA\n#endif\n"),
        ("outer.h", "#include \"inner.h\"\n#include \"both.h\"\n"),
        ("inner.h", MISSING),
        ("tma.h", MISSING),
        ("both.h", reported),
        ("public.h", reported),
    ];
    expect_in(&files, &[]);
}

#[test]
fn an_error_directive_is_reported_where_hip_is_sure_to_reach_it() {
    let text = "\
#ifndef K_H
#define K_H
#ifdef __HIP_PLATFORM_AMD__
#warning untested
#error no //~ error-directive
#endif
#if !defined(__CUDACC__) || defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#error old
#endif
#ifndef TILE
#error define TILE
#endif
#endif
";
    expect_in(&[("k.cu", text), ("k.h", text), ("k.cpp", text)], &[]);
}

#[test]
fn thirty_two_lanes_are_a_fault_only_under_native_warps() {
    let body = "\
#define WARP_SIZE 32 //~ fixed-warp-size
{ int lane = threadIdx.x % 32; x = tile.shfl(x, lane) + __shfl_sync(~0u, x, 0, 32); }
int lane = threadIdx.x & 0x1f; //~ fixed-warp-size
int warp_id = tid / 32; //~ fixed-warp-size
int wid = tid / 320, tile = n / 32, warp = tid / warpSize;
for (int d = 16; d; d >>= 1) x += __shfl_xor_sync(~0u, x, d); //~ fixed-warp-size
for (int d = 16; d; d >>= 1) x += __shfl_xor_sync(~0u, x, d, 32);
for (int d = warpSize / 2; d; d >>= 1) x += __shfl_down_sync(~0u, x, d);
unsigned a = __ballot_sync(~0u, p); //~ narrow-ballot
int b = __popc(__activemask()); //~ narrow-ballot
uint32_t c; c = __ballot(p); //~ narrow-ballot
auto e = __ballot(p); int first = __ffs(e); //~ narrow-ballot
use(static_cast<unsigned>(__ballot(p))); //~ narrow-ballot
unsigned long long int f = __ballot(p); auto g = __ballot(p); int h = __popcll(__ballot(p));
int any = __ballot(p) != 0;
#ifndef USE_ROCM
unsigned i = __ballot(p);
#endif
";
    expect(&format!("{NATIVE}{body}"), &[]);
    expect(body, &["--warp=native", "--arch=gfx1100,gfx90a"]);
    expect_nothing(body, &[]);
    expect("#define WARP_SIZE 32\nauto tile = cg::tiled_partition<WARP_SIZE>(block);\n", &["--warp=native"]);
    expect_nothing(&format!("{NATIVE}{body}"), &["--warp=32"]);
    expect_nothing(&format!("{NATIVE}{body}"), &["--arch=gfx1100"]);
    expect_in(
        &[("k.cu", &format!("{NATIVE}#include \"w.h\"\n")), ("w.h", body), ("other.h", &body.replace('~', ""))],
        &[],
    );
}

#[test]
fn shared_memory_is_measured_against_the_gpus() {
    let set = |size: &str| format!("cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, {size});");
    let text = format!(
        "#define TILE (1 << 7)\nconstexpr int kStages = 3; void f() {{\n\
        {} //~ shared-memory\n{}\n\
        size_t big = kStages * TILE * TILE * sizeof(__half);\n{} //~ shared-memory\n\
        big /= 2;\n{} //~ dynamic-shared-memory\n\
        }} void a() {{ __shared__ float x[TILE][TILE]; extern __shared__ float rest[]; }}\n\
        void b() {{ __shared__ float x[TILE][TILE];\n__shared__ int y[2048]; }} //~ shared-memory\n",
        set("65 * 1024"),
        set("64 * 1024"),
        set("big"),
        set("big"),
    );
    expect(&text, &[]);
    expect(&text, &["--arch=gfx950", "--arch=gfx942"]);
    let fits = text.replace("//~ shared", "// shared");
    expect(&fits, &["--arch=gfx950:xnack-"]);
    expect_in(&[("k.cu", &fits), ("hipify.toml", "[build]\narch = ['gfx950']\n")], &[]);
    expect(&(set("227 << 10") + " //~ shared-memory\n"), &["--arch=gfx950"]);
    expect("#define A B\n#define B A\n__shared__ int x[A]; //~ undecided\n", &[]);
    expect("__shared__ int y[1 / 0], z[1 << 99];\n", &[]);
}

#[test]
fn strings_that_load_or_compile_cuda_are_reported() {
    let loading = r#"
const char* name = "/usr/lib/libcuda.so.1"; //~ cuda-in-string
auto windows = LoadLibraryA("nvrtc64_120_0.dll"); //~ cuda-in-string
auto init = dlsym(dlopen(name, 0), "cuInit"); //~ cuda-in-string
auto other = dlsym(dlopen("libm.so", 0), "sin"); check(status, "cuInit"); puts("cannot open libcuda.so");
"#;
    expect(loading, &[]);
    expect_nothing(&loading.replace("dl", "my").replace("LoadLibraryA", "open"), &[]);
    let compiling = r##"
const char* source = R"(
#include <cuda_fp16.h> //~ cuda-in-string
__global__ void k(__nv_bfloat16* x) { //~ cuda-in-string
    __syncthreads(); __half h;
})";
const char* options[] = {"-std=c++17", "--gpu-architecture=compute_80"}; //~ cuda-in-string
nvrtcCreateProgram(&program, source); puts("nvrtcCreateProgram failed;"); //~ different-meaning
"##;
    expect(compiling, &[]);
}

#[test]
fn what_rocm_7_removed_is_reported_for_older_targets_too() {
    let text = "\
constexpr int lanes = warpSize; //~ removed-feature
__shared__ float sums[1024 / warpSize]; //~ removed-feature
constexpr int f(int width = warpSize); int n = warpSize; constexpr int m = traits.warpSize;
#if __AMDGCN_WAVEFRONT_SIZE == 64 //~ removed-feature
#endif
#ifdef __AMDGCN_WAVEFRONT_SIZE__
int asked = __AMDGCN_WAVEFRONT_SIZE__; // hipify-rs: ignore[mixed-warps]
#endif
hipblasDatatype_t type; //~ LATER
";
    expect(&text.replace("LATER", "removed-feature"), &["--rocm", "6.4", "--warp=32"]);
    expect(&text.replace("LATER", "missing-name"), &["--rocm", "7.2", "--warp=32"]);
}

#[test]
fn a_library_for_nvidia_alone_is_one_finding() {
    let unit = "#include \"optix_util.h\"\n#include <optix.h> //~ nvidia-library\n#include <optix_stubs.h>\n";
    expect_in(&[("k.cu", unit), ("optix_util.h", "")], &[]);
}

#[test]
fn a_feature_that_follows_from_a_newer_gpu_in_several_steps_is_off() {
    let config = "#if !defined(HOPPER) && __CUDA_ARCH__ >= 900\n#define HOPPER\n#endif\n\
        #if 0\n#define DEBUG\n#endif\n#ifdef FLAG\n#define EITHER\n#endif\n";
    let features = "#include \"config.h\"\n#define STD(name) <cuda/std/name>\n#include STD(tuple)\n\
        #ifdef HOPPER\n#define TILES\n#define EITHER\n#endif\n";
    let unit = "#include \"features.h\"\n#ifdef TILES\nCUctx_flags a;\n#endif\n\
        #ifdef DEBUG\nCUctx_flags b; //~ missing-name\n#endif\n#ifdef EITHER\nCUctx_flags c; //~ missing-name\n#endif\n";
    expect_in(&[("config.h", config), ("features.h", features), ("k.cu", unit)], &[]);
}

#[test]
fn two_warps_are_in_each_others_way_only_in_a_wavefront_of_64() {
    let lock = "__global__ void k(int* p) { if (threadIdx.x % 32 == 0) while (atomicExch(p, 1)); } //~ lockstep\n";
    expect(lock, &[]);
    expect(lock, &["--arch", "gfx942"]);
    expect_nothing(lock, &["--arch", "gfx1100"]);
}
