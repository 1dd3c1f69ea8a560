//! The ways to silence a finding.

use crate::check::{MISSING, SLOW, found, report};
use crate::support::Sandbox;

#[test]
fn a_comment_silences_its_line_or_if_alone_the_next() {
    let text = "\
CUctx_flags a; // hipify-rs: ignore
CUctx_flags b;
CUctx_flags c; /* hipify-rs: ignore[slow-emulation, missing-name] only on Hopper */
CUctx_flags d; // hipify-rs: ignore[slow-emulation]
  // hipify-rs: ignore[missing-name]
CUctx_flags e;
CUctx_flags f; const char* text = \"// hipify-rs: ignore\";
CUctx_flags g; // hipify-rs: ignore[missing-nme]
";
    let left = [
        "k.cu:2 missing-name",
        "k.cu:4 missing-name",
        "k.cu:7 missing-name",
        "k.cu:8 malformed-source",
        "k.cu:8 missing-name",
    ];
    for text in [text.to_owned(), text.replace('\n', "\r\n")] {
        let sandbox = Sandbox::new(&[("k.cu", &text)]);
        assert_eq!(found(&sandbox, &[]), left);
        sandbox.run(&["check"]).says("2 | CUctx_flags b;").says("one has `missing-name`");
    }
}

#[test]
fn a_silenced_line_is_still_translated() {
    let sandbox = Sandbox::new(&[("k.cu", "void f() { cuCtxDestroy(0); } // hipify-rs: ignore\n")]);
    sandbox.run(&["k.cu", "--strict"]).ok().says("hipCtxDestroy(0)");
}

#[test]
fn a_comment_on_the_line_that_picks_a_width_silences_each_units_note() {
    let width = "#ifdef __HIP__\n#define WARP_SIZE 64 // hipify-rs: ignore[native-warps]\n#endif\n";
    let sandbox = Sandbox::new(&[("w.h", width), ("k.cu", "#include \"w.h\"\nint n = warpSize;\n")]);
    assert_eq!(found(&sandbox, &[]), [""; 0]);
    sandbox.write("w.h", width.replace("hipify-rs", "other"));
    assert_eq!(found(&sandbox, &[]), ["k.cu:0 native-warps"]);
}

#[test]
fn the_config_silences_by_code_subject_and_path_in_translations_too() {
    let both = format!("{SLOW}{MISSING}#include <nvml.h>\n#include <cupti.h>\n");
    let config = "\
[tool.hipify-rs.check]
ignore = ['slow-emulation', 'missing-header:nvml.h']
ignore-paths = ['src/vendor']
ignore-in = { '*_sm90.cu' = ['missing-name'] }
";
    let files =
        [("src/a.cu", &both[..]), ("src/b_sm90.cu", &both), ("src/vendor/c.cu", &both), ("pyproject.toml", config)];
    let sandbox = Sandbox::new(&files);
    assert_eq!(
        found(&sandbox, &[]),
        ["src/a.cu:2 missing-name", "src/a.cu:4 missing-header", "src/b_sm90.cu:4 missing-header"]
    );
    sandbox.run(&["src", "-o", "out", "--strict"]).exits(1).says("3 errors, 0 warnings");
    // Nothing is translated again, and the new config still counts.
    sandbox.write("pyproject.toml", "[tool.hipify-rs.check]\nignore-paths = ['src']\n");
    sandbox.run(&["src", "-o", "out", "--strict"]).ok().says("(0 written)");
}

#[test]
fn a_mistake_in_the_config_is_an_error_that_names_it() {
    let sandbox = Sandbox::new(&[("k.cu", MISSING)]);
    for (keys, complaint) in [
        ("ignore = ['missing-names']", "one has `missing-name`"),
        ("ignore-path = []", "unknown field `ignore-path`"),
        ("ignore-paths = ['a[']", "glob"),
        ("fail-on = 'all'", "unknown variant"),
    ] {
        sandbox.write("hipify.toml", format!("[check]\n{keys}\n"));
        sandbox.run(&["check"]).exits(2).says("hipify.toml").says(complaint);
    }
}

#[test]
fn a_baseline_survives_lines_moving_and_still_sees_what_is_new() {
    let sandbox = Sandbox::new(&[("old/src/k.cu", "CUctx_flags a;\nCUctx_flags b;\n")]);
    sandbox.run(&["check", "old/src", "--write-baseline", "old/known.json"]).ok().says("recorded 2 findings");
    std::fs::rename(sandbox.path("old"), sandbox.path("new")).unwrap();
    let flags = ["new/src", "--baseline", "new/known.json"];
    sandbox.write("new/src/k.cu", "// above\r\n\r\n\tCUctx_flags   b ;\r\nint between;\r\nCUctx_flags a;\r\n");
    sandbox.run(&[&["check"], &flags[..]].concat()).ok().says("no new errors").says("knows 2 more");

    sandbox.write("new/src/k.cu", "CUctx_flags a;\nCUctx_flags c;\nCUctx_flags a;\n");
    sandbox.write("new/src/other.cu", "CUctx_flags b;\n");
    let new = ["new/src/k.cu:2 missing-name", "new/src/k.cu:3 missing-name", "new/src/other.cu:1 missing-name"];
    assert_eq!(found(&sandbox, &flags), new);
    assert_eq!(report(&sandbox, &flags)["summary"]["known"], 1);
}

#[test]
fn a_baseline_knows_findings_about_whole_files_when_their_cause_moves() {
    let width = "#ifdef __HIP__\n#define WARP_SIZE 64\n#endif\n";
    let sandbox = Sandbox::new(&[("w.h", width), ("k.cu", "#include \"w.h\"\nint n = warpSize;\n")]);
    sandbox.run(&["check", "--write-baseline", "known.json"]).ok().says("recorded 1 finding");
    sandbox.write("w.h", format!("\n\n{width}"));
    sandbox.run(&["check", "--baseline", "known.json", "--fail-on=note"]).ok();
}

#[test]
fn a_baseline_that_cannot_be_read_is_an_error() {
    let sandbox =
        Sandbox::new(&[("k.cu", MISSING), ("cut.json", "{\"format\": 1, \"kn"), ("new.json", "{\"format\": 2}")]);
    sandbox.run(&["check", "--baseline", "none.json"]).exits(2).says("--write-baseline");
    sandbox.run(&["check", "--baseline", "cut.json"]).exits(2).says("cut.json is not a baseline");
    sandbox.run(&["check", "--baseline", "new.json"]).exits(2).says("upgrade hipify-rs");
    sandbox.run(&["check", "--baseline", "new.json", "-o", "new.json"]).exits(2).says("cannot write to new.json");
}

#[test]
fn a_baseline_knows_the_whole_of_a_long_line() {
    let line =
        |first: &str, last: &str| format!("int {first};{0}CUctx_flags m;{0}int {last};\n", " int pad;".repeat(99));
    let sandbox = Sandbox::new(&[("k.cu", &line("a", "z"))]);
    sandbox.run(&["check", "--write-baseline", "known.json"]).ok();
    for (text, code) in [("\n".to_owned() + &line("a", " z"), 0), (line("b", "z"), 1), (line("a", "y"), 1)] {
        sandbox.write("k.cu", text);
        sandbox.run(&["check", "--baseline", "known.json"]).exits(code);
    }
}
