"""Marks the places in LLVM IR where the lanes of a wavefront have to meet.

Each call that leads to such a place is bracketed by `sim_enter(position)` and `sim_leave()`. A lane's stack of
positions then says how far it has come, and the runtime runs the lanes that are furthest behind together.
"""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from .flow import Loop, program_order

NAME = r'(?:[-\w$.]+|"[^"]*")'
CALLEE = re.compile(rf"^\s+(?:%{NAME} = )?(?:tail |notail )?call .*?([@%]{NAME})\(")
LABEL = re.compile(rf"^({NAME}):")
# Old warp-synchronous code and spin loops count on lockstep at these.
ORDERED_ACCESS = re.compile(r"^\s+(?:%\S+ = )?(?:(?:load|store) (?:volatile|atomic)|atomicrmw|cmpxchg) ")
CROSS_LANE = re.compile(
    r"@sim_amdgcn_(?:ballot|[if]cmp|ds_b?permute|ds_swizzle|read(?:first)?lane|(?:mov|update)_dpp|permlane"
    r"|wave_barrier|s_barrier|s_sleep)"
)
DECLARATIONS = ["declare void @sim_enter(i32)", "declare void @sim_leave()", "declare void @sim_converge()"]


@dataclass
class Function:
    name: str
    head: str
    body: list[str]


def callee(line: str) -> str | None:
    found = CALLEE.match(line) if "call " in line else None
    return found[1] if found else None


def meets(line: str, meeting: set[str]) -> bool:
    target = callee(line)
    if target is None:
        return bool(ORDERED_ACCESS.match(line))
    return target in meeting or target.startswith("%") or bool(CROSS_LANE.match(target))


def meeting_functions(functions: list[Function]) -> set[str]:
    callers: dict[str | None, set[str]] = {}
    pending = []
    for function in functions:
        if any(meets(line, set()) for line in function.body):
            pending.append(function.name)
        for line in function.body:
            callers.setdefault(callee(line), set()).add(function.name)
    meeting = set(pending)
    while pending:
        fresh = callers.get(pending.pop(), set()) - meeting
        meeting |= fresh
        pending += fresh
    return meeting


def bracket(line: str, position: int) -> str:
    return f"  call void @sim_enter(i32 {position})\n{line}\n  call void @sim_leave()"


def mark_function(function: Function, meeting: set[str], positions: Iterator[int]) -> None:
    body = function.body
    blocks: dict[str, list[int]] = {}
    current: list[int] = []
    for index, line in enumerate(body):
        label = LABEL.match(line)
        if label or not blocks:
            current = blocks.setdefault(label[1] if label else "", [])
        if not label:
            current.append(index)
    graph = {
        name: [target for index in lines for target in re.findall(rf"label %({NAME})", body[index])]
        for name, lines in blocks.items()
    }
    converge = "  call void @sim_converge()"
    marked: set[str] = set()
    for item in program_order(graph, next(iter(blocks))):
        if isinstance(item, Loop):
            if marked & item.blocks:
                first = next(index for index in blocks[item.header] if " = phi " not in body[index])
                body[first] = f"{bracket(converge, next(positions))}\n{body[first]}"
            continue
        for index in blocks[item]:
            line = body[index]
            if meets(line, meeting):
                marked.add(item)
                position = next(positions)
                body[index] = bracket(line, position) if callee(line) else f"{bracket(converge, position)}\n{line}"


def mark(functions: list[Function]) -> None:
    meeting = meeting_functions(functions)
    positions = itertools.count()
    for function in functions:
        if function.name in meeting:
            mark_function(function, meeting, positions)
