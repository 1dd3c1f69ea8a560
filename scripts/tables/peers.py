"""The pairs of names that other translators and AMD's bindings hold."""

import ast
import re
from pathlib import Path

Pairs = dict[str, str]


def perl(script: Path, *routines: str) -> Pairs:
    """The substitutions in some routines of hipify-perl. The first routine that has a name wins."""
    text = script.read_text()
    pairs: Pairs = {}
    for routine in routines:
        body = text.partition(f"sub {routine}Substitutions {{")[2].partition("\n}")[0]
        for cuda, hip in re.findall(r'subst\("([^"]+)", "([^"]*)"', body):
            pairs.setdefault(cuda.replace("\\", ""), hip.replace("\\", ""))
    return pairs


def perl_unsupported(script: Path) -> set[str]:
    """The CUDA names that hipify-perl knows HIP to lack. Many are from versions of CUDA whose headers are not read."""
    body = script.read_text().partition("@HipOnlyUnsupportedFunctions = (")[2].partition(");")[0]
    return set(re.findall(r'"(\w+)"', body))


def torch(package: Path) -> dict[str, Pairs]:
    """Each table of torch's hipify, of either generation. The file is parsed, not run."""
    tables: dict[str, Pairs] = {}
    for statement in ast.parse((package / "utils/hipify/cuda_to_hip_mappings.py").read_text()).body:
        match statement:
            case ast.Assign([ast.Name(name)], ast.Call(args=[ast.List(entries)])):
                tables[name] = {}
                for entry in entries:
                    match entry:
                        case ast.Tuple([ast.Constant(str(cuda)), ast.Constant(str(hip))]) | ast.Tuple(
                            [ast.Constant(str(cuda)), ast.Tuple([ast.Constant(str(hip)), *_])]
                        ):
                            tables[name][cuda] = hip
    return tables


def torch_api(package: Path) -> Pairs:
    """The pairs that torch's hipify has for CUDA itself, as against those for torch's own names."""
    return {
        cuda: hip for name, table in torch(package).items() if name.startswith("CUDA_") for cuda, hip in table.items()
    }


def interop(folder: Path) -> Pairs:
    """The CUDA aliases of AMD's Python bindings."""
    text = "".join(path.read_text() for path in sorted(folder.glob("*.pxd")))
    return {cuda: hip for hip, cuda in re.findall(r"(\w+) as (\w+),?$", text, flags=re.M)}
