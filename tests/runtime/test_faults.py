"""The real loader shows each fault, doctor names it, and the fix ends it."""

import random
import shutil
import sys

import pytest
from stubs import BIN, HIP, HSA, doctor, fake_rocm, link, problem, report, run

ASK_HIP = "#include <stdio.h>\nconst char *hip(void); int main(void) { puts(hip()); }"


@pytest.fixture(scope="module")
def rocm(tmp_path_factory):
    return fake_rocm(tmp_path_factory.mktemp("stub") / "rocm")


def opens(*libraries, **options):
    """What the real loader objects to when one process opens these."""
    code = "import ctypes, sys; [ctypes.CDLL(path) for path in sys.argv[1:]]"
    return run(sys.executable, "-c", code, *libraries, status=None, **options).stderr


def test_a_system_folder_ahead_of_rocm_loads_the_wrong_runtime(rocm, tmp_path):
    link(tmp_path / "system" / HSA, 'const char *hsa(void) { return "wrong"; }')
    app = link(tmp_path / "app", ASK_HIP, rocm / "lib" / HIP)
    env = {"ROCM_PATH": rocm, "LD_LIBRARY_PATH": f"{tmp_path}/system:{rocm}/lib"}
    assert run(app, env=env).stdout == "wrong\n"
    for found in doctor(app, env=env, status=1), report(env=env, status=1)["machine"]:
        message = problem(found, "wrong-runtime")["message"]
        assert message == f"{tmp_path}/system/{HSA} loads through LD_LIBRARY_PATH, instead of {rocm}/lib/{HSA}"

    assert run(BIN, "run", "--", app, env=env).stdout == "right\n"
    assert run("sh", "-c", 'eval "$("$0" env)"; "$1"', BIN, app, env=env).stdout == "right\n"
    run(BIN, "run", "--", BIN, "doctor", app, env=env)
    run(BIN, "run", "--", BIN, "doctor", env=env)


def test_another_hip_on_the_library_path_is_seen_without_a_file(rocm, tmp_path):
    other = fake_rocm(tmp_path / "other")
    machine = report(env={"ROCM_PATH": rocm, "LD_LIBRARY_PATH": other / "lib"}, status=1)["machine"]
    assert problem(machine, "wrong-runtime")["message"].startswith(f"{other}/lib/{HIP} loads")


def test_a_missing_library_lists_every_place_that_the_loader_tries(rocm, tmp_path):
    app = link(tmp_path / "app", ASK_HIP, rocm / "lib" / HIP, runpath="$ORIGIN/lib:/none/b")
    env = {"ROCM_PATH": rocm, "LD_LIBRARY_PATH": "/none/a"}
    trace = run(app, env=env | {"LD_DEBUG": "libs"}, status=127).stderr
    really = [line.split("trying file=")[1] for line in trace.splitlines() if "trying file=" in line]
    missing = problem(doctor(app, env=env, status=1), "missing")
    listed = [place.split(" [")[0] for place in missing["tried"] if "ld.so.cache" not in place]
    assert listed[:3] == [f"/none/a/{HIP}", f"{tmp_path}/lib/{HIP}", f"/none/b/{HIP}"]
    for_some_cpus = ("/glibc-hwcaps/", "/tls/", "/x86_64/", "/haswell/", "/avx512_1/")
    assert listed == [path for path in really if not any(part in path for part in for_some_cpus)]
    assert "hipify-rs run" in missing["fix"]


def test_a_runpath_does_not_pass_down_but_an_rpath_does(tmp_path):
    middle = link(tmp_path / "lib/libmiddle.so", "", link(tmp_path / "lib/libleaf.so"))
    top = link(tmp_path / "libtop.so", "", middle, runpath="$ORIGIN/lib")
    assert "libleaf.so: cannot open" in opens(top)
    fix = problem(doctor(top, status=1), "missing")["fix"]
    assert "RUNPATH serves only" in fix
    assert fix.endswith("link libmiddle.so with -Wl,-rpath,'$ORIGIN'")
    link(top, "", middle, rpath="$ORIGIN/lib")
    assert opens(top) == ""
    doctor(top, status=0)


