"""`hipify_rs.setuptools`, with AMD's compiler."""

import sys
import tarfile
import zipfile

import pytest
from python_support import compiled, module

IMPORTS = "from setuptools import Extension, setup\nfrom hipify_rs.setuptools import BuildExtension, HipExtension\n"
PYPROJECT = '[build-system]\nrequires = ["hipify-rs"]\nbuild-backend = "setuptools.build_meta"\n'


def setup(extensions, before="", command="BuildExtension"):
    call = f"setup(name='p', version='1', packages=[], ext_modules=[{extensions}], cmdclass={{'build_ext': {command}}})"
    return f"{IMPORTS}{before}\n{call}\n"


def build(shell, **options):
    return shell.run("python", "setup.py", "build_ext", "--inplace", **options)


def value(shell, name, **options):
    return int(shell.execute(f"import {name}; print({name}.value)", **options))


def test_the_example_builds_from_its_sdist_in_isolation_and_loads(shell, tmp_path):
    shell.example("setuptools")
    shell.commit()
    shell.run(sys.executable, "-m", "build")
    assert shell.changes() == ""
    with tarfile.open(shell.path / "dist/saxpy-1.0.tar.gz") as sdist:
        names = {name.rpartition("/")[2] for name in sdist.getnames() if "/csrc/" in name}
    assert names == {"module.cpp", "saxpy.cu", "saxpy.h"}
    zipfile.ZipFile(next(shell.path.glob("dist/*.whl"))).extractall(tmp_path / "site")
    library = next(tmp_path.glob("site/saxpy/*.so"))
    assert f"runpath: [{shell.env['ROCM_PATH']}/lib]" in shell.run("readelf", "-d", library)
    assert b"amdhsa--gfx942" in library.read_bytes()
    assert shell.execute("import saxpy; print(saxpy.device_count())", cwd="../site").strip().isdigit()


def test_pip_installs_from_a_linked_checkout_and_then_rebuilds_only_what_changed(shell, tmp_path):
    shell.example("setuptools")
    shell.write({"csrc/private.cuh": ""})
    shell.append("csrc/saxpy.cu", '#include "private.cuh"\n')
    shell.commit()
    (tmp_path / "link").symlink_to(shell.path)
    install = ["install", "-v", "--upgrade", f"--target={tmp_path / 'site'}", tmp_path / "link"]
    output = shell.pip(*install, MAX_JOBS="1")
    assert compiled(output) == ["module.cpp", "saxpy.cu"] and "1 job at a time" in output
    shell.execute("import saxpy", cwd="../site")
    assert shell.changes() == ""
    assert compiled(build(shell, cwd="../link")) == []
    shell.append("csrc/private.cuh", "// edited\n")
    assert compiled(build(shell)) == ["saxpy.cu"]
    shell.execute("import saxpy")


def test_an_editable_install(shell, tmp_path):
    shell.write({"pyproject.toml": PYPROJECT, "setup.py": setup("HipExtension('m', ['m.cpp'])")})
    shell.write({"m.cpp": "#include <cuda_runtime_api.h>\n" + module("m", "cudaErrorInvalidValue")})
    shell.make_venv(tmp_path / "venv").pip("install", "-e", ".")
    assert value(shell, "m", cwd="..") == 1


def test_sources_above_setup_py_build_and_travel_in_the_sdist(shell, tmp_path):
    extension = "HipExtension('m', ['src/m.cpp', '../core/k.cpp'], extra_compile_args={'cxx': ['-I../include']})"
    shell.write(
        {
            ".gitignore": "build\ndist\n*.egg-info\n*.so\n",
            "include/code.h": "#include <cuda_runtime_api.h>\n#define CODE cudaErrorMemoryAllocation\n",
            "core/k.h": "int k();\n",
            "core/k.cpp": '#include "k.h"\n#include <code.h>\nint k() { return CODE; }\n',
            "python/src/m.cpp": '#include "../../core/k.h"\n' + module("m", "k()"),
            "python/setup.py": setup(extension),
            "python/pyproject.toml": PYPROJECT,
        }
    )
    shell.commit()
    build(shell, cwd="python")
    assert value(shell, "m", cwd="python") == 2
    shell.run(sys.executable, "-m", "build", cwd="python")
    assert shell.changes() == ""
    zipfile.ZipFile(next(shell.path.glob("python/dist/*.whl"))).extractall(tmp_path / "site")
    assert value(shell, "m", cwd="../site") == 2


