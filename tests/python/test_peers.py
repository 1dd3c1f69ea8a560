"""The stand-ins against the real tools, on published packages. `pytest -s` prints the counts."""

import json
import os
import shutil
from collections import Counter

import pytest
from python_support import packages, published

CORPUS = packages.read_manifest()
VLLM = packages.Package(
    "vllm", "pypi", "0.35.0", "758a8282ddf63ef398bed8a94f4721f7030c97b87a9224ff3fae7039d83a538a", ".", []
)
THEIRS, OURS = "torch.utils.hipify", "hipify_rs"
CALL = """
import json, os
from {} import hipify_python
here = os.getcwd()
results = hipify_python.hipify(here, output_directory=here, header_include_dirs={}, includes=[here + "/*"],
                               is_pytorch_extension=True, show_progress=False)
short = lambda path: path and os.path.relpath(path)
json.dump({{short(key): short(it.hipified_path) for key, it in results.items()}}, open("../results.json", "w"))
"""
each_package = pytest.mark.parametrize("entry", CORPUS, ids=lambda entry: entry.name)


def fresh_copy(shell, source):
    shutil.rmtree(shell.path / "tree", ignore_errors=True)
    shutil.copytree(source, shell.path / "tree")


def outputs(shell):
    return {name for name in shell.files("tree") if "_hipify/" not in name and "__pycache__" not in name}


def compare(name, theirs, ours):
    """Each source has the same output, unless one tool found nothing to change in it."""
    kinds = Counter()
    for source in theirs.keys() | ours.keys():
        if theirs.get(source) == ours.get(source):
            kinds["same"] += 1
        elif theirs.get(source) in (source, None):
            kinds["only we write"] += 1
        else:
            assert ours.get(source) == source, source
            kinds["only torch writes"] += 1
    print(name, dict(kinds))
    assert kinds["same"] > 0


@pytest.mark.slow
@each_package
def test_hipify_gives_torchs_keys_and_names(torch_shell, entry):
    results = {}
    for tool in (THEIRS, OURS):
        fresh_copy(torch_shell, packages.unpack(entry))
        before = outputs(torch_shell)
        torch_shell.execute(CALL.format(tool, entry.includes), cwd="tree")
        results[tool] = json.loads(torch_shell.read("results.json"))
        assert outputs(torch_shell) == before | {name for name in results[tool].values() if name and name[:3] != "../"}
    assert results[THEIRS].keys() <= results[OURS].keys()
    compare(entry.name, results[THEIRS], results[OURS])


@pytest.mark.slow
def test_vllms_script_lists_the_same_files(torch_shell):
    vllm, lists = packages.unpack(VLLM), {}
    sources = sorted(str(path) for path in vllm.glob("csrc/**/*.cu"))
    for tool in (THEIRS, OURS):
        torch_shell.write({"hipify.py": (vllm / "cmake/hipify.py").read_text().replace(THEIRS, tool)})
        shutil.rmtree(torch_shell.path / "tree", ignore_errors=True)
        output = torch_shell.run("python", "hipify.py", "-p", vllm / "csrc", "-o", torch_shell.path / "tree", *sources)
        lists[tool] = output.splitlines()[-len(sources) :]
        assert all(name.endswith(".hip") and os.path.isfile(name) for name in lists[tool])
    print("vllm", len(sources))
    assert lists[THEIRS] == lists[OURS]


@pytest.mark.slow
def test_deepspeeds_builders_get_the_same_units(torch_shell):
    program = """
import importlib, torch.utils.hipify
torch.utils.hipify.hipify_python = importlib.import_module("{}.hipify_python")
for module, name in [("fused_adam", "FusedAdam"), ("fused_lamb", "FusedLamb"), ("quantizer", "Quantizer"),
                     ("transformer", "Transformer"), ("transformer_inference", "Inference")]:
    getattr(importlib.import_module("op_builder." + module), name + "Builder")().hipify_extension()
"""
    units = {}
    for tool in (THEIRS, OURS):
        shutil.rmtree(torch_shell.path / "tree", ignore_errors=True)
        for folder in ("csrc", "op_builder", "accelerator"):
            shutil.copytree(published("deepspeed") / folder, torch_shell.path / "tree" / folder)
        torch_shell.execute(program.format(tool), cwd="tree")
        units[tool] = {name for name in outputs(torch_shell) if name.endswith(".hip")}
    print("deepspeed", len(units[OURS]))
    assert units[THEIRS] == units[OURS] != set()


def both_perls(shell, prepare, *args):
    """For each tool: its status, its files, and which of its streams have anything in them."""
    seen = []
    for tool in ([f"{os.environ['ROCM6_PATH']}/bin/hipify-perl"], ["hipify-rs", "perl"]):
        prepare()
        script = '"$@" >../out 2>../err; echo $?'
        status = shell.run("sh", "-c", script, "sh", *tool, *args, cwd="tree")
        seen.append((status, shell.files("tree"), [(shell.path / name).stat().st_size > 0 for name in ("out", "err")]))
    return seen


@pytest.mark.slow
@each_package
def test_perl_in_place_leaves_the_same_files(shell, entry):
    root = packages.unpack(entry)
    suffixes = (".cu", ".cuh", ".cpp", ".h", ".hpp")
    files = [path.relative_to(root) for path in sorted(root.rglob("*")) if path.suffix in suffixes]
    theirs, ours = both_perls(shell, lambda: fresh_copy(shell, root), "-inplace", "-quiet-warnings", *files)
    print(entry.name, len(files))
    assert theirs == ours and ours[0] == "0\n"


@pytest.mark.parametrize(
    "line",
    [
        "k.cu",
        "-o out.hip -roc k.cu",
        "--inplace -print-stats -hip-kernel-execution-syntax k.cu",
        "-examine -miopen -experimental k.cu",
        "-no-output -whitelist=a,b -cuda-kernel-execution-syntax -quiet-warnings k.cu",
        "-exclude-files=k.cu -exclude-dirs=/nowhere k.cu",
        "-help -version",
        "-bogus k.cu",
        "gone.cu k.cu",
    ],
)
def test_perl_has_the_same_status_files_and_streams(shell, line):
    shell.write({"source/k.cu": "__global__ void k() {}\nvoid f(cudaStream_t s) { k<<<1, 1, 0, s>>>(); }\n"})
    theirs, ours = both_perls(shell, lambda: fresh_copy(shell, shell.path / "source"), *line.split())
    assert theirs == ours


def test_the_table_of_roc_names_is_current(shell):
    program = "from scripts.perl_roc import *; assert TABLE.read_text() == table(Path({!r}, 'bin/hipify-perl'))"
    shell.execute(program.format(os.environ["ROCM6_PATH"]), cwd=packages.CORPUS.parent)
