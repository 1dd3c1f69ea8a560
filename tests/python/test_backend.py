"""`build-backend = "hipify_rs.backend"`"""

import sys
import zipfile

import pytest
from python_support import module

HEAD = """
[build-system]
requires = ["hipify-rs"]
build-backend = "hipify_rs.backend"
[project]
name = "p"
version = "1"
[tool.setuptools]
packages = []
"""
TABLE = "[[tool.hipify-rs.extension]]\n"


def test_the_example_builds_from_its_sdist_and_loads(shell, tmp_path):
    shell.example("pyproject")
    shell.commit()
    shell.run(sys.executable, "-m", "build")
    assert shell.changes() == ""
    zipfile.ZipFile(next(shell.path.glob("dist/*-linux_*.whl"))).extractall(tmp_path / "site")
    program = "import warpsum\ntry: print(warpsum.warp_sum())\nexcept RuntimeError as error: print(error)"
    assert shell.execute(program, cwd="../site").strip() in ["496", "hipErrorNoDevice"]


def test_an_editable_install_takes_the_keys(shell, tmp_path):
    keys = """name = "m"\nsources = ["c/**/*.cpp"]\ninclude-dirs = ["i"]\ndefines = ["A=100", "B"]
        host-flags = ["-DC=20"]\npy-limited-api = true"""
    source = "#include <d.h>\n" + module("m", "A + B + C + D")
    shell.write({"pyproject.toml": HEAD + TABLE + keys, "c/deep/m.cpp": source, "i/d.h": "#define D 3000\n"})
    shell.make_venv(tmp_path / "venv").pip("install", "-e", ".")
    assert shell.execute("import m; print(m.value, m.__file__[-9:])", cwd="..") == "3121 m.abi3.so\n"


def test_a_glob_above_the_project_holds_in_the_sdist(shell, tmp_path):
    shell.write({"python/pyproject.toml": HEAD + TABLE + 'name = "m"\nsources = ["../c/*.cpp"]'})
    shell.write({"c/m.cpp": '#include "n.h"\n' + module("m", "N"), "c/n.h": "#define N 5\n"})
    shell.run(sys.executable, "-m", "build", cwd="python")
    zipfile.ZipFile(next(shell.path.glob("python/dist/*.whl"))).extractall(tmp_path / "site")
    assert shell.execute("import m; print(m.value)", cwd="../site") == "5\n"


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("", "no extension is declared"),
        (TABLE + 'name = "m"', "`sources` is missing"),
        (TABLE + 'name = "m"\nsources = "k.cu"', "`sources` is not a list of strings"),
        (TABLE + 'name = "m"\nsources = ["*.cu"]', "no file matches `*.cu`"),
        (TABLE + 'name = "m"\nnvcc_flags = []', "unknown key `nvcc_flags`"),
        ("[tool.hipify-rs]\ntorch = true\n" + TABLE, "--no-build-isolation"),
    ],
)
def test_mistakes_are_named(shell, table, expected):
    shell.write({"pyproject.toml": HEAD + table})
    output = shell.execute("from hipify_rs import backend; backend.build_wheel('dist')", code=1)
    assert expected in output and "pyproject.toml" in output and "Traceback" not in output