def test_extensions_keep_their_own_headers_and_flags_and_share_the_projects_settings(shell):
    extensions = """
        HipExtension('a', ['a.cpp'], include_dirs=['one'], define_macros=[('MORE', '10')]),
        HipExtension('b', ['b.cpp'], include_dirs=['two'], extra_compile_args=['-DMORE=20', '-Wall']),
        HipExtension('c', ['c.cpp'], include_dirs=['one'], extra_compile_args={'cxx': ['-DMORE=OLD_NAME']}),
        Extension('plain', ['plain.cpp']),
    """
    shell.write({f"{name}.cpp": "#include <n.h>\n" + module(name, "N + MORE") for name in "abc"})
    shell.write({"one/n.h": "#define N 1\n#define NEW_NAME 30\n", "two/n.h": "#define N 2\n"})
    shell.write({"setup.py": setup(extensions), "plain.cpp": module("plain", "7")})
    shell.write({"hipify.toml": 'map = "map.json"\n', "map.json": '{"custom_map": {"OLD_NAME": "NEW_NAME"}}'})
    assert build(shell).count("planned to compile") == 2
    assert [value(shell, name) for name in ["a", "b", "c", "plain"]] == [11, 22, 31, 7]
    shell.run("python", "setup.py", "sdist")
    with tarfile.open(shell.path / "dist/p-1.tar.gz") as sdist:
        assert {"p-1/hipify.toml", "p-1/map.json", "p-1/one/n.h", "p-1/two/n.h"} <= set(sdist.getnames())


def test_a_subclass_may_change_each_extension_before_its_turn(shell):
    subclass = """
class Mine(BuildExtension):
    def build_extension(self, ext):
        ext.define_macros.append(('N', ord(ext.name)))
        super().build_extension(ext)
"""
    shell.write({"setup.py": setup("HipExtension('a', ['a.cpp']), HipExtension('b', ['b.cpp'])", subclass, "Mine")})
    shell.write({f"{name}.cpp": module(name, "N") for name in "ab"})
    build(shell)
    assert [value(shell, name) for name in "ab"] == [97, 98]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("['bad.cpp']", "bad.cpp:2:"),
        ("['gone.cu']", "gone.cu"),
        ("['setup.py']", "setup.py is not CUDA"),
        ("['bad.cpp'], extra_compile_args={'nvcc': ['--fast']}", "--fast"),
    ],
)
def test_a_failure_ends_with_its_diagnostic(shell, arguments, expected):
    shell.write({"setup.py": setup(f"HipExtension('m', {arguments})"), "bad.cpp": "int\nx = undeclared;\n"})
    output = shell.run("python", "setup.py", "-q", "build_ext", code=1)
    assert expected in output.partition("error: cannot build m: ")[2] and "Traceback" not in output


def test_an_optional_extension_may_fail(shell):
    shell.write({"setup.py": setup("HipExtension('m', ['gone.cu'], optional=True)")})
    assert 'building extension "m" failed' in build(shell)


def test_mistaken_arguments_are_named(shell):
    assert "sources must be a list" in shell.execute(IMPORTS + "HipExtension('m', 'k.cu')", code=1)
    program = IMPORTS + "HipExtension('m', ['k.cu'], extra_compile_args={'cuda': []})"
    assert "has the key 'cuda'" in shell.execute(program, code=1)


def test_a_simulated_extension_runs_and_goes_into_no_wheel_unasked(shell):
    kernel = """
        __managed__ int answer;
        __global__ void k() { atomicAdd(&answer, 1); }
        int count() { k<<<6, 7>>>(); cudaDeviceSynchronize(); return answer; }
    """
    shell.write({"k.cu": kernel, "m.cpp": "int count();" + module("m", "count()"), "pyproject.toml": PYPROJECT})
    shell.write({"setup.py": setup("HipExtension('m', ['m.cpp', 'k.cu'])")})
    shell.env["HIPIFY_RS_SIMULATE"] = "gfx942"
    build(shell)
    assert shell.run(shell.python, "-c", "import m; print(m.value)") == "42\n"
    wheel = ["wheel", "--no-deps", "--wheel-dir=dist", "."]
    assert "HIPIFY_RS_SIMULATE_WHEEL=1" in shell.pip(*wheel, code=1)
    shell.pip(*wheel, HIPIFY_RS_SIMULATE_WHEEL="1")
    assert "is simulated" in shell.run("hipify-rs", "doctor", *shell.path.glob("dist/*.whl"), code=1)
    shell.pip("install", "--target=site", "--editable", ".")
