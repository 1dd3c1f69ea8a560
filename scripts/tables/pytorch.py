"""Decides the rows for torch's own names, which must be what its ROCm builds call them."""

import re
from collections.abc import Iterator

from . import exceptions, inputs, peers
from .rows import Row, missing

TABLES = ("C10_MAPPINGS", "PYTORCH_SPECIFIC_MAPPINGS")
# A ROCm build has a counterpart of each of these folders, in which headers are renamed too.
FOLDERS = re.compile(r"ATen/(native/(\w+/)?)?cuda/|THC/")
NAME = re.compile(r"\w+(::\w+)*")
# Names of torch's build, of its dependencies and of environment variables. Extensions' headers need none of them.
FOREIGN = re.compile(r"gloo|nvshmem|magma|cudnn|CUDA_VERSION|CUDA_LAUNCH_BLOCKING|CUDATest|c10::hip", re.I)


def hip_path(path: str) -> str:
    return path.replace("cuda", "hip").replace("CUDA", "HIP").replace("THC", "THH")


def kind_of(name: str) -> str:
    last = name.rpartition("::")[2]
    if last in ("cuda", "compat", "CUDACachingAllocator"):
        return "namespace"
    return "macro" if last.isupper() else "type" if last[0].isupper() else "function"


def generation(label: str) -> Iterator[Row]:
    package = inputs.unpacked(label)
    # Only the newer generation is installed for the tests.
    proof = "compiled" if label == "torch-v2" else "unchecked"
    pairs = {cuda: hip for table in TABLES for cuda, hip in peers.torch(package)[table].items()}
    for path in sorted((package / "include").rglob("*")):
        header = path.relative_to(package / "include").as_posix()
        if path.is_file() and FOLDERS.match(header):
            top = FOLDERS.findall(header)[0][1] == ""
            yield Row(header, hip_path(header), "header", proof=proof if top else "unchecked")
    for cuda, hip in pairs.items():
        cuda, hip = cuda.removesuffix("::"), hip.removesuffix("::")
        if "/" in cuda and not cuda.startswith("gloo"):
            yield Row(cuda, hip, "header", proof=proof)
        elif NAME.fullmatch(cuda) and not FOREIGN.search(cuda) and cuda != hip:
            yield Row(cuda, hip, kind_of(cuda), proof="unchecked")
            # The longest name wins, so each must be there with the namespace that is itself renamed.
            if cuda.startswith("cuda::") and "c10::cuda" in pairs:
                yield Row(f"c10::{cuda}", f"c10::{hip}", kind_of(cuda), proof="unchecked")


def tables() -> dict[str, list[Row]]:
    old, new = ({row.cuda: row for row in generation(label)} for label in ("torch-v1", "torch-v2"))
    common = {name for name in old.keys() & new.keys() if old[name].hip == new[name].hip}
    found = {
        "torch": {name: new[name] for name in common},
        "torch-v1": {name: row for name, row in old.items() if name not in common},
        "torch-v2": {name: row for name, row in new.items() if name not in common},
    }
    for table, rows in found.items():
        for name in {*exceptions.of("torch"), *exceptions.of(table)}:
            rows.pop(name, None)
        for rule in exceptions.of(table).values():
            row = Row(rule.cuda, rule.hip, rule.kind, proof="unchecked", note=rule.note)
            rows[rule.cuda] = row if rule.hip else missing(rule.cuda, rule.kind, rule.note)
    return {
        table: [row for row in rows.values() if not exceptions.reason_to_skip(row.cuda)]
        for table, rows in found.items()
    }
