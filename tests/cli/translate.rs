//! The main command and its endings.

use std::io::Write;
use std::process::Stdio;

use crate::support::{Run, Sandbox};

pub const KERNEL: &str = "#include <cuda_runtime.h>\nvoid f(void* p) { cudaFree(p); }\n";
pub const TRANSLATION: &str = "#include <hip/hip_runtime.h>\nvoid f(void* p) { hipFree(p); }\n";

impl Sandbox {
    /// Translates `src` into `out`.
    pub fn mirror(&self, flags: &[&str]) -> Run {
        self.run(&[&["src", "-o", "out"], flags].concat())
    }

    /// The names in `out`, but for the manifest, the flags and the compatibility headers.
    pub fn translations(&self) -> Vec<String> {
        self.tree("out")
            .into_keys()
            .filter(|name| !name.starts_with("hipify.") && !name.starts_with("_hipify/"))
            .collect()
    }

    fn piped(&self, args: &[&str], input: &str) -> Run {
        let mut command = self.command(args);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }
}

#[test]
fn a_tree_is_mirrored_and_only_cu_is_renamed() {
    let files = [("src/a/k.cu", KERNEL), ("src/a/k.cuh", "cudaStream_t s;"), ("src/m.cpp", ""), ("src/notes.txt", "")];
    let sandbox = Sandbox::new(&files);
    let before = sandbox.tree("src");
    let run = sandbox.mirror(&["-I", "src/a"]).ok();
    let summary = "translated 3 files into out (3 written); 0 errors, 0 warnings\n\
                   compile with @out/hipify.flags, so that the optimizer keeps CUDA's meaning\n";
    assert_eq!((&run.stdout[..], &run.stderr[..]), ("", summary));
    assert!(sandbox.read("out/hipify.flags").lines().any(|line| line == "-fno-strict-aliasing"));
    assert_eq!(sandbox.translations(), ["a/k.cuh", "a/k.hip", "m.cpp"]);
    assert_eq!(sandbox.read("out/a/k.hip"), TRANSLATION);
    assert_eq!(sandbox.tree("src"), before);
    let manifest = sandbox.json("out/hipify.json");
    assert_eq!(manifest["format"], 1);
    assert_eq!(
        (&manifest["files"][1]["source"], &manifest["files"][1]["output"]),
        (&"../src/a/k.cu".into(), &"a/k.hip".into())
    );
    assert_eq!(manifest["include_dirs"], serde_json::json!([{"source": "../src/a", "mirror": "a", "kind": "project"}]));
}

#[test]
fn several_sources_mirror_from_their_common_parent() {
    let sandbox = Sandbox::new(&[("p/a/x.cu", ""), ("p/b/y.cu", ""), ("p/b/z.cu", ""), ("p/c/w.cu", "")]);
    sandbox.run(&["p/a", "p/b/y.cu", "-o", "out"]).ok();
    assert_eq!(sandbox.translations(), ["a/x.hip", "b/y.hip"]);
}

#[test]
fn one_file_or_standard_input_goes_to_standard_output() {
    let sandbox = Sandbox::new(&[("k.cu", KERNEL)]);
    assert_eq!(sandbox.run(&["k.cu"]).ok().stdout, TRANSLATION);
    assert_eq!(sandbox.piped(&["-"], KERNEL).ok().stdout, TRANSLATION);
    sandbox.run(&["-", "-o", "out"]).exits(2).says("standard input");
}

#[test]
fn standard_output_is_self_contained_and_stable() {
    let sandbox = Sandbox::new(&[]);
    let text = "#include <cuda_fp16.h>\n__device__ int f(int x) { return __shfl_sync(~0u, x, 0); }\n";
    let once = sandbox.piped(&["-"], text).ok().says("#define HIPIFY_WARP_H").omits("#include \"").stdout;
    assert_eq!(once.split("#line 1\n").nth(1).unwrap().lines().count(), 2);
    assert_eq!(sandbox.piped(&["-"], &once).ok().stdout, once);
    let with_vectors = sandbox.piped(&["-"], "float2 v;\n").ok().says("#define HIPIFY_VECTORS_H").stdout;
    assert_eq!(sandbox.piped(&["-"], &with_vectors).ok().stdout, with_vectors);
}

#[test]
fn one_file_says_which_of_its_headers_need_translating_too() {
    let unit = "#include \"lanes.cuh\"\n#include \"plain.h\"\n";
    let sandbox = Sandbox::new(&[("k.cu", unit), ("lanes.cuh", "int n = warpSize;\n"), ("plain.h", "int m;\n")]);
    sandbox.run(&["k.cu"]).ok().says("[skipped-file]").says("`lanes.cuh`").omits("`plain.h`");
}

#[test]
fn a_diff_writes_nothing() {
    let sandbox = Sandbox::new(&[("src/a b.h", "int a;\ncudaStream_t s;"), ("src/same.h", "int b;\n")]);
    let run = sandbox.run(&["src", "--diff"]).ok().says("1 of 2 files would change");
    let last = "\\ No newline at end of file\n";
    let hunk = format!("@@ -1,2 +1,2 @@\n int a;\n-cudaStream_t s;\n{last}+hipStream_t s;\n{last}");
    assert_eq!(run.stdout, format!("--- src/a b.h\t\n+++ src/a b.h\t\n{hunk}"));
    assert_eq!(sandbox.tree("").len(), 2);
}

