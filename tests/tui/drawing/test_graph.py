from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from plenum.core.engine.board import Node
from plenum.tui.drawing.graph import MARKS, graph_rows

NODE_MARKS = [mark for mark, _ in MARKS.values()]


@st.composite
def graphs(draw, most=12):
    count = draw(st.integers(1, most))
    after = [draw(st.sets(st.integers(0, at - 1), max_size=3)) if at else set() for at in range(count)]
    return [Node(f"t{at}", f"t{at}", "pending", tuple(f"t{each}" for each in after[at])) for at in range(count)]


def drawn(nodes, width=40, running=(), numbers=None):
    return [row.text.rstrip() for row in graph_rows(nodes, running, numbers or {}, width)]


def closure(parents):
    reach = {}
    for node, direct in parents.items():
        reach[node] = set(direct).union(*(reach[each] for each in direct))
    return reach


def read_back(rows):
    """The edges as a person reads them: up from a node, and up from each junction on its row."""
    wiring = [row[: row.index("t")] for row in rows]
    parents = {}
    for y, row in enumerate(wiring):
        parents[f"t{y}"] = set()
        for x in (x for x, glyph in enumerate(row) if glyph in (*NODE_MARKS, *"├┼┤╰┴╯")):
            for above in reversed(range(y)):
                if wiring[above][x] in NODE_MARKS:
                    parents[f"t{y}"].add(f"t{above}")
                if wiring[above][x] not in "│├┼┤":
                    break
    return parents


@given(graphs())
def test_the_drawing_has_exactly_the_order_of_the_graph(nodes):
    assert closure(read_back(drawn(nodes, 120))) == closure({node.id: node.after for node in nodes})


@given(graphs(most=40), st.integers(20, 50))
def test_every_task_has_its_name_and_state_in_view_however_tangled(nodes, width):
    rows = drawn(nodes, width)
    assert all(cell_len(row) <= width for row in rows)
    assert [(row.split()[-1], "○" in row) for row in rows] == [(node.id, True) for node in nodes]


def test_turns_of_one_step_share_a_row_between_a_fan_out_and_a_fan_in():
    nodes = [
        Node("frame", "frame", "done"),
        *(Node(f"p{seat}", "positions", "done", ("frame",), seat) for seat in "abc"),
        *(
            Node(f"r{seat}", "respond", state, ("pa", "pb", "pc"), seat)
            for seat, state in (("a", "failed"), ("b", "due"))
        ),
        Node("end", "synthesis", "pending", ("ra", "rb")),
    ]
    assert drawn(nodes, running={"rb"}, numbers={"a": "1", "b": "2", "c": "3"}) == [
        "✓        frame",
        "├──┬──╮",
        "✓1 ✓2 ✓3 positions",
        "├──┼──╯",
        "✗1 ◐2    respond",
        "├──╯",
        "○        synthesis",
    ]


def test_tasks_show_their_owner_and_the_critical_path():
    nodes = [
        Node("a", "schema", "done", (), "backend", critical=True),
        Node("b", "api", "due", ("a",), "backend", critical=True),
        Node("c", "page", "pending", ("a",), "frontend"),
        Node("d", "tests", "pending", ("a", "b", "c"), "qa", critical=True),
    ]
    assert drawn(nodes, 24) == [
        "✓  ◆ schema      backend",
        "├─●◆ api         backend",
        "○ │  page       frontend",
        "○─╯◆ tests            qa",
    ]


def test_owners_whose_names_are_cut_can_still_be_told_apart():
    nodes = [
        Node(end, "Add a key function with tests", "due", after, f"owner-{end}")
        for end, after in (("a", ()), ("b", ("a",)))
    ]
    assert [row.split()[-1] for row in drawn(nodes, 30)] == ["own…-a", "own…-b"]
