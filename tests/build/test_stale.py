"""What makes a step run again besides a newer file, and what does not."""

import os

import pytest

BUILD = ["build", "src", "-o", "out", "-q", "--link", "l.so"]


@pytest.fixture(params=["build", "ninja"])
def again(request, preprocessed):
    """Builds with these flags, and gives a function that builds again and gives the library's words."""

    def start(*flags):
        def run():
            preprocessed.compiled()
            if request.param == "ninja":
                preprocessed.run("ninja", "-C", "out")
            else:
                preprocessed.hipify(*BUILD, "--", *flags)
            return preprocessed.read("out/l.so").split()

        preprocessed.hipify(*BUILD, "--", *flags)
        return run

    return start


def test_a_new_header_rebuilds_the_units_that_looked_for_it_and_no_others(preprocessed, again):
    preprocessed.write("src/inc/a.h", "old_header\n")
    preprocessed.write("src/k.cu", '#include "a.h"\n')
    preprocessed.write("src/o.cu", '#if __has_include("deep/opt.h")\nwith\n#else\nwithout\n#endif\n')
    build = again("-Isrc/inc")
    preprocessed.write("src/a.h", "new_header\n")
    assert (build(), preprocessed.compiled()) == (["new_header", "without"], ["k.hip"])
    preprocessed.write("src/inc/deep/opt.h", "")
    assert (build(), preprocessed.compiled()) == (["new_header", "with"], ["o.hip"])
    preprocessed.write("src/unrelated.h", "")
    assert (build(), preprocessed.compiled()) == (["new_header", "with"], [])
    (preprocessed.path / "src/inc/deep/opt.h").unlink()
    assert (build(), preprocessed.compiled()) == (["new_header", "without"], ["o.hip"])


def test_a_header_that_a_macro_asks_for_is_noticed(preprocessed, again):
    preprocessed.write("src/k.cu", "#if __has_include(OPTIONS)\nwith\n#else\nwithout\n#endif\n")
    build = again('-DOPTIONS="options.h"')
    preprocessed.write("src/options.h", "")
    assert build() == ["with"]


def test_headers_that_are_not_translated_count_too(preprocessed, again):
    preprocessed.write("src/k.cu", "#include <lib/x.h>\n")
    preprocessed.write("second/lib/x.h", "second\n")
    build = again("-isystem", "first", "-isystem", "second")
    preprocessed.write("second/lib/x.h", "oldest\n")
    os.utime(preprocessed.path / "second/lib/x.h", (1, 1))
    assert build() == ["oldest"]
    preprocessed.write("first/lib/x.h", "first\n")
    assert build() == ["first"]


@pytest.mark.parametrize(
    ("text", "new"),
    [
        ("#define HAS(x) __has_include(x)\n#if HAS(<opt.h>)\n#include <opt.h>\n#endif\n", "first/inc/opt.h"),
        ("#include <../x.h>\n", "first/x.h"),
        ("#include <y.h>\n", "listed/y.h"),
    ],
)
def test_a_header_is_noticed_however_it_is_looked_for(preprocessed, again, text, new):
    for name in ["first/inc/other.h", "second/inc/other.h", "second/x.h", "listed/other.h", "last/y.h"]:
        preprocessed.write(name, "")
    preprocessed.write("src/k.cu", text)
    preprocessed.env["CPATH"] = f"{preprocessed.path}/listed:{preprocessed.path}/last"
    build = again("-isystem", "first/inc", "-isystem", "second/inc")
    preprocessed.write(new, "found\n")
    assert build() == ["found"]


def test_a_file_that_a_step_writes_is_not_its_input(preprocessed):
    for text in ["first\n", "second\n"]:
        preprocessed.write("src/k.cu", text)
        preprocessed.hipify(*BUILD, "--", "-Xlinker", "-Map=l.map")
    assert "no work to do" in preprocessed.run("ninja", "-C", "out")


