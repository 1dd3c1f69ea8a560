//! Nothing is lost, and no change is missed.

use std::fs::{self, File};
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use crate::support::Sandbox;
use crate::translate::{KERNEL, TRANSLATION};

const LONG_AGO: SystemTime = SystemTime::UNIX_EPOCH;

fn set_time(sandbox: &Sandbox, name: &str, time: SystemTime) {
    File::options().write(true).open(sandbox.path(name)).unwrap().set_modified(time).unwrap();
}

/// Runs until the cache is written, which it is not for sources that changed within the last tick of the clock.
fn settle(sandbox: &Sandbox, flags: &[&str]) {
    assert!((0..2000).any(|_| sandbox.mirror(flags).ok().code.is_some() && sandbox.exists("out/.hipify/state")));
}

fn many_files(count: usize, text: &str) -> Sandbox {
    let sandbox = Sandbox::new(&[]);
    (0..count).for_each(|index| sandbox.write(&format!("src/{}/{index}.h", index % 7), text));
    sandbox
}

#[test]
fn an_unchanged_output_keeps_its_time() {
    let sandbox = Sandbox::new(&[("src/a.cu", KERNEL), ("src/b.cu", KERNEL)]);
    sandbox.mirror(&[]).ok();
    let old = LONG_AGO + Duration::from_secs(1_000_000_000);
    set_time(&sandbox, "out/a.hip", old);
    sandbox.write("src/a.cu", KERNEL);
    sandbox.write("src/b.cu", "");
    sandbox.mirror(&[]).ok().says("(1 written)");
    assert_eq!(fs::metadata(sandbox.path("out/a.hip")).unwrap().modified().unwrap(), old);
}

#[test]
fn no_change_is_missed() {
    let files =
        [("src/k.h", "#include <x.h>\nint a = warpSize, own;"), ("first/y.h", ""), ("second/x.h", ""), ("map", "")];
    let sandbox = Sandbox::new(&files);
    let flags = ["-Ifirst", "-Isecond", "--map", "map"];
    let changes: [(&dyn Fn(), &str, &str); 5] = [
        (&|| sandbox.write("src/new/n.h", "added"), "new/n.h", "added"),
        (&|| sandbox.write("second/x.h", "outside"), "_external/_up1/second/x.h", "outside"),
        (&|| sandbox.write("first/x.h", "shadows"), "_external/_up1/first/x.h", "shadows"),
        (&|| sandbox.write("map", "names.own = 'mapped'"), "k.h", "mapped"),
        (&|| fs::remove_file(sandbox.path("out/k.h")).unwrap(), "k.h", "mapped"),
    ];
    for (change, translation, text) in changes {
        settle(&sandbox, &flags);
        change();
        sandbox.mirror(&flags).ok();
        assert!(sandbox.read(&format!("out/{translation}")).contains(text));
    }
    settle(&sandbox, &flags);
    sandbox.mirror(&flags[..2]).ok();
    assert!(sandbox.read("out/k.h").ends_with("own;"));
}

#[cfg(unix)]
#[test]
fn an_edit_that_keeps_size_and_time_is_seen() {
    let sandbox = Sandbox::new(&[("src/k.h", "int a;")]);
    set_time(&sandbox, "src/k.h", LONG_AGO);
    settle(&sandbox, &[]);
    sandbox.write("src/k.h", "int b;");
    set_time(&sandbox, "src/k.h", LONG_AGO);
    sandbox.mirror(&[]).ok();
    assert_eq!(sandbox.read("out/k.h"), "int b;");
}

#[test]
fn outputs_of_deleted_sources_go_unless_they_were_edited() {
    let sandbox =
        Sandbox::new(&[("src/a/k.cu", "int w = warpSize;"), ("src/b.h", ""), ("src/c.h", ""), ("out/mine.o", "")]);
    sandbox.mirror(&[]).ok();
    sandbox.write("out/b.h", "edited");
    fs::remove_dir_all(sandbox.path("src/a")).unwrap();
    fs::remove_file(sandbox.path("src/b.h")).unwrap();
    sandbox.mirror(&[]).ok().says("edited by hand");
    assert_eq!(sandbox.translations(), ["b.h", "c.h", "mine.o"]);
    assert!(!sandbox.exists("out/a") && !sandbox.exists("out/_hipify"));
    sandbox.mirror(&["--force"]).ok();
    assert_eq!(sandbox.translations(), ["c.h", "mine.o"]);
}