#[test]
fn in_place_keeps_every_original() {
    let sandbox =
        Sandbox::new(&[("src/k.cu", KERNEL), ("src/w.h", "int w = warpSize;\n"), ("src/plain.h", "int a;\n")]);
    sandbox.run(&["src", "--in-place"]).ok().says("changed 2 of 3 files");
    assert_eq!((sandbox.read("src/k.hip"), sandbox.read("src/k.cu.prehip")), (TRANSLATION.into(), KERNEL.into()));
    assert_eq!(sandbox.read("src/w.h"), "#include \"_hipify/warp_size.h\"\nint w = hipify_warpSize;\n");
    assert!(
        sandbox.exists("src/_hipify/warp_size.h")
            && !sandbox.exists("src/k.cu")
            && !sandbox.exists("src/plain.h.prehip")
    );
    sandbox.run(&["src", "--in-place"]).ok().says("changed 0 of 3 files");
    sandbox.write("src/w.h", "cudaEvent_t e;\n");
    sandbox.run(&["src", "--in-place"]).ok();
    assert_eq!(sandbox.read("src/w.h.prehip"), "int w = warpSize;\n");
    assert_eq!(sandbox.read("src/w.h.prehip.1"), "cudaEvent_t e;\n");
}

#[test]
fn in_place_changes_nothing_if_a_name_is_taken() {
    let sandbox = Sandbox::new(&[("src/a.h", "cudaEvent_t e;"), ("src/k.cu", KERNEL), ("src/k.hip", "mine")]);
    let before = sandbox.tree("src");
    sandbox.run(&["src", "--in-place"]).exits(2).says("k.hip");
    assert_eq!(sandbox.tree("src"), before);
}

#[test]
fn globs_choose_files_but_what_they_include_comes_along() {
    let files =
        [("src/a.cu", "#include \"tests/t.h\""), ("src/b_sm90.cu", ""), ("src/tests/t.h", ""), ("src/tests/u.cu", "")];
    let sandbox = Sandbox::new(&files);
    sandbox.mirror(&["--exclude", "tests", "--exclude", "*_sm90.cu"]).ok();
    assert_eq!(sandbox.translations(), ["a.hip", "tests/t.h"]);
    sandbox.mirror(&["--include", "src/tests/*.cu"]).ok();
    assert_eq!(sandbox.translations(), ["tests/u.hip"]);
    sandbox.mirror(&["--include", "["]).exits(2).says("glob");
}

#[test]
fn a_missing_name_is_reported_and_fails_only_under_strict() {
    let sandbox = Sandbox::new(&[("src/k.cu", "\n\tCUctx_flags a, *b = (CUctx_flags*)0;\n")]);
    let excerpt = "     2 |     CUctx_flags a, *b = (CUctx_flags*)0;\n       |     ^^^^^^^^^^^\n  also at src/k.cu:2:23\n  help: ";
    for _ in ["cold", "nothing changed"] {
        sandbox.mirror(&[]).ok().says("src/k.cu:2:2: error[missing-name]: HIP has no `CUctx_flags`").says(excerpt);
    }
    sandbox.mirror(&["--strict"]).exits(1).says("2 errors");
    assert!(sandbox.read("out/k.hip").contains("CUctx_flags a"));
}

#[test]
fn source_text_cannot_steer_the_terminal() {
    Sandbox::new(&[("src/k.cu", "CUctx_flags a; // \x1b[2J\x07\n")]).mirror(&[]).ok().says("CUctx_flags").omits("\x07");
}

#[test]
fn bad_arguments_say_the_way_out() {
    let sandbox = Sandbox::new(&[("src/k.cu", ""), ("file", "")]);
    sandbox.run(&["src"]).exits(2).says("pass -o OUT");
    sandbox.run(&["nowhere", "-o", "out"]).exits(2).says("nowhere");
    sandbox.run(&["src", "-o", "src"]).exits(2).says("--in-place");
    sandbox.run(&["src", "-o", "file"]).exits(2).says("file");
    sandbox.run(&["-o", "out"]).exits(2).says("no sources");
    assert!(!sandbox.exists("out"));
}

#[test]
fn explain_looks_names_up_both_ways() {
    let sandbox = Sandbox::new(&[]);
    sandbox.run(&["explain", "cudaMalloc"]).ok().says("becomes hipMalloc");
    sandbox.run(&["explain", "<cublas_v2.h>"]).ok().says("hipblas/hipblas.h");
    sandbox.run(&["explain", "hipStream_t"]).ok().says("cudaStream_t").says("CUstream");
    sandbox.run(&["explain", "CUctx_flags"]).ok().says("has no HIP equivalent");
    sandbox.run(&["explain", "__CUDA_ARCH__"]).ok().says("--cuda-arch");
    sandbox.run(&["explain", "cudaMaloc"]).exits(1).says("similar: cudaMalloc");
}

#[test]
fn a_folder_that_is_named_like_the_toolkit_command_is_translated() {
    let sandbox = Sandbox::new(&[("toolkit/k.cu", "cudaStream_t stream;\n")]);
    sandbox.run(&["toolkit", "-o", "out"]).ok();
    assert!(sandbox.read("out/k.hip").contains("hipStream_t"));
}
