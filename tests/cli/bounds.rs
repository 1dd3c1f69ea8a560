//! When a unit turns an inferred bound on. `tests/rules/inferred_bounds` has what a file marks.

use crate::support::Sandbox;

const HEADER: &str = "#include \"size.h\"\ntemplate <class T> __global__ void fill(T*) {}\n\
                      template <class T> void run(T* p) { fill<<<1, THREADS>>>(p); }\n";
const FILES: [(&str, &str); 4] = [
    ("src/size.h", "#define THREADS 64\n"),
    ("src/fill.cuh", HEADER),
    ("src/other.h", ""),
    ("src/k.cu", "#include \"other.h\"\n#include \"fill.cuh\"\n"),
];

fn is_bounded(sandbox: &Sandbox, flags: &[&str]) -> bool {
    sandbox.mirror(flags).ok();
    sandbox.read("out/k.hip").contains("#define HIPIFY_ALL_SEEN_fill")
}

#[test]
fn a_change_in_any_file_of_the_unit_takes_the_bound_away() {
    let sandbox = Sandbox::new(&FILES);
    for doubt in [
        "#define MORE(p) fill<<<1, 512>>>(p)\n",
        "#include \"size.h\"\n#undef THREADS\n#define THREADS 512\n",
        "inline void grow() { cudaGraphKernelNodeGetParams(node, &parameters); }\n",
        "// hipify-rs: off\n#include \"size.h\"\n// hipify-rs: on\n",
        "#define MORE(p) fi\\\nll<<<1, 512>>>(p)\n",
    ] {
        sandbox.write("src/other.h", "");
        assert!(is_bounded(&sandbox, &[]));
        sandbox.write("src/other.h", doubt);
        assert!(!is_bounded(&sandbox, &[]), "{doubt}");
    }
}

#[test]
fn the_builds_flags_may_name_the_kernel() {
    let sandbox = Sandbox::new(&FILES);
    sandbox.write("src/first.h", "#define MORE(p) fill<<<1, 512>>>(p)\n");
    assert!(is_bounded(&sandbox, &["-DKERNEL=other"]));
    assert!(!is_bounded(&sandbox, &["-DKERNEL=fill"]));
    assert!(!is_bounded(&sandbox, &["--force-include", "src/first.h"]));
}

#[test]
fn a_port_that_people_will_edit_gets_no_mark() {
    let sandbox = Sandbox::new(&[("src/k.cu", "static __global__ void k() {}\nvoid run() { k<<<1, 64>>>(); }\n")]);
    sandbox.mirror(&[]).ok();
    assert!(sandbox.read("out/k.hip").contains("HIPIFY_INFERRED_BOUND(k, 64)"));
    sandbox.run(&["src/k.cu"]).ok().says("void k()").omits("BOUND");
    sandbox.run(&["src", "--in-place"]).ok();
    assert!(!sandbox.read("src/k.hip").contains("BOUND"));
}
