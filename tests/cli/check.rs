//! `check` as a command: its formats, its exit codes, and `explain CODE`.

use serde_json::{Value, json};

use crate::support::Sandbox;

pub const MISSING: &str = "CUctx_flags map;\n";
pub const SLOW: &str = "void copy() { cuda::memcpy_async(to, from, 4, barrier); }\n";

/// The JSON report. With no `--rocm` it would be for the machine's.
pub fn report(sandbox: &Sandbox, flags: &[&str]) -> Value {
    let rocm: &[&str] = if flags.contains(&"--rocm") { &[] } else { &["--rocm", "7.2"] };
    let args = [&["check", "--format=json", "--fail-on=never"], rocm, flags].concat();
    serde_json::from_str(&sandbox.run(&args).ok().stdout).unwrap()
}

/// Each place as `PATH:LINE CODE`, sorted. Line 0 is a whole file.
pub fn found(sandbox: &Sandbox, flags: &[&str]) -> Vec<String> {
    let mut all = Vec::new();
    for finding in report(sandbox, flags)["findings"].as_array().unwrap() {
        for place in finding["places"].as_array().unwrap() {
            let (path, code) = (place["path"].as_str().unwrap(), finding["code"].as_str().unwrap());
            all.push((path.to_owned(), place["line"].as_u64().unwrap_or(0), code.to_owned()));
        }
    }
    all.sort();
    all.into_iter().map(|(path, line, code)| format!("{path}:{line} {code}")).collect()
}

#[test]
fn a_finding_has_a_place_an_excerpt_and_a_way_out_and_nothing_is_written() {
    let sandbox = Sandbox::new(&[("src/k.cu", "int a;\n  CUctx_flags map;\n"), ("hipify.toml", "output = 'out'\n")]);
    let run = sandbox.run(&["check", "src"]).exits(1).says("1 of 1 unit has errors");
    run.says("src/k.cu:2:3: error[missing-name]: HIP has no `CUctx_flags`\n     2 |   CUctx_flags map;\n")
        .says("help: ");
    assert_eq!(sandbox.tree(".").len(), 2);
    assert!(!sandbox.exists("out"));
}

#[test]
fn the_exit_code_follows_fail_on() {
    let sandbox = Sandbox::new(&[("error.cu", MISSING), ("warning.cu", SLOW), ("clean.cu", "cudaStream_t s;\n")]);
    sandbox.run(&["check", "clean.cu", "--fail-on=note"]).ok().says("Found no errors");
    assert_eq!(sandbox.run(&["check", "-q", "warning.cu"]).ok().stdout, "");
    sandbox.run(&["check", "-q", "warning.cu", "--fail-on=warning"]).exits(1).says("slow-emulation");
    sandbox.run(&["check", "-q", "--fail-on=never"]).ok().says("1 error, 1 warning").omits("slow-emulation");
    sandbox.write("hipify.toml", "[check]\nfail-on = 'warning'\n");
    sandbox.run(&["check", "warning.cu"]).exits(1);
    sandbox.run(&["check", "warning.cu", "--fail-on=error"]).ok();
}

#[test]
fn a_job_that_cannot_be_done_exits_with_2() {
    let sandbox = Sandbox::new(&[("a.cu", MISSING), ("b.cu", ""), ("docs/notes.txt", "")]);
    sandbox.run(&["check", "nowhere"]).exits(2).says("nowhere");
    sandbox.run(&["check", "docs"]).exits(2).says("found no C, C++ or CUDA file");
    sandbox.run(&["check", "--arch=sm_80"]).exits(2).says("not an AMD GPU architecture");
    sandbox.run(&["check", "-o", "docs"]).exits(2).says("a folder");
    sandbox.run(&["check", "-o", "a.cu", "b.cu"]).exits(2).says("a.cu");
    assert_eq!(sandbox.read("a.cu"), MISSING);
}

