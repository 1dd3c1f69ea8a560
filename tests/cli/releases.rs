//! What depends on the release of ROCm.

use crate::support::{Run, Sandbox};

fn check_with_hip(sandbox: &Sandbox, minor: u16) -> Run {
    sandbox.write(
        "rocm/include/hip/hip_version.h",
        format!("#define HIP_VERSION_MAJOR 7\n#define HIP_VERSION_MINOR {minor}\n"),
    );
    sandbox.command(&["check", "k.cu"]).env("ROCM_PATH", sandbox.path("rocm")).output().unwrap().into()
}

#[test]
fn hip_7_16_has_the_names_of_rocm_10_and_keeps_its_own_number() {
    let sandbox = Sandbox::new(&[]);
    let guard = "#if defined(__HIP__) && HIP_VERSION_MAJOR != 7\n#error\n#endif\n";
    sandbox.write("k.cu", format!("auto a = cudaFuncAttributeClusterSchedulingPolicyPreference;\n{guard}"));
    assert_eq!(check_with_hip(&sandbox, 14).says("ROCm 7.14 does not have yet").code, Some(1));
    check_with_hip(&sandbox, 16).ok().says("ROCm 10.1");

    sandbox.write("k.cu", "cub::CountingInputIterator<int> ported(0);\nint n = CUB_MIN(1, 2);\n");
    check_with_hip(&sandbox, 16).ok();
    sandbox.write("k.cu", "hipcub::CountingInputIterator<int> by_hand(0);\n");
    assert_eq!(check_with_hip(&sandbox, 16).says("ROCm 10.0 removed `hipcub::CountingInputIterator`").code, Some(1));
}

#[test]
fn string_h_is_added_to_the_cuda_units_that_count_on_it() {
    let sandbox = Sandbox::new(&[]);
    sandbox.write("src/copy.h", "inline void clear(char* p) { memset(p, 0, 4); }\n");
    let units = [
        ("own.cu", "int n = strlen(\"\");\n", true),
        ("through.cu", "#include \"copy.h\"\n#include <cstring>\n", true),
        ("has.cu", "#include <cstring>\n#include \"copy.h\"\nint n = strlen(\"\");\n", false),
        ("maybe.cu", "#ifdef _WIN32\n#include <string.h>\n#endif\nint n = strlen(\"\");\n", true),
        ("none.cu", "int n;\n", false),
        ("host.cpp", "#include \"copy.h\"\n", false),
    ];
    units.iter().for_each(|(name, text, _)| sandbox.write(&format!("src/{name}"), text));
    sandbox.run(&["src", "-o", "out"]).ok();
    for (name, _, added) in units {
        assert_eq!(
            sandbox.read(&format!("out/{}", name.replace(".cu", ".hip"))).contains("RTC__\n#include <string.h>"),
            added,
            "{name}"
        );
    }
    sandbox.run(&["out/own.hip", "out/through.hip", "-o", "again"]).ok();
    assert_eq!(sandbox.read("again/own.hip").matches("<string.h>").count(), 1);
}
