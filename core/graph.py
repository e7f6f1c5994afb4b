"""Dependency graphs. A graph maps each node to the nodes that it comes after; one that is not a key is ignored."""

import heapq
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

N = TypeVar("N", bound=Hashable)


def find_cycle(graph: Mapping[N, Collection[N]]) -> list[N] | None:
    """A cycle such as [a, b, a], in which each node comes after the next, starting at the one listed first."""
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        ring: list[N] = error.args[1][:0:-1]
        members = set(ring)
        start = ring.index(next(node for node in graph if node in members))
        return [*ring[start:], *ring[: start + 1]]
    return None


def topological_order(graph: Mapping[N, Collection[N]]) -> list[N]:
    """The order in which the nodes are listed, but none before what it comes after. Raises `CycleError`."""
    nodes = list(graph)
    place = {node: index for index, node in enumerate(nodes)}
    sorter = TopologicalSorter({node: [one for one in after if one in graph] for node, after in graph.items()})
    sorter.prepare()
    order: list[N] = []
    ready: list[int] = []
    while sorter.is_active():
        for node in sorter.get_ready():
            heapq.heappush(ready, place[node])
        order.append(nodes[heapq.heappop(ready)])
        sorter.done(order[-1])
    return order


def critical_path(graph: Mapping[N, Collection[N]], days: Callable[[N], float] = lambda _: 1) -> list[N]:
    """The chain that takes longest, from its first node to its last. A tie goes to the node listed first."""
    place = {node: index for index, node in enumerate(graph)}
    finish: dict[N, float] = {}
    before: dict[N, N] = {}

    def latest(nodes: Iterable[N]) -> N:
        return max(nodes, key=lambda node: (round(finish[node], 6), -place[node]))

    for node in topological_order(graph):
        if after := [one for one in graph[node] if one in graph]:
            before[node] = latest(after)
        finish[node] = days(node) + (finish[before[node]] if after else 0)
    if not graph:
        return []
    awaited = {one for after in graph.values() for one in after}
    path = [latest(node for node in graph if node not in awaited)]
    while path[-1] in before:
        path.append(before[path[-1]])
    return path[::-1]


def precedence(graph: Mapping[N, Collection[N]]) -> Callable[[N, N], bool]:
    """A quick test of whether one node must finish before another starts."""
    bit = {node: 1 << index for index, node in enumerate(graph)}
    earlier = dict.fromkeys(graph, 0)
    for node in topological_order(graph):
        for one in graph[node]:
            if one in graph:
                earlier[node] |= earlier[one] | bit[one]
    return lambda first, second: bool(earlier[second] & bit[first])