#[test]
fn translating_reports_the_same_findings() {
    let text = format!("{SLOW}{MISSING}#include <optix.h>\nauto h = dlopen(\"libcuda.so\", 0);\n");
    let sandbox = Sandbox::new(&[("src/k.cu", &text)]);
    let checked = sandbox.run(&["check", "src"]).exits(1).stdout;
    let translated = sandbox.run(&["src", "-o", "out"]).ok().stderr;
    let findings = |text: &str| text.rsplit_once("\n\n").unwrap().0.to_owned();
    assert_eq!(findings(&checked), findings(&translated));
    assert_eq!(checked.matches("help:").count(), 4);
}

#[test]
fn json_groups_repeats_and_tells_which_units_an_error_reaches() {
    let sandbox = Sandbox::new(&[
        ("inner.h", "#include \"outer.h\"\n\t/* é𝛼 */ CUctx_flags a;\r\nCUctx_flags b;\n"),
        ("outer.h", "#include \"inner.h\"\n"),
        ("bad.cu", "#include \"outer.h\"\n"),
        ("good.cu", "#ifndef __HIP__\n#include \"outer.h\"\n#endif\n"),
    ]);
    let report = report(&sandbox, &[]);
    assert_eq!(report["format"], 1);
    assert_eq!(report["summary"], json!({"files": 4, "errors": 2, "warnings": 0, "notes": 0, "known": 0}));
    assert_eq!(
        report["units"],
        json!([
            {"path": "bad.cu", "has_errors": true, "errors_in": ["inner.h"]},
            {"path": "good.cu", "has_errors": false, "errors_in": []},
        ])
    );
    let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(finding["library"], "CUDA driver");
    let first =
        json!({"path": "inner.h", "line": 2, "column": 11, "end_column": 22, "excerpt": "\t/* é𝛼 */ CUctx_flags a;"});
    assert_eq!((&finding["places"][0], &finding["places"][1]["excerpt"]), (&first, &json!("CUctx_flags b;")));
}

