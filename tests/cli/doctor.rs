//! `hipify-rs doctor` on Windows files and on bad ones. `tests/runtime` compares it with Linux's real loader.

use std::io::Write;

use crate::env::with_rocm;
use crate::support::{Run, Sandbox};

/// The smallest 64-bit PE image that imports `dlls`.
fn image(is_dll: bool, dlls: &[&str]) -> Vec<u8> {
    const START: u32 = 0x200;
    let mut bytes = vec![0; 2 * START as usize];
    let mut put = |at: u32, value: &[u8]| bytes[at as usize..][..value.len()].copy_from_slice(value);
    let numbers = |values: &[u32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>();
    put(0, b"MZ");
    put(0x3c, b"\x40\0\0\0PE\0\0\x64\x86\x01\0");
    put(0x54, &[0xf0, 0, 0x22, if is_dll { 0x20 } else { 0 }, 0x0b, 0x02]);
    put(0xc4, &numbers(&[16, 0, 0, START, 0x100]));
    put(0x148, &[b".idata\0\0".as_slice(), &numbers(&[START; 4])].concat());
    for (number, name) in (0..).zip(dlls) {
        let at = START + 0x100 + number * 40;
        put(START + number * 20 + 12, &at.to_le_bytes());
        put(at, name.as_bytes());
    }
    bytes
}

fn wheel(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// With the sandbox's `tools` for PATH, and its `windows` for Windows's folder.
fn doctor(sandbox: &Sandbox, args: &[&str]) -> Run {
    let mut command = sandbox.command(&[&["doctor"], args].concat());
    command.env("PATH", sandbox.path("tools")).env("SystemRoot", sandbox.path("windows")).env_remove("VIRTUAL_ENV");
    command.output().unwrap().into()
}

#[test]
fn python_ignores_path_and_a_program_does_not() {
    let sandbox = Sandbox::new(&[]);
    let imports = ["KERNEL32.dll", "api-ms-win-crt-heap-l1-1-0.dll", "AmdHip64_6.dll"];
    sandbox.write("tools/amdhip64_6.dll", image(true, &[]));
    sandbox.write("app/app.exe", image(false, &imports));
    sandbox.write("pkg/ext.pyd", image(true, &[imports.as_slice(), &["python312.dll"]].concat()));
    doctor(&sandbox, &["app/app.exe"]).ok().says("[PATH]").says("KERNEL32.dll => comes with Windows");
    doctor(&sandbox, &["pkg/ext.pyd"]).exits(1).says("Python ignores PATH").says("System32").says("1 fault,");
    doctor(&sandbox, &["pkg/ext.pyd", "--dll-directory", "tools"]).ok().says("[DLL directory]");
}

/// Wine does not let a test choose Windows's folder.
#[cfg(unix)]
#[test]
fn the_drivers_runtime_in_system32_comes_before_path() {
    let sandbox = Sandbox::new(&[]);
    sandbox.write("tools/amdhip64_6.dll", image(true, &[]));
    sandbox.write("app/app.exe", image(false, &["amdhip64_6.dll"]));
    sandbox.write("pkg/ext.pyd", image(true, &["amdhip64_6.dll"]));
    sandbox.write("windows/System32/amdhip64_6.dll", image(true, &["of_the_driver.dll"]));
    doctor(&sandbox, &["app/app.exe", "pkg/ext.pyd"]).ok().says("[system folder]").omits("[PATH]");

    sandbox.write("rocm/bin/amdhip64_6.dll", image(true, &[]));
    let with_rocm = ["app/app.exe", "--rocm-path", "rocm"];
    doctor(&sandbox, &with_rocm).ok().says("warning[wrong-runtime]").says("copy ROCm's DLLs beside a program");
    sandbox.write("rocm/bin/amdhip64_6.dll", image(true, &["of_the_driver.dll"]));
    doctor(&sandbox, &with_rocm).ok().omits("wrong-runtime");
}

#[test]
fn a_windows_plugin_does_not_look_beside_itself() {
    let sandbox = Sandbox::new(&[]);
    sandbox.write("pkg/ext.pyd", image(true, &[]));
    sandbox.write("pkg/plugin.dll", image(true, &["neighbour.dll"]));
    sandbox.write("pkg/neighbour.dll", image(true, &[]));
    doctor(&sandbox, &["pkg/plugin.dll"]).ok();
    doctor(&sandbox, &["pkg/ext.pyd", "--plugin", "pkg/plugin.dll"]).exits(1).says("`--preload neighbour.dll`");
    doctor(&sandbox, &["pkg/ext.pyd", "--plugin", "pkg/absent.dll"]).exits(2).says("absent.dll");
}

#[test]
fn json_holds_the_tree_and_each_problem() {
    let sandbox = Sandbox::new(&[]);
    sandbox.write("a.dll", image(true, &["amdhip64_6.dll", "b.dll"]));
    sandbox.write("b.dll", image(true, &["amdhip64_7.dll", "cudart64_12.dll", "A.DLL"]));
    for name in ["amdhip64_6.dll", "amdhip64_7.dll"] {
        sandbox.write(name, image(true, &[]));
    }
    let printed = doctor(&sandbox, &["a.dll", "--format", "json"]).exits(1).stdout;
    let report: serde_json::Value = serde_json::from_str(&printed).unwrap();
    let each =
        |list: &serde_json::Value, key| Vec::from_iter(list.as_array().unwrap().iter().map(|it| it[key].clone()));
    assert_eq!(each(&report["files"][0]["needs"][1]["needs"], "status"), ["found", "missing", "repeated"]);
    assert_eq!(each(&report["files"][0]["problems"], "code"), ["missing", "two-runtimes", "cuda-leftover"]);
    assert_eq!(report["version"], 1);
}

#[test]
fn a_wheels_modules_find_its_own_libraries() {
    let sandbox = Sandbox::new(&[]);
    let (ext, dep) = (image(true, &["DEP.dll"]), image(true, &[]));
    sandbox.write("good.whl", wheel(&[("pkg/ext.pyd", &ext), ("pkg.libs/dep.dll", &dep)]));
    sandbox.write("bad.whl", wheel(&[("pkg/ext.pyd", &ext), ("pkg/elsewhere/dep.dll", &dep)]));
    sandbox.write("pure.whl", wheel(&[("pkg/__init__.py", b"")]));
    sandbox.write("cut.whl", wheel(&[("pkg/ext.pyd", &ext[..600])]));
    sandbox.write("empty.whl", wheel(&[("pkg/ext.pyd", b"")]));
    doctor(&sandbox, &["good.whl"]).ok().says("good.whl/pkg.libs/dep.dll [DLL directory]");
    doctor(&sandbox, &["bad.whl"]).exits(1).says("elsewhere").says("os.add_dll_directory");
    doctor(&sandbox, &["pure.whl"]).ok().says("no library");
    doctor(&sandbox, &["cut.whl"]).exits(2).says("cut.whl/pkg/ext.pyd: it is truncated");
    doctor(&sandbox, &["empty.whl"]).exits(2).says("empty.whl/pkg/ext.pyd: it is empty");
}

#[test]
fn a_foreign_or_truncated_file_is_a_clear_error() {
    let sandbox =
        Sandbox::new(&[("k.cu", "int x;"), ("empty.so", ""), ("lib.a", "!<arch>\n"), ("x.whl", "PK"), ("d/f", "")]);
    let causes = [
        ("k.cu", "neither an ELF nor a PE file"),
        ("empty.so", "it is empty"),
        ("lib.a", "a static library"),
        ("x.whl", "is no wheel"),
        ("d", "not a regular file"),
        ("absent.so", "check the path"),
    ];
    for (name, cause) in causes {
        assert_eq!(doctor(&sandbox, &[name]).exits(2).says(name).says(cause).stdout, "");
    }
    let mut own = Vec::new();
    std::io::Read::read_to_end(
        &mut std::io::Read::take(std::fs::File::open(crate::support::BIN).unwrap(), 1 << 16),
        &mut own,
    )
    .unwrap();
    for length in [4, 40, 100, 1000, own.len()] {
        sandbox.write("cut", &own[..length]);
        doctor(&sandbox, &["cut"]).exits(2).says("cut: it is truncated");
    }
}

#[test]
fn a_name_from_a_file_cannot_steer_the_terminal() {
    let sandbox = Sandbox::new(&[]);
    sandbox.write("a.dll", image(true, &["\x1b[2Jb\n.dll"]));
    doctor(&sandbox, &["a.dll"]).exits(1).says(r"\u{1b}[2Jb\n.dll => not found").omits("\x1b");
}

#[test]
fn the_machine_says_where_it_looked_and_what_does_not_match() {
    let sandbox = with_rocm();
    let mut command = sandbox.command(&["doctor"]);
    command.env("PATH", sandbox.path("tools")).env("ROCM_PATH", "other").env("ROCM_HOME", "rocm");
    let run = Run::from(command.env_remove("VIRTUAL_ENV").output().unwrap());
    let run = run.says("tried ROCM_PATH: other").says("ROCM_PATH is other, which is not a ROCm");
    run.says("warning[no-compiler]").says("warning[no-ninja]").says("fault[broken-runtime]").exits(1);
}
