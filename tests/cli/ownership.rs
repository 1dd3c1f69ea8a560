//! No command replaces or removes a file that it did not write, and none writes to an input.

use std::fs;

use crate::plan::{plan, project};
use crate::support::Sandbox;
use crate::translate::{KERNEL, TRANSLATION};

#[test]
fn a_file_that_equals_its_translation_stays_the_users() {
    let sandbox = Sandbox::new(&[("src/a.h", "mine"), ("src/b.h", "mine"), ("out/a.h", "mine"), ("out/b.h", "mine")]);
    for _ in ["first", "again"] {
        sandbox.mirror(&[]).ok();
        assert_eq!(sandbox.json("out/hipify.json")["found"], serde_json::json!(["a.h", "b.h"]));
        sandbox.write("src/new.h", "");
    }
    fs::remove_file(sandbox.path("src/a.h")).unwrap();
    sandbox.write("src/b.h", "changed");
    sandbox.mirror(&[]).exits(2).says("b.h was not written by hipify-rs");
    sandbox.mirror(&["--force"]).ok();
    assert_eq!((sandbox.read("out/a.h"), sandbox.read("out/b.h")), ("mine".into(), "changed".into()));
}

#[test]
fn a_refused_run_changes_nothing() {
    let sandbox = Sandbox::new(&[("src/a/k.cu", "CUctx_flags m;"), ("src/b/b.cu", ""), ("mine/b.hip", "mine")]);
    sandbox.run(&["src/a", "src/b", "-o", "src"]).exits(2);
    sandbox.run(&["src/a/k.cu", "src/b/b.cu", "-o", "src"]).ok();
    sandbox.write("src/b/c.cu", "");
    sandbox.run(&["src/b", "-o", "mine"]).exits(2);
    assert_eq!(fs::read_dir(sandbox.path("mine")).unwrap().count(), 1);
}

#[test]
fn of_another_runs_out_only_the_outputs_are_skipped() {
    let sandbox = Sandbox::new(&[("top/a/k.cu", KERNEL), ("top/b/mine.cu", "CUctx_flags m;")]);
    sandbox.run(&["top/a", "-o", "top/b"]).ok();
    sandbox.run(&["check", "top"]).exits(1).says("mine.cu").says("Checked 2 files");
    fs::remove_file(sandbox.path("top/b/hipify.json")).unwrap();
    sandbox.run(&["check", "top"]).exits(1).says("Checked 3 files");
    sandbox.write("top/b/hipify.json", "{");
    sandbox.run(&["check", "top"]).says("hipify.json cannot be read");
}

#[test]
fn a_header_that_only_an_include_names_is_never_a_target() {
    let sandbox = Sandbox::new(&[("src/u.h", ""), ("src/k.cu", "#include \"../u.h\"\n"), ("u.h", "cudaEvent_t e;")]);
    sandbox.run(&["src", "-o", ".", "--force"]).exits(2).says("u.h, because this run reads it");
    assert_eq!(sandbox.read("u.h"), "cudaEvent_t e;");
}

#[cfg(unix)]
#[test]
fn nothing_that_a_linked_source_leads_to_is_a_target() {
    for (link, target) in [("src/u.h", "../u.h"), ("src/v.h", "../hop.h")] {
        let sandbox = Sandbox::new(&[("u.h", "cudaEvent_t e;"), ("src/hop.h", "")]);
        sandbox.link("hop.h", "u.h");
        sandbox.link(link, target);
        sandbox.run(&["src", "-o", ".", "--force"]).exits(2).says("this run reads it");
        assert_eq!(sandbox.read("hop.h"), "cudaEvent_t e;");
    }
}

#[cfg(unix)]
#[test]
fn an_output_that_has_become_a_source_is_not_removed() {
    let sandbox = Sandbox::new(&[("src/old.h", "kept")]);
    sandbox.mirror(&[]).ok();
    fs::remove_file(sandbox.path("src/old.h")).unwrap();
    sandbox.link("src/new.h", "../out/old.h");
    sandbox.mirror(&["--force"]).ok();
    fs::remove_file(sandbox.path("src/new.h")).unwrap();
    sandbox.mirror(&[]).ok();
    assert_eq!(sandbox.translations(), ["old.h"]);
}