def test_a_library_of_an_earlier_target_is_made_first(preprocessed):
    core = "[[target]]\nlink = 'libcore.a'\nkind = 'shared'\nsources = ['core.cu']\n"
    app = "[[target]]\nlink = 'app'\nsources = ['app.cu']\nlibraries = ['core']\nlibrary-dirs = ['out']\n"
    preprocessed.write("hipify.toml", f"output = 'out'\n{core}{app}")
    preprocessed.write("app.cu", "app\n")
    for text in ["first", "second"]:
        preprocessed.write("core.cu", text)
        preprocessed.hipify("build")
        assert preprocessed.read("out/app").split() == ["app", text]


def test_a_library_that_l_names_is_linked_again(preprocessed, again):
    preprocessed.write("src/k.cu", "unit\n")
    preprocessed.write("second/libx.a", "old\n")
    (preprocessed.path / "first").mkdir()
    build = again("-Lfirst", "-Lsecond", "-lx")
    preprocessed.write("second/libx.a", "new\n")
    assert (build(), preprocessed.compiled()) == (["unit", "new"], [])
    preprocessed.write("first/libx.a", "nearer\n")
    assert build() == ["unit", "nearer"]


def test_a_library_on_the_environments_path_is_linked_again(preprocessed, again):
    preprocessed.write("src/k.cu", "unit\n")
    preprocessed.write("listed/libx.a", "old\n")
    preprocessed.env["LIBRARY_PATH"] = str(preprocessed.path / "listed")
    build = again("-lx")
    preprocessed.write("listed/libx.a", "new\n")
    assert build() == ["unit", "new"]


def test_a_new_compiler_compiles_again(preprocessed, again):
    preprocessed.write("src/k.cu", "VERSION\n")
    build, compiler = again(), preprocessed.rocm / "bin/amdclang++"
    compiler.write_text(compiler.read_text().replace("cpp -P", "cpp -DVERSION=second -P"))
    assert build() == ["second"]


def test_deleted_translations_are_made_again(preprocessed, again):
    preprocessed.write("src/k.cu", '#include "a.h"\n')
    preprocessed.write("src/a.h", "header\n")
    build = again()
    for name in ["k.hip", "a.h"]:
        (preprocessed.path / "out" / name).unlink()
    assert build() == ["header"]


def test_a_file_of_the_users_in_the_place_of_the_library_stays(preprocessed):
    preprocessed.write("src/k.cu", "unit\n")
    preprocessed.hipify(*BUILD)
    preprocessed.write("out/l.so", "mine\n")
    assert "l.so was edited by hand" in preprocessed.hipify(*BUILD, code=2)
    assert "l.so was edited by hand" in preprocessed.run("ninja", "-C", "out", code=1)
    assert preprocessed.read("out/l.so") == "mine\n"
    preprocessed.hipify(*BUILD, "--force")
    assert preprocessed.read("out/l.so") == "unit\n"


def test_no_name_makes_the_real_compilers_build_for_ever(project):
    names = [" lead", "tab\there", "back\\slash", "co: lon", "ha#sh", "dol$lar", "st*r", "per%cent", "@at", "-dash"]
    for number, name in enumerate(names):
        project.write(f"odd/{name}.h", "")
        project.write(f"odd/{name}/trail ", "")
        project.write(f"odd/{name}.cpp", f'#include "{name}.h"\n#include "{name}/trail "\nint host{number};\n')
    project.write("odd/ k.cu", "".join(f'#include "{name}.h"\n' for name in names))
    build = ["build", "odd", "-o", "out", "--no-config", "--link", "array"]
    project.write("odd/main.cpp", "#include <array>\nint main() {}\n")
    project.hipify(*build)
    assert "no work to do" in project.run("ninja", "-C", "out", "-d", "explain")
    # A binary stays ours when it is stripped.
    project.run("strip", "out/array")
    assert "no work to do" in project.hipify(*build)
    for name in names:
        project.write(f"odd/{name}/trail ", "#warning edited\n")
    assert project.hipify(*build).count("warning: #warning edited") == len(names)
    project.run("cp", "/bin/true", "out/array")
    assert "array was edited by hand" in project.hipify(*build, code=2)
