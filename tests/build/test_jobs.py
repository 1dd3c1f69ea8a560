"""Pools and memory, seen by a compiler that records when it ran and what it held."""

BUILD = ["build", "src", "-o", "out", "--link", "libk.so"]
MIB = 1 << 20


def peak(records, weigh=lambda record: 1):
    """The greatest summed weight of the runs that were under way at one moment."""
    moments = [record["start"] for record in records]
    return max(sum(weigh(it) for it in records if it["start"] <= moment < it["end"]) for moment in moments)


def kernels(folder, count, text):
    for index in range(count):
        folder.write(f"src/k{index}.cu", f"// {text}\n")


def test_max_jobs_holds_under_a_wide_ninja(recorded):
    kernels(recorded, 6, "sleep 0.15")
    for index in range(3):
        recorded.write(f"src/host{index}.cpp", "// sleep 0.15\n")
    recorded.hipify("plan", *BUILD[1:], MAX_JOBS="2", CXX=recorded.env["ROCM_PATH"] + "/bin/amdclang++")
    # Planning again, in another environment, keeps the depth and the tools.
    recorded.write("src/new.cu", "// sleep 0.15\n")
    recorded.run("ninja", "-C", "out", "-j", "64", MAX_JOBS="9", ROCM_PATH="", PYTORCH_ROCM_ARCH="")
    records = recorded.records()
    assert (len(records), peak(records)) == (11, 2)


def test_the_summed_peak_stays_inside_the_budget(recorded):
    def resident(record):
        return record["resident"]

    kernels(recorded, 12, "allocate 40, sleep 0.02")
    machine = ["--cpus", "64", "--memory", "250M"]
    assert "1 job at a time: only 250 MiB allowed" in recorded.hipify(*BUILD, *machine)
    assert peak(recorded.records(), resident) < 250 * MIB

    kernels(recorded, 12, "allocate 40, sleep 0.5")
    assert "(measured); 64 would not fit" in recorded.hipify("plan", *BUILD[1:], *machine)
    recorded.run("ninja", "-C", "out", "-j", "64")
    records = recorded.records()
    assert peak(records) >= 3
    assert peak(records, resident) < 250 * MIB

    recorded.run("ninja", "-C", "out", "-t", "clean")
    plain = (recorded.path / "out/build.ninja").read_text().replace("  pool = jobs\n", "")
    recorded.write("out/plain.ninja", plain)
    recorded.run("ninja", "-C", "out", "-f", "plain.ninja", "-j", "64")
    assert peak(recorded.records(), resident) > 250 * MIB


def test_the_slowest_unit_starts_first_next_time(recorded):
    kernels(recorded, 3, "quick")
    recorded.write("src/z.cu", "// sleep 0.5\n")
    for first in ["k0.hip", "z.hip"]:
        recorded.hipify(*BUILD, "-j1")
        assert recorded.records()[0]["source"] == first
        recorded.run("ninja", "-C", "out", "-t", "clean")


def test_a_killed_compile_is_tried_again_with_fewer_beside_it(recorded):
    kernels(recorded, 4, "sleep 0.3, die above 1")
    said = recorded.hipify(*BUILD, "-j4")
    assert ".cu ran out of memory; trying again with 2 jobs at a time" in said
    assert (recorded.path / "out/libk.so").exists()


def test_a_compile_that_is_killed_alone_fails_with_the_cause(recorded):
    kernels(recorded, 1, "die above 0")
    said = recorded.hipify(*BUILD, "-j4", code=2)
    assert "src/k0.cu ran out of memory at" in said
    assert "with no other job beside it" in said
    assert recorded.compiled() == ["k0.hip"] * 2


def test_an_error_is_not_tried_again(recorded):
    kernels(recorded, 1, "fail")
    assert "src/k0.cu:1:1: error: as asked" in recorded.hipify(*BUILD, "-j4", code=1)
    assert recorded.compiled() == ["k0.hip"]