#[test]
fn a_plan_takes_no_name_that_the_user_has() {
    let sandbox = project();
    let request = ["src", "--link", "run.exe"];
    for name in ["run.exe", "compile_commands.json", "plan.json", "build.ninja"].map(|name| format!("out/{name}")) {
        sandbox.write(&name, "mine");
        plan(&sandbox, &request).exits(2).says(&name[4..]).says("--force");
        assert_eq!(sandbox.read(&name), "mine");
        plan(&sandbox, &[&request[..], &["--force"]].concat()).ok();
        assert!(!fs::read(sandbox.path(&name)).is_ok_and(|held| held == b"mine"));
    }
    for name in ["_hipify/x.so", ".hipify/x.so", ".hipify-plan/x.so"] {
        plan(&sandbox, &["src", "--link", name, "--force"]).exits(2).says("something else of that name");
    }
}

/// On Windows a program's name gets `.exe`.
#[cfg(unix)]
#[test]
fn a_link_never_makes_an_input() {
    let sandbox = project();
    sandbox.write("map.toml", "");
    sandbox.write("given.o", "object");
    for name in ["src/k.cu", "map.toml", "given.o"] {
        let flags = ["--arch=gfx942", "--rocm-path=rocm", "--map=map.toml", "--force", "--", "given.o"];
        sandbox.run(&[&["plan", "src", "-o", ".", "--link", name], &flags[..]].concat()).exits(2).says("reads it");
        assert!(sandbox.exists(name));
    }
}

#[cfg(unix)]
#[test]
fn a_plan_writes_through_no_link() {
    for link in ["out/lib", "out/_objects", "out/.hipify", "out/.hipify-plan"] {
        let sandbox = project();
        fs::create_dir(sandbox.path("else")).unwrap();
        sandbox.link(link, "../else");
        plan(&sandbox, &["src", "--link", "lib/x.so", "--force"]).exits(2).says("is a link");
        assert_eq!(fs::read_dir(sandbox.path("else")).unwrap().count(), 0);
    }
}

#[test]
fn a_file_that_the_user_names_as_the_output_must_not_be_an_input() {
    let sandbox = project();
    sandbox.write("src/k.cu", "#include \"table.txt\"\n");
    sandbox.write("src/table.txt", "mine");
    let before = sandbox.tree("src");
    sandbox.run(&["check", "src", "-o", "src/table.txt"]).exits(2).says("reads it");
    for flags in [["-o", "src/k.cu"], ["-o", "src/table.txt"], ["-MF", "src/k.cu"]] {
        let mut nvcc = sandbox.command(&[&["nvcc", "-arch=gfx942", "-MD", "-c", "src/k.cu"], &flags[..]].concat());
        crate::support::Run::from(nvcc.env("ROCM_PATH", sandbox.path("rocm")).output().unwrap())
            .exits(2)
            .says("reads it");
    }
    assert_eq!(sandbox.tree("src"), before);
}

#[test]
fn the_stand_in_for_hipify_perl_keeps_each_original_that_it_replaces() {
    let sandbox = Sandbox::new(&[("k.cu", KERNEL)]);
    sandbox.run(&["perl", "k.cu", "-o", "k.cu"]).ok();
    assert_eq!((sandbox.read("k.cu"), sandbox.read("k.cu.prehip")), (TRANSLATION.into(), KERNEL.into()));
    sandbox.write("k.cu", "cudaEvent_t edited;");
    sandbox.run(&["perl", "-inplace", "k.cu"]).ok();
    assert_eq!(sandbox.read("k.cu.prehip.1"), "cudaEvent_t edited;");
}

#[test]
fn a_source_folder_may_be_called_external() {
    let sandbox = Sandbox::new(&[("src/_external/x.cu", ""), ("src/k.cu", "#include \"_external/x.cu\"\n")]);
    sandbox.run(&["src", "--in-place"]).ok().omits("outside SRC");
    assert!(sandbox.read("src/k.hip").contains("\"_external/x.hip\"") && sandbox.exists("src/_external/x.hip"));
}
