"""Lists what a set of headers declares, by libclang."""

import functools
import hashlib
import importlib
import pickle
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from . import inputs

KINDS = {
    "FUNCTION_DECL": "function",
    "FUNCTION_TEMPLATE": "function",
    "TYPEDEF_DECL": "type",
    "TYPE_ALIAS_DECL": "type",
    "TYPE_ALIAS_TEMPLATE_DECL": "type",
    "STRUCT_DECL": "type",
    "UNION_DECL": "type",
    "CLASS_DECL": "type",
    "CLASS_TEMPLATE": "type",
    "ENUM_DECL": "type",
    "ENUM_CONSTANT_DECL": "constant",
    "VAR_DECL": "constant",
    "USING_DECLARATION": "type",
    "MACRO_DEFINITION": "macro",
}


@dataclass(frozen=True)
class Parameter:
    type: str
    name: str
    optional: bool = False


@dataclass(frozen=True)
class Signature:
    result: str
    parameters: tuple[Parameter, ...]
    template: bool = False


@dataclass
class Declaration:
    name: str
    kind: str
    file: str
    deprecated: bool = False
    signatures: list[Signature] = field(default_factory=list)
    # For an enumerator, its value and its enum.
    value: int | None = None
    enum: str = ""
    # For a macro, its replacement. For a typedef, the type that it stands for.
    body: str = ""
    fields: tuple[Parameter, ...] = ()
    # The name that a macro such as `#define cuMemAlloc cuMemAlloc_v2` stands for.
    alias: str = ""


Declarations = dict[str, Declaration]


@functools.cache
def resource_dir() -> Path:
    """That of the clang which the pinned bindings are for. It reads the headers of every release."""
    command = [str(inputs.rocm(inputs.OLDEST_RELEASE) / "bin/amdclang++"), "-print-resource-dir"]
    return Path(subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip())


@functools.cache
def cindex() -> Any:
    sys.path.insert(0, str(inputs.unpacked("clang")))
    module = importlib.import_module("clang.cindex")
    libraries = sorted(resource_dir().parents[1].glob("libclang-[0-9]*.so*"))
    if not libraries:
        raise inputs.InputError(f"{resource_dir().parents[1]} has no libclang; install libclang1-19")
    module.Config.set_library_file(str(libraries[0]))
    return module


def read(source: str, roots: Sequence[Path], flags: Sequence[str]) -> Declarations:
    """What `source` gets from the headers under `roots`. Errors are passed over: only declarations matter."""
    versions = [(inputs.rocm(release) / "versions.txt").read_text() for release in inputs.WITH_HEADERS]
    key = hashlib.sha256(repr((source, roots, flags, versions, Path(__file__).read_text())).encode()).hexdigest()
    cached = inputs.cache() / "declarations" / key[:24]
    if cached.is_file():
        known: Declarations = pickle.loads(cached.read_bytes())
        return known
    unit_class = cindex().TranslationUnit
    arguments = ["-std=c++17", "-w", "-ferror-limit=0", "-resource-dir", str(resource_dir()), *flags]
    unit = unit_class.from_source(
        "unit.cpp",
        [*arguments, *(f"-I{root}" for root in roots)],
        [("unit.cpp", source)],
        unit_class.PARSE_DETAILED_PROCESSING_RECORD | unit_class.PARSE_SKIP_FUNCTION_BODIES | 0x200,  # keep going
    )
    found: Declarations = {}
    for declaration in walk(unit.cursor, "", tuple(f"{root}/" for root in roots)):
        add(found, declaration)
    follow_aliases(found)
    cached.parent.mkdir(parents=True, exist_ok=True)
    cached.with_suffix(".part").write_bytes(pickle.dumps(found))
    cached.with_suffix(".part").replace(cached)
    return found


def add(found: Declarations, new: Declaration) -> None:
    old = found.get(new.name)
    if old is None:
        found[new.name] = replace(new, signatures=list(new.signatures))
        return
    old.signatures += [signature for signature in new.signatures if signature not in old.signatures]
    old.fields = old.fields or new.fields
    old.body = old.body or new.body


def follow_aliases(found: Declarations) -> None:
    for name, macro in found.items():
        body = re.sub(r"^__CUDA(?:RT)?_API_PT(?:DS|SZ)\((\w+)\)$", r"\1", macro.body)
        target = found.get(body)
        if macro.kind == "macro" and target and target.kind in ("function", "type"):
            found[name] = replace(target, name=name, file=macro.file, alias=target.name)


def walk(parent: Any, scope: str, roots: tuple[str, ...]) -> Iterator[Declaration]:
    for cursor in parent.get_children():
        try:
            kind = cursor.kind.name
        except ValueError:  # a kind that is newer than the bindings
            continue
        if kind in ("LINKAGE_SPEC", "UNEXPOSED_DECL"):
            yield from walk(cursor, scope, roots)
            continue
        if (kind not in KINDS and kind != "NAMESPACE") or not (file := cursor.location.file):
            continue
        root = next((root for root in roots if file.name.startswith(root)), None)
        if root is None:
            continue
        if kind == "NAMESPACE":
            inline = not cursor.spelling or cindex().conf.lib.clang_Cursor_isInlineNamespace(cursor)
            if not re.search("detail|internal|^_|^std$|^rocprim$", cursor.spelling) or inline:
                yield from walk(cursor, scope if inline else f"{scope}{cursor.spelling}::", roots)
            continue
        if cursor.spelling.isidentifier():
            yield describe(cursor, kind, scope + cursor.spelling, file.name.removeprefix(root))
        if kind == "ENUM_DECL" and not cursor.is_scoped_enum():
            yield from walk(cursor, scope, roots)


def describe(cursor: Any, kind: str, name: str, file: str) -> Declaration:
    result = Declaration(name, KINDS[kind], file)
    if kind == "MACRO_DEFINITION":
        result.body = "".join(token.spelling for token in list(cursor.get_tokens())[1:])
        return result
    result.deprecated = cursor.availability.name == "DEPRECATED"
    if result.kind == "function" and "::" not in name:
        parameters = tuple(
            Parameter(child.type.spelling, child.spelling, has_default(child))
            for child in cursor.get_children()
            if child.kind.name == "PARM_DECL"
        )
        result.signatures = [Signature(cursor.result_type.spelling, parameters, kind == "FUNCTION_TEMPLATE")]
    elif kind == "ENUM_CONSTANT_DECL":
        result.value, result.enum = cursor.enum_value, cursor.type.spelling
    elif result.kind == "type" and "::" not in name and cursor.type.spelling:
        canonical = cursor.type.get_canonical()
        result.body = canonical.spelling if kind in ("TYPEDEF_DECL", "TYPE_ALIAS_DECL") else ""
        result.fields = tuple(fields(canonical))
    return result


def has_default(parameter: Any) -> bool:
    """HIP writes its defaults with a macro, so the tokens do not show them. An array's size is an expression too."""
    children = list(parameter.get_children())
    return bool(children) and children[-1].kind.is_expression() and not parameter.type.spelling.endswith("]")


def fields(record: Any) -> Iterator[Parameter]:
    """The fields of a struct, with those of unnamed structs and unions inside it as `outer.inner`."""
    if record.kind.name != "RECORD":
        return
    for member in record.get_fields():
        name = member.spelling if member.spelling.isidentifier() else ""
        if re.search(r"\((unnamed|anonymous)", member.type.spelling):
            for inner in fields(member.type.get_canonical()):
                yield Parameter(inner.type, f"{name}.{inner.name}".lstrip("."))
        elif name:
            yield Parameter(member.type.spelling, name)
