"""Orders the blocks of a function so that lanes reconverge when the one furthest behind always runs first."""

from collections.abc import Iterator
from dataclasses import dataclass

Graph = dict[str, list[str]]


@dataclass
class Loop:
    """Follows the last block of a loop. Lanes wait here, and not at the header, before they go round again."""

    header: str
    blocks: set[str]


def components(graph: Graph, entry: str) -> list[list[str]]:
    """The strongly connected components in topological order, each starting with a block that it is entered by."""
    finished: list[str] = []
    seen = {entry}
    # Taking the last successor first puts the first one, the `then` arm, first in the order.
    stack = [(entry, reversed(graph[entry]))]
    while stack:
        block, successors = stack[-1]
        following = next((s for s in successors if s not in seen), None)
        if following is None:
            finished.append(block)
            stack.pop()
        else:
            seen.add(following)
            stack.append((following, reversed(graph[following])))

    predecessors: Graph = {block: [] for block in finished}
    for block in finished:
        for successor in graph[block]:
            predecessors[successor].append(block)
    found = []
    for root in reversed(finished):
        if root in seen:
            seen.remove(root)
            component = [root]
            for block in component:
                fresh = seen.intersection(predecessors[block])
                seen -= fresh
                component += sorted(fresh)
            found.append(component)
    return found


def program_order(graph: Graph, entry: str) -> Iterator[str | Loop]:
    """The reachable blocks, each after all that lead to it, with the blocks of a loop kept together."""
    for component in components(graph, entry):
        header = component[0]
        if len(component) == 1 and header not in graph[header]:
            yield header
            continue
        blocks = set(component)
        body = {block: [s for s in graph[block] if s in blocks and s != header] for block in component}
        yield from program_order(body, header)
        yield Loop(header, blocks)
