//! Large and repetitive trees: the shortcuts that keep their cost linear give the right answers, and the budgets hold.
//! `benches/growth.py` measures the time.

use crate::check::{MISSING, found, report};
use crate::support::Sandbox;

/// `h0` includes `h1`, and so on up to the one that holds `last`.
fn write_chain(sandbox: &Sandbox, folder: &str, suffix: &str, last: &str) {
    const LENGTH: usize = 40;
    for link in 0..LENGTH {
        sandbox.write(&format!("{folder}/h{link}.{suffix}"), format!("#include \"h{}.{suffix}\"\n", link + 1));
    }
    sandbox.write(&format!("{folder}/h{LENGTH}.{suffix}"), last);
}

#[test]
fn each_of_a_chain_of_units_outside_src_gets_the_width_from_its_end() {
    let sandbox = Sandbox::new(&[("src/k.cu", "#include \"../other/h0.cu\"\n")]);
    let last = "#ifdef __HIP__\n#define WARP_SIZE 64\n#endif\n__device__ int f() { return __shfl_sync(1, 1, 1); }\n";
    write_chain(&sandbox, "other", "cu", last);
    sandbox.mirror(&[]).ok();
    let units: Vec<_> = sandbox.tree("out").into_iter().filter(|(name, _)| name.ends_with(".hip")).collect();
    assert_eq!(units.len(), 42);
    for (name, text) in units {
        assert!(text.contains("#define HIPIFY_WARP_NATIVE"), "{name}: {text}");
    }
}

#[test]
fn a_host_unit_repeats_the_settings_of_its_own_headers_only() {
    let unit = |header: &str| format!("#include \"{header}\"\n#include <cuda_runtime.h>\nfloat3 point;\n");
    let sandbox = Sandbox::new(&[("src/other.h", "#define _XOPEN_SOURCE 700\n")]);
    write_chain(&sandbox, "src", "h", "#define _GNU_SOURCE\n");
    sandbox.write("src/both.h", "#include \"h0.h\"\n#include \"other.h\"\n");
    sandbox.write("src/one.cpp", unit("h0.h"));
    sandbox.write("src/two.cpp", unit("both.h"));
    sandbox.mirror(&[]).ok();
    let has = |unit: &str| ["_GNU_SOURCE", "_XOPEN_SOURCE"].map(|name| sandbox.read(unit).contains(name));
    assert_eq!([has("out/one.cpp"), has("out/two.cpp")], [[true, false], [true, true]]);
}

#[test]
fn a_forced_header_knows_what_its_own_headers_include() {
    let files =
        [("src/first.h", "#include \"inner.h\"\n"), ("src/inner.h", "#include <cuda_runtime.h>\n"), ("src/k.cu", "")];
    let sandbox = Sandbox::new(&files);
    sandbox.mirror(&["--force-include", "src/first.h"]).ok();
    assert!(sandbox.read("out/first.h").contains("vectors.h"));
}

/// A header's macro names the file to include, which shows whose definition was taken.
#[test]
fn the_nearest_header_that_the_file_includes_gives_a_name_its_meaning() {
    let names = |header: &str| format!("#define NEXT \"../other/{header}.h\"\n");
    let sandbox = Sandbox::new(&[("src/a.cu", "#include \"stranger.h\"\n#include NEXT\n")]);
    sandbox.write("src/stranger.h", names("strange"));
    sandbox.write("src/near.h", names("near"));
    write_chain(&sandbox, "src", "h", &(names("far") + "#include \"h0.h\"\n"));
    ["strange", "near", "far"].iter().for_each(|name| sandbox.write(&format!("other/{name}.h"), MISSING));
    for (includes, expected) in [("", "far"), ("#include \"near.h\"\n", "near")] {
        sandbox.write("src/k.cu", format!("#include \"h0.h\"\n{includes}#include NEXT\n"));
        let report = report(&sandbox, &["src"]);
        assert_eq!(report["units"][1]["errors_in"], serde_json::json!([format!("other/{expected}.h")]));
    }
}

#[test]
fn lookups_do_not_pay_for_the_headers_that_lack_a_name() {
    let sandbox = Sandbox::new(&[]);
    (0..2000).for_each(|leaf| sandbox.write(&format!("leaf{leaf}.h"), ""));
    sandbox.write("all.h", (0..2000).map(|leaf| format!("#include \"leaf{leaf}.h\"\n")).collect::<String>());
    sandbox.write("last.h", "#define NEXT \"leaf0.h\"\n");
    sandbox.write("deep.h", "#include \"all.h\"\n#include \"deeper.h\"\n");
    sandbox.write("deeper.h", "#include \"last.h\"\n");
    sandbox.write("k.cu", format!("#include \"deep.h\"\n{}", "#include NEXT\n".repeat(1000)));
    assert_eq!(found(&sandbox, &[]), [""; 0]);
}

#[test]
fn further_definitions_of_a_pasting_macro_do_not_pay_for_its_uses_again() {
    let shapes = [("cuda##x", "M(Free@, 0)"), ("cuda##x(y + @)", "M(Free, @)"), ("cuda##x cuda##x##@", "M(Free, @)")];
    let repeated = |text: &str, count| (0..count).map(|n: u32| text.replace('@', &n.to_string())).collect::<String>();
    for (body, call) in shapes {
        let definitions = repeated(&format!("#define M(x, y) {body}\n"), 100);
        let text = definitions + "M(FuncGetParamInfo, 0);\n" + &repeated(&format!("{call};\n"), 5000);
        assert_eq!(found(&Sandbox::new(&[("k.cu", &text)]), &[]), ["k.cu:101 missing-name"], "{body}");
    }
}

#[test]
fn units_beyond_the_budget_are_named_and_their_errors_stay_as_warnings() {
    // A condition counts by its length, though this one is in an arm that no walk takes.
    let costly = format!("#if OFF\n#if {}\n#endif\n#endif\n", "X".repeat(1 << 20));
    let header = format!("{costly}#if LAST\n{MISSING}#endif\n");
    let sandbox = Sandbox::new(&[("shared.h", &header)]);
    let unit = |is_last: bool| format!("#define OFF 0\n#define LAST {}\n#include \"shared.h\"\n", u8::from(is_last));
    let severities = |units: usize| {
        (1..=units).for_each(|number| sandbox.write(&format!("u{number:03}.cu"), unit(number == units)));
        let findings = report(&sandbox, &[])["findings"].as_array().unwrap().clone();
        findings.iter().map(|it| format!("{} {}", it["code"], it["severity"]).replace('"', "")).collect::<Vec<_>>()
    };
    assert_eq!(severities(200), ["missing-name error"]);
    assert_eq!(severities(500), ["missing-name warning", "undecided warning"]);
}
