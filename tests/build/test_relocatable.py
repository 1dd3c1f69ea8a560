"""Device code that is linked apart reaches the program, under both of clang's offload drivers."""

import re
from pathlib import Path

import pytest

RUNTIME = Path(__file__).with_name("recording_runtime.cpp")
SOURCES = {
    "a.cu": "extern __device__ int shared;\n__device__ int twice(int);\n"
    "__global__ void first(int* p) { *p = twice(shared); }\n"
    "static __global__ void hidden() {}\nvoid use_a() { hidden<<<1, 1>>>(); }\n",
    "b.cu": "__device__ int shared;\n__device__ int twice(int x) { return 2 * x; }\nvoid use_b() {}\n",
    "other.cu": "__global__ void second() {}\nvoid use_other() {}\n",
    "main.cpp": "void use_a(), use_b();\nint main(int count, char**) { if (count > 9) use_a(), use_b(); }\n",
}
NAMES = {"first", "hidden", "shared"}


@pytest.fixture(params=["ROCM_PATH", "ROCM6_PATH", "CLANG23_PATH"])
def folder(project, request):
    project.use(request.param)
    for name, text in SOURCES.items():
        project.write(name, text)
    project.run("g++", "-Wall", "-Wextra", "-Werror", "-c", "main.cpp", RUNTIME)
    return project


def registered(folder, program="./p"):
    """The names that are registered with each linked piece of code."""
    pieces = {}
    for line in folder.start(program).splitlines():
        name, verdict, code = line.split()
        assert verdict == "held", line
        pieces.setdefault(code, []).append(re.search("first|second|hidden|shared", name)[0])
    assert all(len(names) == len(set(names)) for names in pieces.values())
    return sorted(map(set, pieces.values()), key=len)


def link(folder, *inputs, **options):
    return folder.run("g++", "main.o", *inputs, "recording_runtime.o", "-Wl,--gc-sections", "-o", "p", **options)


def test_a_device_link_serves_any_linker(folder):
    folder.hipify("nvcc", "-dc", "a.cu", "b.cu", "-arch=gfx90a", "-arch=gfx1100")
    assert "undefined" in link(folder, "a.o", "b.o", code=1)

    folder.hipify("nvcc", "-dlink", "a.o", "b.o", "-o", "device.o")
    link(folder, "a.o", "b.o", "device.o")
    assert registered(folder) == [NAMES]
    assert all(arch in (folder.path / "p").read_bytes() for arch in (b"--gfx90a", b"--gfx1100"))

    # Nothing but the objects leads a linker to the device link in an archive.
    folder.run("ar", "rcs", "liball.a", "a.o", "b.o", "device.o")
    link(folder, "liball.a")
    assert registered(folder) == [NAMES]

    folder.hipify("nvcc", "main.o", "a.o", "b.o", "device.o", "recording_runtime.o", "-o", "p")
    assert registered(folder) == [NAMES]


def test_nvcc_links_what_no_device_link_has(folder):
    folder.hipify("nvcc", "-dc", "a.cu", "b.cu")
    folder.hipify("nvcc", "-lib", "a.o", "b.o", "-o", "libk.a")
    for inputs in (["-L.", "-lk"], ["-L.", "-l:libk.a"], ["-lk"], ["-rdc=true", "a.cu", "b.o"]):
        folder.hipify("nvcc", "main.o", *inputs, "recording_runtime.o", "-o", "p", LIBRARY_PATH=str(folder.path))
        assert registered(folder) == [NAMES]

    folder.hipify("nvcc", "-r", "a.o", "b.o", "-o", "joined.o")
    link(folder, "joined.o")
    assert registered(folder) == [NAMES]
    assert "twice" in folder.hipify("nvcc", "-dlink", "a.o", "-o", "device.o", code=1)
    assert not (folder.path / "device.o").exists()


@pytest.mark.parametrize("folder", ["CLANG23_PATH"], indirect=True)
def test_each_device_link_registers_its_own_kernels(folder):
    folder.hipify("nvcc", "-dc", "a.cu", "b.cu")
    # This object is not ours, and bears no mark.
    clang = [f"{folder.env['ROCM_PATH']}/bin/amdclang++", "-x", "hip", "-include", "hip/hip_runtime.h"]
    folder.run(*clang, "--offload-arch=gfx90a", "-fgpu-rdc", "-fPIC", "-c", "other.cu")
    folder.hipify("nvcc", "-dlink", "a.o", "b.o", "-o", "one.o")
    folder.hipify("nvcc", "-dlink", "other.o", "-o", "two.o")
    link(folder, "a.o", "b.o", "other.o", "one.o", "two.o")
    assert registered(folder) == [{"second"}, NAMES]
    folder.hipify("nvcc", "main.o", "a.o", "b.o", "other.o", "one.o", "recording_runtime.o", "-o", "p")
    assert registered(folder) == [{"second"}, NAMES]
    assert "device_link" in link(folder, "a.o", "b.o", "other.o", "two.o", code=1)

    folder.run("ar", "rcsT", "libthin.a", "a.o", "b.o")
    folder.hipify("nvcc", "main.o", "libthin.a", "recording_runtime.o", "-o", "p")
    assert registered(folder) == [NAMES]

    # The device link is now stale.
    folder.write("b.cu", SOURCES["b.cu"] + "__global__ void newer() {}\n")
    folder.hipify("nvcc", "-dc", "a.cu", "b.cu")
    assert "device_link" in folder.hipify("nvcc", "main.o", "a.o", "b.o", "one.o", "recording_runtime.o", code=1)


@pytest.mark.parametrize("folder", ["CLANG23_PATH"], indirect=True)
def test_the_objects_say_which_driver_links_them(folder):
    folder.hipify("nvcc", "-dc", "a.cu", "b.cu", "-Xhip", "--no-offload-new-driver")
    folder.hipify("nvcc", "-dlink", "a.o", "b.o", "-o", "device.o")
    link(folder, "a.o", "b.o", "device.o")
    assert registered(folder) == [NAMES]
    folder.hipify("nvcc", "main.o", "a.o", "b.o", "recording_runtime.o", "-o", "p")
    assert registered(folder) == [NAMES]
    folder.hipify("nvcc", "-dc", "b.cu")
    assert "both of clang's offload drivers" in folder.hipify("nvcc", "-dlink", "a.o", "b.o", code=2)


def test_a_build_links_the_code_of_an_archive_for_its_own_gpus(folder):
    folder.write(
        "hipify.toml",
        """output = "out"
        [[target]]
        link = "libk.a"
        sources = ["a.cu", "b.cu"]
        nvcc-flags = ["-rdc=true", "-arch=gfx1100"]
        [[target]]
        link = "p"
        sources = ["main.cpp"]
        objects = ["recording_runtime.o"]
        needs = ["libk.a"]
        """,
    )
    folder.hipify("build")
    assert registered(folder, "out/p") == [NAMES]