def test_a_plugin_inherits_not_even_an_rpath(tmp_path):
    plugin = link(tmp_path / "libplugin.so", "", link(tmp_path / "libneighbour.so"))
    code = "#include <dlfcn.h>\n#include <stdio.h>\n__attribute__((constructor)) static void start(void)"
    code += '{ if (!dlopen("libplugin.so", RTLD_NOW)) fputs(dlerror(), stderr); }'
    host = link(tmp_path / "libhost.so", code, rpath="$ORIGIN")
    assert "libneighbour.so: cannot open" in opens(host)
    doctor(host, status=0)
    for name in plugin, plugin.name:
        assert problem(doctor(host, "--plugin", name, status=1), "plugin")["fix"].endswith(
            "`--preload libneighbour.so`"
        )


def test_two_runtimes_and_a_runtime_of_another_release(rocm, tmp_path):
    old = link(tmp_path / "old/libamdhip64.so.5")
    bundled = link(tmp_path / "old/libbundled.so", "", old, runpath="$ORIGIN")
    both = link(tmp_path / "libboth.so", "", rocm / "lib" / HIP, bundled, runpath=f"{rocm}/lib:$ORIGIN/old")
    message = problem(doctor(both, status=1), "two-runtimes")["message"]
    assert message.endswith(f"{rocm}/lib/{HIP} (for libboth.so) and {old} (for libbundled.so)")
    old.unlink()
    assert "another ROCm" in problem(doctor(bundled, "--rocm-path", rocm, status=1), "missing")["fix"]


def test_leftover_cuda(tmp_path):
    cublas = link(tmp_path / "libcublas.so.12", "", link(tmp_path / "libcublasLt.so.12"), runpath="$ORIGIN")
    code = '__attribute__((section(".nv_fatbin"))) const char image[] = "x";'
    found = doctor(link(tmp_path / "libext.so", code, cublas, runpath="$ORIGIN"), status=1)
    assert problem(found, "cuda-leftover")["message"].endswith("CUDA: libcublas.so.12, code for NVIDIA GPUs")


def test_a_library_that_is_too_old(tmp_path):
    def versioned(version):
        (tmp_path / "script").write_text(f"{version} {{ global: f; }};")
        return link(tmp_path / "libdep.so", "void f(void) {}", flags=[f"-Wl,--version-script={tmp_path}/script"])

    top = link(tmp_path / "libtop.so", "void f(void); void g(void) { f(); }", versioned("V_2"), runpath="$ORIGIN")
    doctor(top, status=0)
    versioned("V_1")
    assert "version `V_2' not found" in opens(top)
    assert "needs version V_2 of libdep.so" in problem(doctor(top, status=1), "symbol-version")["message"]


def test_an_undefined_symbol(tmp_path):
    code = "void cudaFree(void), Py_IncRef(void); __attribute__((weak)) void optional(void);"
    code += "void NAME(void) { cudaFree(); Py_IncRef(); optional(); }"
    module = link(tmp_path / "ext.so", code.replace("NAME", "PyInit_ext"))
    assert "undefined symbol: cudaFree" in opens(module)
    undefined = problem(doctor(module, status=1), "undefined-symbol")
    assert undefined["message"] == f"{module} uses cudaFree, which nothing defines"
    assert "CUDA's" in undefined["fix"]
    assert problem(doctor(link(tmp_path / "libplain.so", code), status=0), "undefined-symbol")["severity"] == "warning"


def test_a_module_gets_the_rpath_of_its_python(tmp_path):
    """As in conda, whose libraries therefore come before LD_LIBRARY_PATH."""
    python = tmp_path / "conda/bin/python"
    python.parent.mkdir(parents=True)
    shutil.copy(sys.executable, python)
    own = run("patchelf", "--print-rpath", python).stdout.strip()
    run("patchelf", "--force-rpath", "--set-rpath", f"$ORIGIN/../lib:{own or '/none'}", python)
    dep = link(tmp_path / "conda/lib/libdep.so")
    module = link(tmp_path / "ext.so", "void PyInit_ext(void) {}", link(tmp_path / "system/libdep.so"))
    env = {"VIRTUAL_ENV": tmp_path / "conda", "PYTHONHOME": sys.base_prefix, "LD_LIBRARY_PATH": tmp_path / "system"}
    code = f"import ctypes; ctypes.CDLL('{module}'); print(open('/proc/self/maps').read())"
    assert str(dep) in run(python, "-c", code, env=env).stdout
    first = doctor(module, env=env, status=0)["needs"][0]
    assert (first["path"], first["via"]) == (str(dep), "Python's RPATH")


