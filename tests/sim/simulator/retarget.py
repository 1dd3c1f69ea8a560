"""Turns the LLVM IR of an AMD GPU program into IR for the host, which calls the runtime for the GPU's intrinsics."""

import re

from . import lockstep
from .lockstep import NAME, Function

# The GPU's versions of these talk to the driver; the C library's do the same job.
FROM_LIBC = {"@__assert_fail", "@malloc", "@free"}
LINKAGE = r"(?:(?:private|internal|(?:linkonce|weak)(?:_odr)?|available_externally|dso_local|hidden|protected) )*"
GPU_ONLY = re.compile(
    r',? addrspace\(\d+\)| syncscope\("[^"]*"\)|\bamdgpu_kernel | noundef\b| immarg\b| #\d+\b'
    rf"|,? comdat(?:\(\${NAME}\))?(?=[ ,]|$)| byref\((?:[^()\"]|\"[^\"]*\")*\)"
)
# The host has no such operation, or rounds it twice.
OWN_INTRINSICS = re.compile(r"@llvm\.(amdgcn\.[\w.]+|canonicalize\.\w+|fma\.(?:v2)?f16|trap)\(")
ASSEMBLY = re.compile(r'^\s+(%\S+ = )?(?:tail )?call (.*?) asm [a-z ]*"([^"]*)", "([^"]*)"\((.*)\)(?:, !.*)?$')


def for_host(line: str) -> str:
    line, quote, text = line.partition(' c"') if line.startswith("@") else (line, "", "")
    line = GPU_ONLY.sub("", line).replace("addrspacecast ", "bitcast ")
    if "@llvm." in line:
        line = line.replace("@llvm.fmuladd.", "@llvm.fma.")
        line = re.sub(r"@llvm\.[\w.]+", lambda name: re.sub(r"\.p\d+", ".p0", name[0]), line)
        line = OWN_INTRINSICS.sub(lambda name: f"@sim_{name[1].replace('.', '_')}(", line)
    return line + quote + re.sub(r", comdat(?=(?:, align \d+)?$)", "", text)


