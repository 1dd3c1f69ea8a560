"""The wheel's `setup.py build_ext`, on the example."""

import shutil
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples/setuptools"


def copy_example(place):
    shutil.copytree(EXAMPLE, place.real, dirs_exist_ok=True, ignore=shutil.ignore_patterns("build", "*.so", "*.egg*"))


def build(machine, cwd, *args):
    """What the compilers were given, and the extension."""
    machine.run(sys.executable, "setup.py", "build_ext", "--inplace", *args, cwd=cwd)
    (module,) = cwd.glob("saxpy/_C.*.pyd")
    return sorted(machine.records()), module.read_bytes()


def test_every_name_of_the_checkout_builds_the_same_extension(machine, drives):
    place = drives[0]
    copy_example(place)
    results = []
    for name in place.names:
        shutil.rmtree(place.real / "build", ignore_errors=True)
        results.append(build(machine, name))
    runs, module = results[0]
    assert len(runs) == 3
    assert any("/EXPORT:PyInit__C" in args for args in runs)
    assert b"hipGetDeviceCount" in module
    assert b"cudaGetDeviceCount" not in module
    assert results == [results[0]] * len(results)
    assert build(machine, place.names[1]) == ([], module)


def test_a_setup_script_that_resolves_its_paths(machine, drives):
    """Its working folder is on B:, and its sources are on C: and then on each other drive."""
    checkout = drives[0]
    copy_example(checkout)
    script = (checkout.real / "setup.py").read_text()
    for sources in drives:
        shutil.copytree(EXAMPLE / "csrc", sources.real / "far")
        resolved = (sources.names[-1] / "far").resolve().as_posix()
        checkout.write({"setup.py": script.replace('"csrc/', f'"{resolved}/')})
        shutil.rmtree(checkout.real / "build", ignore_errors=True)
        runs, module = build(machine, checkout.names[1])
        assert (len(runs), b"hipGetDeviceCount" in module) == (3, True)
        assert len(list((sources.real / "far").iterdir())) == len(list((EXAMPLE / "csrc").iterdir()))


def test_a_checkout_and_its_build_folder_on_two_drives(machine, drives):
    copy_example(drives[1])
    runs, _ = build(machine, drives[1].real, "--build-temp", drives[0].names[1] / "temp")
    assert len(runs) == 3
    assert len(list(drives[0].real.rglob("*.obj"))) == 2
    assert list(drives[1].real.rglob("*.obj")) == []
