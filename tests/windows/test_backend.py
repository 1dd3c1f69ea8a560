"""The wheel's Python side: `setup.py build_ext`, the build backend and `hipify_python`."""

import shutil
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hipify_rs import HipifyError, hipify_python

EXAMPLE = Path(__file__).parents[2] / "examples/setuptools"


def copy_example(place):
    shutil.copytree(EXAMPLE, place.real, dirs_exist_ok=True, ignore=shutil.ignore_patterns("build", "*.so", "*.egg*"))


def build(machine, cwd, *args):
    """What the compilers were given, and the extension."""
    machine.run(sys.executable, "setup.py", "build_ext", "--inplace", *args, cwd=cwd)
    (module,) = cwd.glob("saxpy/_C.*.pyd")
    return sorted(machine.records()), module.read_bytes()


def test_the_checkout_and_its_alias_build_the_same_extension(machine, drives):
    place = drives[0]
    copy_example(place)
    results = []
    for name in place.names[:2]:
        shutil.rmtree(place.real / "build", ignore_errors=True)
        results.append(build(machine, name))
    runs, module = results[0]
    assert len(runs) == 3
    assert any("/EXPORT:PyInit__C" in args for args in runs)
    assert b"hipGetDeviceCount" in module
    assert b"cudaGetDeviceCount" not in module
    assert results[1] == results[0]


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


def test_the_backend_builds_a_wheel_through_a_junction(machine, drives):
    place = drives[0]
    shutil.copytree(EXAMPLE.with_name("pyproject"), place.real, dirs_exist_ok=True)
    machine.run(sys.executable, "-c", "from hipify_rs import backend; backend.build_wheel('dist')", cwd=place.names[2])
    (wheel,) = place.real.glob("dist/*-win_amd64.whl")
    with zipfile.ZipFile(wheel) as files:
        (module,) = [name for name in files.namelist() if name.endswith(".pyd")]
        assert b"hip_runtime.h" in files.read(module)


def hipify(project, source):
    options = {"is_pytorch_extension": True, "hipify_extra_files_only": True, "show_progress": False}
    results = hipify_python.hipify(project, output_directory=project, extra_files=[source], **options)
    return Path(results[str(source)].hipified_path)


def test_hipify_python_takes_any_mix_of_names(drives):
    place = drives[0]
    place.write({"cuda/k.cu": '#include "../a.cuh"\n', "a.cuh": "cudaStream_t s;\n"})
    texts = set()
    for project in place.names:
        for name in place.names:
            translation = hipify(project, name / "cuda/k.cu")
            assert translation.resolve() == place.real / "hip/k.hip"
            texts.add(translation.read_text())
            translation.unlink()
    (text,) = texts
    assert '#include "../a_hip.cuh"' in text


def test_hipify_python_waits_for_a_held_file_and_then_reports_it(drives):
    place = drives[0]
    place.write({"k.cu": "cudaStream_t first;\n"})
    translation = hipify(place.real, place.real / "k.cu")
    place.write({"k.cu": "cudaStream_t second;\n"})
    with translation.open() as held:
        with pytest.raises(HipifyError, match=r"cannot write .*k\.hip"):
            hipify(place.real, place.real / "k.cu")
        assert "first" in held.read()
        with ThreadPoolExecutor() as pool:
            again = pool.submit(hipify, place.real, place.real / "k.cu")
            while not again.done() and not any(place.real.glob(".hipify-*")):
                time.sleep(0.01)
            # The new file is ready, so the first tries to put it in place fail.
            time.sleep(0.05)
            held.close()
        assert "second" in again.result().read_text()
