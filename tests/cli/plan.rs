//! What `plan` writes. tests/build runs such plans.

use serde_json::Value;

use crate::support::{Run, Sandbox};

const KERNEL: &str = "#include \"a.h\"\n__global__ void k() {}\n";

/// Sources, and the files by which a ROCm for Linux and a HIP SDK for Windows are known.
pub fn project() -> Sandbox {
    Sandbox::new(&[
        ("src/k.cu", KERNEL),
        ("src/host.cpp", "#include \"a.h\"\n"),
        ("include/a.h", "cudaStream_t stream();\n"),
        ("rocm/bin/amdclang++", ""),
        ("Program Files/ROCm/bin/clang++.exe", ""),
        ("Program Files/ROCm/include/hip/hip_runtime.h", ""),
        ("Program Files/ROCm/lib/amdhip64.lib", ""),
    ])
}

fn plan_with(sandbox: &Sandbox, rocm: &str, args: &[&str]) -> Run {
    let mut command =
        sandbox.command(&[&["plan", "-o", "out", "--arch", "gfx942", "--rocm-path", rocm], args].concat());
    for name in ["CXX", "CC", "AR", "HIPIFY_RS_LAUNCHER"] {
        command.env_remove(name);
    }
    command.output().unwrap().into()
}

pub fn plan(sandbox: &Sandbox, args: &[&str]) -> Run {
    plan_with(sandbox, "rocm", args)
}

/// The arguments of a unit or a target, each between spaces.
fn line(step: &Value) -> String {
    step["arguments"]
        .as_array()
        .unwrap()
        .iter()
        .map(|word| format!(" {} ", word.as_str().unwrap()))
        .collect::<String>()
        .replace("  ", " ")
}

/// The command for the source whose name ends so.
fn compile(plan: &Value, target: usize, source: &str) -> String {
    let units = plan["targets"][target]["units"].as_array().unwrap();
    line(units.iter().find(|unit| unit["source"].as_str().is_some_and(|it| it.ends_with(source))).unwrap())
}

#[track_caller]
pub fn has(line: &str, present: &[&str], absent: &[&str]) {
    for text in present {
        assert!(line.contains(&format!(" {text} ")), "no {text} in {line}");
    }
    for text in absent {
        assert!(!line.contains(text), "{text} in {line}");
    }
}

#[test]
fn an_extensions_flags_become_clangs() {
    let sandbox = project();
    let flags = "-Iinclude -I/usr/local/cuda/include -O2 --use_fast_math --expt-relaxed-constexpr --threads 4 -lineinfo \
                 -gencode arch=compute_80,code=sm_80 --ptxas-options=-O3 -U__CUDA_NO_HALF_OPERATORS__ \
                 -DSTREAM=cudaStream_t -DNAME=\"cudaStream_t\" -lcublas";
    let args: Vec<_> = ["src", "--link", "libk.so", "-v", "--"].into_iter().chain(flags.split_whitespace()).collect();
    plan(&sandbox, &args).ok().says("dropped --generate-code=arch=compute_80,code=sm_80: It names NVIDIA GPUs");
    let plan = sandbox.json("out/plan.json");
    let wanted = [
        "--offload-arch=gfx942",
        "-O2 -Xarch_device -O3",
        "-fgpu-flush-denormals-to-zero",
        "-U__HIP_NO_HALF_OPERATORS__",
        "-DSTREAM=hipStream_t",
        "-DNAME=\"cudaStream_t\"",
        "-c k.hip",
    ];
    has(&compile(&plan, 0, "k.cu"), &wanted, &["-ffast-math", "sm_80", "threads", "local/cuda"]);
    let mirror = format!("-I{}", sandbox.json("out/hipify.json")["include_dirs"][0]["mirror"].as_str().unwrap());
    has(&compile(&plan, 0, "host.cpp"), &["-D__HIP_PLATFORM_AMD__=1", &mirror], &["gfx942", "-fgpu"]);
    has(&line(&plan["targets"][0]), &["-shared", "-lhipblas", "-o libk.so"], &["cublas"]);
    assert_eq!((plan["format"].as_u64(), plan["targets"][0]["kind"].as_str()), (Some(1), Some("shared")));
    assert_eq!(sandbox.json("out/compile_commands.json").as_array().unwrap().len(), 2);
}