def test_a_damaged_library_ends_the_search(tmp_path):
    top = link(tmp_path / "libtop.so", "", link(tmp_path / "good/libdep.so"), runpath="$ORIGIN:$ORIGIN/good")
    (tmp_path / "libdep.so").write_text("good/libdep.so")
    assert "file too short" in opens(top)
    assert problem(doctor(top, status=1), "missing")["fix"] == f"replace or remove {tmp_path}/libdep.so"


def test_no_damage_brings_a_crash(tmp_path):
    code = '#include <stdio.h>\n__attribute__((section(".hip_fatbin"))) char c[64] = "CCOB\\2\\0\\1";'
    whole = link(tmp_path / "lib.so", code + 'void f(void) { puts(""); }', runpath="$ORIGIN").read_bytes()
    used = [at for at, byte in enumerate(whole) if byte]
    statuses = set()
    for seed in range(200):
        rng, damaged = random.Random(seed), bytearray(whole)
        for at in rng.sample(used, 4):
            damaged[at : at + 8] = rng.choice([b"\xff" * 8, bytes(8), rng.randbytes(1) + damaged[at + 1 : at + 8]])
        (tmp_path / "damaged.so").write_bytes(damaged)
        statuses.add(run(BIN, "doctor", tmp_path / "damaged.so", status=None).returncode)
    assert statuses == {0, 1, 2}


def test_a_program_has_the_origin_of_its_real_place(tmp_path):
    app = link(tmp_path / "real/app", "int main(void) {}", link(tmp_path / "real/libdep.so"), runpath="$ORIGIN")
    (tmp_path / "link").symlink_to(app)
    run(tmp_path / "link")
    doctor(tmp_path / "link", status=0)


def test_torch_first(rocm, tmp_path):
    """An extension counts on torch's libraries being loaded, and so meets torch's own runtime."""
    lib = tmp_path / "site/torch/lib"
    c10 = link(lib / "libc10.so")
    link(lib / "libtorch_python.so", "", c10, link(lib / "libamdhip64.so.7"), runpath="$ORIGIN")
    (lib.parent / "__init__.py").write_text("raise SystemExit('imported')")
    env = {"PYTHONPATH": tmp_path / "site"}
    ext = link(tmp_path / "ext.so", "", c10)
    assert "import torch" in problem(doctor(ext, env=env, status=1), "missing")["fix"]
    assert opens(lib / "libtorch_python.so", ext) == ""
    doctor(ext, "--torch", env=env, status=0)
    link(ext, "", c10, rocm / "lib" / HIP, runpath=rocm / "lib")
    problem(doctor(ext, "--torch", env=env, status=1), "two-runtimes")


def test_a_wheel_is_read_as_if_installed(tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    (site,) = (tmp_path / "venv").glob("lib/python3*/site-packages")
    tree = tmp_path / "tree"
    bundled = link(tree / "pkg.libs/libbundled.so", "", link(tree / "pkg.libs/libinherited.so"))
    other = link(site / "other/libother.so")
    ext = "pkg-1.data/platlib/pkg/_C.so"
    link(tree / ext, "", bundled, other, rpath="$ORIGIN/../pkg.libs:$ORIGIN/../other")
    (tree / "pkg.libs/notes.txt").write_text("MZ is how this starts")
    wheel = shutil.move(shutil.make_archive(tmp_path / "pkg", "zip", tree), tmp_path / "pkg-1-py3-none-any.whl")
    env = {"VIRTUAL_ENV": tmp_path / "venv"}
    found = doctor(wheel, env=env, status=0)
    assert found["path"] == f"{wheel}/{ext}"
    assert [need["path"] for need in found["needs"][:2]] == [f"{wheel}/pkg.libs/libbundled.so", str(other)]
    other.unlink()
    assert "libother.so" in problem(doctor(wheel, env=env, status=1), "missing")["message"]
