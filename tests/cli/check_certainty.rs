//! An error means that the build will fail. A line that ends in `//! SEVERITY` has a finding so grave; no other has any.

use serde_json::json;

use crate::check::{MISSING, report};
use crate::support::Sandbox;

const PTX: &str = r#"asm volatile("wgmma.fence.sync.aligned;");"#;

/// Gives the units that have errors.
#[track_caller]
fn expect_in(files: &[(&str, &str)], flags: &[&str]) -> Vec<String> {
    let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.replace("PTX", PTX))).collect();
    let (mut marked, mut found) = (Vec::new(), Vec::new());
    for (name, text) in &files {
        let marks = text.lines().zip(1..).filter_map(|(line, number)| Some((line.split_once("//! ")?.1, number)));
        marked.extend(marks.map(|(severity, number)| format!("{name}:{number} {severity}")));
    }
    let report = report(&Sandbox::new(&files.iter().map(|(name, text)| (*name, &text[..])).collect::<Vec<_>>()), flags);
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    for finding in report["findings"].as_array().unwrap().iter().filter(|it| it["code"] != "unresolved-include") {
        let places = finding["places"].as_array().unwrap().iter();
        found.extend(places.map(|it| format!("{}:{} {}", text(&it["path"]), it["line"], text(&finding["severity"]))));
    }
    marked.sort();
    found.sort();
    assert_eq!(found, marked);
    let units = report["units"].as_array().unwrap().iter();
    units.filter(|unit| unit["has_errors"] == true).map(|unit| text(&unit["path"])).collect()
}

#[track_caller]
fn expect(text: &str) {
    expect_in(&[("k.cu", text)], &[]);
}

#[test]
fn a_macro_fails_only_the_units_that_expand_it() {
    let header = "#define INNER CUctx_flags //! error\n#define OUTER(x) INNER x\n\
        #define SPARE CUctx_flags //! warning\n#define WRAPS SPARE\n";
    let files = [
        ("m.h", header),
        ("uses.cu", "#include \"m.h\"\nOUTER(a);\n"),
        ("not.cu", "#include \"m.h\"\n#ifdef SPARE\n#endif\n// OUTER\n#if 0\nWRAPS a;\n#endif\n"),
    ];
    assert_eq!(expect_in(&files, &[]), ["uses.cu"]);
}

#[test]
fn a_template_waits_only_with_calls_that_depend_on_it() {
    expect(
        "template <class T> void a(T t) { CUctx_flags m; } //! error
        template <class T> void b(T t) { cuMulticastCreate(t); } //! warning
        template <class T> void c(int n) { cuMulticastCreate(n, 1); } //! error
        template <class T> void d(T t) { cuMulticastCreate(t); } //! error
        template <class T> void e(T t) { d(t); if constexpr (sizeof t > 8) b(t); }
        template <class T> void f(T t) { cuMulticastCreate(t); } //! error
        template void f<int>(int);
        template <class T> __global__ void again(T t) { again<<<1, 1>>>(t); } //! warning
        void g() { e(1); }",
    );
}

#[test]
fn ptx_fails_where_a_kernel_reaches_it() {
    expect(
        "__device__ void unused() { PTX } //! warning
        __device__ inline void leaf() { PTX } //! error
        __device__ inline void middle() { leaf(); }
        __device__ void by_spare() { PTX } //! warning
        __device__ void chosen() { PTX } //! warning
        template <int N> __global__ void spare() { by_spare(); }
        template <int N> __global__ void launched() { middle(); if (N > 1) { chosen(); } }
        #define FENCE PTX //! error
        __global__ void plain() { FENCE }
        __global__ void direct() { PTX } //! error
        void host() { launched<1><<<1, 1>>>(); }",
    );
}

#[test]
fn of_overloads_only_a_compiler_knows_unless_all_fail() {
    expect(
        "__device__ void one(int) { PTX } //! warning
        __device__ void one(float) {}
        __device__ void both(int) { PTX } //! error
        __device__ void both(float) { PTX } //! error
        __global__ void k() { one(1.f); both(1); }",
    );
}

#[test]
fn the_flags_are_presumed_to_be_the_builds() {
    let text = "#ifdef WITH_TMA\nCUctx_flags a; //! warning\n#else\nCUctx_flags b; //! error\n#endif\n\
        #if __SIZEOF_POINTER__ == 8\nCUctx_flags c; //! warning\n#else\nCUctx_flags d; //! warning\n#endif\n";
    expect(text);
    let defined = text.replace("a; //! warning", "a; //! error").replace("b; //! error", "b;");
    expect_in(&[("k.cu", &defined), ("hipify.toml", "[build]\nnvcc-flags = ['-DWITH_TMA']\n")], &[]);
    // These headers may define the macro.
    expect("#include \"generated.h\"\n#ifndef WITH_TMA\nCUctx_flags a; //! warning\n#endif\n");
    expect("#include <mpi.h>\n#ifndef MPI_VERSION\nCUctx_flags a; //! warning\n#endif\n");
}

