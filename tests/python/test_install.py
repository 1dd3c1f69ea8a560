"""Each way to install hipify-rs gives the program and the package."""

import sys

import pytest
from python_support import ROOT, Shell


def does_the_main_job(shell):
    shell.write({"src/k.cu": "cudaError_t status;\n"})
    shell.run(shell.python.with_name("hipify-rs"), "src", "-o", "out")
    assert "hipError_t status;" in shell.read("out/k.hip")
    assert shell.execute("import hipify_rs; print(hipify_rs.find_binary())").strip() == str(
        shell.python.with_name("hipify-rs")
    )
    assert "hipError_t status;" in shell.run(shell.python, "-m", "hipify_rs", "src/k.cu")
    assert (shell.python.parent.parent / "share/cmake/HipifyRs/HipifyRsConfig.cmake").is_file()
    assert list(shell.python.parent.parent.glob("lib/*/site-packages/hipify_rs/py.typed"))


def test_the_wheel(shell):
    does_the_main_job(shell)


@pytest.mark.slow
@pytest.mark.parametrize("source", ["sdist", "git"])
def test_from_source(tmp_path, source):
    shell = Shell(tmp_path).make_venv(tmp_path / "venv")
    if source == "sdist":
        shell.run(sys.executable, "-m", "maturin", "sdist", "-o", tmp_path, cwd=ROOT)
    requirement = f"git+{ROOT.as_uri()}" if source == "git" else next(tmp_path.glob("*.tar.gz"))
    shell.pip("install", requirement, "--config-settings=build-args=--profile=dev")
    does_the_main_job(shell)


def test_the_package_finds_its_own_program_and_not_that_of_the_environment(shell, package):
    found = shell.execute("import hipify_rs; print(hipify_rs.find_binary())", PYTHONPATH=str(package))
    assert found.strip() == str(package / "bin/hipify-rs")
    output = shell.run("python", "-m", "hipify_rs", code=2, HIPIFY_RS_BIN="gone")
    assert "HIPIFY_RS_BIN names gone" in output


def simulates_the_readmes_example(shell, program):
    (line,) = (line for line in (ROOT / "README.md").read_text().splitlines() if line.startswith("hipify-rs simulate"))
    shell.write({f"examples/reduce/src/{path.name}": path.read_text() for path in ROOT.glob("examples/reduce/src/*")})
    output = shell.run(program, *line.partition("#")[0].split()[1:], XDG_CACHE_HOME=str(shell.path / "cache"))
    assert output.count("500\n") == 2 and output.endswith("gfx1100 (32 lanes): passed\n")


def test_the_wheel_simulates(shell):
    simulates_the_readmes_example(shell, shell.python.with_name("hipify-rs"))


@pytest.mark.slow
def test_cargos_install_simulates(tmp_path):
    shell = Shell(tmp_path)
    shell.run("cargo", "install", "--locked", "--debug", "--path", ROOT, "--root", tmp_path / "installed")
    simulates_the_readmes_example(shell, tmp_path / "installed/bin/hipify-rs")
