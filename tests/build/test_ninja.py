"""What ninja alone does with a plan."""

BUILD = ["build", "src", "-o", "out", "--link", "libk.so"]


def test_ninja_follows_edits_new_files_and_the_config(recorded):
    def rebuilt():
        recorded.run("ninja", "-C", "out")
        assert "no work to do" in recorded.run("ninja", "-C", "out")
        return recorded.compiled()

    recorded.write("hipify.toml", "")
    recorded.write("flags.txt", "-DA")
    for name in ["a", "b"]:
        recorded.write(f"src/{name}.cu", "")
    recorded.hipify(*BUILD, "--", "-optf", "flags.txt")
    assert recorded.compiled() == ["a.hip", "b.hip"]
    assert rebuilt() == []
    recorded.write("src/a.cu", "cudaStream_t s;\n")
    assert rebuilt() == ["a.hip"]
    assert "hipStream_t s;" in (recorded.path / "out/a.hip").read_text()
    recorded.write("src/a.cu", "cudaStream_t s;\n")
    assert rebuilt() == []
    recorded.write("src/deep/c.cu", "")
    assert rebuilt() == ["c.hip"]
    recorded.write("hipify.toml", "[[build.file]]\nsources = ['src/b.cu']\ndefines = ['B']\n")
    assert rebuilt() == ["b.hip"]
    (recorded.path / "src/a.cu").unlink()
    recorded.run("ninja", "-C", "out")
    [link] = recorded.records()
    assert [arg for arg in link["args"] if arg.endswith(".o")] == [
        "_objects/libk.so/b.hip.o",
        "_objects/libk.so/deep/c.hip.o",
    ]
    recorded.write("flags.txt", "-DOTHER")
    assert rebuilt() == ["b.hip", "c.hip"]


def test_a_linked_folder_is_watched_and_its_host_files_follow_x_cu(recorded):
    recorded.write("src/a.cu", "")
    recorded.write("lib/b.cpp", "")
    (recorded.path / "src/linked").symlink_to("../lib")
    recorded.hipify(*BUILD, "--", "-x", "cu")
    assert "hip_runtime.h" in (recorded.path / "out/linked/b.cpp").read_text()
    recorded.write("lib/c.h", "cudaStream_t s;\n")
    recorded.run("ninja", "-C", "out")
    assert "hipStream_t s;" in (recorded.path / "out/linked/c.h").read_text()


def test_the_checkout_and_the_build_move_together(recorded):
    for name in ["src/a.cu", "src/b.cu"]:
        recorded.write(f"old/{name}", '#include "h.h"\n')
    recorded.write("old/include/h.h", "")
    recorded.hipify("build", "old/src", "-o", "old/out", "--link", "k", "--", f"-I{recorded.path}/old/include")
    recorded.records()
    (recorded.path / "deeper").mkdir()
    (recorded.path / "old").rename(recorded.path / "deeper/new")
    assert "no work to do" in recorded.run("ninja", "-C", "deeper/new/out")
    recorded.write("deeper/new/src/b.cu", '#include "h.h"\nint b;\n')
    recorded.run("ninja", "-C", "deeper/new/out")
    assert recorded.compiled() == ["b.hip"]


def test_long_command_lines_go_through_response_files(recorded):
    defines = [f'LONG{index}="{"$x y" * 250}"' for index in range(150)]
    recorded.write("src/k.cu", "")
    recorded.hipify(*BUILD, "--", *[f"-D{define}" for define in defines])
    assert [arg[2:] for arg in recorded.records()[0]["args"] if arg.startswith("-DLONG")] == defines
