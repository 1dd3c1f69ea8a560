"""`doctor --kernels` against the compiler's own report, on every kind of file, and on damaged ones."""

import os
import random
import re
from pathlib import Path

import pytest
from stubs import BIN, doctor, problem, run

CLANG = Path(os.environ["ROCM_PATH"], "bin/amdclang++")
HIP = ["-x", "hip", "-nogpuinc", "-nogpulib", "-fno-hip-new-launch-api", "-O2"]
PRELUDE = """
extern "C" int hipLaunchKernel(...), hipConfigureCall(...);
#define KERNEL(threads) __attribute__((global, amdgpu_flat_work_group_size(1, threads)))
"""
# It holds `count` values at once.
HUNGRY = """
template <int count, int threads> KERNEL(threads) void hungry(volatile float* p) {
    float all[count];
    _Pragma("unroll") for (int i = 0; i < count; i++) all[i] = p[i];
    _Pragma("unroll") for (int i = 0; i < count; i++) p[i] = all[i];
}
template __attribute__((global)) void hungry<200, 1024>(volatile float*);
template __attribute__((global)) void hungry<300, 256>(volatile float*);
"""
FIELDS = {
    "TotalSGPRs": "scalar_registers",
    "VGPRs": "vector_registers",
    "AGPRs": "accumulator_registers",
    "ScratchSize [bytes/lane]": "scratch_bytes",
    "Occupancy [waves/SIMD]": "occupancy",
    "SGPRs Spill": "scalar_spills",
    "VGPRs Spill": "vector_spills",
    "LDS Size [bytes/block]": "shared_bytes",
}
GPUS = ["gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1201"]
OTHERS = ["gfx906", "gfx908", "gfx1010", "gfx1101", "gfx1102", "gfx1103", "gfx1150", "gfx1151", "gfx1152", "gfx1200"]


def varied_kernels():
    """Kernels that registers of each kind, shared memory and the block's size limit in turn."""
    cases = [(256, f"v{last}", 4) for last in range(7, 256, 12)]
    cases += [(256, f"s{last}", 4) for last in (70, 78, 86, 94)]
    sizes = (4, 2000, 5000, 13000, 22000, 40000, 65536)
    cases += [(threads, "v3", size) for threads in (32, 64, 96, 192, 448, 1024) for size in sizes]
    body = 'asm volatile("" ::: "{}"); static volatile __attribute__((shared)) char s[{}]; s[at] = 1;'
    return "".join(
        f"KERNEL({threads}) void k{number}(int at) {{ {body.format(register, size)} }}\n"
        for number, (threads, register, size) in enumerate(cases)
    )


def build(folder, name, *flags, source=HUNGRY):
    (folder / "k.hip").write_text(PRELUDE + source)
    return run(CLANG, *HIP, *flags, "-c", folder / "k.hip", "-o", folder / name).stderr


@pytest.mark.parametrize(
    ("gpu", "flags"),
    [*((gpu, []) for gpu in GPUS + OTHERS), ("gfx1100", ["-mcumode"]), ("gfx1100", ["-mwavefrontsize64"])],
)
def test_every_figure_is_the_compilers(gpu, flags, tmp_path):
    flags = [*flags, f"--offload-arch={gpu}", "--cuda-device-only", "-Rpass-analysis=kernel-resource-usage"]
    remarks = build(tmp_path, "k.co", *flags, source=HUNGRY + varied_kernels())
    expected = {}
    for key, value in re.findall(r"remark: +([^:]+): (\S+)", remarks):
        if key == "Function Name":
            figures = expected[value] = {"accumulator_registers": 0}
        elif key in FIELDS:
            figures[FIELDS[key]] = int(value)
    if gpu == "gfx908":
        # Its metadata has only the larger of the two.
        for it in expected.values():
            it["vector_registers"] = max(it["vector_registers"], it["accumulator_registers"])
    kernels = doctor("--kernels", tmp_path / "k.co", status=0)["kernels"]
    assert {it["symbol"]: {field: it[field] for field in FIELDS.values()} for it in kernels} == expected
    assert len({it["occupancy"] for it in kernels}) > 5


