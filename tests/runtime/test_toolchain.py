"""doctor on what real compilers make, and on the real toolchain."""

import os
from pathlib import Path

import pytest
from stubs import BIN, doctor, link, problem, report, run

ROCM = Path(os.environ["ROCM6_PATH"])
CLANG = ROCM / "bin/amdclang++"
KERNEL = 'extern "C" int hipLaunchKernel(...), hipConfigureCall(...); __attribute__((global)) void NAME() {}'


def test_the_machine():
    env = {"ROCM_PATH": ROCM, "VIRTUAL_ENV": os.environ["TORCH_VENV"]}
    machine = report(env=env, status=1)["machine"]
    # This is ROCm 6, and the torch is one for ROCm 7.
    assert [it["code"] for it in machine["problems"] if it["severity"] == "fault"] == ["torch-version"]
    assert machine["rocm"]["path"] == str(ROCM.resolve())
    assert "clang version" in machine["compiler"]["version"]
    assert machine["ninja"]["version"] == run("ninja", "--version").stdout.strip()
    assert "for HIP" in machine["torch"]["version"]


@pytest.mark.parametrize(
    ("hip", "cuda", "code", "severity"),
    [
        ("'5.7.1'", "None", "torch-version", "fault"),
        ("'6.0.1'", "None", "torch-version", "warning"),
        ("None", "'12.4'", "torch-backend", "warning"),
    ],
)
def test_a_torch_that_does_not_match(hip, cuda, code, severity, tmp_path):
    (tmp_path / "torch").mkdir()
    (tmp_path / "torch/__init__.py").touch()
    (tmp_path / "torch/version.py").write_text(f"__version__ = '2.4.0'\ncuda = {cuda}\nhip: Optional[str] = {hip}\n")
    machine = report(env={"ROCM_PATH": ROCM, "PYTHONPATH": tmp_path})["machine"]
    assert problem(machine, code)["severity"] == severity


@pytest.mark.parametrize("packing", [[], ["--offload-compress"]])
def test_the_architectures_of_every_source(packing, tmp_path):
    for name, targets in ("a", "gfx90a:xnack-,gfx942"), ("b", "gfx1100"):
        flags = ["-x", "hip", "-nogpuinc", "-nogpulib", f"--offload-arch={targets}", *packing, "-fPIC", "-c"]
        (tmp_path / "k.hip").write_text("#include <stddef.h>\n" + KERNEL.replace("NAME", name))
        run(CLANG, *flags, "-fno-hip-new-launch-api", tmp_path / "k.hip", "-o", tmp_path / f"{name}.o")
    run("cc", "-shared", "-s", "-o", tmp_path / "k.so", tmp_path / "a.o", tmp_path / "b.o")
    assert (b"CCOB" in (tmp_path / "k.so").read_bytes()) == bool(packing)
    assert doctor(tmp_path / "k.so")["architectures"] == ["gfx1100", "gfx90a:xnack-", "gfx942"]


def test_a_windows_linkers_imports_and_delayed_imports(tmp_path):
    def dll(name, code, *flags):
        (tmp_path / "it.c").write_text(code)
        target = ["--target=x86_64-pc-windows-msvc", "-fuse-ld=lld", "-nostdlib", "-shared", "-Wl,-noentry"]
        run(CLANG, *target, "-x", "c", "it.c", "-x", "none", *flags, "-o", name, cwd=tmp_path)

    for name in "now", "later":
        dll(f"{name}.dll", f"__declspec(dllexport) void {name}(void) {{}}")
    code = "void now(void), later(void); void __delayLoadHelper2(void) {}"
    code += "__declspec(dllexport) void f(void) { now(); later(); }"
    dll("ext.pyd", code, "now.lib", "later.lib", "-Wl,-delayload:later.dll")
    (tmp_path / "later.dll").unlink()
    found = doctor(tmp_path / "ext.pyd", status=0)
    needs = [(need["name"], need["when"], need["status"]) for need in found["needs"]]
    assert needs == [("now.dll", "linked", "found"), ("later.dll", "delayed", "missing")]
    assert problem(found, "missing")["severity"] == "warning"


def test_a_program_with_no_runpath_gets_the_real_runtime_from_run(tmp_path):
    code = "int hipRuntimeGetVersion(int *); int main(void) { int v = 0; hipRuntimeGetVersion(&v); return !v; }"
    app = link(tmp_path / "app", code, f"-L{ROCM}/lib", "-lamdhip64")
    env = {"ROCM_PATH": ROCM}
    assert "libamdhip64.so" in run(app, env=env, status=127).stderr
    assert "hipify-rs run" in problem(doctor(app, env=env, status=1), "missing")["fix"]
    run(BIN, "run", "--", app, env=env)
    run(BIN, "run", "--", BIN, "doctor", app, env=env)