#[test]
fn a_header_sees_the_macros_of_each_unit_in_order() {
    let header = "#ifndef _H_H_\n#define _H_H_\n#ifndef LEVEL\n#define LEVEL 1\n#endif\n\
        #if LEVEL > 1\nCUctx_flags a; //! error\n#endif\n#endif\n";
    let files = [
        ("h.h", header),
        ("before.cu", "#define LEVEL 2\n#include \"h.h\"\n"),
        ("after.cu", "#include \"h.h\"\n#undef LEVEL\n#define LEVEL 2\n#include \"h.h\"\n"),
    ];
    assert_eq!(expect_in(&files, &[]), ["before.cu"]);
}

#[test]
fn a_header_that_a_macro_may_name_is_in_doubt() {
    let unit = "#ifdef __BIG__\n#define NAME \"a.h\"\n#else\n#define NAME \"b.h\"\n#endif\n#include NAME\n";
    let header = "CUctx_flags a; //! warning\n";
    expect_in(&[("k.cu", unit), ("a.h", header), ("b.h", header)], &[]);
}

#[test]
fn the_mark_of_a_library_holds_only_after_its_header() {
    let header = |mark: &str| format!("#ifdef _CUFFT_H_\nCUctx_flags a; {mark}\n#endif\n");
    let late = ("late.cu", "#include \"h.h\"\n#include <cufft.h>\n");
    assert_eq!(expect_in(&[("h.h", &header("")), late], &[]), [""; 0]);
    let early = ("early.cu", "#include <cufft.h>\n#include \"h.h\"\n");
    assert_eq!(expect_in(&[("h.h", &header("//! error")), late, early], &[]), ["early.cu"]);
}

#[test]
fn a_header_that_no_unit_includes_fails_no_build() {
    expect_in(&[("h.h", "CUctx_flags a; //! warning\n"), ("k.cu", "")], &[]);
    expect_in(&[("h.h", "CUctx_flags a; //! error\n")], &[]);
}

#[test]
fn depth_and_cycles_end_in_a_warning() {
    let arms = format!("{}CUctx_flags a; //! warning\n{}", "#ifndef A\n".repeat(3000), "#endif\n".repeat(3000));
    let macros: String = (0..3000).map(|number| format!("#define M{} M{number}\n", number + 1)).collect();
    let ring = "#include \"k.cu\"\n#define M0 CUctx_flags P //! warning\n#define P M0\n";
    expect(&format!("{arms}{ring}{macros}M3000 b;\n"));
}

#[test]
fn every_format_gives_a_place_its_own_severity() {
    let sandbox = Sandbox::new(&[("k.cu", &format!("#define M {MISSING}{MISSING}"))]);
    let warning =
        "k.cu:1:11: warning[missing-name]: HIP has no `CUctx_flags`; this fails only if `M` is used\n     1 | #define";
    sandbox
        .run(&["check"])
        .exits(1)
        .says(warning)
        .says("k.cu:2:1: error[missing-name]: HIP has no `CUctx_flags`\n     2 |");
    sandbox.run(&["k.cu"]).ok().says(warning);
    sandbox.run(&["check", "--format=github"]).says("::error title=missing-name").says("::warning title=missing-name");
    sandbox.run(&["check", "-o", "r.sarif"]).exits(1);
    let results = &sandbox.json("r.sarif")["runs"][0]["results"];
    assert_eq!([&results[0]["level"], &results[1]["level"]], ["error", "warning"]);
    let findings = &report(&sandbox, &[])["findings"];
    assert_eq!([&findings[0]["only_if"], &findings[1]["only_if"]], [&json!(null), &json!("`M` is used")]);
}

#[test]
fn a_plan_calls_only_that_an_error_which_fails_its_compile() {
    let launch = "void f() { cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, 99000); }\n";
    let sandbox = Sandbox::new(&[("k.cu", &format!("{launch}#ifndef PLAIN\n{MISSING}#endif\n"))]);
    sandbox.run(&["check"]).says("error[shared-memory]").says("error[missing-name]");
    let planned = sandbox.run(&["plan", "k.cu", "-o", "out", "--arch=gfx942", "-q"]).ok();
    planned.says("warning[shared-memory]").says("warning[missing-name]").omits("error[");
}

#[test]
fn the_verdict_says_what_it_rests_on() {
    let sandbox = Sandbox::new(&[("k.cu", "")]);
    sandbox.run(&["check"]).ok().says("That is for any AMD GPU. Nothing was compiled");
    sandbox.run(&["check", "--arch=gfx90a,gfx1100", "--", "k.cu"]).ok().says("That is for gfx90a, gfx1100.");
    sandbox.run(&["check", "--compile", "--rocm-path=nowhere"]).exits(2).says("nowhere").says("help: ");
}