#[test]
fn a_file_is_read_however_it_was_saved() {
    let sandbox = Sandbox::new(&[("bom.cu", "\u{feff}CUctx_flags a;\r\n")]);
    sandbox
        .write("wide.cu", "\u{feff}CUctx_flags a;\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    sandbox.run(&["check"]).exits(1).says("bom.cu:1:1: error").says("also at wide.cu:1:1");
}

#[test]
fn github_commands_are_one_line_each() {
    let sandbox = Sandbox::new(&[("a,b%.cu", &MISSING.repeat(3))]);
    let run = sandbox.run(&["check", "--format=github"]).exits(1);
    let start = "::error title=missing-name,file=a%2Cb%25.cu,line=1,endLine=1,col=1,endColumn=11::HIP has no";
    assert!(run.stdout.starts_with(start), "{run:?}");
    assert_eq!(run.says("(and 2 more places in this file)%0Ahelp: ").stdout.lines().count(), 4);
}

#[test]
fn the_ending_of_a_report_chooses_its_format() {
    let sandbox = Sandbox::new(&[("k.cu", MISSING)]);
    sandbox.run(&["check", "-o", "new/r.sarif"]).exits(1).says("1 error");
    assert_eq!(sandbox.json("new/r.sarif")["runs"][0]["results"][0]["ruleId"], "missing-name");
    sandbox.run(&["check", "-o", "r.html"]).exits(1);
    assert!(sandbox.read("r.html").starts_with("<!doctype html>"));
    sandbox.run(&["check", "-o", "r.html", "--format=text"]).exits(1);
    assert!(sandbox.read("r.html").starts_with("k.cu:1:1: error["));
}

#[test]
fn many_kinds_of_finding_become_a_table_unless_all_are_asked_for() {
    let includes: String = (0..100).map(|number| format!("#include \"gone{number}.h\"\n")).collect();
    let sandbox = Sandbox::new(&[("k.cu", &(includes + MISSING))]);
    let short = sandbox.run(&["check"]).exits(1).says("error[missing-name]").says("--all shows 95 more kinds");
    assert!(short.says("unresolved-include        100      1").stdout.lines().count() < 50);
    assert_eq!(sandbox.run(&["check", "--all"]).stdout.matches("help:").count(), 101);
}

#[test]
fn the_include_folder_to_pass_is_named_from_here() {
    let sandbox = Sandbox::new(&[("src/k.cu", "#include \"util.h\"\n"), ("include/util.h", "")]);
    sandbox.run(&["check"]).ok().says("pass -I include, which");
    assert_eq!(found(&sandbox, &["-Iinclude"]), [""; 0]);
}

#[test]
fn each_code_has_a_page_whose_example_gives_it() {
    let sandbox = Sandbox::new(&[]);
    let list = sandbox.run(&["explain"]).ok().stdout;
    let mut without_example = Vec::new();
    for code in list.lines().map(|line| line.split(' ').next().unwrap()) {
        let page = sandbox.run(&["explain", code]).ok().says("## What to do").stdout.replace('\r', "");
        assert!(page.starts_with(&format!("# {code}\n\n")));
        let example = |(file, fence)| Some((file, page.split_once(fence)?.1));
        let example = [("k.cu", "```cpp\n"), ("k.py", "```python\n")].into_iter().find_map(example);
        // Only a compiler gives the last.
        let Some((file, example)) = example.filter(|_| code != "compile-error") else {
            without_example.push(code);
            continue;
        };
        sandbox.write(file, example.split("```").next().unwrap());
        assert!(found(&sandbox, &[]).iter().any(|place| place.ends_with(code)), "{code}");
    }
    assert_eq!(without_example, ["mixed-warps", "skipped-file", "compile-error"]);
    sandbox.run(&["explain", "missing-nme"]).exits(1).says("one has `missing-name`");
}

#[test]
fn compile_commands_give_each_source_its_own_flags() {
    let guarded = "#ifdef TMA\nCUctx_flags map;\n#endif\n";
    let sandbox = Sandbox::new(&[
        ("lib/k.cuh", guarded),
        ("src/plain.cu", "#include <k.cuh>\n"),
        ("src/tma.cpp", "#include <k.cuh>\n"),
        ("src/unbuilt.cu", "CUctx_flags map;\n"),
        ("build/flags.rsp", "-isystem ../lib -DTMA"),
    ]);
    let folder = sandbox.path("build");
    let entries = serde_json::json!([
        { "directory": folder, "file": "../src/plain.cu", "command": "ccache nvcc -I../lib -UTMA -fPIC -c ../src/plain.cu" },
        { "directory": folder, "file": "../src/tma.cpp", "arguments": ["nvcc", "-x", "cu", "--options-file", "flags.rsp"] },
        { "directory": folder, "file": "made.cpp", "command": "g++ -c made.cpp" },
        { "directory": folder, "file": "start.S", "command": "gcc -c start.S" },
    ]);
    sandbox.write("build/compile_commands.json", entries.to_string());
    let run = sandbox.run(&["check", "-p", "build"]).exits(1).says("k.cuh:2:1: error[missing-name]");
    run.says("1 of 2 units").says("made.cpp").says("1 error, 1 warning").omits("unbuilt").omits("start.S");
    sandbox.run(&["check", "-p", "build/compile_commands.json", "src/plain.cu"]).ok();
    sandbox.run(&["check", "-p", "build", "--exclude", "*.cpp"]).ok();
    sandbox.run(&["check", "-p", "build/flags.rsp"]).exits(2).says("flags.rsp is no compilation database");
}

#[test]
fn python_that_asks_for_the_capability_at_run_time_is_reported() {
    let asks = "import torch\nif torch.cuda.get_device_capability() >= (9, 0):\n    pass\n";
    let sandbox =
        Sandbox::new(&[("csrc/k.cu", ""), ("pkg/ops.py", asks), ("setup.py", asks), ("build/lib/ops.py", asks)]);
    sandbox.run(&["check"]).ok().says("ops.py:2:15: warning[python-capability]").says("1 warning");
    sandbox.run(&["check", "--exclude", "pkg"]).ok().says("0 warnings");
}
