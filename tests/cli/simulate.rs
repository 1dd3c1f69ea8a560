//! What `simulate` refuses before it needs a compiler. `tests/sim` has the rest.

use crate::support::Sandbox;

#[test]
fn a_gpu_that_cannot_be_simulated_is_refused_with_those_that_can() {
    let sandbox = Sandbox::new(&[("k.cu", "int main() {}\n")]);
    let run = sandbox.run(&["simulate", "k.cu", "-o", "out", "--arch", "sm_80"]).exits(2);
    run.says("`sm_80` in --arch is not a GPU that can be simulated").says("gfx942, ");
    assert!(!sandbox.exists("out"));
}

#[test]
fn windows_is_refused() {
    let rocm = [("rocm/lib/amdhip64.lib", ""), ("rocm/include/hip/hip_runtime.h", "")];
    let sandbox = Sandbox::new(&[&rocm[..], &[("k.cu", "int main() {}\n")]].concat());
    sandbox.run(&["simulate", "k.cu", "-o", "out", "--rocm-path", "rocm"]).exits(2).says("only on x86-64 Linux");
}