#[test]
fn the_config_gives_targets_and_files_their_own_flags() {
    let sandbox = project();
    sandbox.write("src/slow.cu", KERNEL);
    let config = r#"
        [build]
        include-dirs = ["include"]
        [[target]]
        link = "libcore.a"
        sources = ["src/k.cu", "src/slow.cu"]
        nvcc-flags = ["-rdc=true"]
        libraries = ["curand"]
        [[target.file]]
        sources = ["src/slow.cu"]
        nvcc-flags = ["-G"]
        [[target]]
        link = "pkg/_C.cpython-311-x86_64-linux-gnu.so"
        sources = ["src/host.cpp"]
        needs = ["libcore.a"]
        defines = ["LIST=1,2"]
        nvcc-flags = ["-DDEVICE_ONLY"]
        host-flags = ["-DHOST_ONLY"]
        preload = ["libplugin.so"]
    "#;
    sandbox.write("hipify.toml", config);
    plan(&sandbox, &[]).ok().says("and link libcore.a, pkg/_C");
    let plan = sandbox.json("out/plan.json");
    has(&compile(&plan, 0, "k.cu"), &["-fgpu-rdc", "-O3"], &["-O0", "LIST"]);
    has(&compile(&plan, 0, "slow.cu"), &["-fgpu-rdc", "-O0", "-Xarch_device -g"], &[]);
    has(&compile(&plan, 1, "host.cpp"), &["-DLIST=1,2", "-DHOST_ONLY"], &["DEVICE_ONLY"]);
    has(&line(&plan["targets"][1]), &["-fgpu-rdc", "libcore.a -lhiprand"], &[]);
    assert!(
        sandbox
            .read(&format!("out/{}", plan["targets"][1]["units"][1]["file"].as_str().unwrap()))
            .contains("libplugin.so")
    );
}

#[cfg(unix)]
#[test]
fn a_wheels_runpath_holds_only_what_it_lists() {
    let sandbox = project();
    sandbox.write("rocm/lib/libamdhip64.so", "");
    let runpath = |keys: &str| {
        sandbox.write(
            "hipify.toml",
            format!("[[target]]\nlink = 'a.so'\nlibrary-dirs = ['vendor']\nrunpath = ['$ORIGIN/lib']\n{keys}"),
        );
        plan(&sandbox, &["src"]).ok();
        let link = line(&sandbox.json("out/plan.json")["targets"][0]);
        link.split(' ').filter_map(|word| word.strip_prefix("-rpath=")).collect::<Vec<_>>().join(":")
    };
    assert_eq!(runpath(""), format!("$ORIGIN/lib:{}:$ORIGIN/../vendor", sandbox.path("rocm/lib").display()));
    assert_eq!(runpath("rocm-runpath = false\nlibrary-runpath = false"), "$ORIGIN/lib");
}

#[test]
fn a_plan_for_windows_uses_its_tools_and_its_quoting() {
    let sandbox = project();
    sandbox.write("hipify.toml", "[[target]]\nlink = '_C.pyd'\nexports = ['PyInit__C']\n[[target]]\nlink = 'tool'\nneeds = ['_C.pyd']\n[[target]]\nlink = 'k.lib'");
    let args = ["src", "-Iinclude", "--", "-O3", "-DS=\"a b\"", "-Xcompiler", "/wd4819", "-lcublas"];
    plan_with(&sandbox, "Program Files/ROCm", &args).ok();
    let (plan, ninja) = (sandbox.json("out/plan.json"), sandbox.read("out/build.ninja"));
    assert_eq!(plan["platform"], "windows");
    has(
        &compile(&plan, 0, "k.cu"),
        &["-fms-runtime-lib=dll", "-fms-extensions", "-o _objects/_C.pyd/k.hip.obj"],
        &["fPIC", "wd4819"],
    );
    has(
        &compile(&plan, 0, "host.cpp"),
        &["cl", "/MD", "/EHsc", "/O2", "/wd4819", "/showIncludes"],
        &["fPIC", "-isystem"],
    );
    has(&line(&plan["targets"][0]), &["-shared", "-Xlinker /EXPORT:PyInit__C", "-lhipblas"], &["rpath", "-ldl"]);
    has(&line(&plan["targets"][1]), &["_C.lib", "-o tool.exe"], &[]);
    has(&line(&plan["targets"][2]), &["lib", "/OUT:k.lib"], &[]);
    for text in [r#"Program Files/ROCm/bin/clang++.exe" -x hip"#, r#""-DS=\"a b\"""#, "build tool.exe: link _C.pyd |"] {
        assert!(ninja.contains(text), "no {text} in {ninja}");
    }
}

#[test]
fn a_plan_for_windows_keeps_msvcs_flags_and_files_from_clashing() {
    let sandbox = project();
    sandbox.write("hipify.toml", "[[target]]\nlink = 'k.dll'\nlink-flags = ['-LIBPATH:vendor']");
    let args = ["src", "--", "-Xcompiler", "/Zi,/source-charset:gbk"];
    plan_with(&sandbox, "Program Files/ROCm", &args).ok();
    let plan = sandbox.json("out/plan.json");
    has(&compile(&plan, 0, "host.cpp"), &["/Zi", "/FS"], &["/utf-8"]);
    has(&line(&plan["targets"][0]), &["-L../vendor"], &["IBPATH"]);
    plan_with(&sandbox, "Program Files/ROCm", &["src", "--link", "K.lib"]).exits(2).says("two targets make K.lib");
}