def test_only_a_kernel_that_a_bound_would_help_gets_advice(tmp_path):
    bounded = "template __attribute__((global)) void hungry<300, 512>(volatile float*);"
    build(tmp_path, "k.o", "--offload-arch=gfx942,gfx1100", source=HUNGRY + bounded + "KERNEL(1024) void small() {}")
    file = doctor("--kernels", tmp_path / "k.o", status=0)
    worst = max(it["vector_spills"] for it in file["kernels"] if it["name"] == "hungry<200, 1024>")
    assert problem(file, "spills")["message"].startswith(f"hungry is built for 1024 threads, and spills up to {worst} ")
    assert "__launch_bounds__(N)" in problem(file, "spills")["fix"]
    text = run(BIN, "doctor", tmp_path / "k.o", "--kernels").stdout
    assert re.search(r"kernel on gfx942\n +128 +0 .* 1024 +4/8  hungry<200, 1024>\n", text), text
    assert "kernels" not in doctor(BIN)


def test_every_kind_of_file_gives_the_same_kernels(tmp_path):
    both = "--offload-arch=gfx90a:xnack-,gfx1100"
    windows = "--target=x86_64-pc-windows-msvc"
    build(tmp_path, "k.o", both, "-fPIC")
    build(tmp_path, "packed.o", both, "-fPIC", "--offload-compress")
    build(tmp_path, "k.fatbin", both, "--cuda-device-only")
    build(tmp_path, "k.obj", both, windows)
    build(tmp_path, "other.o", both, "-fPIC", "--offload-compress", source='extern "C" KERNEL(64) void other() {}')
    build(tmp_path, "k.co", "--offload-arch=gfx1100", "--cuda-device-only", "--no-gpu-bundle-output")
    run("cc", "-shared", "-s", "-o", "k.so", "other.o", "packed.o", cwd=tmp_path)
    run("ar", "rc", "k.a", "other.o", "k.hip", "k.o", cwd=tmp_path)
    link = [windows, "-fuse-ld=lld", "-nostdlib", "-shared", "-Wl,-noentry,-force:unresolved"]
    run(CLANG, *link, "k.obj", "-o", "k.dll", cwd=tmp_path)

    def kernels(name):
        return doctor("--kernels", tmp_path / name, status=0)["kernels"]

    expected = kernels("k.o")
    assert [(it["architecture"], it["name"], it["max_threads"]) for it in expected] == [
        (gpu, f"hungry<{count}, {threads}>", threads)
        for gpu in ("gfx1100", "gfx90a:xnack-")
        for count, threads in ((200, 1024), (300, 256))
    ]
    for name in "packed.o", "k.fatbin", "k.obj", "k.dll":
        assert kernels(name) == expected, name
    for name in "k.so", "k.a":
        assert [it for it in kernels(name) if it not in expected] == kernels("other.o"), name
        assert len(kernels(name)) == 6
    assert kernels("k.co") == expected[:2]
    assert doctor("--kernels", BIN, status=0)["kernels"] == []


@pytest.mark.parametrize("driver", ["--no-offload-new-driver", "--offload-new-driver"])
def test_relocatable_code_has_no_registers_yet(driver, tmp_path):
    build(tmp_path, "k.o", "--offload-arch=gfx942", "-fgpu-rdc", driver)
    assert "link relocatable device code" in run(BIN, "doctor", "--kernels", tmp_path / "k.o", status=2).stderr


@pytest.mark.parametrize(
    "flags",
    [
        [],
        ["--cuda-device-only"],
        ["--cuda-device-only", "--offload-compress"],
        ["--cuda-device-only", "--no-gpu-bundle-output"],
    ],
)
def test_a_damaged_file_is_an_error_and_no_crash(flags, tmp_path):
    build(tmp_path, "k.o", "--offload-arch=gfx942", *flags, source="KERNEL(64) void k() {}")
    whole, bad, chance = (tmp_path / "k.o").read_bytes(), tmp_path / "bad.o", random.Random(1)
    for length in 0, 3, 30, 100, len(whole) // 2, len(whole) - 10:
        bad.write_bytes(whole[:length])
        assert run(BIN, "doctor", "--kernels", bad, status=2).stderr.startswith(f"error: cannot read {bad}: "), length
    filled = [at for at, byte in enumerate(whole) if byte]
    for _ in range(100):
        changed = bytearray(whole)
        for at in chance.sample(filled, 4):
            changed[at] = chance.choice([0, 0xFF, chance.randrange(256)])
        bad.write_bytes(changed)
        done = run(BIN, "doctor", "--kernels", bad, status=None)
        assert done.returncode in (0, 2) and "panic" not in done.stderr, done.stderr