class Module:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.functions: list[Function] = []
        self.declared: set[str] = set()
        self.symbols: list[tuple[str, str]] = []

    def string(self, text: str) -> str:
        name = f"@sim.text.{len(self.lines)}"
        data = text.encode() + b"\0"
        self.lines.append(f"{name} = private constant [{len(data)} x i8] [{', '.join(f'i8 {b}' for b in data)}]")
        return name

    def refuse(self, what: str) -> str:
        return f"  call void @sim_unsupported(ptr {self.string(what)})"

    def add_variable(self, original: str) -> None:
        name, _, rest = for_host(original).partition(" = ")
        shared = re.search(r" addrspace\(3\) global ", original)
        if rest.startswith("external") and shared:
            self.lines.append(f"{name} = internal alias i8, ptr @sim_dynamic_shared")
        elif rest.startswith(("external ", "extern_weak ")):
            self.lines.append(f"{name} = {rest}")
        else:
            rest = re.sub(rf"^{LINKAGE}", "internal ", rest)
            if shared:
                rest = re.sub(r" (?:undef|poison)(?=,|$)", ' zeroinitializer, section "sim_shared"', rest)
            elif "externally_initialized" in rest:
                rest = rest.replace("externally_initialized constant", "externally_initialized global")
            # Being in the table also stops the optimizer from assuming that no other lane touches it.
            if shared or "externally_initialized" in rest:
                self.symbols.append((name, name))
            self.lines.append(f"{name} = {rest}")

    def add_declaration(self, name: str, line: str) -> None:
        if name in self.declared:
            return
        self.declared.add(name)
        if name.startswith("@sim_"):
            # The runtime overrides the ones it has. The rest only matter if they are reached.
            line = f"define weak{line.removeprefix('declare')} {{\n{self.refuse(name[5:])}\n  unreachable\n}}"
        self.lines.append(line)

    def add_launcher(self, name: str, original_head: str) -> None:
        """Adds a function that calls a kernel with the array of pointers that hipLaunchKernel takes."""
        body, arguments = [], []
        for i, parameter in enumerate(parameters(original_head.partition(f"{name}(")[2])):
            body += [f"  %at{i} = getelementptr ptr, ptr %all, i32 {i}", f"  %p{i} = load ptr, ptr %at{i}"]
            if " byref(" in parameter:
                arguments.append(f"ptr %p{i}")
            else:
                kind = re.split(r" (?=[a-z%])(?<! x )(?<!, )(?<!\{ )(?!x )", for_host(parameter))[0]
                body.append(f"  %v{i} = load {kind}, ptr %p{i}, align 1")
                arguments.append(f"{kind} %v{i}")
        launcher = f"@sim.launch.{len(self.symbols)}"
        body += [f"  call void {name}({', '.join(arguments)})", "  ret void"]
        self.functions.append(Function(launcher, f"define internal void {launcher}(ptr %all) {{", body))
        self.symbols.append((name, launcher))

    def without_assembly(self, line: str) -> str:
        found = ASSEMBLY.match(line) if " asm " in line else None
        if not found:
            return line
        result, kind, text, constraints, operands = found.groups()
        if re.fullmatch(r"(?:\s|\\0[9A]|;.*|s_(?:waitcnt|nop)[\w ()&]*)*", text):
            if not result:
                return ""
            if re.fullmatch(r"=\w+,0(?:,~.*)?", constraints):
                return f"  {result}freeze {operands}"
        return self.refuse(f"assembly: {text}") + (f"\n  {result}freeze {kind} poison" if result else "")

    def add_function(self, original_head: str, body: list[str]) -> None:
        head = re.sub(rf"^define {LINKAGE}", "", for_host(original_head))
        name = function_name(head)
        if name in FROM_LIBC:
            self.add_declaration(name, f"declare {head[: head.rindex(')') + 1]}")
            return
        body = [self.without_assembly(for_host(line)) for line in body if line]
        self.functions.append(Function(name, f"define internal {head}", body))
        if " amdgpu_kernel " in original_head:
            self.add_launcher(name, original_head)

    def text(self) -> str:
        lockstep.mark(self.functions)
        entries = [
            "{ ptr, ptr } { ptr " + self.string(name[1:].strip('"')) + f", ptr {address} }}"
            for name, address in self.symbols
        ]
        entries.append("{ ptr, ptr } zeroinitializer")
        return "\n".join(
            [
                *self.lines,
                f"@sim_symbols = constant [{len(entries)} x {{ ptr, ptr }}] [{', '.join(entries)}]",
                '@sim_dynamic_shared = global [65536 x i8] zeroinitializer, section "sim_shared", align 1024',
                "declare void @sim_unsupported(ptr)",
                *lockstep.DECLARATIONS,
                *("\n".join([function.head, *function.body, "}"]) for function in self.functions),
            ]
        )


def function_name(head: str) -> str:
    return str(re.findall(rf"(@{NAME})\(", head)[0])


def parameters(text: str) -> list[str]:
    """Splits a parameter list, given from just after its opening bracket."""
    found, depth = [""], 0
    for token in re.findall(r'"[^"]*"|.', text):
        depth += (token in "([{<") - (token in ")]}>")
        if depth < 0:
            break
        if token == "," and depth == 0:
            found.append("")
        else:
            found[-1] += token
    return [parameter.strip() for parameter in found if parameter]


def retarget(ir: str) -> str:
    module = Module()
    lines = iter(ir.splitlines())
    for line in lines:
        if line.startswith("define "):
            module.add_function(line, list(iter(lines.__next__, "}")))
        elif line.startswith("declare "):
            line = re.sub(rf"^declare {LINKAGE}", "declare ", for_host(line))
            module.add_declaration(function_name(line), line)
        elif line.startswith(("@llvm.", "@__hip_cuid", "target ", "attributes ", "$", ";", "!llvm.module.flags")):
            continue
        elif line.startswith("@"):
            module.add_variable(line)
        else:
            module.lines.append(for_host(line) if line.startswith("%") else line)
    return module.text()
