use std::fs;

use super::*;
use crate::paths::Canonical;
use crate::toolchain::CompilerKind;
use crate::version::Version;

struct Disk {
    root: PathBuf,
    _folder: tempfile::TempDir,
}

impl Disk {
    fn new(files: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let disk = Self { root: Canonical::existing(folder.path()).unwrap().as_path().into(), _folder: folder };
        files.iter().for_each(|name| disk.write(name, ""));
        disk
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.root.join(name).parent().unwrap()).unwrap();
        fs::write(self.root.join(name), text).unwrap();
    }

    fn machine(&self, variables: &[(&'static str, &str)]) -> Machine {
        let variables: Vec<_> = variables.iter().map(|(name, value)| (*name, self.root.join(value))).collect();
        let var = move |wanted: &str| variables.iter().find(|(name, _)| *name == wanted).map(|(_, it)| it.into());
        Machine { var: Box::new(var), program: || None, root: Some(self.root.clone()) }
    }

    fn rocm(&self, variables: &[(&'static str, &str)]) -> Rocm {
        self.machine(variables).find(None).unwrap().rocm.unwrap()
    }
}

#[test]
fn each_source_gives_way_to_the_one_before() {
    let wheel = "venv/lib/python3.12/site-packages/_rocm_sdk_core";
    let roots = ["a", "b", "c", wheel, "d", "opt/rocm-6.10.0", "opt/rocm-6.4.1"];
    let disk = Disk::new(&[]);
    for root in roots {
        disk.write(&format!("{root}/bin/hipcc"), "");
        disk.write(&format!("{root}/include/hip/hip_runtime.h"), "");
    }
    let variables =
        [("ROCM_PATH", "a"), ("ROCM_HOME", "b"), ("HIP_PATH", "c/hip"), ("VIRTUAL_ENV", "venv"), ("PATH", "d/bin")];
    for skipped in 0..=variables.len() {
        assert_eq!(disk.rocm(&variables[skipped..]).root.as_path(), disk.root.join(roots[skipped]));
    }
    let flagged = disk.machine(&variables).find(Some(&disk.root.join("d"))).unwrap();
    assert_eq!(flagged.rocm.unwrap().root.as_path(), disk.root.join("d"));
}

#[test]
fn a_wrong_flag_is_an_error_and_a_failed_search_lists_its_places() {
    let disk = Disk::new(&["empty/file"]);
    let machine = disk.machine(&[("ROCM_HOME", "empty")]);
    assert!(machine.find(Some(&disk.root.join("empty"))).unwrap_err().message.contains("holds no HIP"));
    let message = machine.find(None).unwrap().required().unwrap_err().message;
    for part in ["ROCM_PATH: not set", "empty", "opt/rocm"] {
        assert!(message.contains(part), "{message}");
    }
}

#[test]
fn the_newest_windows_sdk() {
    let disk = Disk::new(&["P/AMD/ROCm/5.7/bin/hipcc.exe", "P/AMD/ROCm/6.4/bin/hipcc.exe"]);
    for name in ["bin/clang++.exe", "bin/amdhip64_6.dll", "lib/amdhip64.lib"] {
        disk.write(&format!("P/AMD/ROCm/6.4/{name}"), "");
    }
    let (rocm, root) = (disk.rocm(&[("ProgramFiles", "P")]), disk.root.join("P/AMD/ROCm/6.4"));
    assert_eq!(rocm.version, Some(Version::new(6, 4)));
    assert_eq!(rocm.compiler().unwrap().path, root.join("bin/clang++.exe"));
    assert_eq!((rocm.lib(), rocm.runtime_folders()), (root.join("lib"), vec![root.join("bin")]));
}

#[test]
fn wheels_spread_their_libraries_until_the_development_package_is_unpacked() {
    let disk = Disk::new(&[
        "v/bin/rocm-sdk",
        "v/Lib/site-packages/_rocm_sdk_core/lib/libamdhip64.so.7",
        "v/Lib/site-packages/_rocm_sdk_core/lib/llvm/bin/amdclang++",
        "v/Lib/site-packages/_rocm_sdk_libraries_gfx1151/lib/librocblas.so.5",
    ]);
    disk.write(
        "v/Lib/site-packages/_rocm_sdk_core/share/hip/version",
        "HIP_VERSION_MAJOR=7\r\nHIP_VERSION_MINOR=1\r\n",
    );
    let core = disk.rocm(&[("PATH", "v/bin")]);
    assert_eq!((core.version, core.runtime_folders().len()), (Some(Version::new(7, 1)), 2));
    assert_eq!(core.compiler().unwrap().kind, CompilerKind::Clang);
    disk.write("v/Lib/site-packages/_rocm_sdk_devel/bin/hipcc", "");
    assert!(disk.rocm(&[("PATH", "v/bin")]).root.as_path().ends_with("_rocm_sdk_devel"));
}

#[test]
fn a_distribution_has_hipcc_and_a_library_folder_of_its_own() {
    let disk = Disk::new(&["usr/bin/hipcc", "usr/bin/clang++", "usr/lib/x86_64-linux-gnu/libamdhip64.so.5"]);
    disk.write("usr/include/hip/hip_version.h", "#define HIP_VERSION_MAJOR 5\n#define HIP_VERSION_MINOR 7\n");
    let rocm = disk.rocm(&[]);
    assert_eq!((rocm.version, rocm.compiler().unwrap().kind), (Some(Version::new(5, 7)), CompilerKind::Hipcc));
    assert!(rocm.lib().ends_with("x86_64-linux-gnu"));
}

#[cfg(unix)]
#[test]
fn a_compiler_linked_into_path_leads_to_its_root() {
    let disk = Disk::new(&["sdk/lib/llvm/bin/amdllvm", "sdk/include/hip/hip_runtime.h", "links/bin/other"]);
    std::os::unix::fs::symlink("../../sdk/lib/llvm/bin/amdllvm", disk.root.join("links/bin/amdclang++")).unwrap();
    assert_eq!(disk.rocm(&[("PATH", "links/bin")]).root.as_path(), disk.root.join("sdk"));
}

#[test]
fn a_distributions_clang_is_found_with_its_device_libraries() {
    let layouts = [
        // Debian and Ubuntu, beside a newer LLVM that is not ROCm's.
        ("lib/llvm-17/bin/clang++", "lib/llvm-17/lib/clang/17/amdgcn/bitcode"),
        // Fedora 42 and later, and before.
        ("lib64/rocm/llvm/bin/amdclang++", "lib64/rocm/llvm/lib/clang/20/amdgcn/bitcode"),
        ("lib64/rocm/llvm/bin/clang++", "lib64/rocm/llvm/lib/clang/20/lib/amdgcn/bitcode"),
        ("bin/hipcc", "lib/clang/18/amdgcn/bitcode"),
        // Debian 12, Gentoo and AMD's wheels.
        ("bin/hipcc", "lib/x86_64-linux-gnu/amdgcn/bitcode"),
        ("bin/hipcc", "lib/amdgcn/bitcode"),
        ("lib/llvm/bin/amdclang++", "lib/llvm/amdgcn/bitcode"),
    ];
    for (compiler, libraries) in layouts {
        let disk =
            Disk::new(&["usr/bin/hipcc", "usr/lib/llvm-23/bin/clang++", "usr/lib/llvm-23/lib/clang/23/include/a"]);
        disk.write(&format!("usr/{compiler}"), "");
        disk.write(&format!("usr/{libraries}/ocml.bc"), "");
        let (rocm, usr) = (disk.rocm(&[]), disk.root.join("usr"));
        assert_eq!(rocm.compiler().unwrap().path, usr.join(compiler));
        assert_eq!(rocm.device_libs_elsewhere(), Some(usr.join(libraries)));
    }
}

#[test]
fn rocm_and_hip_are_numbered_apart_from_rocm_10() {
    for (hip, stated, rocm) in [
        ((7, 14), "", "7.14"),
        ((7, 1), "7.9.0", "7.1"),
        ((7, 15), "", "10.0"),
        ((7, 16), "", "10.1"),
        ((8, 0), "11.2.0", "11.2"),
    ] {
        let disk = Disk::new(&[]);
        let header = format!("#define HIP_VERSION_MAJOR {}\n#define HIP_VERSION_MINOR {}\n", hip.0, hip.1);
        disk.write("opt/rocm/include/hip/hip_version.h", &header);
        disk.write("opt/rocm/.info/version", stated);
        let found = disk.rocm(&[]);
        assert_eq!((found.version, found.hip_version), (rocm.parse().ok(), Some(Version::new(hip.0, hip.1))));
    }
}