#[test]
fn a_link_line_that_windows_cannot_hold_goes_in_a_response_file() {
    let sandbox = project();
    (0..460).for_each(|index| sandbox.write(&format!("src/{}{index}.cu", "long_name_".repeat(5)), ""));
    plan_with(&sandbox, "Program Files/ROCm", &["src", "--link", "k.dll"]).ok();
    assert!(line(&sandbox.json("out/plan.json")["targets"][0]).len() > 32_767);
    let ninja = sandbox.read("out/build.ninja");
    assert!(ninja.contains("clang++.exe\" @.hipify-plan/k.dll.rsp\n"));
    assert!(ninja.lines().filter(|line| line.starts_with("  run =")).all(|line| line.len() < 8_000));
}

#[test]
fn plans_are_the_same_wherever_the_checkout_is() {
    let files = || {
        let sandbox = project();
        let include = format!("-I{}", sandbox.path("include").display());
        let args = ["plan", "src", "-o", "out", "--link", "k", "--arch", "gfx90a", "-j3", "--", &include, "-Lvendor"];
        sandbox.run(&args).ok();
        [sandbox.read("out/plan.json"), sandbox.read("out/build.ninja")]
    };
    assert_eq!(files(), files());
}

#[test]
fn the_pool_follows_max_jobs_the_cpus_and_the_memory() {
    let sandbox = project();
    (0..9).for_each(|index| sandbox.write(&format!("src/{index}.cu"), ""));
    let run = |max_jobs: &str, args: &[&str]| -> Run {
        let mut command =
            sandbox.command(&[&["plan", "src", "-o", "out", "--arch", "gfx942", "--cpus", "64"], args].concat());
        command.env("MAX_JOBS", max_jobs).output().unwrap().into()
    };
    run("5", &[]).ok().says("5 jobs at a time: set by MAX_JOBS");
    assert!(sandbox.read("out/build.ninja").contains("pool jobs\n  depth = 5\n"));
    run("", &["--memory", "7G"]).ok().says("3 jobs at a time: 7.0 GiB allowed for steps of up to 2.0 GiB (assumed)");
    run("", &["--memory", "1T"]).ok().says("64 jobs at a time: 64 CPUs");
    for bad in ["0", "-2", "many", "99999999999"] {
        run(bad, &[]).exits(2).says(&format!("MAX_JOBS is `{bad}`"));
    }
    assert_eq!(sandbox.run(&["jobs", "--cpus", "64", "--memory", "17G", "--torch"]).ok().stdout, "4\n");
}

#[test]
fn what_cannot_be_planned_is_an_error_with_a_way_out() {
    let sandbox = project();
    let fails = |args: &[&str], text| drop(plan(&sandbox, args).exits(2).says(text).says("help: "));
    fails(&["src", "--", "-fbogus"], "-Xhip -fbogus");
    fails(&["src", "--", "-ptx"], "-ptx has no place in a plan");
    fails(&["src", "--", "-o", "x"], "-o has no place in a plan");
    fails(&["src", "--arch", "sm_80"], "`sm_80` in --arch is not an AMD GPU architecture");
    fails(&["src", "--link", "../k.so"], "the file is made in OUT");
    fails(&["src", "--link", "k.a", "--preload", "libm.so"], "only what is loaded can preload");
    assert!(!sandbox.exists("out"));
    fails(&["src", "--link", "plan.json/k.so"], "something else of that name");
    fails(&["include"], "there is nothing to compile");
    fails(&["src", "--", "-DA=x\ny"], "cannot hold the line break");
    sandbox.write("out/build.ninja", "# mine\n");
    fails(&["src"], "build.ninja was not written by hipify-rs");
    sandbox.write("hipify.toml", "[[target]]\nlnk = 'a'");
    fails(&["src"], "in [[target]] number 1, unknown key `lnk`");
    sandbox.write("hipify.toml", "[build]\narch = 'gfx942'");
    fails(&["src"], "in [build], `arch`: invalid type");
}

#[test]
fn the_architectures_come_from_the_flag_and_then_the_environment() {
    let sandbox = project();
    let chosen = |args: &[&str]| {
        let mut command = sandbox.command(&[&["plan", "src", "-o", "out"], args].concat());
        Run::from(command.env("PYTORCH_ROCM_ARCH", "gfx90a:xnack-;gfx1100 gfx90a:xnack-").output().unwrap()).ok();
        sandbox.json("out/plan.json")["architectures"].to_string()
    };
    assert_eq!(chosen(&[]), r#"["gfx90a:xnack-","gfx1100"]"#);
    assert_eq!(chosen(&["--arch", "gfx942"]), r#"["gfx942"]"#);
    if !std::path::Path::new("/dev/kfd").exists() {
        sandbox.run(&["plan", "src", "-o", "out"]).exits(2).says("pass --arch gfx942");
    }
}
