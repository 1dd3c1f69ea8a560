//! Windows's names for one file. tests/windows has those that need a second drive or an alias.
#![cfg(windows)]

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::process::Command;
use std::time::Duration;

use crate::support::{Run, Sandbox};

const KERNEL: &str = "#include \"Stream.h\"\n__global__ void k() {}\n";

fn project() -> Sandbox {
    Sandbox::new(&[("Long Sources/Kernel.cu", KERNEL), ("Long Headers/Stream.h", "cudaStream_t s;\n")])
}

/// The path with 8.3 names, where the drive keeps them.
fn short(sandbox: &Sandbox, name: &str) -> String {
    sandbox.write("short.cmd", format!("@for %%A in (\"{}\") do @echo %%~sA\r\n", sandbox.path(name).display()));
    let output = Command::new("cmd").arg("/c").arg(sandbox.path("short.cmd")).output().unwrap();
    Run::from(output).ok().stdout.trim().to_owned()
}

#[test]
fn case_slashes_prefixes_and_short_names_change_no_byte() {
    let sandbox = project();
    let whole = |name: &str| sandbox.path(name).display().to_string();
    let spellings: [&dyn Fn(&str) -> String; 7] = [
        &|name| name.to_owned(),
        &|name| whole(name).to_lowercase(),
        &|name| whole(name).to_uppercase().replace('\\', "/") + "/",
        &|name| format!(r"\\?\{}", whole(name)),
        &|name| whole(name)[2..].to_owned(),
        &|name| format!("{}{name}", &whole("")[..2]),
        &|name| short(&sandbox, name),
    ];
    let plan = |(index, spell): (usize, &&dyn Fn(&str) -> String)| {
        sandbox.write("Long Build/keep", "");
        let (sources, include) = (spell("Long Sources"), format!("-I{}", spell("Long Headers")));
        let out = format!(r"{}\new\out", spell("Long Build"));
        let args = ["plan", &sources, "-o", &out, "--link", "k.dll", "--arch", "gfx942", "-j2", "--", &include];
        let folder = if index % 2 == 0 { whole("") } else { short(&sandbox, "").to_lowercase() };
        let run = Run::from(sandbox.command(&args).current_dir(folder).output().unwrap()).ok();
        let files = sandbox.tree("Long Build/new/out");
        std::fs::remove_dir_all(sandbox.path("Long Build/new")).unwrap();
        (files, run.stderr)
    };
    let all: Vec<_> = spellings.iter().enumerate().map(plan).collect();
    assert!(all[0].0["Kernel.hip"].contains("#line 1 \"../../../Long Sources/Kernel.cu\""));
    assert!(all[0].0.values().all(|text| !text.contains("?/") && !text.contains("?\\")));
    all.iter().enumerate().for_each(|(index, one)| assert_eq!(*one, all[0], "spelling {index}"));
}

#[test]
fn an_include_may_have_backslashes_and_any_case() {
    let sandbox = Sandbox::new(&[
        ("src/k.cu", "#include \"..\\COMMON\\sub\\A.H\"\n#include <SUB\\a.h>\n#include \"Part.CU\"\n"),
        ("src/part.cu", ""),
        ("common/Sub/a.h", "#pragma once\ncudaStream_t s;\n"),
    ]);
    sandbox.run(&["src", "-I", "common", "-o", "out"]).ok().says("translated 3 files");
    let translation = sandbox.read("out/k.hip");
    let own = translation.lines().filter_map(|line| line.strip_prefix("#include \"")?.strip_suffix('"'));
    let texts: Vec<_> = own.map(|name| sandbox.read(&format!("out/{name}"))).collect();
    assert_eq!(texts.iter().filter(|text| text.contains("hipStream_t s;")).count(), 2, "{translation}");
    assert!(translation.to_lowercase().contains("part.hip\""), "{translation}");
}

#[test]
fn outputs_that_windows_cannot_keep_apart_or_name_are_errors() {
    let sandbox = Sandbox::new(&[("case/k.cu", ""), ("case/K.hip", "")]);
    sandbox.run(&["case", "-o", "out"]).exits(2).says("K.hip").says("k.cu").says("would both be translated");
    std::fs::create_dir(sandbox.path("device")).unwrap();
    std::fs::write(format!(r"\\?\{}\aux.cu", sandbox.path("device").display()), "").unwrap();
    sandbox.run(&["device", "-o", "out"]).exits(2).says("the reserved name aux.hip");
    let link = |name| sandbox.run(&["plan", "case/k.cu", "-o", "out", "--arch", "gfx942", "--link", name]).exits(2);
    link("Nul.dll").says("Windows reserves that name");
    link("K.HIP/k.dll").says("something else of that name");
}

#[test]
fn paths_of_over_260_characters_work() {
    let deep = "a folder with a long name/".repeat(11);
    let sandbox = Sandbox::new(&[(&format!("{deep}src/{deep}k.cu"), KERNEL), (&format!("{deep}inc/Stream.h"), "")]);
    let [sources, include, out] = ["src", "inc", "out"].map(|name| format!("{deep}{name}"));
    let args = ["plan", &sources, "-I", &include, "-o", &out, "--arch", "gfx942"];
    sandbox.run(&args).ok().says("(2 written)").omits("?");
    sandbox.run(&args).ok().says("(0 written)");
    let unit = &sandbox.json(&format!("{out}/plan.json"))["targets"][0]["units"][0];
    assert_eq!(unit["source"], format!("../src/{deep}k.cu"));
    assert!(unit["output"].as_str().unwrap().len() < 90);
}

#[test]
fn a_held_output_is_waited_for_and_then_reported_whole() {
    const SHARE_READ: u32 = 1;
    let sandbox = Sandbox::new(&[("src/k.cu", "int first;\n")]);
    let args = ["src", "-o", "out"];
    sandbox.run(&args).ok();
    let before = sandbox.read("out/k.hip");
    sandbox.write("src/k.cu", "int second;\n");
    let held = File::options().read(true).share_mode(SHARE_READ).open(sandbox.path("out/k.hip")).unwrap();
    sandbox.run(&args).exits(2).says("k.hip").says("no other program holds it open");
    assert_eq!(sandbox.read("out/k.hip"), before);
    let waits =
        || sandbox.path("out").read_dir().unwrap().any(|it| it.unwrap().path().extension() == Some("tmp".as_ref()));
    assert!(!waits());

    let mut run = sandbox.command(&[&args[..], &["-q"]].concat()).spawn().unwrap();
    while !waits() && run.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    drop(held);
    assert!(run.wait().unwrap().success());
    assert!(sandbox.read("out/k.hip").contains("second"));
}
