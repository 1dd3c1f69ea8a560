//! Settings files and `--map`.

use crate::support::Sandbox;

const SETTINGS: &str = "sources = ['src']\noutput = 'out'\nexclude = ['skip.cu']\nrocm = 6.4\nwarp = 32\n";

#[test]
fn either_file_is_found_from_a_folder_below_it() {
    let pyproject = format!("[project]\nname = 'x'\n[tool.hipify-rs]\n{SETTINGS}");
    let saved_on_windows = format!("\u{feff}{}", SETTINGS.replace('\n', "\r\n"));
    for (name, text) in [("hipify.toml", SETTINGS), ("pyproject.toml", &pyproject), ("hipify.toml", &saved_on_windows)]
    {
        let sandbox = Sandbox::new(&[(name, text), ("src/k.cu", ""), ("src/skip.cu", "")]);
        let run: crate::support::Run = sandbox.command(&[]).current_dir(sandbox.path("src")).output().unwrap().into();
        run.ok();
        assert_eq!(sandbox.translations(), ["k.hip"]);
    }
}

#[test]
fn with_no_arguments_and_no_file_there_is_help() {
    Sandbox::new(&[]).run(&[]).exits(2).says("Usage:");
}

#[test]
fn flags_win_over_the_file() {
    let sandbox = Sandbox::new(&[("hipify.toml", SETTINGS), ("src/k.cu", ""), ("src/skip.cu", "")]);
    sandbox.run(&["-o", "other"]).ok();
    assert!(sandbox.exists("other/k.hip") && !sandbox.exists("out"));
    sandbox.mirror(&["--no-config"]).ok();
    assert_eq!(sandbox.translations(), ["k.hip", "skip.hip"]);
}

#[test]
fn a_bad_file_is_an_error_that_names_it() {
    let faults = [
        ("exlude = []", "exlude"),
        ("warp = 64", "auto, 32, native"),
        ("output = ", "line 1"),
        ("format = 2", "upgrade"),
    ];
    for (text, cause) in faults {
        Sandbox::new(&[("hipify.toml", text), ("src/k.cu", "")]).mirror(&[]).exits(2).says("hipify.toml").says(cause);
    }
}

#[test]
fn a_map_wins_over_the_tables_in_either_form() {
    let toml = "[names]\ncudaFree = 'myFree'\n'a::b' = 'c::d'\n[headers]\n'nv/x.h' = 'amd/x.h'\n";
    let json = r#"{"custom_map": {"cudaFree": "myFree", "a::b": "c::d", "nv/x.h": "amd/x.h"}}"#;
    for map in [toml, json] {
        let sandbox = Sandbox::new(&[("map", map), ("src/k.h", "#include <nv/x.h>\ncudaFree(a::b, a::bc);")]);
        sandbox.mirror(&["--map", "map"]).ok();
        assert_eq!(sandbox.read("out/k.h"), "#include <amd/x.h>\nmyFree(c::d, a::bc);");
    }
}

#[test]
fn a_bad_map_is_an_error_that_names_it() {
    for map in ["{", "[nmes]", "[names]\n'a b' = 'c'", "[names]\na = \"b\\nc\"", "format = 9"] {
        Sandbox::new(&[("own.map", map), ("src/k.h", "")]).mirror(&["--map", "own.map"]).exits(2).says("own.map");
    }
}

#[test]
fn an_empty_replacement_is_reported_and_a_space_takes_a_name_out() {
    let sandbox = Sandbox::new(&[("k.h", "GONE int blank;\n"), ("map.toml", "[names]\nblank = ''\nGONE = ' '\n")]);
    let run = sandbox.run(&["k.h", "--map", "map.toml"]).ok().says("k.h:1:10: warning").says("empty replacement");
    assert_eq!(run.stdout, "  int blank;\n");
}
