import itertools

from hypothesis import given
from hypothesis import strategies as st

from plenum.core.graph import critical_path, find_cycle, precedence, topological_order

NODES = st.integers(0, 6)
GRAPHS = st.dictionaries(NODES, st.lists(NODES, max_size=3), min_size=1)


@st.composite
def acyclic(draw):
    graph = draw(GRAPHS)
    return {node: [one for one in after if one < node and one in graph] for node, after in graph.items()}


def chains(graph, node):
    return [[node]] + [[*chain, node] for one in graph[node] for chain in chains(graph, one)]


def test_a_cycle_is_named_from_its_first_node():
    assert find_cycle({1: [], 2: [4], 3: [2], 4: [3, 1]}) == [2, 4, 3, 2]
    assert find_cycle({"a": ["a"]}) == ["a", "a"]


def test_a_long_chain_needs_no_recursion():
    assert critical_path({node: [node - 1] for node in range(5000)}) == list(range(5000))


@given(GRAPHS)
def test_a_graph_has_a_real_cycle_or_else_an_order(graph):
    if cycle := find_cycle(graph):
        assert cycle[0] == cycle[-1] and all(after in graph[node] for node, after in itertools.pairwise(cycle))
    else:
        order = topological_order(graph)
        assert sorted(order) == sorted(graph)
        assert all(order.index(one) < order.index(node) for node in graph for one in graph[node] if one in graph)


@given(acyclic(), st.lists(st.integers(0, 5), min_size=7, max_size=7))
def test_no_chain_takes_longer_than_the_critical_path(graph, days):
    every = [chain for node in graph for chain in chains(graph, node)]
    path = critical_path(graph, days.__getitem__)
    assert path in every
    assert sum(days[node] for node in path) == max(sum(days[node] for node in chain) for chain in every)


@given(acyclic())
def test_precedence_follows_the_chains(graph):
    before = precedence(graph)
    for first in graph:
        expected = {node for node in graph if any(first in chain[:-1] for chain in chains(graph, node))}
        assert expected == {node for node in graph if before(first, node)}
