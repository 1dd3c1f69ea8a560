//! Includes resolve as the compiler resolves them, and lead from translation to translation.

use crate::support::Sandbox;

#[test]
fn whatever_is_included_is_translated_wherever_it_lies() {
    let sandbox = Sandbox::new(&[
        (
            "src/k.cpp",
            "#include \"table.def\"\n#include \"../common/a.h\"\n#include \"other.cu\"\n#include <lib/b.h>\n",
        ),
        ("src/table.def", "cudaSuccess"),
        ("src/other.cu", ""),
        ("common/a.h", "#include \"../src/table.def\"\ncudaEvent_t a;"),
        ("third/lib/b.h", "cudaEvent_t b;"),
        ("third/lib/unused.h", ""),
    ]);
    sandbox.mirror(&["-I", "third"]).ok().says("0 warnings");
    let (a, b) = ("_external/_up1/common/a.h", "_external/_up1/third/lib/b.h");
    assert_eq!(sandbox.translations(), [a, b, "k.cpp", "other.hip", "table.def"]);
    let expected = format!("#include \"table.def\"\n#include \"{a}\"\n#include \"other.hip\"\n#include <lib/b.h>\n");
    assert_eq!(sandbox.read("out/k.cpp"), expected);
    assert_eq!(sandbox.read(&format!("out/{a}")), "#include \"../../../table.def\"\nhipEvent_t a;");
    assert_eq!(sandbox.json("out/hipify.json")["include_dirs"][0]["mirror"], "_external/_up1/third");
}

#[test]
fn a_header_that_another_files_macro_names_is_followed() {
    let choice = "#ifdef __BIG__\n#define CONFIG \"lib/big.h\"\n#else\n#define CONFIG <lib/small.h>\n#endif\n";
    let sandbox = Sandbox::new(&[
        ("src/k.cu", "#include <lib/choose.h>\n#include CONFIG\n"),
        ("third/lib/choose.h", choice),
        ("third/lib/big.h", "CUctx_flags map;"),
        ("third/lib/small.h", "cudaEvent_t event;"),
    ]);
    sandbox.mirror(&["-I", "third"]).ok().says("0 errors, 1 warning");
    assert_eq!(sandbox.read("out/_external/_up1/third/lib/small.h"), "hipEvent_t event;");
}

#[test]
fn the_first_folder_that_has_a_header_wins() {
    let sandbox =
        Sandbox::new(&[("src/k.cu", "#include <x.h>"), ("a/x.h", "#include_next <x.h>"), ("b/x.h", ""), ("c/x.h", "")]);
    sandbox.mirror(&["-Ia", "-Ib", "-Ic"]).ok();
    assert_eq!(sandbox.translations(), ["_external/_up1/a/x.h", "_external/_up1/b/x.h", "k.hip"]);
}

#[test]
fn a_projects_own_cuda_runtime_stays_its_own() {
    let sandbox = Sandbox::new(&[
        ("src/k.h", "#include \"cuda_runtime.h\"\n"),
        ("src/cuda_runtime.h", "#include <cuda_runtime.h>\n"),
    ]);
    sandbox.mirror(&[]).ok();
    assert_eq!(sandbox.read("out/k.h"), "#include \"cuda_runtime.h\"\n");
    assert_eq!(sandbox.read("out/cuda_runtime.h"), "#include <hip/hip_runtime.h>\n");
}

#[test]
fn installed_headers_are_never_translated() {
    let sandbox = Sandbox::new(&[("src/k.h", "#include <cuda_runtime_api.h>\n#include <ATen/ATen.h>\n")]);
    for name in [
        "cuda/cuda_runtime_api.h",
        "cuda/driver_types.h",
        "cuda/vector_types.h",
        "t/ATen/ATen.h",
        "t/c10/core/x.h",
        "t/torch/extension.h",
    ] {
        sandbox.write(name, "");
    }
    sandbox.mirror(&["-Icuda", "-It"]).ok();
    assert_eq!(sandbox.translations(), ["k.h"]);
    assert_eq!(sandbox.read("out/k.h"), "#include <hip/hip_runtime_api.h>\n#include <ATen/ATen.h>\n");
}

#[test]
fn a_header_that_a_macro_names_is_followed() {
    let sandbox = Sandbox::new(&[("src/k.h", "#define API <cuda_runtime.h>\n#include API\n#include OTHER\n")]);
    sandbox.mirror(&[]).ok().says("k.h:3:10: warning[unresolved-include]");
    assert!(sandbox.read("out/k.h").starts_with("#define API <hip/hip_runtime.h>\n"));
}

#[test]
fn an_unresolved_include_names_the_folder_that_holds_it() {
    let sandbox =
        Sandbox::new(&[("src/k.cu", "#include \"lib/x.h\"\n#include \"stdio.h\"\n"), ("src/include/lib/x.h", "")]);
    sandbox.mirror(&[]).ok().says("cannot find `lib/x.h`").says("include, which holds it").omits("stdio");
}

#[test]
fn a_unit_gets_what_nvcc_includes_unasked_after_its_settings() {
    let sandbox = Sandbox::new(&[("src/k.cu", "// A kernel.\n#define NDEBUG\n__global__ void k() {}\n")]);
    sandbox.mirror(&[]).ok();
    let added = "#include <hip/hip_runtime.h>\n#line 3 \"../src/k.cu\"\n";
    assert_eq!(sandbox.read("out/k.hip"), format!("// A kernel.\n#define NDEBUG\n{added}__global__ void k() {{}}\n"));
}

#[test]
fn a_header_included_in_a_function_has_its_needs_met_by_the_unit() {
    let sandbox = Sandbox::new(&[
        ("src/k.cu", "__global__ void k() {\n#include \"body.inc\"\n}\n"),
        ("src/body.inc", "int w = warpSize;"),
    ]);
    sandbox.mirror(&[]).ok();
    assert!(sandbox.read("out/k.hip").contains("#include \"_hipify/warp_size.h\"\n#line 1"));
}

#[test]
fn a_translated_tree_translates_to_itself() {
    let unit = "#include \"a/w.cuh\"\n#include <cuda_fp16.h>\n#if __CUDA_ARCH__ > 500\n__global__ void k() { f(__ballot_sync(~0u, 1)); }\n#endif\n";
    let sandbox = Sandbox::new(&[
        ("src/k.cu", unit),
        ("src/a/w.cuh", "__device__ int f(int x) { return __dp4a(x, x, warpSize); }"),
    ]);
    sandbox.mirror(&[]).ok();
    sandbox.run(&["out", "-o", "again"]).ok().says("0 errors, 0 warnings");
    let [mut once, mut twice] = ["out", "again"].map(|name| sandbox.tree(name));
    assert!(once.remove("hipify.json").is_some() && twice.remove("hipify.json").is_some());
    assert_eq!(twice, once);
}