#[test]
fn a_file_that_is_not_ours_needs_force() {
    let sandbox = Sandbox::new(&[("src/k.cu", KERNEL), ("out/k.hip", "mine")]);
    for why in ["was not written by hipify-rs", "was edited by hand"] {
        sandbox.mirror(&[]).exits(2).says(why).says("--force");
        assert_eq!(sandbox.read("out/k.hip"), "mine");
        sandbox.mirror(&["--force"]).ok();
        assert_eq!(sandbox.read("out/k.hip"), TRANSLATION);
        settle(&sandbox, &[]);
        sandbox.write("out/k.hip", "mine");
    }
}

#[test]
fn a_file_and_a_folder_can_change_places() {
    let sandbox = Sandbox::new(&[("src/x.h/y.h", "")]);
    sandbox.mirror(&[]).ok();
    fs::remove_dir_all(sandbox.path("src/x.h")).unwrap();
    sandbox.write("src/x.h", "");
    sandbox.mirror(&[]).ok();
    assert_eq!(sandbox.translations(), ["x.h"]);
    fs::remove_file(sandbox.path("src/x.h")).unwrap();
    sandbox.write("src/x.h/z.h", "");
    sandbox.mirror(&[]).ok();
    assert_eq!(sandbox.translations(), ["x.h/z.h"]);
}

#[test]
fn a_damaged_cache_costs_nothing_and_a_damaged_manifest_is_named() {
    let sandbox = Sandbox::new(&[("src/k.cu", KERNEL)]);
    settle(&sandbox, &[]);
    let state = fs::read(sandbox.path("out/.hipify/state")).unwrap();
    sandbox.write("out/.hipify/state", &state[..state.len() / 2]);
    sandbox.mirror(&[]).ok().says("translated 1 file into out (0 written)");
    for (text, way_out) in [("{", "--force"), (r#"{"format": 2}"#, "upgrade")] {
        sandbox.write("out/hipify.json", text);
        sandbox.mirror(&[]).exits(2).says("hipify.json").says(way_out);
    }
}

#[test]
fn a_manifest_cannot_make_us_delete_outside_out() {
    let sandbox = Sandbox::new(&[("src/k.h", "same"), ("k.h", "same")]);
    sandbox.mirror(&[]).ok();
    sandbox.write("out/hipify.json", sandbox.read("out/hipify.json").replace("\"k.h\"", "\"../k.h\""));
    sandbox.mirror(&["--force"]).ok();
    assert!(sandbox.exists("k.h"));
}

#[test]
fn the_run_after_a_kill_repairs_everything() {
    let sandbox = many_files(140, "");
    let rewrite = |text: &str| sandbox.tree("src").keys().for_each(|name| sandbox.write(&format!("src/{name}"), text));
    for round in 0..6 {
        let text = format!("int round{round};");
        rewrite(&text);
        let mut child = sandbox.command(&["src", "-o", "out", "-j1"]).stderr(Stdio::null()).spawn().unwrap();
        let landmark = sandbox.path(&format!("out/{round}/{round}.h"));
        while fs::read_to_string(&landmark).ok().as_ref() != Some(&text) && child.try_wait().unwrap().is_none() {}
        child.kill().and_then(|()| child.wait()).unwrap();
    }
    rewrite("cudaEvent_t e;");
    sandbox.mirror(&[]).ok();
    sandbox.run(&["src", "-o", "clean"]).ok();
    assert_eq!(sandbox.tree("out"), sandbox.tree("clean"));
    assert!((0..7).all(|folder| fs::read_dir(sandbox.path(&format!("out/{folder}"))).unwrap().count() == 20));
}

/// A limit on file size fails a write halfway, as a full disk does.
#[cfg(unix)]
#[test]
fn a_failed_write_changes_no_file() {
    let sandbox = Sandbox::new(&[("src/a.h", "old"), ("src/b.h", "old")]);
    sandbox.mirror(&[]).ok();
    sandbox.write("src/a.h", "new");
    sandbox.write("src/b.h", "int b;\n".repeat(10_000));
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 8; exec \"$0\" src -o out -j1", crate::support::BIN]);
    crate::support::Run::from(limited.current_dir(sandbox.path("")).output().unwrap()).exits(2).says("free some space");
    assert_eq!((sandbox.read("out/a.h"), sandbox.read("out/b.h")), ("old".into(), "old".into()));
    sandbox.write("src/a.h", "newer");
    sandbox.mirror(&[]).ok().says("(2 written)");
}

#[test]
fn eight_runs_at_once_leave_it_right() {
    let sandbox = many_files(100, "cudaEvent_t e;");
    let start = |_| sandbox.command(&["src", "-o", "out", "-q"]).spawn().unwrap();
    assert!((0..8).map(start).collect::<Vec<_>>().into_iter().all(|mut child| child.wait().unwrap().success()));
    sandbox.run(&["src", "-o", "clean"]).ok();
    assert_eq!(sandbox.tree("out"), sandbox.tree("clean"));
}
