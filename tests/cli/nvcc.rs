//! The commands that `nvcc` would run. tests/build runs them.

use crate::plan::{has, project};
use crate::support::{BIN, Run, Sandbox};

fn nvcc(sandbox: &Sandbox, args: &str) -> Run {
    let args: Vec<_> = ["nvcc", "--dryrun", "-arch=gfx942", "-Iinclude"].into_iter().chain(args.split(' ')).collect();
    sandbox.command(&args).env("ROCM_PATH", sandbox.path("rocm")).output().unwrap().into()
}

fn commands(sandbox: &Sandbox, args: &str) -> Vec<String> {
    let run = nvcc(sandbox, args).ok();
    run.stderr.lines().filter_map(|line| line.strip_prefix("#$")).map(|line| format!("{line} ")).collect()
}

#[test]
fn a_dry_run_lists_each_step_and_writes_nothing() {
    let sandbox = project();
    let before = sandbox.tree(".");
    let steps = commands(&sandbox, "src/k.cu src/host.cpp -shared -o libk.so -lcurand");
    assert_eq!(steps.len(), 3);
    has(&steps[0], &["-x hip", "--offload-arch=gfx942"], &["-c src/k.cu "]);
    has(&steps[1], &["-D__HIP_PLATFORM_AMD__=1"], &["-x hip"]);
    has(&steps[2], &["-shared", "-lhiprand", "-o libk.so"], &[]);
    assert_eq!(sandbox.tree("."), before);
}

#[test]
fn outputs_get_nvccs_default_names() {
    let sandbox = project();
    let object = if cfg!(windows) { "obj" } else { "o" };
    has(&commands(&sandbox, "-dc src/k.cu -odir build")[0], &["-fgpu-rdc", &format!("-o build/k.{object}")], &[]);
    has(&commands(&sandbox, "-cubin src/k.cu")[0], &["--offload-device-only", "-o k.cubin"], &[]);
    has(&commands(&sandbox, "-x cu -c src/host.cpp")[0], &["-x hip", &format!("-o host.{object}")], &[]);
    nvcc(&sandbox, "-c src/k.cu src/host.cpp -o one.o").exits(2).says("there are several sources");
    nvcc(&sandbox, "k.ptx").exits(2).says("cannot tell what to do with k.ptx");
    nvcc(&sandbox, "-c missing.cu").exits(2).says("missing.cu");
}

#[test]
fn options_files_nest_and_may_be_saved_on_windows() {
    let sandbox = project();
    sandbox.write("a.rsp", "\u{feff}-DA\r\n--options-file b.rsp\r\n");
    let wide = "\u{feff}\"-DB\" -c src/k.cu".encode_utf16().flat_map(u16::to_le_bytes);
    sandbox.write("b.rsp", wide.collect::<Vec<_>>());
    has(&commands(&sandbox, "-optf a.rsp")[0], &["-DA -DB"], &[]);
    sandbox.write("b.rsp", "-optf a.rsp");
    nvcc(&sandbox, "-optf a.rsp").exits(2).says("without end");
}

#[test]
fn under_nvccs_name_it_tells_a_release() {
    let sandbox = project();
    let program = sandbox.path(&format!("nvcc{}", std::env::consts::EXE_SUFFIX));
    #[cfg(unix)]
    sandbox.link("nvcc", BIN);
    #[cfg(windows)]
    std::fs::copy(BIN, &program).unwrap();
    let run = Run::from(std::process::Command::new(program).arg("--version").output().unwrap());
    run.ok().says("Cuda compilation tools, release 12.4, V12.4.0");
}

#[cfg(unix)]
#[test]
fn code_is_built_for_the_gpu_that_the_runtime_poses_as() {
    let sandbox = project();
    let mut command = sandbox.command(&["nvcc", "--dryrun", "-Iinclude", "-c", "src/k.cu"]);
    command.env("ROCM_PATH", sandbox.path("rocm")).env("HSA_OVERRIDE_GFX_VERSION", "10.3.0");
    Run::from(command.output().unwrap()).ok().says("--offload-arch=gfx1030 ");
}
