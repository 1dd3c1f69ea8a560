//! `hipify-rs run`.

use crate::env::{LIBRARY_FOLDER, LIBRARY_PATH, with_rocm};
use crate::support::{Run, Sandbox};

/// Writes a script that prints one variable and ends with status 7, and gives its path.
fn script(sandbox: &Sandbox, name: &str, variable: &str) -> String {
    let name = if cfg!(windows) { format!("{name}.cmd") } else { name.to_owned() };
    if cfg!(windows) {
        sandbox.write(&name, format!("@echo [%{variable}%]\r\n@exit /b 7\r\n"));
    } else {
        // A file that this process wrote may still be open in another test's fork, and then cannot be run.
        sandbox.write("text", format!("#!/bin/sh\necho \"[${variable}]\"\nexit 7\n"));
        let mut install = std::process::Command::new("install");
        assert!(install.args([sandbox.path("text"), sandbox.path(&name)]).status().unwrap().success());
    }
    sandbox.path(&name).to_str().unwrap().to_owned()
}

#[test]
fn the_child_sees_rocm_first_and_its_status_is_ours() {
    let sandbox = with_rocm();
    let show = script(&sandbox, "show", LIBRARY_PATH);
    let first = format!("[{}", sandbox.path("rocm").join(LIBRARY_FOLDER).display());
    sandbox.run(&["run", "--rocm-path", "rocm", "--", &show]).exits(7).says(&first);
    sandbox.run(&["run", "--rocm-path", "rocm", &show, "--help"]).exits(7).says(&first);
}

#[test]
fn shards_set_the_threads_unless_the_user_or_a_launcher_does() {
    let sandbox = with_rocm();
    let threads = |flags: &[&str], name: &str, users: Option<&str>| {
        let program = script(&sandbox, name, "OMP_NUM_THREADS");
        let mut command = sandbox.command(&[&["run", "--rocm-path", "rocm"], flags, &["--", &program]].concat());
        command.env_remove("OMP_NUM_THREADS").envs(users.map(|count| ("OMP_NUM_THREADS", count)));
        Run::from(command.output().unwrap()).exits(7).stdout.trim().to_owned()
    };
    assert_eq!(threads(&["--shards", "10000"], "tests", None), "[4]");
    assert_eq!(threads(&["--shards", "8"], "tests", Some("3")), "[3]");
    assert_eq!(threads(&["--shards", "8"], "torchrun", None), "[]");
    assert_eq!(threads(&[], "tests", None), "[]");
}

#[test]
fn what_cannot_start_is_a_clear_error() {
    let sandbox = with_rocm();
    sandbox.run(&["run", "--rocm-path", "rocm", "--", "no-such-tool"]).exits(2).says("cannot run no-such-tool");
    sandbox.run(&["run", "--shards", "0", "--", "x"]).exits(2).says("--shards");
    sandbox.run(&["run"]).exits(2).says("<COMMAND>");
}

#[cfg(unix)]
#[test]
fn streams_and_signals_are_the_childs_own() {
    use std::io::{Read, Write};
    use std::os::unix::process::ExitStatusExt;
    use std::process::Stdio;

    let sandbox = with_rocm();
    let script = "read line; echo $line $$; echo aside >&2; kill -TERM $$";
    let mut command = sandbox.command(&["run", "--rocm-path", "rocm", "--", "sh", "-c", script]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"hello\n").unwrap();
    let mut text = String::new();
    child.stdout.take().unwrap().chain(child.stderr.take().unwrap()).read_to_string(&mut text).unwrap();
    // The same process number means that every signal sent to us reaches the command.
    assert_eq!(text, format!("hello {}\naside\n", child.id()));
    assert_eq!(child.wait().unwrap().signal(), Some(15));
}
