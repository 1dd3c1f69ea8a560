"""The Windows binary against Wine's loader and cmd, and Windows Python.

Needs the environment of `scripts/toolchains/windows.sh DIR --python`, and HIPIFY_RS_EXE naming the Windows binary.
"""

import os
import subprocess
from pathlib import Path

import pytest
from stubs import run

pytestmark = pytest.mark.slow
PYTHON = r"C:\python\python.exe"


def wine(*command, cwd, path=r"C:\tools"):
    """The status and the output of a Windows program, with `path` in front of PATH."""
    env = {name: value for name, value in os.environ.items() if name.startswith(("WINE", "LC_", "HOME", "PATH"))}
    options = {"input": "", "capture_output": True, "text": True, "timeout": 120}
    done = subprocess.run(["wine", *command], cwd=cwd, env=env | {"WINEPATH": path}, **options)
    return done.returncode, done.stdout + done.stderr


def spelled(path):
    return "Z:" + str(path).replace("/", "\\")


def dll(path, code, *inputs):
    path.parent.mkdir(exist_ok=True)
    kind = [] if path.suffix == ".exe" else ["-shared"]
    run("x86_64-w64-mingw32-gcc", *kind, "-O2", "-s", "-o", path, "-x", "c", "-", "-x", "none", *inputs, input=code)
    return path


@pytest.fixture(scope="module")
def exe():
    return spelled(Path(os.environ["HIPIFY_RS_EXE"]).resolve())


@pytest.mark.parametrize("name", ["rocm", "a b&c (x86) ^ 100%OS%", "se;mi&colon"])
def test_cmd_applies_the_environment(name, exe, tmp_path):
    for file in "bin/amdhip64_6.dll", "bin/hipcc.exe":
        (tmp_path / name / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name / file).touch()
    status, script = wine(exe, "env", "--shell", "cmd", "--rocm-path", name, cwd=tmp_path)
    assert status == 0, script
    (tmp_path / "rocm.cmd").write_text(f"{script}@set PATH\n", newline="\r\n")
    folder = spelled(tmp_path / name / "bin")
    first = f'"{folder}"' if ";" in name else folder
    assert f"PATH={first};C:" in wine("cmd", "/c", "rocm.cmd", cwd=tmp_path)[1]


def test_run_loads_rocms_dll_and_not_the_one_ahead_of_it(exe, tmp_path):
    (tmp_path / "rocm/include/hip").mkdir(parents=True)
    (tmp_path / "rocm/include/hip/hip_runtime.h").touch()
    right = dll(tmp_path / "rocm/bin/amdhip64_6.dll", "int hip(void) { return 0; }")
    wrong = dll(tmp_path / "old/amdhip64_6.dll", "int hip(void) { return 9; }")
    dll(tmp_path / "app.exe", "int hip(void); int main(void) { return hip(); }", right)
    options = {"cwd": tmp_path, "path": f"{spelled(wrong.parent)};{spelled(right.parent)}"}
    assert wine("app.exe", **options)[0] == 9
    assert "fault[wrong-runtime]" in wine(exe, "doctor", "--rocm-path", "rocm", "app.exe", **options)[1]
    assert wine(exe, "run", "--rocm-path", "rocm", "--", ".\\app.exe", **options)[0] == 0


def test_python_ignores_path(exe, tmp_path):
    dep = dll(tmp_path / "deps/dep.dll", "void dep(void) {}")
    ext = dll(tmp_path / "pkg/ext.pyd", "void dep(void); void f(void) { dep(); }", dep)
    options = {"cwd": tmp_path, "path": spelled(dep.parent)}
    load = f"import importlib.machinery as m; m.ExtensionFileLoader('ext', {spelled(ext)!r}).load_module()"
    assert "DLL load failed" in wine(PYTHON, "-c", load, **options)[1]
    assert "Python ignores PATH" in wine(exe, "doctor", "pkg/ext.pyd", **options)[1]
    added = f"import os; os.add_dll_directory({spelled(dep.parent)!r}); {load}"
    assert "does not define module export function" in wine(PYTHON, "-c", added, **options)[1]
    assert wine(exe, "doctor", "pkg/ext.pyd", "--dll-directory", "deps", **options)[0] == 0


def test_a_plugin_finds_its_neighbour_once_that_is_preloaded(exe, tmp_path):
    neighbour = dll(tmp_path / "pkg/neighbour.dll", "void beside(void) {}")
    plugin = dll(tmp_path / "pkg/plugin.dll", "void beside(void); void f(void) { beside(); }", neighbour)
    opener = "#include <windows.h>\nint opens(const wchar_t *path) { return LoadLibraryW(path) != NULL; }\n"
    template = (Path(__file__).parents[2] / "src/runtime/preload_windows.c").read_text()
    constructor = template.replace("SECTION", ".hipify1").replace("NAMES", r'"neighbour.dll\0"')
    for code, loads in (opener, False), (opener + constructor, True):
        ext = dll(tmp_path / "pkg/ext.pyd", code)
        ask = f"import ctypes; print(ctypes.CDLL({spelled(ext)!r}).opens({spelled(plugin)!r}))"
        assert wine(PYTHON, "-c", ask, cwd=tmp_path) == (0, f"{loads:d}\n")
        assert wine(exe, "doctor", "pkg/ext.pyd", "--plugin", "pkg/plugin.dll", cwd=tmp_path)[0] == (not loads)
